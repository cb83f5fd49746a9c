//! Turns the bytes of a running process into the log of a section.

use std::sync::Arc;

use crate::capture::{Capture, CaptureOptions, CommandId, Line};
use crate::error::Result;
use crate::text::{CleanOptions, Cleaner};

/// A section is read whole for each call, so past this size the log keeps its start and its end.
const LOG_BYTES: u64 = 32 << 20;

/// A line that never ends is logged in pieces of about this size.
const LINE_BYTES: usize = 1 << 20;

/// A capture for sections that only tools read.
pub fn sections() -> Arc<Capture> {
    let mut options = CaptureOptions { max_file_bytes: LOG_BYTES, ..CaptureOptions::default() };
    options.display.suppress_console = Some(true);
    Arc::new(Capture::new(&options))
}

/// One stream on its way to a section.
pub struct Feed {
    capture: Arc<Capture>,
    title: String,
    source: String,
    cleaner: Cleaner,
    text: String,
}

impl Feed {
    pub fn new(
        capture: &Arc<Capture>,
        title: &str,
        source: &str,
        clean: &CleanOptions,
    ) -> Result<Self> {
        let (title, source, cleaner) = (title.into(), source.into(), Cleaner::new(clean, true)?);
        Ok(Self { capture: capture.clone(), title, source, cleaner, text: String::new() })
    }

    /// Logs each line that `bytes` complete.
    pub fn push(&mut self, bytes: &[u8]) {
        self.cleaner.feed(bytes, &mut self.text);
        self.cleaner.settle(&mut self.text);
        match self.text.len() {
            LINE_BYTES.. => self.log(self.text.len()),
            _ => self.log(self.text.rfind('\n').map_or(0, |at| at + 1)),
        }
    }

    /// Logs the rest.
    pub fn finish(&mut self) {
        self.cleaner.finish(&mut self.text);
        self.log(self.text.len());
    }

    fn log(&mut self, end: usize) {
        let mut log = self.capture.lock();
        for text in self.text[..end].lines() {
            let line = Line { source: &self.source, ..Line::new(text) };
            log.log(CommandId::ROOT, &self.title, &line, &mut String::new());
        }
        self.text.drain(..end);
    }
}
