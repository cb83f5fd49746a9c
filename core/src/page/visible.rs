//! Turns stored bytes into the text of a page.

use crate::json::{escaped_len, prefix_within};

/// Text that is being gathered within a budget of escaped bytes.
pub struct Gathered {
    pub text: String,
    pub room: usize,
    /// The bytes are from before cleaning, so controls must be spelt out as well.
    raw: bool,
}

impl Gathered {
    pub fn new(room: usize, raw: bool) -> Self {
        Self { text: String::new(), room, raw }
    }

    /// Adds `text` if all of it fits.
    pub fn add(&mut self, text: &str) -> bool {
        let Some(room) = self.room.checked_sub(escaped_len(text)) else { return false };
        self.room = room;
        self.text.push_str(text);
        true
    }

    /// Adds as much of `bytes` as fits, spelling what is not text as `\xNN`. Gives how many it took.
    pub fn add_bytes(&mut self, bytes: &[u8]) -> usize {
        let raw = self.raw;
        if !raw && let Ok(text) = simdutf8::basic::from_utf8(bytes) {
            return self.add_start(text);
        }
        let hidden = |c: char| raw && c.is_control() && c != '\n' && c != '\t';
        let mut taken = 0;
        for chunk in bytes.utf8_chunks() {
            for piece in chunk.valid().split_inclusive(hidden) {
                let plain = piece.strip_suffix(hidden).unwrap_or(piece);
                let fitting = self.add_start(plain);
                taken += fitting;
                if fitting < plain.len() || !self.spell(&piece.as_bytes()[plain.len()..]) {
                    return taken;
                }
                taken += piece.len() - plain.len();
            }
            if !self.spell(chunk.invalid()) {
                return taken;
            }
            taken += chunk.invalid().len();
        }
        taken
    }

    /// Adds as much of `text` as fits, and gives its length.
    fn add_start(&mut self, text: &str) -> usize {
        let fitting = prefix_within(text, self.room);
        self.add(fitting);
        fitting.len()
    }

    fn spell(&mut self, bytes: &[u8]) -> bool {
        self.add(&bytes.escape_ascii().to_string())
    }

    /// Takes back everything after the first `length` bytes of the text.
    pub fn truncate(&mut self, length: usize) {
        self.room += escaped_len(&self.text[length..]);
        self.text.truncate(length);
    }
}

/// How many bytes at the start of `bytes` finish a character that began earlier.
pub fn continuation(bytes: &[u8]) -> usize {
    bytes.iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count()
}
