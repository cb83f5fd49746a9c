//! Turns a program's bytes into the text that a person would have seen.
//!
//! A [`Cleaner`] decodes its input (`decode`, `repair`), masks secrets (`shield`), reads escape sequences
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
mod repair;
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

use crate::sys::vector::into_text;
use crate::{Result, option_set};
use escape::{Action, Parser};

/// What stands for NUL, which would otherwise join the fields that it separates.
const NUL_MARK: &str = "␀";

/// Past this size, the cost of making a [`Cleaner`] is lost in that of its work.
const SHORT: usize = 1024;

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
    if input.len() <= SHORT
        && let Ok(text) = simdutf8::basic::from_utf8(input)
        && let Some(text) = clean_short(text, options)
    {
        return Ok(text);
    }
    clean_with(input.len(), options, |cleaner, out| cleaner.feed(input, out))
}

/// The same as [`clean`] for input that is text already, so `encoding` does not apply. Text that
/// [`is_clean`] is not copied.
pub fn clean_text<'a>(text: &'a str, options: &CleanOptions) -> Result<Cow<'a, str>> {
    if is_clean(text, options) {
        return Ok(text.into());
    }
    let long = || clean_with(text.len(), options, |cleaner, out| cleaner.feed_text(text, out));
    clean_short(text, options).map_or_else(long, Ok).map(Cow::Owned)
}

/// Whether it is plain to see that cleaning would not change `text`. If that holds of each piece of
/// a text, it holds of the whole.
#[inline]
pub fn is_clean(text: &str, options: &CleanOptions) -> bool {
    needs_only_a_view(text, options) && scan::plain_len(text.as_bytes()) == text.len()
}

#[inline]
fn needs_only_a_view(text: &str, options: &CleanOptions) -> bool {
    options.secrets.is_empty() && options.encoding.is_none() && !text.starts_with('\u{feff}')
}

/// Cleans a short text in which nothing is redrawn, in less time than a [`Cleaner`] takes to make.
#[inline]
fn clean_short(text: &str, options: &CleanOptions) -> Option<String> {
    if text.len() > SHORT || !needs_only_a_view(text, options) {
        return None;
    }
    // Not zeros, which would take the allocator's slow path.
    let mut out = vec![b' '; text.len() * NUL_MARK.len() + scan::STEP];
    let copied = scan::copy_text(text.as_bytes(), &mut out, options.terminal.unwrap_or(true));
    out.truncate(copied.written);
    (copied.read == text.len()).then(|| into_text(out))?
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
