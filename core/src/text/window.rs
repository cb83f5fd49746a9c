//! The lines that a redraw can reach, and the cursor among them.
//!
//! While a program only appends, its text goes straight to the [`History`]. The first move or
//! erasure opens the lines that it needs as [`Row`]s, and they close when the program moves on.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use super::allowance::Allowance;
use super::escape::Part;
use super::history::{History, REACH_BYTES, REACH_LINES, RECENT_BYTES};
use super::row::Row;
use super::scan;

/// How many columns an over-long row gives up at once.
const SPILL: usize = 16 << 10;
const MAX_COLUMN: usize = REACH_BYTES + SPILL;

/// The end of a stream's text, open to redraws.
#[derive(Default)]
pub struct Window {
    history: History,
    /// The last lines, if they are open. Lines are blanked but never removed, so a line that has
    /// gone out of reach stays there, whenever it is released.
    rows: VecDeque<Row>,
    spare: Vec<Row>,
    row: usize,
    column: usize,
    /// The width at which the program's screen wraps a line, if that is known. A line stays whole
    /// here, but moves up and down must count its screen rows, as the program does.
    pub width: Option<NonZeroUsize>,
    /// How many screen rows of the cursor's line are above the cursor.
    wraps: usize,
    /// How many more lines must be added before the rows close. A program that went far up will
    /// do so again, and reopening the rows each time would cost more than its output is worth.
    linger: usize,
    allowance: Allowance,
    /// Bytes overwritten in rows that have closed.
    lost: u64,
}

impl Window {
    /// Writes `text` up to a control that needs the parser, and returns how much that is.
    #[inline]
    pub fn write(&mut self, text: &str) -> usize {
        let mut at = 0;
        while !self.rows.is_empty() {
            let rest = &text.as_bytes()[at..];
            at += match rest.first() {
                None => return at,
                Some(b'\n') => {
                    self.line_feed();
                    1
                }
                Some(b'\r') => {
                    self.column = 0;
                    1
                }
                Some(8) => {
                    self.backspace();
                    1
                }
                _ if !scan::starts_with_control(rest) => self.print(&text[at..]),
                _ => match scan::style_len(rest) {
                    Some(length) => length,
                    None => return at,
                },
            };
        }
        loop {
            at += self.history.append(&text[at..], true);
            // The commonest redraw starts the line anew, which needs no cells.
            at += match text.as_bytes()[at..] {
                _ if self.width.is_some() => return at,
                [b'\r', 0x1b, b'[', b'K', ..] => 4,
                [b'\r', 0x1b, b'[', b'0' | b'2', b'K', ..] => 5,
                _ => return at,
            };
            self.lost += self.history.erase_unfinished();
        }
    }

    #[inline]
    fn print(&mut self, text: &str) -> usize {
        let row = &mut self.rows[self.row];
        if self.column > row.len() {
            row.pad(self.allowance.take(self.column - row.len()));
            self.column = row.len();
        }
        let length = row.write(&mut self.column, text);
        if row.len() > MAX_COLUMN {
            self.spill();
        }
        self.wraps = self.wraps_in(self.column);
        length
    }

    /// How many times a line of `columns` wraps.
    #[inline]
    fn wraps_in(&self, columns: usize) -> usize {
        self.width.map_or(0, |width| columns.saturating_sub(1) / width)
    }

    #[inline]
    pub fn backspace(&mut self) {
        self.column = self.column().saturating_sub(1);
        self.wraps = self.wraps_in(self.column);
    }

    /// Puts the start of an over-long row out of reach, and with it all that came before.
    #[cold]
    fn spill(&mut self) {
        while self.rows[self.row].len() > MAX_COLUMN {
            self.close_first(self.row);
            let spilled = self.rows[0].spill(SPILL, &mut self.history);
            self.column = self.column.saturating_sub(spilled);
            self.history.seal();
        }
    }

    fn line_feed(&mut self) {
        (self.column, self.wraps) = (0, 0);
        if self.row + 1 < self.rows.len() {
            self.row += 1;
        } else if self.linger == 0 {
            self.close_first(self.rows.len());
        } else {
            self.linger -= 1;
            self.row += 1;
            self.add_rows(1);
        }
    }

