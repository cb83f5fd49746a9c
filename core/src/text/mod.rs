//! Turns a program's bytes into the text that a person would have seen.

mod cleaner;
mod mask;

use std::borrow::Cow;
use std::ops::AddAssign;

pub use cleaner::Cleaner;
pub use mask::{MASK, Masker};

use crate::{Result, option_set};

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
    /// Bytes that were not text, and now show as U+FFFD or `␀`.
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

/// Drops escape sequences and control characters, and keeps all other text.
pub fn strip(text: &str) -> Cow<'_, str> {
    if !text.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
        return Cow::Borrowed(text);
    }
    let options = CleanOptions { terminal: Some(false), ..CleanOptions::default() };
    Cow::Owned(clean(text.as_bytes(), &options).expect("the default encoding is known"))
}
