//! One line as a terminal holds it, with wide characters, marks and tabs.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::cells::{Cell, Cells, SPACE, TAIL, size, visible};
use super::escape::MAX_COUNT;
use super::history::History;

/// A line that is being redrawn.
#[derive(Default)]
pub struct Row {
    cells: Cells,
    lost: u64,
}

impl Row {
    /// How many columns are in use.
    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Bytes of visible text that were overwritten or erased.
    pub fn lost(&self) -> u64 {
        self.lost
    }

    /// Whether nothing shows.
    pub fn is_blank(&self) -> bool {
        self.cells.weight(0..self.len()) == 0
    }

    /// Adds `count` spaces.
    pub fn pad(&mut self, count: usize) {
        self.cells.extend_to(self.len() + count);
    }

    /// Writes `text` at `column`, which is at most the length, up to its first control other than
    /// a tab or a backspace. Returns how many bytes that is.
    #[inline]
    pub fn write(&mut self, column: &mut usize, text: &str) -> usize {
        let (mut rest, mut at) = (text, *column);
        loop {
            // Spinners and overstrikes write one character at a time, where a vector is slower.
            if let [b' '..=b'~', b' '..=b'~', ..] = rest.as_bytes() {
                let (length, lost) = self.cells.write_ascii(at, rest.as_bytes());
                rest = &rest[length..];
                at += length;
                self.lost += lost;
            }
            let mut chars = rest.chars();
            at = match chars.next() {
                Some(c @ ' '..='~') => self.put_ascii(at, c as u8),
                Some(c @ '\u{a0}'..) => self.put_other(at, c),
                Some('\t') => self.tab(at),
                // The caller must see a long row before the cursor leaves its end.
                Some('\x08') if self.len() < MAX_COUNT => at.saturating_sub(1),
                _ => break,
            };
            rest = chars.as_str();
        }
        *column = at;
        text.len() - rest.len()
    }

    /// Moves to the next tab stop. Past the end of the text, the tab itself is kept.
    fn tab(&mut self, column: usize) -> usize {
        // Far to the right a tab takes one cell, so that a row stays about as long as its text.
        let stop = if column < MAX_COUNT { column / 8 * 8 + 8 } else { column + 1 };
        let end = self.len();
        for column in end..stop {
            self.cells.set(column, if column == end { '\t'.into() } else { TAIL });
        }
        stop
    }

    #[inline]
    fn put_ascii(&mut self, column: usize, new: u8) -> usize {
        match self.cells.swap_ascii(column, new) {
            Some(old) => self.lost += u64::from((old != b' ') & (old != new)),
            None => _ = self.put(column, new.into(), 1),
        }
        column + 1
    }

    #[inline]
    fn put_other(&mut self, column: usize, c: char) -> usize {
        let mut utf8 = [0; 4];
        c.encode_utf8(&mut utf8);
        let (new, width) = (Cell::from(u32::from_le_bytes(utf8)), c.width().unwrap_or(1));
        // A mark that finds no room on the character before it takes a column, and is not lost.
        if width == 0 && column > 0 {
            let start = self.character_start(column - 1);
            let base = self.cells.get(start);
            if size(base) + c.len_utf8() <= size_of::<Cell>() {
                self.cells.set(start, base | new << (8 * size(base)));
                return column;
            }
        }
        self.put(column, new, width.clamp(1, 2))
    }

    /// Writes a character of one or two columns, and returns the column after it.
    #[inline(always)]
    fn put(&mut self, column: usize, new: Cell, width: usize) -> usize {
        // Most of a frame is as in the last one.
        if self.cells.get(column) == new && column < self.len() {
            return column + width;
        }
        self.split(column);
        self.split(column + width);
        self.set(column, new);
        if width == 2 {
            self.set(column + 1, TAIL);
        }
        column + width
    }

    #[inline(always)]
    fn set(&mut self, column: usize, new: Cell) {
        let old = self.cells.get(column);
        self.lost += visible(old) as u64 * u64::from(old != new);
        self.cells.set(column, new);
    }

    /// Blanks the wide character or tab that an edit at `column` would cut in two.
    #[inline(always)]
    fn split(&mut self, column: usize) {
        if self.cells.is_tail(column) {
            self.blank_character(column);
        }
    }

    fn blank_character(&mut self, column: usize) {
        for column in self.character_start(column)..self.next_start(column) {
            self.set(column, SPACE);
        }
    }

    /// The first column of the character that covers `column`.
    fn character_start(&self, column: usize) -> usize {
        (0..=column).rfind(|&column| !self.cells.is_tail(column)).unwrap_or(0)
    }

    /// The first column, from `column` on, at which a character starts.
    fn next_start(&self, column: usize) -> usize {
        (column..self.len()).find(|&column| !self.cells.is_tail(column)).unwrap_or(self.len())
    }

    /// Counts the text in `columns` as lost, and returns those of them that are in use.
    #[inline]
    fn give_up(&mut self, columns: Range<usize>) -> Range<usize> {
        let columns = columns.start.min(self.len())..columns.end.min(self.len());
        self.split(columns.start);
        self.split(columns.end);
        self.lost += self.cells.weight(columns.clone());
        columns
    }

    /// Blanks `columns`.
    pub fn erase(&mut self, columns: Range<usize>) {
        let columns = self.give_up(columns);
        match columns.end == self.len() {
            true => self.cells.truncate(columns.start),
            false => self.cells.blank(columns),
        }
    }

    /// Removes `columns`, and closes the gap.
    pub fn delete(&mut self, columns: Range<usize>) {
        let columns = self.give_up(columns);
        self.cells.replace(columns, 0);
    }

    /// Opens a gap of `count` spaces at `column`.
    pub fn insert(&mut self, column: usize, count: usize) {
        if column < self.len() {
            self.split(column);
            self.cells.replace(column..column, count);
        }
    }

    /// The text of the last `count` columns.
    pub fn end(&self, count: usize) -> String {
        let mut room = vec![0; self.cells.encoded_bound()];
        let length = self.cells.encode(self.len().saturating_sub(count)..self.len(), &mut room);
        String::from_utf8_lossy(&room[..length]).into_owned()
    }

    /// The character that ends at `column`, without its marks.
    pub fn character_before(&self, column: usize) -> Option<char> {
        let cell = self.cells.get(self.character_start(column.checked_sub(1)?));
        str::from_utf8(&cell.to_le_bytes()).ok()?.chars().next()
    }

    /// Moves about the first `count` columns to `history`, and returns how many exactly.
    pub fn spill(&mut self, count: usize, history: &mut History) -> usize {
        let count = self.next_start(count);
        history.push_with(self.cells.encoded_bound(), |room| self.cells.encode(0..count, room));
        self.cells.replace(0..count, 0);
        count
    }

    /// Moves the line and its `ending` to `history`, and leaves the row as new.
    pub fn close(&mut self, ending: Option<u8>, history: &mut History) {
        history.push_with(self.cells.encoded_bound(), |room| {
            let mut length = self.cells.encode(0..self.len(), room);
            // Programs pad a redrawn line only to cover the last one.
            if self.lost > 0 {
                length = room[..length].trim_ascii_end().len();
            }
            room[length] = ending.unwrap_or_default();
            length + usize::from(ending.is_some())
        });
        self.cells.truncate(0);
        self.lost = 0;
    }
}