    /// The cursor's row.
    #[inline]
    fn open(&mut self) -> &mut Row {
        if self.rows.is_empty() {
            let mut row = self.spare.pop().unwrap_or_default();
            self.column = 0;
            row.write(&mut self.column, self.history.pop_unfinished());
            self.rows.push_back(row);
            self.wraps = self.wraps_in(self.column);
        }
        &mut self.rows[self.row]
    }

    fn add_rows(&mut self, count: usize) {
        self.rows.extend((0..count).map(|_| self.spare.pop().unwrap_or_default()));
        self.close_first(self.rows.len().saturating_sub(REACH_LINES + 1));
    }

    fn close_first(&mut self, count: usize) {
        for mut row in self.rows.drain(..count) {
            self.lost += row.lost();
            row.close(Some(b'\n'), &mut self.history);
            self.spare.push(row);
        }
        self.row = self.row.saturating_sub(count);
    }

    /// Closes the first row as an unfinished line, and drops the empty ones after it.
    fn close_last(&mut self) {
        self.lost = self.lost();
        self.rows[0].close(None, &mut self.history);
        self.spare.extend(self.rows.pop_front());
        self.rows.clear();
        (self.row, self.linger) = (0, 0);
    }

    /// The number of the cursor's line in the whole stream, from 0.
    pub fn line(&mut self) -> u64 {
        self.history.lines_ever() + self.row as u64
    }

    #[inline]
    pub fn column(&mut self) -> usize {
        self.open();
        self.column
    }

    #[inline]
    pub fn set_column(&mut self, column: usize) {
        self.open();
        self.column = column.min(MAX_COLUMN);
    }

    /// Moves up by `count` rows of the screen.
    pub fn rise(&mut self, mut count: usize) {
        self.open();
        while count > self.wraps {
            let (from, lines) = (self.line(), if self.width.is_some() { 1 } else { count });
            count -= self.wraps + lines;
            self.up(lines);
            if self.line() == from {
                return;
            }
            self.wraps = self.wraps_in(self.rows[self.row].len());
        }
        self.wraps -= count;
    }

    /// Moves down by `count` rows of the screen.
    pub fn sink(&mut self, mut count: usize) {
        loop {
            let len = self.open().len();
            let within = self.wraps_in(len).saturating_sub(self.wraps);
            if count <= within {
                return self.wraps += count;
            }
            count -= within;
            let lines = if self.row + 1 < self.rows.len() { 1 } else { count };
            count -= lines;
            self.down(lines);
        }
    }

    /// Moves up by `count` lines, as far as is within reach.
    pub fn up(&mut self, count: usize) {
        self.open();
        while self.row < count
            && self.rows.len() <= REACH_LINES
            && let Some(text) = self.history.pop_complete()
        {
            let mut row = self.spare.pop().unwrap_or_default();
            row.write(&mut 0, text);
            self.rows.push_front(row);
            self.row += 1;
        }
        (self.row, self.wraps) = (self.row.saturating_sub(count), 0);
        self.linger = self.linger.max(self.rows.len() - 1 - self.row);
    }

    /// Moves down by `count` lines, and adds some if it must.
    pub fn down(&mut self, count: usize) {
        self.open();
        let below = self.rows.len() - 1 - self.row;
        (self.row, self.wraps) = (self.row + count.min(below), 0);
        if count > below {
            let added = self.allowance.take_lines(count - below);
            self.row += added;
            self.add_rows(added);
        }
    }

    /// The first row, at or below the cursor, from which all rows are empty.
    fn end_row(&self) -> usize {
        self.rows.len() - self.rows.range(self.row..).rev().take_while(|row| row.len() == 0).count()
    }

    /// Moves to the start of an empty line below all text.
    pub fn fresh_line(&mut self) {
        self.set_column(0);
        self.down(self.end_row() - self.row);
    }

    /// Whether the cursor's line holds nothing.
    pub fn line_is_empty(&mut self) -> bool {
        self.open().len() == 0
    }

    #[inline]
    pub fn erase_line(&mut self, part: Part) {
        match part {
            Part::After if self.rows.is_empty() => {}
            Part::After => self.rows[self.row].erase(self.column..usize::MAX),
            Part::All => self.open().erase(0..usize::MAX),
            Part::Before => {
                let end = self.column() + 1;
                self.edit(end, |row, _| row.erase(0..end));
            }
        }
        // This leaves the same state as the short cut in `write`.
        if (self.rows.len(), self.column, self.linger, self.wraps) == (1, 0, 0, 0)
            && self.rows[0].len() == 0
        {
            self.close_last();
        }
    }

