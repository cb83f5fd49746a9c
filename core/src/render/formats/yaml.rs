//! Block-style YAML that 1.1 and 1.2 parsers read as the same values.
//!
//! It is written straight from JSON text. serde-saphyr would take numbers through serde's types,
//! which round an integer beyond 128 bits and the digits of a long fraction.

use std::fmt::Write;

use super::Formatter;
use crate::error::Result;
use crate::json::{Event, Scanner};
use crate::render::FormatOptions;
use crate::render::display::is_control;

/// A longer key must be marked with `?`.
const MAX_IMPLICIT_KEY: usize = 1000;

pub(super) struct Yaml;

impl Formatter for Yaml {
    fn value(&self, json: &str, _: &FormatOptions) -> Result<String> {
        from_json(json)
    }

    fn streams(&self) -> bool {
        true
    }
}

/// One JSON value as a YAML document, ending in a newline.
pub fn from_json(json: &str) -> Result<String> {
    let mut scanner = Scanner::framed(json);
    let mut emitter =
        Emitter { out: String::with_capacity(json.len() * 5 / 4), ..Emitter::default() };
    while let Some(event) = scanner.next_event()? {
        emitter.write(event);
    }
    Ok(emitter.out)
}

#[derive(Default)]
struct Emitter {
    out: String,
    /// For each open container, whether it is a list.
    open: Vec<bool>,
    /// Whether the innermost container has no entry yet.
    empty: bool,
    /// Whether the text so far ends in a key's colon.
    after_key: bool,
}

impl Emitter {
    #[inline]
    fn write(&mut self, event: Event) {
        if self.open.last() == Some(&true) && event != Event::EndArray {
            self.start_entry();
            self.out += "- ";
        }
        match event {
            Event::StartObject | Event::StartArray => {
                self.open.push(event == Event::StartArray);
                self.empty = true;
            }
            Event::EndObject | Event::EndArray => {
                self.open.pop();
                if std::mem::take(&mut self.empty) {
                    *self.value() += if event == Event::EndArray { "[]\n" } else { "{}\n" };
                }
            }
            Event::Key(key) => self.key(&key.decode()),
            Event::String(string) => {
                let text = string.decode();
                if string.is_escaped() && !self.open.is_empty() && fits_a_block(&text) {
                    self.block(&text);
                } else {
                    push_string(self.value(), &text);
                    self.out.push('\n');
                }
            }
            Event::Number(number) => push_number(self.value(), number),
            Event::Bool(true) => *self.value() += "true\n",
            Event::Bool(false) => *self.value() += "false\n",
            Event::Null => *self.value() += "null\n",
        }
    }

    /// Moves to where the next entry starts. The first one shares the line of a dash.
    #[inline]
    fn start_entry(&mut self) {
        if self.after_key {
            self.out.push('\n');
        }
        if self.after_key || !self.empty {
            self.indent(self.open.len() - 1);
        }
        (self.empty, self.after_key) = (false, false);
    }

    #[inline]
    fn indent(&mut self, depth: usize) {
        (0..depth).for_each(|_| self.out += "  ");
    }

    /// The text, ready for a value on the current line.
    #[inline]
    fn value(&mut self) -> &mut String {
        if std::mem::take(&mut self.after_key) {
            self.out.push(' ');
        }
        &mut self.out
    }

    #[inline]
    fn key(&mut self, key: &str) {
        self.start_entry();
        let start = self.out.len();
        push_string(&mut self.out, key);
        if self.out.len() - start > MAX_IMPLICIT_KEY {
            self.out.insert_str(start, "? ");
            self.out.push('\n');
            self.indent(self.open.len() - 1);
        }
        self.out.push(':');
        self.after_key = true;
    }

    fn block(&mut self, text: &str) {
        *self.value() += if text.ends_with('\n') { "|\n" } else { "|-\n" };
        for line in text.lines() {
            self.indent(if line.is_empty() { 0 } else { self.open.len() });
            self.out.extend([line, "\n"]);
        }
    }
}

/// YAML 1.1 reads an exponent only after a fraction, and only with a sign.
#[inline]
fn push_number(out: &mut String, number: &str) {
    match number.bytes().position(|byte| byte | 0x20 == b'e') {
        None => *out += number,
        Some(at) => {
            let (mantissa, exponent) = (&number[..at], &number[at + 1..]);
            let fraction = if mantissa.contains('.') { "" } else { ".0" };
            let sign = if exponent.starts_with(['+', '-']) { "" } else { "+" };
            out.extend([mantissa, fraction, "e", sign, exponent]);
        }
    }
    out.push('\n');
}

#[inline]
fn push_string(out: &mut String, text: &str) {
    if can_be_bare(text) {
        return out.push_str(text);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if needs_escape(c) => _ = write!(out, "\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push('"');
}

fn needs_escape(c: char) -> bool {
    is_control(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether every parser reads `text` without quotes as that same string.
#[inline]
fn can_be_bare(text: &str) -> bool {
    let bytes = text.as_bytes();
    let starts_as_text = match bytes {
        [b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..] | [b'0'..=b'9' | b'_', ..] => {
            // Numbers in any base, with separators or in sixties, and dates and times.
            !bytes.iter().all(|byte| byte.is_ascii_hexdigit() || b"xXoOtTzZ_:.,+- ".contains(byte))
        }
        [b'a'..=b'z' | b'A'..=b'Z', ..] => !is_keyword(bytes),
        [b'/' | b'(' | b'$', ..] | [b'.' | b'~', b'/', ..] | [b'.', b'.', b'/', ..] => true,
        [0x80..=0xff, ..] => !text.starts_with(char::is_whitespace),
        _ => false,
    };
    let suspect = |byte: u8| (byte.wrapping_sub(b' ') >= 95) | (byte == b':') | (byte == b'#');
    let stays_text = || {
        !text.ends_with(|c: char| c == ':' || c.is_whitespace())
            && !bytes.windows(2).any(|pair| pair == b": " || pair == b" #")
            && !text.contains(needs_escape)
    };
    starts_as_text
        && !text.ends_with(' ')
        && (!bytes.iter().fold(false, |any, &byte| any | suspect(byte)) || stays_text())
}

#[inline]
fn is_keyword(word: &[u8]) -> bool {
    let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
    match word.len() {
        1 => is(b"y") || is(b"n"),
        2 => is(b"no") || is(b"on"),
        3 => is(b"yes") || is(b"off"),
        4 => is(b"true") || is(b"null"),
        _ => is(b"false"),
    }
}

/// Whether `text` is several lines that a literal block keeps exactly, and visibly.
fn fits_a_block(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    body.contains('\n')
        && !body.starts_with([' ', '\t', '\n'])
        && !body.ends_with('\n')
        && !body.contains(|c| needs_escape(c) && c != '\n' && c != '\t')
        && !body.lines().any(|line| line.ends_with([' ', '\t']))
}
