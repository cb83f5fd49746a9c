//! One line on the terminal that shows that a command is alive. It is erased at the end.

use std::time::Duration;

use outcap::render::display;
use outcap::sys::mirror::Mirror;
use outcap::sys::stream::Stream;

/// A quicker command shows no progress, which would only flicker.
const DELAY: Duration = Duration::from_millis(300);

const ERASE: &str = "\r\x1b[K";

/// The progress line.
pub struct Progress {
    /// A terminal that is paused must not hold up the command or its timeout.
    terminal: Mirror,
    drawn: bool,
}

impl Progress {
    /// A progress line, if stderr is a terminal that can erase one.
    pub fn on_terminal() -> Option<Self> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        (Stream::Stderr.is_terminal() && !is_dumb)
            .then(|| Self { terminal: Mirror::new(Stream::Stderr), drawn: false })
    }

    /// Shows the time so far and the command's latest line.
    pub fn draw(&mut self, elapsed: Duration, latest: &str) {
        if elapsed >= DELAY {
            let line = format!(
                "{:.1}s  {}",
                elapsed.as_secs_f64(),
                display::one_line(latest.trim(), false)
            );
            // A line that reached the last column could wrap, and then not be erased.
            let room = Stream::Stderr.columns().unwrap_or(80) - 1;
            _ = self.terminal.write([ERASE, display::prefix(&line, room).0].concat().as_bytes());
            self.drawn = true;
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn {
            _ = self.terminal.write(ERASE.as_bytes());
        }
    }
}
