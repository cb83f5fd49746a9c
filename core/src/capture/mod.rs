//! One ordered log of what a program said, and its views.
//!
//! ```
//! use outcap::capture::{Capture, CaptureOptions, Event, Kind, View, CommandId};
//!
//! let capture = Capture::new(&CaptureOptions::default());
//! let build = capture.lock().begin(CommandId::ROOT, "build");
//! capture.say(build, &Event::text(Kind::Success, "Built"));
//! assert_eq!(capture.lock().render(build, View::Text)?, "✅ Built\n");
//! # Ok::<(), outcap::Error>(())
//! ```

mod display;
mod event;
mod execute;
mod feed;
mod log;
mod manager;
mod payload;
mod secrets;
mod section;
mod storage;
mod views;

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::option_set;
pub use display::{Display, DisplayOptions, Verbosity};
pub use event::{Event, Kind};
pub use execute::{ExecuteOptions, Execution};
pub use feed::Feed;
pub use log::{CommandId, Log};
pub use manager::{Manager, Prints};
pub use payload::Payload;
pub use section::{Line, SectionOptions, SectionPage};
pub use views::View;

option_set! {
    /// How a capture keeps and shows events.
    pub struct CaptureOptions {
        /// Values that are masked before anything is shown or stored.
        secrets: Vec<String> = Vec::new(),
        /// The most that the log may take on disk. Past it, the log keeps its start and its end.
        max_file_bytes: u64 = 1 << 30; min 1024,
    }
    including {
        /// What is shown.
        display: DisplayOptions,
    }
}

/// A [`Log`] that threads can share, and that shows events on the process's own streams.
// Aligned so that two captures never share a cache line.
#[repr(align(128))]
pub struct Capture(Mutex<Log>);

impl Capture {
    /// An empty capture.
    pub fn new(options: &CaptureOptions) -> Self {
        Log::new(options).into()
    }

    /// The log, for commands, sections and views, or to say many things under one lock.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps `event`, and shows it if the settings say so.
    #[inline]
    pub fn say(&self, command: CommandId, event: &Event<'_>) {
        let (mut log, mut shown) = (self.lock(), String::new());
        log.say(command, event, &mut shown);
        show(event.kind, &shown);
    }

    /// Adds `line` to the log of the section `title`, and shows it if the settings say so.
    pub fn log(&self, command: CommandId, title: &str, line: &Line<'_>) {
        let (mut log, mut shown) = (self.lock(), String::new());
        log.log(command, title, line, &mut shown);
        show(line.kind, &shown);
    }
}

impl From<Log> for Capture {
    fn from(log: Log) -> Self {
        Self(Mutex::new(log))
    }
}

/// Writes the lines that show an event of `kind`, and waits until they have left the process.
#[inline]
pub fn show(kind: Kind, lines: &str) {
    // The event is in the log whether or not anyone still reads the stream.
    if !lines.is_empty() {
        _ = kind.stream().write_all(lines.as_bytes());
    }
}
