//! Searches a stored output, and lays the matches out as `grep -n` does.

use std::ops::Range;

use super::search::Search;
use super::visible::{Gathered, continuation};
use super::{Next, Page, PageOptions};
use crate::error::Result;
use crate::forms::counted;
use crate::option_set;
use crate::options::OptionSet;
use crate::store::Stored;

/// How much of an over-long line is quoted at a time, and how much of that is before the match.
const EXCERPT: u64 = 240;
const LEAD: u64 = 60;

option_set! {
    /// What [`grep`] looks for and gives.
    pub struct GrepOptions {
        /// Lines to show before and after each match [default: 0]
        context: u64 = 0,
        /// Match in any letter case
        ignore_case: bool = false,
        /// Take the pattern as plain text, not as a regular expression
        fixed_strings: bool = false,
        /// Show matches from this line on [default: 1]
        line: u64 = 1; min 1,
        /// Skip this many bytes from the start of that line
        offset: u64 = 0,
        /// The most matching lines to show [default: as many as fit]
        limit: Option<u64> = None; min 1,
    }
    including {
        /// The options that every page has.
        page: PageOptions,
    }
}

/// A page of the lines of the output `id` that match `pattern`.
///
/// A match is `12:text` and context is `13-text`. A line too long for a page gives an excerpt
/// around each match, which starts with its offset in the line.
pub fn grep(id: &str, pattern: &str, options: &GrepOptions) -> Result<Page> {
    options.validate()?;
    let search = Search::new(pattern, options.ignore_case, options.fixed_strings)?;
    let mut stored = Stored::open(id, &options.page.place, false)?;
    let (partial, caller) = (stored.is_partial(), options.page.caller());
    let page = |data, next: Option<Next>, total| {
        let mut footer = counted(total, "matching line");
        if partial {
            footer += " in the part that was stored";
        }
        if total == 0 && !options.fixed_strings && pattern.contains(r"\|") {
            // That is how GNU grep spells "or", so the empty answer would mislead.
            footer += r". Here \| is a plain bar: write a|b to match either";
        }
        if let Some(next) = next {
            footer = footer + ". Next: repeat with " + &caller.arguments(&next.arguments());
        }
        Page { data, next, total_matches: Some(total), partial, footer }
    };

    let room = options.page.room(&page(String::new(), Some(Next::WIDEST), 0))?;
    let start = stored.start_of(stored.row_of(options.line))?.saturating_add(options.offset);
    let mark = match stored.gap_row() {
        Some(row) => stored.start_of(row)?..stored.start_of(row + 1)?,
        None => 0..0,
    };
    let gathered = Gathered::new(room, stored.is_raw());
    let mut layout = Layout { stored, search, gathered, room, context: options.context, shown: 0 };
    let (total, stopped) = layout.scan(start, mark, options.limit.unwrap_or(u64::MAX))?;
    let next = stopped.map(|position| Next::at(&mut layout.stored, position, None)).transpose()?;
    Ok(page(layout.gathered.text, next, total))
}

struct Layout {
    stored: Stored,
    search: Search,
    gathered: Gathered,
    /// The room of an empty page.
    room: usize,
    context: u64,
    /// The last row shown.
    shown: u64,
}

impl Layout {
    /// Counts every matching line, and shows those from `start` on until the page is full. Gives
    /// the count, and the position at which the showing stopped.
    fn scan(&mut self, start: u64, mark: Range<u64>, mut limit: u64) -> Result<(u64, Option<u64>)> {
        let (mut total, mut stopped, mut from) = (0, None, 0);
        // The last row that is still owed as context.
        let mut owed = 0;
        while let Some(at) = self.search.find(&self.stored, from..self.stored.size())? {
            from = self.search.next_line(&self.stored, at)?;
            if mark.contains(&at) {
                continue;
            }
            total += 1;
            if stopped.is_some() || from <= start {
                continue;
            }
            let first =
                if at < start { self.search.find(&self.stored, start..from)? } else { Some(at) };
            let Some(at) = first else { continue };
            let row = self.stored.row_at(at)?;
            self.show_context(self.shown + 1..row.min(owed + 1))?;
            stopped = match limit.checked_sub(1) {
                Some(_) => self.show_match(row, at)?,
                None => Some(self.stored.start_of(row)?),
            };
            limit = limit.saturating_sub(1);
            owed = row.saturating_add(self.context).min(self.stored.rows()?);
        }
        if stopped.is_none() {
            self.show_context(self.shown + 1..owed + 1)?;
        }
        Ok((total, stopped))
    }

