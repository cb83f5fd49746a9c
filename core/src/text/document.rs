//! Text with `terminal` off: escape sequences go, and all else stays where it is.

use super::escape::Action;
use super::history::History;
use super::{Changes, NUL_MARK};

/// Text that is only ever appended to.
#[derive(Default)]
pub struct Document {
    pub history: History,
    pub changes: Changes,
}

impl Document {
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Control(0) => {
                self.history.push(NUL_MARK);
                self.changes.replaced_bytes += 1;
            }
            // The bell and the shifts between character sets come with styling, never with text.
            Action::Control(7 | 0x0e | 0x0f) => {}
            Action::Control(code) => self.history.push(char::from(code).encode_utf8(&mut [0; 2])),
            Action::Unclosed { bytes, at_line_feed } => {
                self.changes.overwritten_bytes += u64::from(bytes);
                if at_line_feed {
                    self.history.push("\n");
                }
            }
            _ => {}
        }
    }
}
