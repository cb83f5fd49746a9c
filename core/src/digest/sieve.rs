//! Keeps the parts of a stream that a digest could quote: its start, its end, and the pages around
//! each new kind of alarm. Pages are cut by the text alone, so chunking cannot change them.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use memchr::{memchr, memchr_iter, memrchr};

use super::Severity;
use super::alarm::{Alarm, LONGEST_STEM};
use super::focus::Focus;
use super::samples::Samples;
use super::tally::{STEP, Tally};

/// A page ends at the first line end past this size, or inside a line at twice this size.
const PAGE_BYTES: usize = 2048;
/// The end of the text is kept whole, up to this many bytes and lines.
const TAIL_BYTES: usize = 128 * 1024;
const TAIL_LINES: u64 = 2500;
/// From before the end, this many pages are kept, with this many lines in all.
const POOL_PAGES: usize = 64;
const POOL_LINES: u64 = 4000;
/// Sifted text is dropped from the buffer once there is this much of it.
const SPENT_BYTES: usize = 384 * 1024;

/// A page's rank is its claim to be kept. These come above that of any [`Alarm`].
const DECLARED_ERROR: u8 = 5 * STEP;
const FOCUSED: u8 = 7 * STEP;

/// Lines and what the program said of them.
pub type Declared = (RangeInclusive<u64>, Severity);

/// An unbroken stretch of the text.
#[derive(Debug, Default)]
pub struct Excerpt {
    /// The text itself.
    pub text: String,
    /// Where it starts.
    pub start: Position,
    /// How many bytes of its last line come after it.
    pub rest: u64,
    /// The declarations that touch it.
    pub declared: Vec<Declared>,
}

/// A place in the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The bytes before it.
    pub offset: u64,
    /// The complete lines before it.
    pub lines: u64,
    /// The bytes before it in its line.
    pub column: u64,
}

impl Position {
    /// The place after `text`, which starts here.
    pub fn after(self, text: &[u8]) -> Self {
        let size = text.len() as u64;
        Self {
            offset: self.offset + size,
            lines: self.lines + memchr_iter(b'\n', text).count() as u64,
            column: memrchr(b'\n', text).map_or(self.column + size, |at| size - at as u64 - 1),
        }
    }
}

/// What is left of a text once it has ended.
#[derive(Debug)]
pub struct Kept {
    /// The stretches that were kept, in order.
    pub excerpts: Vec<Excerpt>,
    /// The number of lines in the whole text.
    pub line_count: u64,
    /// The alarming lines of the whole text; empty if all of it was kept.
    pub tally: Tally,
    /// What the caller is looking for.
    pub focus: Option<Focus>,
    /// For each stretch that was never seen, the true number of the line before it, and its count of
    /// lines. The numbers above leave these lines out.
    pub skipped: Vec<(u64, u64)>,
}

#[derive(Debug)]
struct Page {
    excerpt: Excerpt,
    end: Position,
    rank: u8,
}

/// A page in the buffer, which waits to learn whether the next one needs it as context.
#[derive(Debug)]
struct Waiting {
    range: Range<usize>,
    start: Position,
    rank: u8,
}

/// The streaming half of a digest.
#[derive(Debug, Default)]
pub struct Sieve {
    buffer: String,
    /// Where the text that is not yet sifted starts, in the buffer and in the whole text.
    sifted: usize,
    position: Position,
    waiting: Option<Waiting>,
    /// The rank that the next page inherits from those before it.
    inherited: u8,
    loud_pages: u8,
    /// Weakest first, and earliest first among equals.
    pool: VecDeque<Page>,
    samples: Samples,
    declared: VecDeque<Declared>,
    tally: Tally,
    focus: Option<Focus>,
}

impl Sieve {
    /// A sieve that also keeps the pages that match `focus`.
    pub fn new(focus: Option<Focus>) -> Self {
        Self { focus, ..Self::default() }
    }

    /// Notes what the program said of `lines`.
    pub fn declare(&mut self, lines: RangeInclusive<u64>, severity: Severity) {
        self.declared.push_back((lines, severity));
    }

    /// Takes the next piece of the text.
    pub fn push(&mut self, mut text: &str) {
        while !text.is_empty() {
            let (piece, rest) = text.split_at(text.floor_char_boundary(TAIL_BYTES));
            self.buffer.push_str(piece);
            text = rest;
            while self.buffer.len() - self.sifted > TAIL_BYTES {
                self.sift_page();
            }
            if let Some(waiting) = self.waiting.as_mut().filter(|w| w.range.start > SPENT_BYTES) {
                self.buffer.drain(..waiting.range.start);
                self.sifted = waiting.range.len();
                waiting.range = 0..self.sifted;
            }
        }
    }

