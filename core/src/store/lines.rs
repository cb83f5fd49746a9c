//! Writes the visible file of an output, within `max_file_bytes`.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use super::index::{Index, Tally, count_feeds};
use super::layout::{Contents, FileKind, Gap, Part};
use crate::sys::folder::{Folder, OwnFile};

/// The most that a partial file keeps of the end. It waits in memory.
const MAX_TAIL: u64 = 4 << 20;
/// How far the edges of a gap move to fall between lines.
const MAX_SLACK: u64 = 4096;
/// Room for the line that marks a gap.
pub const MARK_ROOM: u64 = 128;

/// The visible file of a [`Draft`](super::Draft). It can be written from another thread.
#[derive(Debug)]
pub struct LineFile {
    file: OwnFile,
    index: Index,
    max_bytes: u64,
    /// The head ends at the first line feed in this range of the text, or else at its end.
    head_end: std::ops::Range<u64>,
    /// The latest text after the head.
    tail: Option<Tail>,
    flips: Flips,
}

#[derive(Debug)]
struct Tail {
    bytes: VecDeque<u8>,
    /// Measures all the text so far.
    total: Tally,
    /// Positions in the whole text.
    flips: VecDeque<u64>,
}

/// The streams file, made at the first flip that is written.
#[derive(Debug)]
struct Flips {
    folder: Arc<Folder>,
    name: String,
    file: Option<OwnFile>,
    waiting: Vec<u8>,
    written: u64,
}

/// A finished [`LineFile`], ready to commit.
#[derive(Debug)]
pub struct Written {
    pub(super) file: OwnFile,
    pub(super) contents: Contents,
    pub(super) index: Vec<u64>,
    /// How many bytes at the start of the file are the start of the text.
    pub(super) head_bytes: u64,
}

impl LineFile {
    pub(super) fn new(
        file: OwnFile,
        folder: Arc<Folder>,
        id: &str,
        max_bytes: u64,
        kind: FileKind,
    ) -> Self {
        let head = max_bytes - (max_bytes / 2).min(MAX_TAIL);
        let head_end = match kind {
            FileKind::Text => head - slack(max_bytes)..head,
            // Their writers refuse to pass the limit.
            FileKind::Records | FileKind::Document => u64::MAX..u64::MAX,
        };
        let name = Part::Streams.name(id);
        let flips = Flips { folder, name, file: None, waiting: Vec::new(), written: 0 };
        Self { file, index: Index::default(), max_bytes, head_end, tail: None, flips }
    }

    /// Appends `text`, in which the stream changes at each of the offsets `flips`.
    pub fn write(&mut self, text: &str, flips: &[usize]) -> io::Result<()> {
        let start = self.tail.as_ref().map_or(self.index.tally.bytes, |tail| tail.total.bytes);
        let cut = if self.tail.is_some() { Some(0) } else { self.end_of_head(text) };
        let (head, rest) = text.as_bytes().split_at(cut.unwrap_or(text.len()));
        self.append(head)?;
        let (early, late) = flips.split_at(flips.partition_point(|&at| cut.is_none_or(|c| at < c)));
        self.flips.add(early.iter().map(|&at| start + at as u64))?;
        if cut.is_none() {
            return Ok(());
        }
        let room = (self.max_bytes - self.index.tally.bytes) as usize;
        let tail = self.tail();
        tail.total.add(rest);
        let rest = &rest[rest.len().saturating_sub(room)..];
        tail.bytes.drain(..(tail.bytes.len() + rest.len()).saturating_sub(room));
        tail.bytes.extend(rest);
        tail.flips.extend(late.iter().map(|&at| start + at as u64));
        // Flips go in pairs, so that the count before a position still tells its stream.
        let first_kept = tail.total.bytes - tail.bytes.len() as u64;
        tail.flips.drain(..tail.flips.partition_point(|&at| at < first_kept) & !1);
        Ok(())
    }

