//! Takes a large text to its file and its digest, on a second thread once that pays.

use std::io;
use std::ops::RangeInclusive;

use super::relay::{Relay, Stage};
use crate::digest::{Digester, Severity};
use crate::store::{LineFile, Tally};

/// A piece of the text.
#[derive(Debug, Default)]
pub struct Batch {
    pub text: String,
    /// The offsets in `text` at which the stream changes.
    pub flips: Vec<usize>,
    /// What the program said of lines in this batch or a later one.
    pub declared: Vec<(RangeInclusive<u64>, Severity)>,
    /// A stretch after `text` that its writer could not keep.
    pub skipped: Option<Tally>,
}

/// Everything that reads the text.
pub struct Readers {
    pub digester: Option<Digester>,
    /// The first failure ends the writing, but not the digest.
    pub file: io::Result<LineFile>,
    pub tally: Tally,
}

impl Stage for Readers {
    const NAME: &str = "outcap-store";
    type Piece = Batch;

    fn take(&mut self, batch: &mut Batch) -> usize {
        let bytes = batch.text.len();
        self.tally.add(batch.text.as_bytes());
        if let Some(digester) = &mut self.digester {
            for (lines, severity) in batch.declared.drain(..) {
                digester.declare(lines, severity);
            }
            digester.push(&batch.text);
        }
        if let Ok(file) = &mut self.file
            && let Err(error) = file.write(&batch.text, &batch.flips)
        {
            self.file = Err(error);
        }
        batch.text.clear();
        batch.flips.clear();
        if let Some(stretch) = batch.skipped.take() {
            self.digester.iter_mut().for_each(|digester| {
                digester.skip(self.tally.feeds, self.tally.open, stretch.feeds)
            });
            self.file.iter_mut().for_each(|file| file.skip(stretch));
            self.tally.skip(stretch);
        }
        bytes
    }
}

/// The [`Readers`], on this thread or another.
pub type Sink = Relay<Readers>;
