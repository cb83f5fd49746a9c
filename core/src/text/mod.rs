//! Turns a program's bytes into the text that a person would have seen.
//!
//! A [`Cleaner`] decodes its input (`decode`), masks secrets (`shield`), reads escape sequences
//! (`escape`), and applies them to a `terminal` or drops them from a `document`.

mod cells;
mod cleaner;
mod decode;
mod document;
mod escape;
mod history;
mod mask;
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
    /// Bytes that were not text: invalid ones, NULs, and stray controls that were dropped.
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
    let mut cleaner = Cleaner::new(options, true)?;
    let mut out = String::with_capacity(input.len());
    cleaner.feed(input, &mut out);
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