    /// Erases from the cursor to the end of the text.
    pub fn erase_below(&mut self) {
        self.erase_line(Part::After);
        for row in self.rows.iter_mut().skip(self.row + 1).filter(|row| row.len() > 0) {
            row.erase(0..usize::MAX);
        }
    }

    /// Changes the cursor's row at a `cost` in cells, or leaves it as it is if that is too much.
    fn edit(&mut self, cost: usize, change: impl FnOnce(&mut Row, usize)) {
        if self.allowance.take(cost) == cost {
            change(&mut self.rows[self.row], self.column);
            self.spill();
        }
    }

    /// How many cells an insertion or a deletion at the cursor would move.
    fn cells_after(&mut self) -> usize {
        self.open().len().saturating_sub(self.column)
    }

    pub fn erase_cells(&mut self, count: usize) {
        let cost = self.cells_after().min(count);
        self.edit(cost, |row, column| row.erase(column..column + count));
    }

    pub fn delete_cells(&mut self, count: usize) {
        let cost = self.cells_after();
        self.edit(cost, |row, column| row.delete(column..column + count));
    }

    pub fn insert_cells(&mut self, count: usize) {
        let cost = self.cells_after() + count;
        self.edit(cost, |row, column| row.insert(column, count));
    }

    pub fn delete_lines(&mut self, count: usize) {
        self.set_column(0);
        let rows = &mut self.rows.make_contiguous()[self.row..];
        let count = count.min(rows.len());
        rows[..count].iter_mut().for_each(|row| row.erase(0..usize::MAX));
        rows.rotate_left(count);
    }

    pub fn insert_lines(&mut self, count: usize) {
        self.set_column(0);
        let moved = self.end_row() - self.row;
        let count = self.allowance.take_lines(count).min(REACH_LINES.saturating_sub(moved));
        if moved > 0 {
            // One more row than the text needs keeps the line feed at its end.
            self.add_rows((self.row + moved + count + 1).saturating_sub(self.rows.len()));
            self.rows.make_contiguous()[self.row..].rotate_right(count);
        }
    }

    /// Writes the character before the cursor `count` more times.
    pub fn repeat(&mut self, count: usize) {
        let column = self.column();
        if let Some(c) = self.open().character_before(column).filter(|c| *c != '\t') {
            let count = self.allowance.take(count * c.len_utf8()) / c.len_utf8();
            self.print(&c.to_string().repeat(count));
        }
    }

    /// Bytes of visible text that were overwritten or erased.
    pub fn lost(&self) -> u64 {
        self.lost + self.rows.iter().map(Row::lost).sum::<u64>()
    }

    /// How many NULs were marked as text was appended.
    pub fn nuls(&self) -> u64 {
        self.history.nuls()
    }

    /// How many lines above the cursor are held.
    pub fn held_lines(&self) -> usize {
        self.history.held_lines() + self.row
    }

    /// The end of the nearest line with text at or above the cursor.
    pub fn latest_line(&self) -> String {
        match self.rows.iter().take(self.row + 1).rfind(|row| !row.is_blank()) {
            Some(row) => row.end(RECENT_BYTES),
            None => self.history.latest_line().to_owned(),
        }
    }

    /// The end of the text, without any open rows.
    pub fn recent(&self) -> &str {
        self.history.recent()
    }

    /// Appends the text that has gone out of reach. Small writes are gathered first.
    #[inline]
    pub fn release(&mut self, out: &mut String) {
        if self.history.is_due() {
            self.history.release(self.rows.len().saturating_sub(1), out);
        }
    }

    /// Puts the lines above the cursor out of reach.
    pub fn seal_lines(&mut self) {
        self.close_first(self.row);
        self.history.seal_lines();
    }

    /// Puts everything out of reach. Empty lines below the cursor and the text are left out.
    pub fn seal(&mut self) {
        if !self.rows.is_empty() {
            self.close_first(self.end_row().min(self.rows.len() - 1));
            self.close_last();
        }
        self.history.seal();
    }
}
