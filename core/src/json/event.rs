//! What a scan of JSON text yields.

use std::borrow::Cow;

use super::token::{Unicode, unicode_escape};

/// One step through a JSON value. Text is borrowed from the input, as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// `{`
    StartObject,
    /// `}`
    EndObject,
    /// `[`
    StartArray,
    /// `]`
    EndArray,
    /// The key of the member whose value comes next.
    Key(Str<'a>),
    /// A string value.
    String(Str<'a>),
    /// A number.
    Number(&'a str),
    /// `true` or `false`.
    Bool(bool),
    /// `null`
    Null,
}

/// A checked JSON string, still in its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Str<'a> {
    pub(super) raw: &'a str,
    pub(super) escaped: bool,
}

impl<'a> Str<'a> {
    /// The string as it was written, quotes included.
    #[inline]
    pub fn raw(self) -> &'a str {
        self.raw
    }

    /// Whether the string holds a backslash escape.
    #[inline]
    pub fn is_escaped(self) -> bool {
        self.escaped
    }

    /// The text that the string stands for. Half of a surrogate pair becomes U+FFFD.
    #[inline]
    pub fn decode(self) -> Cow<'a, str> {
        let inside = &self.raw[1..self.raw.len() - 1];
        if self.escaped { Cow::Owned(unescape(inside)) } else { Cow::Borrowed(inside) }
    }
}

fn unescape(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest.as_bytes()) {
        text.push_str(&rest[..at]);
        let (c, len) = match rest.as_bytes()[at + 1] {
            b'n' => ('\n', 2),
            b'r' => ('\r', 2),
            b't' => ('\t', 2),
            b'b' => ('\u{8}', 2),
            b'f' => ('\u{c}', 2),
            b'u' => match unicode_escape(&rest.as_bytes()[at..]) {
                Some(Unicode::Char(c, len)) => (c, len),
                _ => (char::REPLACEMENT_CHARACTER, 6),
            },
            itself => (char::from(itself), 2),
        };
        text.push(c);
        rest = &rest[at + len..];
    }
    text + rest
}

/// Rewrites each lone surrogate escape in checked JSON text as `\ufffd`.
pub(crate) fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(skipped) = memchr::memchr(b'\\', &json.as_bytes()[at..]) {
        at += skipped;
        at += match unicode_escape(&json.as_bytes()[at..]) {
            Some(Unicode::Char(_, len)) => len,
            Some(Unicode::Lone) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            None => 2,
        };
    }
    mended
}
