//! Writes events back as JSON text.

use std::borrow::Cow;

use super::{Event, Scanner, Str, mend_surrogates};
use crate::error::Result;

/// The digits of 2^53 - 1, the largest integer that JavaScript holds exactly.
const MAX_SAFE_INTEGER: &str = "9007199254740991";

/// Writes the events of one value, compactly or indented by two spaces.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    pretty: bool,
    depth: usize,
    latest: Latest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Latest {
    #[default]
    Key,
    Start,
    Value,
}

impl Writer {
    /// A writer that indents if `pretty` is set.
    pub fn new(pretty: bool) -> Self {
        Self { pretty, ..Self::default() }
    }

    /// Appends `event`, with the punctuation that comes before it.
    #[inline]
    pub fn write(&mut self, out: &mut String, event: Event) {
        match event {
            Event::StartObject => self.start(out, "{"),
            Event::StartArray => self.start(out, "["),
            Event::EndObject => self.end(out, '}'),
            Event::EndArray => self.end(out, ']'),
            Event::Key(key) => self.write_key(out, &mended(key)),
            Event::String(string) => self.write_raw(out, &mended(string)),
            Event::Number(number) => self.write_raw(out, number),
            Event::Bool(true) => self.write_raw(out, "true"),
            Event::Bool(false) => self.write_raw(out, "false"),
            Event::Null => self.write_raw(out, "null"),
        }
    }

    /// Appends a value that is already JSON text.
    #[inline]
    pub fn write_raw(&mut self, out: &mut String, json: &str) {
        if self.latest == Latest::Value {
            out.push(',');
        }
        if self.latest != Latest::Key {
            self.new_line(out);
        }
        out.push_str(json);
        self.latest = Latest::Value;
    }

    /// Appends a key that is already JSON text.
    #[inline]
    pub fn write_key(&mut self, out: &mut String, json: &str) {
        self.write_raw(out, json);
        out.push(':');
        if self.pretty {
            out.push(' ');
        }
        self.latest = Latest::Key;
    }

    fn start(&mut self, out: &mut String, bracket: &str) {
        self.write_raw(out, bracket);
        self.depth += 1;
        self.latest = Latest::Start;
    }

    fn end(&mut self, out: &mut String, bracket: char) {
        self.depth -= 1;
        if self.latest != Latest::Start {
            self.new_line(out);
        }
        out.push(bracket);
        self.latest = Latest::Value;
    }

    #[inline]
    fn new_line(&self, out: &mut String) {
        if self.pretty {
            out.push('\n');
            (0..self.depth).for_each(|_| out.push_str("  "));
        }
    }
}

#[inline]
fn mended(string: Str<'_>) -> Cow<'_, str> {
    if string.is_escaped() { mend_surrogates(string.raw()) } else { string.raw().into() }
}

/// One value, indented by two spaces, with no final newline.
pub fn pretty(json: &str) -> Result<String> {
    let (mut scanner, mut writer) = (Scanner::framed(json), Writer::new(true));
    let mut out = String::with_capacity(json.len() * 3 / 2);
    while let Some(event) = scanner.next_event()? {
        writer.write(&mut out, event);
    }
    Ok(out)
}

/// Checked JSON, in which each integer beyond ±(2^53 - 1) has become a string.
pub fn quote_unsafe_integers(json: &str) -> Result<String> {
    let (mut out, mut copied) = (String::with_capacity(json.len()), 0);
    if has_long_digits(json.as_bytes()) {
        let mut scanner = Scanner::framed(json);
        while let Some(event) = scanner.next_event()? {
            if let Event::Number(number) = event
                && is_unsafe_integer(number)
            {
                out.extend([&json[copied..scanner.span().start], "\"", number, "\""]);
                copied = scanner.span().end;
            }
        }
    }
    Ok(out + &json[copied..])
}

/// Whether there may be 16 digits in a row. Any such run covers one aligned block of 8.
fn has_long_digits(bytes: &[u8]) -> bool {
    bytes.as_chunks::<8>().0.iter().any(|block| block.iter().all(u8::is_ascii_digit))
}

fn is_unsafe_integer(number: &str) -> bool {
    let digits = number.strip_prefix('-').unwrap_or(number);
    (digits.len(), digits) > (MAX_SAFE_INTEGER.len(), MAX_SAFE_INTEGER)
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}
