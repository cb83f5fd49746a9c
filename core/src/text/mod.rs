//! Turns a program's bytes into the text that a person would have seen.
//!
//! A [`Cleaner`] decodes its input (`decode`), masks secrets (`shield`), reads escape sequences
//! (`escape`), and applies them to a `terminal` or drops them from a `document`.

mod allowance;
mod cells;
mod cleaner;
mod decode;
mod document;
mod escape;
mod history;
mod json_guard;
mod mask;
mod mask_error;
mod mask_json;
mod row;
mod scan;
mod secrets;
mod shield;
mod terminal;
mod view;
mod window;

use std::borrow::Cow;
use std::ops::AddAssign;

pub use cleaner::Cleaner;
pub(crate) use decode::Decoder;
pub use mask::{MASK, Masker};

use crate::{Result, option_set};
use escape::{Action, Parser};

/// What stands for NUL, which would otherwise join the fields that it separates.
const NUL_MARK: &str = "␀";

option_set! {
    /// How bytes become text.
    pub struct CleanOptions {
        /// Let carriage returns and cursor moves overwrite, as on a terminal. When off, escape
        /// sequences are dropped and all other text stays.
        terminal: Option<bool> = None,
        /// The encoding of the input, as a WHATWG label. UTF-8 by default; a byte-order mark wins.
        encoding: Option<String> = None,
        /// Values to mask before anything is shown or stored.
        secrets: Vec<String> = Vec::new(),
    }
}

/// What cleaning did beyond dropping styling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Bytes that were not text: invalid ones, NULs, and controls that were dropped or respelt.
    pub replaced_bytes: u64,
    /// Bytes of text that a redraw overwrote or erased.
    pub overwritten_bytes: u64,
    /// Places where a secret was masked.
    pub masked_secrets: u64,
}

impl AddAssign for Changes {
    fn add_assign(&mut self, other: Self) {
        self.replaced_bytes += other.replaced_bytes;
        self.overwritten_bytes += other.overwritten_bytes;
        self.masked_secrets += other.masked_secrets;
    }
}

/// Cleans a whole input. `terminal` is on unless the options turn it off.
pub fn clean(input: &[u8], options: &CleanOptions) -> Result<String> {
    clean_with(input.len(), options, |cleaner, out| cleaner.feed(input, out))
}

/// The same as [`clean`] for input that is text already, so `encoding` does not apply.
pub fn clean_text(text: &str, options: &CleanOptions) -> Result<String> {
    clean_with(text.len(), options, |cleaner, out| cleaner.feed_text(text, out))
}

/// The same as [`clean_text`] for UTF-16, in which a lone surrogate becomes U+FFFD.
pub fn clean_utf16(mut units: &[u16], options: &CleanOptions) -> Result<String> {
    clean_with(units.len(), options, |cleaner, out| {
        let mut block = "\0".repeat((units.len() * 3).min(cleaner::BLOCK));
        while !units.is_empty() {
            let (read, written) = encoding_rs::mem::convert_utf16_to_str_partial(units, &mut block);
            cleaner.feed_text(&block[..written], out);
            units = &units[read..];
        }
    })
}

fn clean_with(
    size: usize,
    options: &CleanOptions,
    feed: impl FnOnce(&mut Cleaner, &mut String),
) -> Result<String> {
    let mut cleaner = Cleaner::new(options, true)?;
    let mut out = String::with_capacity(size);
    feed(&mut cleaner, &mut out);
    cleaner.finish(&mut out);
    Ok(out)
}

/// Drops escape sequences, and control characters other than tab and line feed. All other text
/// stays, and NUL becomes `␀`.
pub fn strip(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut at = scan::plain_len(bytes);
    if at == bytes.len() {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    out.push_str(&text[..at]);
    let mut parser = Parser::default();
    while at < bytes.len() {
        match parser.step(bytes, &mut at) {
            Some(Action::Control(0)) => out.push_str(NUL_MARK),
            Some(Action::Unclosed { at_line_feed: true, .. }) => out.push('\n'),
            _ => {}
        }
        if parser.is_idle() {
            let plain = scan::plain_len(&bytes[at..]);
            out.push_str(&text[at..at + plain]);
            at += plain;
        }
    }
    Cow::Owned(out)
}
