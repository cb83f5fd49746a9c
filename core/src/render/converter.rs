//! Formats JSON or JSON Lines as it arrives.

use super::formats::Part;
use super::{Format, FormatOptions, format, rows};
use crate::error::Result;
use crate::records::{Layout, Splitter};

/// How much of a list is formatted at a time.
const BATCH_BYTES: usize = 256 << 10;

/// Turns bytes of JSON or JSON Lines into a format. Several values are a list.
///
/// Memory stays flat, except in the formats that must see every row before the first.
pub struct Converter {
    splitter: Splitter,
    format: Format,
    options: FormatOptions,
    /// `[`, and the records that wait, with commas between them.
    batch: String,
    records: u64,
    first: bool,
}

impl Converter {
    /// A converter at the start of its input.
    pub fn new(format: Format, options: FormatOptions) -> Self {
        let splitter = Splitter::new(Layout::Detect);
        Self { splitter, format, options, batch: "[".into(), records: 0, first: true }
    }

    /// Reads more input, and gives the text that is ready.
    pub fn push(&mut self, bytes: &[u8]) -> Result<String> {
        self.read(Some(bytes))?;
        let ready = self.batch.len() >= BATCH_BYTES && self.records > 1;
        if ready && self.format.formatter().streams() {
            self.part(false)
        } else {
            Ok(String::new())
        }
    }

    /// Ends the input, and gives the rest of the text.
    pub fn finish(mut self) -> Result<String> {
        self.read(None)?;
        if self.records == 1 && self.splitter.layout() == Layout::Values {
            return format(&self.batch[1..], self.format, &self.options);
        }
        self.part(true)
    }

    fn read(&mut self, bytes: Option<&[u8]>) -> Result<()> {
        let mut keep = |record: &str| {
            self.batch.extend([if self.batch.len() > 1 { "," } else { "" }, record]);
            self.records += 1;
            Ok(())
        };
        match bytes {
            Some(bytes) => self.splitter.push(bytes, &mut keep),
            None => self.splitter.finish(&mut keep),
        }
    }

    fn part(&mut self, last: bool) -> Result<String> {
        self.batch.push(']');
        let part = Part { first: std::mem::take(&mut self.first), last };
        let list = rows::select(&self.batch, &self.options.columns)?;
        let text = self.format.formatter().part(&list, part, &self.options);
        self.batch.truncate(1);
        text
    }
}
