//! An error as text.

use anstyle::{AnsiColor, Style};

use super::display::{one_line, width};
use super::look::Look;
use crate::Error;

const ALARM: Style = AnsiColor::Red.on_default().bold();
const COMMAND: Style = AnsiColor::Cyan.on_default();

impl Error {
    /// The condensed text form, ending in a newline.
    pub fn to_text(&self) -> String {
        self.text(Look::default(), false)
    }

    /// The text form, coloured and wrapped as `look` allows. `quiet` leaves only the message.
    pub(super) fn text(&self, look: Look, quiet: bool) -> String {
        let mut out = String::new();
        let mut part = |label: &str, label_style, text: &str, style, wrap: bool| {
            let room = look.width.filter(|_| wrap).map(|all| all.saturating_sub(label.len() + 1));
            // Later lines hang deeper than any label, so that none can pass for a `Try:` line.
            let mut lead = look.paint(label_style, label);
            for line in text.trim_end().lines() {
                for line in wrapped(&one_line(line, false), room) {
                    let start = std::mem::replace(&mut lead, " ".repeat(label.len()));
                    out += format!("{start} {}", look.paint(style, line)).trim_end();
                    out.push('\n');
                }
            }
        };
        let (plain, dim) = (Style::new(), Style::new().dimmed());
        part("Error:", ALARM, &self.message, plain.bold(), true);
        if !quiet {
            part("  Code:", dim, &self.code, plain, false);
            part("  Guidance:", dim, &self.guidance, plain, true);
            // On one line, so that it can be copied.
            part("  Try:", dim, &one_line(&self.recovery_command, false), COMMAND, false);
            part("  Request ID:", dim, &self.request_id, plain, false);
        }
        out
    }
}

/// `line` broken at spaces into pieces of at most `room` columns. A longer word stays whole.
fn wrapped(line: &str, room: Option<usize>) -> Vec<&str> {
    let (mut pieces, mut start, mut end, mut used) = (Vec::new(), 0, 0, 0);
    for word in line.split_inclusive(' ') {
        if used > 0 && room.is_some_and(|room| used + width(word.trim_end()) > room) {
            pieces.push(line[start..end].trim_end());
            (start, used) = (end, 0);
        }
        (end, used) = (end + word.len(), used + width(word));
    }
    pieces.push(&line[start..]);
    pieces
}