    /// Passes over a stretch of a text that its writer could not keep. A file has one gap, which
    /// takes in all that lies between the head and here.
    pub fn skip(&mut self, stretch: Tally) {
        let tail = self.tail();
        tail.bytes.clear();
        tail.total.skip(stretch);
    }

    /// The tail, whose start ends the head.
    fn tail(&mut self) -> &mut Tail {
        let total = self.index.tally;
        self.tail.get_or_insert_with(|| Tail {
            bytes: VecDeque::new(),
            total,
            flips: VecDeque::new(),
        })
    }

    /// Where in `text` the head ends, if it does.
    fn end_of_head(&self, text: &str) -> Option<usize> {
        let offset = |position: u64| {
            position.saturating_sub(self.index.tally.bytes).min(text.len() as u64) as usize
        };
        let (from, to) = (offset(self.head_end.start), offset(self.head_end.end));
        let feed = memchr::memchr(b'\n', &text.as_bytes()[from..to]);
        feed.map(|at| from + at + 1).or((to < text.len()).then(|| text.floor_char_boundary(to)))
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_at(bytes, self.index.tally.bytes)?;
        self.index.add(bytes);
        Ok(())
    }

    /// Writes the end that was held back.
    pub fn finish(mut self) -> io::Result<Written> {
        let (mut head_bytes, mut gap) = (u64::MAX, None);
        if let Some(mut tail) = self.tail.take() {
            let head = self.index.tally;
            let mut kept = &*tail.bytes.make_contiguous();
            let size = head.bytes + kept.len() as u64;
            if tail.total.bytes > size {
                if let excess @ 1.. = (size + MARK_ROOM).saturating_sub(self.max_bytes) as usize {
                    kept = start_cleanly(&kept[excess..], slack(self.max_bytes) as usize);
                }
                let dropped_bytes = tail.total.bytes - head.bytes - kept.len() as u64;
                let tail_line = tail.total.feeds - count_feeds(kept) + 1;
                let lines = (tail_line - 1).saturating_sub(head.lines());
                let feed = if head.open { "\n" } else { "" };
                let mark = format!("{feed}… {lines} lines, {dropped_bytes} bytes not stored …\n");
                self.append(mark.as_bytes())?;
                gap = Some(Gap { head_lines: head.lines(), tail_line, dropped_bytes });
                head_bytes = head.bytes;
            }
            let (from, to) = (tail.total.bytes - kept.len() as u64, self.index.tally.bytes);
            self.flips.add(tail.flips.iter().map(|at| at.saturating_sub(from) + to))?;
            self.append(kept)?;
        }
        self.flips.flush()?;
        let Index { tally, blocks } = self.index;
        let contents = Contents {
            size_bytes: tally.bytes,
            line_count: tally.lines(),
            gap,
            flips: self.flips.written / 8,
            ..Contents::default()
        };
        let head_bytes = head_bytes.min(tally.bytes);
        Ok(Written { file: self.file, contents, index: blocks, head_bytes })
    }
}

fn slack(max_bytes: u64) -> u64 {
    (max_bytes / 8).min(MAX_SLACK)
}

/// `bytes` from the start of a line, if one is within `slack`, or else from a whole character.
fn start_cleanly(bytes: &[u8], slack: usize) -> &[u8] {
    let line = memchr::memchr(b'\n', &bytes[..slack]).map(|at| at + 1);
    &bytes[line.or_else(|| bytes.iter().position(|byte| byte & 0xc0 != 0x80)).unwrap_or(0)..]
}

impl Flips {
    fn add(&mut self, positions: impl Iterator<Item = u64>) -> io::Result<()> {
        self.waiting.extend(positions.flat_map(u64::to_le_bytes));
        if self.waiting.len() < 1 << 16 { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let file = self.file.take().map_or_else(|| self.folder.create(&self.name), Ok)?;
        self.file.insert(file).write_at(&self.waiting, self.written)?;
        self.written += self.waiting.len() as u64;
        self.waiting.clear();
        Ok(())
    }
}