    /// Ends the text.
    pub fn finish(mut self) -> Kept {
        let end = self.position.after(&self.buffer.as_bytes()[self.sifted..]);
        while end.lines - self.position.lines > TAIL_LINES
            && self.buffer.len() - self.sifted > 2 * PAGE_BYTES + LONGEST_STEM
        {
            self.sift_page();
        }
        let (mut from, mut start) = (0, Position::default());
        if let Some(waiting) = self.waiting.take() {
            (from, start) = (waiting.range.start, waiting.start);
            let mut tail = &self.buffer.as_bytes()[self.sifted..];
            while !tail.is_empty() {
                let size = page_size(tail);
                self.tally.add_page(tail, size);
                tail = &tail[size..];
            }
            self.end_long_line(self.sifted..self.buffer.len(), true);
        }
        let mut lines = 0;
        let pages = self.pool.into_iter().rev().take_while(|page| {
            lines += page.end.lines - page.excerpt.start.lines;
            lines <= POOL_LINES
        });
        let mut excerpts: Vec<_> =
            pages.map(|page| page.excerpt).chain(self.samples.lines).collect();
        self.buffer.drain(..from);
        excerpts.push(Excerpt {
            text: self.buffer,
            start,
            rest: 0,
            declared: self.declared.into(),
        });
        excerpts.sort_by_key(|excerpt| excerpt.start.offset);
        excerpts.dedup_by(|next, excerpt| excerpt.absorb(next));
        let line_count = end.lines + u64::from(end.column > 0);
        Kept { excerpts, line_count, tally: self.tally, focus: self.focus, skipped: Vec::new() }
    }

    fn sift_page(&mut self) {
        let (from, start) = (self.sifted, self.position);
        let to = self.buffer.floor_char_boundary(from + page_size(&self.buffer.as_bytes()[from..]));
        let end = start.after(&self.buffer.as_bytes()[from..to]);
        if start.offset == 0 {
            self.samples = Samples::new(&self.buffer);
        }
        let own = self.rank(from..to, end);
        if let Some(mut waiting) = self.waiting.take() {
            waiting.rank = waiting.rank.max(own.saturating_sub(3));
            self.settle(&waiting);
        }
        self.end_long_line(from..to, false);
        let rank = if start.offset == 0 { u8::MAX } else { own.max(self.inherited) };
        self.inherited = own.saturating_sub(2).max(self.inherited.saturating_sub(STEP));
        self.waiting = Some(Waiting { range: from..to, start, rank });
        (self.sifted, self.position) = (to, end);
    }

    /// The claim of the page in `range`, which starts at the current position, by its own text.
    fn rank(&mut self, range: Range<usize>, end: Position) -> u8 {
        let mut rank = self.tally.add_page(&self.buffer.as_bytes()[range.start..], range.len());
        let lines = self.position.lines + 1..=end.lines + u64::from(end.column > 0);
        for (_, severity) in touching(&self.declared, lines) {
            rank = rank.max(if *severity == Severity::Error { DECLARED_ERROR } else { STEP });
        }
        // Later pages win ties, but the first errors are often the cause of all the others.
        if rank >= Alarm::Label as u8 * STEP && self.loud_pages < 3 {
            self.loud_pages += 1;
            rank += 2 * STEP;
        }
        match &mut self.focus {
            Some(focus) => focus.rank(&self.buffer, range).map_or(rank, |more| FOCUSED + more),
            None => rank,
        }
    }

    /// Moves a page that ends at the current position to the pool, or lets it go.
    fn settle(&mut self, page: &Waiting) {
        let end = self.position;
        let is_full = self.pool.len() == POOL_PAGES;
        if page.rank > 0 && !(is_full && page.rank < self.pool[0].rank) {
            if is_full {
                self.pool.pop_front();
            }
            let text = self.buffer[page.range.clone()].to_owned();
            let lines = page.start.lines + 1..=end.lines + 1;
            let declared = touching(&self.declared, lines).cloned().collect();
            let excerpt = Excerpt { text, start: page.start, rest: 0, declared };
            let place = self.pool.partition_point(|other| other.rank <= page.rank);
            self.pool.insert(place, Page { excerpt, end, rank: page.rank });
        } else {
            self.samples.add_page(&self.buffer[page.range.clone()], page.start);
        }
        while self.declared.front().is_some_and(|(lines, _)| *lines.end() <= end.lines) {
            self.declared.pop_front();
        }
    }

    /// If the line that is open at the current position ends in `range`, tells the pages that
    /// stop inside it how much of it they lack.
    fn end_long_line(&mut self, range: Range<usize>, is_last: bool) {
        let Position { lines, column, .. } = self.position;
        if column == 0 {
            return;
        }
        let end = memchr(b'\n', &self.buffer.as_bytes()[range.clone()]);
        if let Some(end) = end.or(is_last.then_some(range.len())) {
            let inside = |page: &&mut Page| page.end.lines == lines && page.end.column > 0;
            for page in self.pool.iter_mut().filter(inside) {
                page.excerpt.rest = column + end as u64 - page.end.column;
            }
        }
    }
}

impl Excerpt {
    /// Appends `next` if it starts where this ends.
    fn absorb(&mut self, next: &mut Self) -> bool {
        let follows = self.start.offset + self.text.len() as u64 == next.start.offset;
        if follows {
            self.text.push_str(&next.text);
            self.rest = next.rest;
            self.declared.append(&mut next.declared);
        }
        follows
    }
}

/// The size of the page that starts `text`. It may end inside a character.
fn page_size(text: &[u8]) -> usize {
    let longest = text.len().min(2 * PAGE_BYTES);
    let end = memchr(b'\n', &text[PAGE_BYTES.min(longest)..longest]);
    end.map_or(longest, |at| PAGE_BYTES + at + 1)
}

fn touching(
    declared: &VecDeque<Declared>,
    lines: RangeInclusive<u64>,
) -> impl Iterator<Item = &Declared> {
    let (first, last) = lines.into_inner();
    let started = declared.iter().take_while(move |(lines, _)| *lines.start() <= last);
    started.filter(move |(lines, _)| *lines.end() >= first)
}
