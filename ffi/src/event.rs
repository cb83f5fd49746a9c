//! What a program says to a capture.

use outcap::Result;
use outcap::capture::{Capture, CommandId, Event, Kind, Line, Payload};
use outcap::error::codes;
use outcap::{json, option_set};

use crate::boundary::outcap_str;

/// The kind of an event.
#[repr(C)]
#[allow(dead_code)]
pub enum outcap_kind {
    /// Something went well.
    OUTCAP_SUCCESS = 0,
    /// A plain message.
    OUTCAP_INFO = 1,
    /// Something may be wrong.
    OUTCAP_WARNING = 2,
    /// Something failed. The label is the error's type.
    OUTCAP_ERROR = 3,
    /// Shown only at debug verbosity.
    OUTCAP_DEBUG = 4,
    /// Text without a prefix or a colour.
    OUTCAP_RAW = 5,
    /// A value for programs. The label is its name.
    OUTCAP_DATA = 6,
    /// A JSON array of items. Its option is `numbered`.
    OUTCAP_LIST = 7,
    /// A JSON array of rows, each an array or an object. Its option is `header`.
    OUTCAP_TABLE = 8,
    /// A heading.
    OUTCAP_HEADER = 9,
    /// A lesser heading.
    OUTCAP_SUBHEADER = 10,
    /// A value on one line with its key, which is the label.
    OUTCAP_KEY_VALUE = 11,
    /// An indented line.
    OUTCAP_DETAIL = 12,
    /// An empty line.
    OUTCAP_BLANK = 13,
    /// Text, or a JSON array of lines, under a title, which is the label.
    OUTCAP_SECTION = 14,
}

// A kind is its place in the core's list, which the ABI therefore fixes.
const _: () = {
    macro_rules! agree {
        ($($ours:ident $theirs:ident)*) => {
            $(assert!(outcap_kind::$ours as usize == Kind::$theirs as usize);)*
        };
    }
    agree!(OUTCAP_SUCCESS Success OUTCAP_INFO Info OUTCAP_WARNING Warning OUTCAP_ERROR Error);
    agree!(OUTCAP_DEBUG Debug OUTCAP_RAW Raw OUTCAP_DATA Data OUTCAP_LIST List OUTCAP_TABLE Table);
    agree!(OUTCAP_HEADER Header OUTCAP_SUBHEADER Subheader OUTCAP_KEY_VALUE KeyValue);
    agree!(OUTCAP_DETAIL Detail OUTCAP_BLANK Blank OUTCAP_SECTION Section);
    assert!(Kind::ALL.len() == outcap_kind::OUTCAP_SECTION as usize + 1);
};

/// One thing said. Start from zero, and set the fields that you need.
#[repr(C)]
pub struct outcap_event {
    /// The command that it belongs to, or 0 for none.
    command: u64,
    /// An `outcap_kind`.
    kind: u32,
    /// The message.
    text: outcap_str,
    /// Any JSON value, in place of `text`.
    json: outcap_str,
    /// What the kind says it is. In a section's log, it is who speaks.
    label: outcap_str,
    /// The options of a list or a table.
    options: outcap_str,
    /// The title of the section whose log takes it. Kinds after `OUTCAP_DEBUG` count as info there.
    section: outcap_str,
    /// In a section's log, the message replaces the earlier one with this key.
    key: outcap_str,
    /// In a section's log, milliseconds since the epoch, or 0 for now.
    time_ms: u64,
}

option_set! {
    struct ListOptions {
        /// Number the items.
        numbered: bool = false,
    }
}

option_set! {
    struct TableOptions {
        /// The first row names the columns.
        header: bool = false,
    }
}

#[inline]
pub fn kind(number: u32) -> Result<Kind> {
    let kind = Kind::ALL.get(number as usize).copied();
    kind.ok_or_else(|| codes::invalid_argument("kind", "one of outcap_kind"))
}

/// All of an event but its payload, checked.
pub struct Heading<S> {
    command: CommandId,
    kind: Kind,
    /// The one option of a list or a table.
    option: bool,
    time_ms: Option<u64>,
    /// The label, the section and the key.
    names: [S; 3],
}

impl outcap_event {
    pub(crate) fn heading(&self) -> Result<Heading<&str>> {
        let kind = kind(self.kind)?;
        Ok(Heading {
            command: CommandId(self.command),
            kind,
            option: match kind {
                Kind::List => self.options.options::<ListOptions>()?.numbered,
                Kind::Table => self.options.options::<TableOptions>()?.header,
                _ => false,
            },
            time_ms: (self.time_ms > 0).then_some(self.time_ms),
            names: [
                self.label.text("label")?,
                self.section.text("section")?,
                self.key.text("key")?,
            ],
        })
    }

    pub(crate) fn say(&self, capture: &Capture) -> Result<()> {
        let heading = self.heading()?;
        match (self.text.text("text")?, self.json.text("json")?) {
            (text, "") => heading.say(capture, Payload::Text(text)),
            ("", value) => heading.say(capture, Payload::Json(&json::compact(value)?)),
            _ => return Err(codes::invalid_argument("text", "empty when json is given")),
        }
        Ok(())
    }
}

impl<S: AsRef<str>> Heading<S> {
    pub fn into_owned(self) -> Heading<String> {
        let Self { command, kind, option, time_ms, names } = self;
        Heading { command, kind, option, time_ms, names: names.map(|name| name.as_ref().into()) }
    }

    pub fn say(&self, capture: &Capture, payload: Payload<'_>) {
        let Self { command, kind, option, time_ms, .. } = *self;
        let [label, section, key] = self.names.each_ref().map(S::as_ref);
        if !section.is_empty() {
            return capture.log(
                command,
                section,
                &Line { kind, payload, source: label, key, time_ms },
            );
        }
        let event = match kind {
            Kind::List => Event::list(payload, option),
            Kind::Table => Event::table(payload, option),
            _ => Event { kind, payload, label },
        };
        capture.say(command, &event);
    }
}
