//! Text with `terminal` off: escape sequences go, and all else stays where it is.

use super::Changes;
use super::escape::Action;
use super::history::History;

/// Text that is only ever appended to.
#[derive(Default)]
pub struct Document {
    pub history: History,
    /// Bytes in strings that were never closed.
    lost: u64,
}

impl Document {
    pub fn changes(&self) -> Changes {
        let replaced_bytes = self.history.nuls();
        Changes { replaced_bytes, overwritten_bytes: self.lost, masked_secrets: 0 }
    }

    pub fn act(&mut self, action: Action) {
        match action {
            // The bell and the shifts between character sets come with styling, never with text.
            Action::Control(7 | 0x0e | 0x0f) => {}
            Action::Control(code) => self.history.push(char::from(code).encode_utf8(&mut [0; 2])),
            Action::Unclosed { bytes, at_line_feed } => {
                self.lost += u64::from(bytes);
                if at_line_feed {
                    self.history.push("\n");
                }
            }
            _ => {}
        }
    }
}
