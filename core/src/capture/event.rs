//! What a program can say.

use super::Payload;
use crate::sys::stream::Stream;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// The kind of an event. Bindings pass it as its position in [`Kind::ALL`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {$($(#[$doc])* $kind,)*}

        impl Kind {
            /// Every kind, in order.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// The `type` of such an event in JSON.
            pub fn name(self) -> &'static str {
                match self {$(Self::$kind => $name,)*}
            }
        }
    };
}

kinds! {
    /// Something went well.
    Success = "success",
    /// A plain message.
    Info = "info",
    /// Something may be wrong.
    Warning = "warning",
    /// Something failed. The label is the error's type.
    Error = "error",
    /// Shown only at debug verbosity.
    Debug = "debug",
    /// Text without a prefix or a colour.
    Raw = "raw",
    /// A value for programs. The label is its name.
    Data = "data",
    /// An array of items. The label is a JSON object that may set `numbered`.
    List = "list",
    /// An array of rows. The label is a JSON object that may set `header`.
    Table = "table",
    /// A heading.
    Header = "header",
    /// A lesser heading.
    Subheader = "subheader",
    /// A value on one line with its key, which is the label.
    KeyValue = "keyValue",
    /// An indented line.
    Detail = "detail",
    /// An empty line.
    Blank = "blank",
    /// Text, or an array of lines, under a title, which is the label.
    Section = "section",
}

impl Kind {
    /// The kind of message for a numeric level of Python's `logging`.
    pub fn of_logging_level(level: i64) -> Self {
        match level {
            40.. => Self::Error,
            30.. => Self::Warning,
            20.. => Self::Info,
            _ => Self::Debug,
        }
    }

    /// The stream that shows this kind.
    pub fn stream(self) -> Stream {
        match self {
            Self::Warning | Self::Error | Self::Debug => Stream::Stderr,
            _ => Stream::Stdout,
        }
    }
}

/// One thing said.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    /// What kind of thing.
    pub kind: Kind,
    /// The message, the items or the rows.
    pub payload: Payload<'a>,
    /// What [`Kind`] says it is. Empty gives the default.
    pub label: &'a str,
}

impl<'a> Event<'a> {
    /// An event that is only text.
    #[inline]
    pub fn text(kind: Kind, text: &'a str) -> Self {
        Self { kind, payload: Payload::Text(text), label: "" }
    }

    /// A list.
    pub fn list(items: Payload<'a>, numbered: bool) -> Self {
        let label = if numbered { r#"{"numbered":true}"# } else { "" };
        Self { kind: Kind::List, payload: items, label }
    }

    /// A table, whose rows are arrays of cells or objects.
    pub fn table(rows: Payload<'a>, header: bool) -> Self {
        let label = if header { r#"{"header":true}"# } else { "" };
        Self { kind: Kind::Table, payload: rows, label }
    }

    /// The options of a list or a table, as JSON.
    pub(super) fn options(&self) -> &'a str {
        match (self.label, self.kind) {
            ("", Kind::List) => r#"{"numbered":false}"#,
            ("", _) => r#"{"header":false}"#,
            (options, _) => options,
        }
    }

    /// Whether a list or a table has the option `name` on.
    pub(super) fn has_option(&self, name: &str) -> bool {
        !self.label.is_empty() && Payload::Json(self.label).field(name).is_some_and(Payload::is_set)
    }

    /// The type of an error: the one given, else that of the error value, else `Error`.
    pub(super) fn error_type(&self) -> Payload<'a> {
        match self.label {
            "" => self.payload.error_field("type").unwrap_or(Payload::Text("Error")),
            label => Payload::Text(label),
        }
    }

    /// The name of a data event.
    pub(super) fn data_name(&self) -> &'a str {
        if self.label.is_empty() { "data" } else { self.label }
    }
}

/// An event as the log holds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'a> {
    /// In a section's log, the label of a message is its source.
    pub event: Event<'a>,
    /// The title of the section whose log holds it.
    pub section: Option<&'a str>,
    /// Milliseconds since the epoch. Only sections keep times.
    pub time: u64,
    /// The name of its command, unless that is the command being viewed.
    pub command: Option<&'a str>,
}

impl<'a> Entry<'a> {
    /// The section's title, if this is a timed message and not a titled block.
    #[inline]
    pub fn logged_in(&self) -> Option<&'a str> {
        self.section.filter(|_| self.event.kind != Kind::Section)
    }
}

impl<'a> From<Event<'a>> for Entry<'a> {
    fn from(event: Event<'a>) -> Self {
        Self { event, section: None, time: 0, command: None }
    }
}
