//! One line as a terminal holds it: a cell for each column.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::escape::MAX_COUNT;
use super::history::History;

/// The UTF-8 of a character and of the marks on it, with the first byte lowest.
type Cell = u64;

/// A later column of a wide character or of a tab.
const TAIL: Cell = 0;
const SPACE: Cell = b' ' as Cell;
const TAB: Cell = b'\t' as Cell;

#[inline]
fn size(cell: Cell) -> usize {
    (Cell::BITS + 7 - cell.leading_zeros()) as usize / 8
}

/// How many bytes of visible text a cell holds.
#[inline]
fn weight(cell: Cell) -> u64 {
    if cell > SPACE { size(cell) as u64 } else { 0 }
}

#[inline]
fn is_narrow_ascii(cell: Cell) -> bool {
    (SPACE..0x7f).contains(&cell)
}

/// A line that is being redrawn.
#[derive(Default)]
pub struct Row {
    cells: Vec<Cell>,
    /// Bytes of visible text that were overwritten or erased.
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
        self.cells.iter().rev().all(|&cell| cell <= SPACE)
    }

    /// Adds `count` spaces.
    pub fn pad(&mut self, count: usize) {
        self.cells.resize(self.len() + count, SPACE);
    }

    /// Writes `text` at `column`, which is at most the length, up to its first control other than
    /// a tab. Returns how many bytes that is.
    #[inline]
    pub fn write(&mut self, column: &mut usize, text: &str) -> usize {
        let mut at = 0;
        loop {
            let run = self.write_ascii(*column, &text.as_bytes()[at..]);
            at += run;
            *column += run;
            let mut rest = text[at..].chars();
            loop {
                match rest.next() {
                    Some('\t') => (*column, at) = (self.tab(*column), at + 1),
                    Some(c) if !c.is_control() => {
                        *column = self.put(*column, c);
                        at += c.len_utf8();
                        if c.is_ascii() {
                            break;
                        }
                    }
                    _ => return at,
                }
            }
        }
    }

    /// Writes ASCII for as long as it lands on ASCII or on nothing.
    #[inline]
    fn write_ascii(&mut self, column: usize, bytes: &[u8]) -> usize {
        let printable = |byte: &&u8| is_narrow_ascii(Cell::from(**byte));
        if column == self.len() {
            let run = bytes.iter().take_while(printable).count();
            self.cells.extend(bytes[..run].iter().map(|&byte| Cell::from(byte)));
            return run;
        }
        let (mut run, mut lost) = (0, 0);
        for (cell, byte) in self.cells[column..].iter_mut().zip(bytes) {
            if !printable(&byte) || !is_narrow_ascii(*cell) {
                break;
            }
            let old = std::mem::replace(cell, Cell::from(*byte));
            lost += u64::from((old != *cell) & (old != SPACE));
            run += 1;
        }
        self.lost += lost;
        run
    }

    /// Moves to the next tab stop. Past the end of the text, the tab itself is kept.
    fn tab(&mut self, column: usize) -> usize {
        // Far to the right a tab takes one cell, so that a row stays about as long as its text.
        let stop = if column < MAX_COUNT { column / 8 * 8 + 8 } else { column + 1 };
        if stop > self.len() {
            self.cells.push(TAB);
            self.cells.resize(stop, TAIL);
        }
        stop
    }

    /// Writes one character, and returns the column after it.
    #[inline]
    fn put(&mut self, column: usize, c: char) -> usize {
        let mut utf8 = [0; 4];
        c.encode_utf8(&mut utf8);
        let new = Cell::from(u32::from_le_bytes(utf8));
        let width = c.width().unwrap_or(1);
        // A mark that finds no room on the character before it takes a column, and is not lost.
        if width == 0
            && let Some(base) = self.cells[..column].iter_mut().rfind(|cell| **cell != TAIL)
            && size(*base) + c.len_utf8() <= size_of::<Cell>()
        {
            *base |= new << (8 * size(*base));
            return column;
        }
        let end = column + width.clamp(1, 2);
        if column < self.len() {
            self.split(column);
            self.split(end);
        }
        self.set(column, new);
        if width > 1 {
            self.set(column + 1, TAIL);
        }
        end
    }

    #[inline]
    fn set(&mut self, column: usize, new: Cell) {
        match self.cells.get_mut(column) {
            Some(cell) => {
                self.lost += weight(*cell) * u64::from(*cell != new);
                *cell = new;
            }
            None => self.cells.push(new),
        }
    }

    /// Blanks the wide character or tab that an edit at `column` would cut in two.
    #[inline]
    fn split(&mut self, column: usize) {
        if self.cells.get(column) == Some(&TAIL) {
            let start = self.cells[..column].iter().rposition(|&cell| cell != TAIL).unwrap_or(0);
            let end = self.next_character(column);
            self.lost += weight(self.cells[start]);
            self.cells[start..end].fill(SPACE);
        }
    }

    fn next_character(&self, column: usize) -> usize {
        column + self.cells[column..].iter().take_while(|&&cell| cell == TAIL).count()
    }

    /// Counts the text in `columns` as lost, and returns those of them that are in use.
    fn give_up(&mut self, columns: Range<usize>) -> Range<usize> {
        let columns = columns.start.min(self.len())..columns.end.min(self.len());
        self.split(columns.start);
        self.split(columns.end);
        self.lost += self.cells[columns.clone()].iter().map(|&cell| weight(cell)).sum::<u64>();
        columns
    }

    /// Blanks `columns`.
    pub fn erase(&mut self, columns: Range<usize>) {
        let columns = self.give_up(columns);
        match columns.end == self.len() {
            true => self.cells.truncate(columns.start),
            false => self.cells[columns].fill(SPACE),
        }
    }

    /// Removes `columns`, and closes the gap.
    pub fn delete(&mut self, columns: Range<usize>) {
        let columns = self.give_up(columns);
        self.cells.drain(columns);
    }

    /// Opens a gap of `count` spaces at `column`.
    pub fn insert(&mut self, column: usize, count: usize) {
        if column < self.len() {
            self.split(column);
            self.cells.splice(column..column, std::iter::repeat_n(SPACE, count));
        }
    }

    /// The text in `columns`.
    pub fn text(&self, columns: Range<usize>) -> String {
        let cells = self.cells.get(columns).unwrap_or_default();
        let mut bytes = vec![0; size_of_val(cells)];
        let length = encode(cells, &mut bytes);
        String::from_utf8_lossy(&bytes[..length]).into_owned()
    }

    /// The character that ends at `column`, without its marks.
    pub fn character_before(&self, column: usize) -> Option<char> {
        let cell = self.cells.get(..column)?.iter().rfind(|&&cell| cell != TAIL)?;
        str::from_utf8(&cell.to_le_bytes()).ok()?.chars().next()
    }

    /// Moves about the first `count` columns to `history`, and returns how many exactly.
    pub fn spill(&mut self, count: usize, history: &mut History) -> usize {
        let cells = &self.cells[..self.next_character(count)];
        history.push_with(size_of_val(cells), |room| encode(cells, room));
        self.cells.drain(..cells.len()).len()
    }

    /// Moves the line to `history`, and leaves the row as new.
    pub fn close(&mut self, history: &mut History) {
        history.push_with(size_of_val(self.cells.as_slice()), |room| {
            let length = encode(&self.cells, room);
            // Programs pad a redrawn line only to cover the last one.
            if self.lost > 0 { room[..length].trim_ascii_end().len() } else { length }
        });
        self.cells.clear();
        self.lost = 0;
    }
}

/// Writes `cells` as UTF-8 into `room`, which is as large as they are, and returns the length.
fn encode(cells: &[Cell], room: &mut [u8]) -> usize {
    cells.iter().fold(0, |at, &cell| {
        room[at..at + size_of::<Cell>()].copy_from_slice(&cell.to_le_bytes());
        at + size(cell)
    })
}
