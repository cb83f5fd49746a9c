//! Turns the bytes of a running process into the log of a section.

use std::sync::Arc;

use crate::capture::{self, Capture, CaptureOptions, CommandId, Line};
use crate::error::Result;
use crate::text::CleanOptions;

/// A section is read whole for each call, so past this size the log keeps its start and its end.
const LOG_BYTES: u64 = 32 << 20;

/// A capture for sections that only tools read.
pub fn sections() -> Arc<Capture> {
    let mut options = CaptureOptions { max_file_bytes: LOG_BYTES, ..CaptureOptions::default() };
    options.display.suppress_console = Some(true);
    Arc::new(Capture::new(&options))
}

/// One stream on its way to a section.
pub struct Feed {
    lines: capture::Feed,
    target: Target,
}

struct Target {
    capture: Arc<Capture>,
    title: String,
    source: String,
}

impl Feed {
    pub fn new(
        capture: &Arc<Capture>,
        title: &str,
        source: &str,
        clean: &CleanOptions,
    ) -> Result<Self> {
        let target =
            Target { capture: capture.clone(), title: title.into(), source: source.into() };
        Ok(Self { lines: capture::Feed::new(clean)?, target })
    }

    /// Logs each line that `bytes` complete.
    pub fn push(&mut self, bytes: &[u8]) {
        self.lines.push(bytes, self.target.logger());
    }

    /// Logs the rest.
    pub fn finish(&mut self) {
        self.lines.finish(self.target.logger());
    }
}

impl Target {
    fn logger(&self) -> impl FnMut(&str) {
        let mut log = self.capture.lock();
        move |text| {
            let line = Line { source: &self.source, ..Line::new(text) };
            log.log(CommandId::ROOT, &self.title, &line, &mut String::new());
        }
    }
}
