//! The latest text as plain bytes, kept for as long as a redraw could reach it.
//!
//! Most output is only ever appended here, and never becomes cells.

use super::NUL_MARK;
use super::scan::{self, STEP};

/// How many lines above the last one a redraw can reach.
pub const REACH_LINES: usize = 200;
/// How much of the end of a line a redraw can reach.
pub const REACH_BYTES: usize = 64 << 10;
/// How much released text stays readable, to show as progress.
pub const RECENT_BYTES: usize = 1024;

/// How much new text makes it worth finding what has gone out of reach.
const RELEASE_STEP: usize = 1024;

/// Text in three parts, by offset: released, then final, then within reach.
#[derive(Default)]
pub struct History {
    /// The text up to `len`, then room that may hold anything.
    bytes: Vec<u8>,
    len: usize,
    released: usize,
    /// No redraw reaches below this.
    floor: usize,
    /// Up to here, line feeds are counted in the three fields below.
    counted: usize,
    line_start: usize,
    lines_ever: u64,
    lines_in_reach: usize,
    nuls: u64,
    /// The length after the last release.
    last_len: usize,
}

impl History {
    /// Appends what [`scan::copy_text`] takes of `text`, and returns how much that is.
    #[inline]
    pub fn append(&mut self, text: &str, terminal: bool) -> usize {
        let room = self.room(text.len() * NUL_MARK.len());
        let copied = scan::copy_text(text.as_bytes(), room, terminal);
        self.len += copied.written;
        self.nuls += copied.nuls;
        copied.read
    }

    /// How many NULs [`Self::append`] has marked.
    pub fn nuls(&self) -> u64 {
        self.nuls
    }

    /// Appends `text` as it is.
    pub fn push(&mut self, text: &str) {
        self.push_with(text.len(), |room| {
            room[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        });
    }

    /// Lets `write` put up to `most` bytes of UTF-8 at the end, and say how many it put.
    #[inline]
    pub fn push_with(&mut self, most: usize, write: impl FnOnce(&mut [u8]) -> usize) {
        self.len += write(self.room(most));
    }

    #[inline]
    fn room(&mut self, length: usize) -> &mut [u8] {
        let needed = self.len + length + STEP;
        if self.bytes.len() < needed {
            self.bytes.resize(needed, 0);
        }
        &mut self.bytes[self.len..]
    }

    #[inline]
    fn count(&mut self) {
        let new = &self.bytes[self.counted..self.len];
        if let Some(last) = memchr::memrchr(b'\n', new) {
            let lines = scan::count_lines(&new[..last]) + 1;
            self.line_start = self.counted + last + 1;
            self.lines_ever += lines as u64;
            self.lines_in_reach += lines;
        }
        self.counted = self.len;
    }

    /// How many complete lines there have been.
    pub fn lines_ever(&mut self) -> u64 {
        self.count();
        self.lines_ever
    }

    /// How many complete lines are held.
    pub fn held_lines(&self) -> usize {
        let uncounted = scan::count_lines(&self.bytes[self.counted..self.len]);
        self.lines_in_reach + uncounted
    }

    /// Takes back what is within reach of the unfinished last line.
    pub fn pop_unfinished(&mut self) -> &str {
        as_text(self.pop_bytes())
    }

    /// Drops the same, and returns how many bytes of visible text it was.
    #[inline]
    pub fn erase_unfinished(&mut self) -> u64 {
        let line = self.pop_bytes().chunks(u8::MAX.into());
        // A sum in bytes is one that the compiler turns into vectors.
        line.map(|part| u64::from(part.iter().map(|&byte| u8::from(byte > b' ')).sum::<u8>())).sum()
    }

    #[inline]
    fn pop_bytes(&mut self) -> &[u8] {
        self.count();
        self.limit_line();
        let start = self.line_start.max(self.floor);
        let end = std::mem::replace(&mut self.len, start);
        self.counted = start;
        &self.bytes[start..end]
    }

    /// Takes back the last line, which must be complete, unless it is out of reach.
    pub fn pop_complete(&mut self) -> Option<&str> {
        self.count();
        self.lines_in_reach = self.lines_in_reach.checked_sub(1)?;
        self.lines_ever -= 1;
        self.len -= 1;
        self.counted = self.len;
        let before = memchr::memrchr(b'\n', &self.bytes[self.floor..self.len]);
        self.line_start = self.floor + before.map_or(0, |at| at + 1);
        Some(self.pop_unfinished())
    }

    /// Puts the start of an over-long last line out of reach, and with it all that came before.
    #[inline]
    fn limit_line(&mut self) {
        if self.len - self.line_start > REACH_BYTES {
            self.raise_floor(self.boundary(self.len - REACH_BYTES));
        }
    }

    /// The start of the first character at or after `at`.
    fn boundary(&self, at: usize) -> usize {
        at + self.bytes[at..self.len].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count()
    }

    /// Raises the floor to a place in the last line.
    fn raise_floor(&mut self, to: usize) {
        self.floor = self.floor.max(to);
        self.lines_in_reach = 0;
    }

    /// Puts every complete line out of reach.
    pub fn seal_lines(&mut self) {
        self.count();
        self.raise_floor(self.line_start);
    }

    /// Puts everything out of reach.
    pub fn seal(&mut self) {
        self.count();
        self.raise_floor(self.len);
    }

    /// Whether enough has been added, or put out of reach, to be worth a release.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.len >= self.last_len + RELEASE_STEP || self.released < self.floor
    }

    /// Appends the text that has gone out of reach, when `open` more lines follow this history.
    #[inline]
    pub fn release(&mut self, open: usize, out: &mut String) {
        self.count();
        self.limit_line();
        let excess = self.lines_in_reach.saturating_sub(REACH_LINES - open);
        if excess > 0 {
            self.floor += scan::lines_len(&self.bytes[self.floor..self.len], excess);
            self.lines_in_reach -= excess;
        }
        if self.released < self.floor {
            out.push_str(as_text(&self.bytes[self.released..self.floor]));
            self.released = self.floor;
            self.compact();
        }
        self.last_len = self.len;
    }

    /// Forgets released text, seldom enough that moving the rest costs little.
    fn compact(&mut self) {
        let shift = self.released.saturating_sub(RECENT_BYTES);
        if shift > (self.len - shift).max(128 << 10) {
            self.bytes.copy_within(shift..self.len, 0);
            self.line_start = self.line_start.saturating_sub(shift);
            for offset in [&mut self.len, &mut self.released, &mut self.floor, &mut self.counted] {
                *offset -= shift;
            }
        }
    }

    /// The last [`RECENT_BYTES`], released or not.
    pub fn recent(&self) -> &str {
        as_text(&self.bytes[self.boundary(self.len.saturating_sub(RECENT_BYTES))..self.len])
    }

    /// The last recent line with text.
    pub fn latest_line(&self) -> &str {
        self.recent().trim_end().rsplit(['\n', '\r']).next().unwrap_or_default()
    }
}

#[inline]
fn as_text(bytes: &[u8]) -> &str {
    simdutf8::basic::from_utf8(bytes).expect("history is written and cut at whole characters")
}