    /// Shows the row that matches at `at`, after its context. Gives where it stopped for want of room.
    fn show_match(&mut self, row: u64, at: u64) -> Result<Option<u64>> {
        let (before, line) = (self.gathered.text.len(), self.span(row)?);
        let mut first = row.saturating_sub(self.context).max(self.shown + 1).min(row);
        if before > 0 && self.context > 0 && first > self.shown + 1 {
            self.gathered.add("--\n");
        }
        // The first match of a page must show, so its context gives way until it does.
        loop {
            let stopped = match self.show_context(first..row)? {
                true => self.show_line(row, line.clone(), at)?,
                false => Some(at),
            };
            if stopped != Some(at) {
                self.shown = row;
                return Ok(stopped);
            }
            self.gathered.truncate(before);
            if before > 0 || first == row {
                return Ok(Some(line.start));
            }
            first = row - (row - first) / 2;
        }
    }

    /// Shows a matching line whole, or else in excerpts. Gives the first match that didn't fit.
    fn show_line(&mut self, row: u64, line: Range<u64>, mut at: u64) -> Result<Option<u64>> {
        let may_be_whole = line.end - line.start <= self.room as u64 / 2;
        if may_be_whole && self.quote(row, ':', &line, line.clone())?.is_some() {
            return Ok(None);
        }
        if may_be_whole && !self.gathered.text.is_empty() {
            return Ok(Some(at));
        }
        loop {
            // Spelt out, one byte can take five.
            let length = EXCERPT.min(self.room as u64 / 8);
            let from = at.saturating_sub(LEAD.min(length / 4)).max(line.start);
            let Some(end) = self.quote(row, ':', &line, from..from + length)? else {
                return Ok(Some(at));
            };
            // A match near the end of the excerpt is cut, so it gets an excerpt of its own.
            let resume = (end - (length / 8).min(end - from)).max(at + 1);
            match self.search.find(&self.stored, resume..line.end + 1)? {
                Some(next) if end < line.end && next < line.end => at = next,
                _ => return Ok(None),
            }
        }
    }

    /// Shows `rows` as context, and says whether all of them fitted.
    fn show_context(&mut self, rows: Range<u64>) -> Result<bool> {
        for row in rows {
            let line = self.span(row)?;
            let is_long = line.end - line.start > self.room as u64 / 2;
            let part = line.start..if is_long { line.start + EXCERPT } else { line.end };
            if self.quote(row, '-', &line, part)?.is_none() {
                return Ok(false);
            }
            self.shown = row;
        }
        Ok(true)
    }

    /// The positions of a row, without its line feed.
    fn span(&mut self, row: u64) -> Result<Range<u64>> {
        let (start, end) = (self.stored.start_of(row)?, self.stored.start_of(row + 1)?);
        let feed = end > start && self.stored.bytes(end - 1..end)? == b"\n";
        Ok(start..end.max(start) - u64::from(feed))
    }

    /// Adds `part` of a row, in whole characters, if it fits. Gives where the quoted part ends.
    fn quote(
        &mut self,
        row: u64,
        mark: char,
        line: &Range<u64>,
        part: Range<u64>,
    ) -> Result<Option<u64>> {
        let bytes = self.stored.bytes(part.start..(part.end + 3).min(line.end))?;
        let cut = bytes.len().min((part.end - part.start) as usize);
        let skip = if part.start > line.start { continuation(&bytes) } else { 0 };
        let bytes = &bytes[skip..(cut + continuation(&bytes[cut..])).max(skip)];
        let start = part.start + skip as u64;
        let end = start + bytes.len() as u64;

        let number = match self.stored.gap_row() {
            Some(gap) if gap == row => String::new(),
            _ => format!("{}{mark}", self.stored.line_of(row)),
        };
        let lead = if start > line.start {
            format!("[offset {}] …", start - line.start)
        } else {
            String::new()
        };
        let before = self.gathered.text.len();
        let fits = self.gathered.add(&(number + &lead))
            && self.gathered.add_bytes(bytes) == bytes.len()
            && self.gathered.add(if end < line.end { "…\n" } else { "\n" });
        if !fits {
            self.gathered.truncate(before);
        }
        Ok(fits.then_some(end))
    }
}
