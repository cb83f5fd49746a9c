//! GitHub-flavoured Markdown in which users' text stays text.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Formatter, NO_RESULTS};
use crate::error::{Error, Result};
use crate::forms::Forms;
use crate::render::FormatOptions;
use crate::render::display::{is_control, one_line};
use crate::render::rows::{self, Rows};

pub(super) struct Markdown;

impl Formatter for Markdown {
    fn value(&self, json: &str, options: &FormatOptions) -> Result<String> {
        match Rows::from_value(json, &options.columns)? {
            Some(rows) => self.table(&rows, options),
            None => Ok(escape(&rows::scalars(json).unwrap_or_default()).into_owned() + "\n"),
        }
    }

    fn table(&self, rows: &Rows, options: &FormatOptions) -> Result<String> {
        if rows.is_empty() {
            return Ok(if options.quiet { "" } else { NO_RESULTS }.into());
        }
        let mut out = String::new();
        push_row(&mut out, rows.headers.iter());
        push_row(&mut out, rows.headers.iter().map(|_| "---"));
        rows.iter().for_each(|row| push_row(&mut out, row.map(rows::text)));
        Ok(out)
    }

    fn result(&self, result: &dyn Forms) -> Result<String> {
        Ok(fence(&result.to_text(), "text"))
    }

    fn error(&self, error: &Error, options: &FormatOptions) -> Result<String> {
        let mut out = format!("**Error:** {}\n", escape(error.message.trim()));
        if options.quiet {
            return Ok(out);
        }
        out += &format!("\n- **Code:** `{}`\n", error.code);
        for (label, text) in [("Guidance", &error.guidance), ("Request ID", &error.request_id)] {
            if !text.is_empty() {
                out += &format!("- **{label}:** {}\n", escape(text.trim()));
            }
        }
        if !error.recovery_command.is_empty() {
            out.extend(["\n**Try:**\n\n", &fence(&error.recovery_command, "sh")]);
        }
        Ok(out)
    }
}

fn push_row(out: &mut String, cells: impl Iterator<Item = impl AsRef<str>>) {
    cells.for_each(|cell| out.extend(["| ", &escape_cell(cell.as_ref()), " "]));
    *out += "|\n";
}

/// `text` as the content of a paragraph, a heading or a list item, on one line.
pub fn escape(text: &str) -> Cow<'_, str> {
    let mut text = escape_cell(text);
    // A last word of only these would close a heading.
    let at = text.trim_end_matches('#').len();
    if at < text.len() && text[..at].ends_with([' ', '\t']) {
        text.to_mut().insert(at, '\\');
    }
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let opens_block = match text.as_bytes()[digits..] {
        [b'#' | b'>' | b'-' | b'+' | b'=' | b':', ..] => digits == 0,
        [b'.' | b')'] | [b'.' | b')', b' ' | b'\t', ..] => digits > 0,
        _ => false,
    };
    if opens_block {
        text.to_mut().insert(digits, '\\');
    }
    text
}

/// `text` as the content of a table cell. A newline becomes `<br>`.
pub fn escape_cell(text: &str) -> Cow<'_, str> {
    let ordinary = |byte: u8| ORDINARY[usize::from(byte)];
    // No early exit, so that the loop has no branch.
    if text.bytes().fold(true, |all, byte| all & ordinary(byte))
        && text.trim_ascii().len() == text.len()
    {
        return text.into();
    }
    let text = without_controls(text);
    let mut out = String::with_capacity(text.len() + 8);
    let (mut chars, mut before) = (text.chars().peekable(), None);
    while let Some(c) = chars.next() {
        let after = chars.peek().copied();
        let in_word = || [before, after].iter().all(|c| c.is_some_and(char::is_alphanumeric));
        match c {
            '\n' => out += "<br>",
            '_' if in_word() => out.push(c),
            '&' if !after.is_some_and(|c| c == '#' || c.is_ascii_alphabetic()) => out.push(c),
            _ if c.is_ascii() && MARKUP.contains(&(c as u8)) => out.extend(['\\', c]),
            // A parser trims the ends.
            _ if c.is_whitespace() && (before.is_none() || after.is_none()) => {
                _ = write!(out, "&#{};", u32::from(c));
            }
            _ => out.push(c),
        }
        before = Some(c);
    }
    if out.contains("://") || out.contains("www.") {
        out = out.split_inclusive(' ').map(unlink_if_escaped).collect();
    }
    out.into()
}

/// `text` as a fenced code block that nothing in it can close, ending in a newline.
pub fn fence(text: &str, language: &str) -> String {
    let text = without_controls(text);
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    [&fence, language, "\n", &text, end, &fence, "\n"].concat()
}

const MARKUP: &[u8] = br"\`*_[]<&~|$";

/// The bytes that never need a second look.
const ORDINARY: [bool; 256] = {
    let mut table = [false; 256];
    let mut at = b' ' as usize;
    while at < 0x7f {
        table[at] = true;
        at += 1;
    }
    at = 0;
    while at < MARKUP.len() {
        table[MARKUP[at] as usize] = false;
        at += 1;
    }
    table
};

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Inside a bare link an escape would be read as part of the address, so it must not be a link.
fn unlink_if_escaped(word: &str) -> Cow<'_, str> {
    if word.contains('\\') || word.contains("&#") {
        word.replace("://", r"\://").replace("www.", r"www\.").into()
    } else {
        word.into()
    }
}

/// Markdown is printed to terminals too, so of the controls only newlines and tabs stay.
fn without_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| is_control(c) && c != '\n' && c != '\t') {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for piece in text.replace("\r\n", "\n").split_inclusive(['\n', '\t']) {
        let body = piece.strip_suffix(['\n', '\t']).unwrap_or(piece);
        out.extend([&one_line(body, false), &piece[body.len()..]]);
    }
    out.into()
}
