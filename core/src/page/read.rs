//! Reads a stored output by line.

use std::ops::Range;

use super::visible::{Gathered, continuation};
use super::{Next, Page, PageOptions};
use crate::error::{Result, codes};
use crate::forms::counted;
use crate::option_set;
use crate::options::OptionSet;
use crate::store::{Stored, after_feeds, count_feeds};
use crate::sys::stream::Stream;

const CHUNK: u64 = 256 << 10;

option_set! {
    /// What [`read`] gives.
    pub struct ReadOptions {
        /// The first line; a negative one counts from the end [default: 1]
        line: i64 = 1,
        /// Skip this many bytes from the start of that line
        offset: u64 = 0,
        /// The most lines to give [default: as many as fit]
        limit: Option<u64> = None; min 1,
        /// Give only the lines of this stream
        stream: Option<Stream> = None,
        /// Give all the text from there on, with no cap
        all: bool = false,
        /// Give all the original bytes, as they were before cleaning
        raw: bool = false,
    }
    including {
        /// The options that every page has.
        page: PageOptions,
    }
}

impl ReadOptions {
    /// Whether the options ask for [`read_whole`] rather than a page.
    pub fn is_whole(&self) -> bool {
        self.all || self.raw
    }
}

/// The stretches of a file that the options select, in order.
struct Selection {
    stored: Stored,
    position: u64,
    lines: u64,
    stream: Option<Stream>,
}

impl Selection {
    fn open(id: &str, options: &ReadOptions) -> Result<Self> {
        options.validate()?;
        let mut stored = Stored::open(id, &options.page.place, options.raw)?;
        if stored.is_raw() && options.stream.is_some() {
            return Err(codes::invalid_option("stream", "left out for raw bytes, which mix both"));
        }
        if let Some(id) = stored.stderr_id().filter(|_| options.stream == Some(Stream::Stderr)) {
            stored = Stored::open(id, &options.page.place, false)?;
        }
        let start = match options.line {
            0 => return Err(codes::invalid_option("line", "1 or more, or -1 or less")),
            1 => 0,
            line @ 2.. => stored.start_of(stored.row_of(line.unsigned_abs()))?,
            line => stored.start_from_end(line.unsigned_abs(), options.stream)?,
        };
        let mut position = start.saturating_add(options.offset).min(stored.size());
        if options.offset > 0 && !stored.is_raw() {
            position += continuation(&stored.bytes(position..position + 3)?) as u64;
        }
        let lines = options.limit.unwrap_or(u64::MAX);
        Ok(Self { stored, position, lines, stream: options.stream })
    }

    fn stretch(&self) -> Result<Option<Range<u64>>> {
        self.stored.stretch_from(self.position, self.stream)
    }

    /// Up to `most` of the next bytes, without moving on. Empty at the end.
    fn peek(&mut self, most: u64) -> Result<Vec<u8>> {
        let Some(stretch) = self.stretch()?.filter(|_| self.lines > 0) else {
            return Ok(Vec::new());
        };
        self.position = stretch.start;
        let mut bytes = self.stored.bytes(stretch.start..stretch.end.min(stretch.start + most))?;
        bytes.truncate(after_feeds(&bytes, self.lines).unwrap_or(bytes.len()));
        Ok(bytes)
    }

    fn pass(&mut self, bytes: &[u8]) {
        self.position += bytes.len() as u64;
        self.lines -= count_feeds(bytes);
    }
}

/// A page of the output `id`. It ends between lines, unless one line is longer than a page.
pub fn read(id: &str, options: &ReadOptions) -> Result<Page> {
    if options.is_whole() {
        return Err(codes::invalid_option("all", "left out for a page, as must raw"));
    }
    let mut selection = Selection::open(id, options)?;
    let rows = selection.stored.rows()?;
    let total = counted(selection.stored.line_of(rows), "line");
    let (partial, caller) = (selection.stored.is_partial(), options.page.caller());
    let page = |data: String, next: Option<Next>| {
        let footer = match next {
            Some(next) => {
                format!("{total} in all. Next: {}", caller.call("read", id, &next.arguments()))
            }
            None if data.is_empty() => format!("Nothing here: {total} in all"),
            None => String::new(),
        };
        Page { data, next, total_matches: None, partial, footer }
    };

    let room = options.page.room(&page(String::new(), Some(Next::WIDEST)))?;
    let mut gathered = Gathered::new(room, selection.stored.is_raw());
    loop {
        // The extra bytes keep a character that the read cuts in two from ever fitting.
        let bytes = selection.peek(gathered.room as u64 + 4)?;
        let mut taken = gathered.add_bytes(&bytes);
        let done = bytes.is_empty() || taken < bytes.len();
        if taken < bytes.len()
            && let Some(feed) = gathered.text.rfind('\n')
        {
            gathered.truncate(feed + 1);
            taken = memchr::memrchr(b'\n', &bytes[..taken]).map_or(0, |feed| feed + 1);
        }
        selection.pass(&bytes[..taken]);
        if done {
            break;
        }
    }
    let rest = selection.stretch()?;
    let next = rest.map(|rest| Next::at(&mut selection.stored, rest.start, options.stream));
    Ok(page(gathered.text, next.transpose()?))
}

/// All that the options select, in pieces, with no cap.
pub fn read_whole(id: &str, options: &ReadOptions) -> Result<Whole> {
    Selection::open(id, options).map(Whole)
}

/// The pieces of a whole output. A piece may end inside a character.
pub struct Whole(Selection);

impl Whole {
    /// Whether these are the bytes before cleaning, which need not be text.
    pub fn is_raw(&self) -> bool {
        self.0.stored.is_raw()
    }

    /// Joins the pieces in memory.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.try_fold(Vec::new(), |mut all, piece| {
            all.extend(piece?);
            Ok(all)
        })
    }
}

impl Iterator for Whole {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        let piece = self.0.peek(CHUNK).inspect(|bytes| self.0.pass(bytes));
        Some(piece).filter(|piece| !piece.as_ref().is_ok_and(Vec::is_empty))
    }
}
