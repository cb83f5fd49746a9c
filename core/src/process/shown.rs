//! What may be shown of output while it is being captured.

use std::borrow::Cow;

use crate::Result;
use crate::sys::stream::Stream;
use crate::text::{CleanOptions, Cleaner};

/// Passes bytes on as they are, unless there are secrets. Then it passes on plain, masked text,
/// because an escape sequence inside a secret would hide it from the mask but not from the reader.
pub(crate) struct Shown(Option<Box<[Cleaner; 2]>>);

impl Shown {
    pub fn new(options: &CleanOptions) -> Result<Self> {
        if options.secrets.is_empty() {
            return Ok(Self(None));
        }
        let plain = CleanOptions { terminal: Some(false), ..options.clone() };
        Ok(Self(Some(Box::new([Cleaner::new(&plain, false)?, Cleaner::new(&plain, false)?]))))
    }

    /// What to show for the next `bytes` of `stream`.
    pub fn feed<'a>(&mut self, stream: Stream, bytes: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
        let Some(cleaners) = &mut self.0 else { return bytes };
        let mut text = String::new();
        cleaners[stream as usize].feed(&bytes, &mut text);
        cleaners[stream as usize].settle(&mut text);
        text.into_bytes().into()
    }

    /// What was still held back of each stream. Nothing is masked after this.
    pub fn finish(&mut self) -> [Vec<u8>; 2] {
        let Some(cleaners) = self.0.take() else { return Default::default() };
        cleaners.map(|mut cleaner| {
            let mut text = String::new();
            cleaner.finish(&mut text);
            text.into_bytes()
        })
    }
}
