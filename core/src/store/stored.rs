//! A finished output, opened by its id.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::ops::Range;

use super::Place;
use super::index::{BLOCK, Index, after_feeds, count_feeds};
use super::layout::{self, Contents, FileKind, Meta, Part};
use crate::error::{Error, Result, codes};
use crate::sys::folder::{read_at, reason};
use crate::sys::stream::Stream;

/// An open output. It stays whole even if a cleanup removes its files meanwhile.
///
/// A *position* counts bytes of the file from 0. A *row* counts its lines from 1. A *line* is the
/// number that a row had in the whole text, which differs only after the gap of a partial file.
#[derive(Debug)]
pub struct Stored {
    id: String,
    kind: FileKind,
    /// The name of the visible file.
    name: String,
    has_raw_file: bool,
    contents: Contents,
    raw: bool,
    file: File,
    streams: Option<File>,
    /// The raw file has no stored index, so it is made when first needed.
    index: Option<Vec<u64>>,
    /// The last block read, and its number.
    block: (Vec<u8>, Option<u64>),
}

impl Stored {
    /// Opens an output's text or, given a raw id or `raw`, the bytes that it was made from.
    pub fn open(id: &str, place: &Place, raw: bool) -> Result<Self> {
        let (entry, raw_id) = layout::parse_id(id)
            .ok_or_else(|| codes::invalid_output_id(&id[..id.floor_char_boundary(200)]))?;
        let folder = place.existing()?.ok_or_else(|| codes::output_expired(id))?;
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => codes::output_expired(id),
            _ => place.unreadable(&error),
        };
        let open = |name: &str, bytes: u64| {
            let (file, found) = folder.read(name).map_err(failed)?;
            let changed = || codes::output_damaged(id, format!("{bytes} bytes became {found}"));
            if found == bytes { Ok(file) } else { Err(changed()) }
        };

        let mut meta = BufReader::new(folder.read(&Part::Meta.name(entry)).map_err(failed)?.0);
        let (header, mut contents) = match Meta::read(&mut meta).map_err(failed)? {
            Meta::Finished(header, contents) => (header, contents),
            Meta::Newer(version) => return Err(codes::output_too_new(id, version)),
            Meta::Unfinished(_) => return Err(codes::output_damaged(id, "its metadata is cut")),
        };
        let raw = raw || raw_id;
        if raw && contents.masked {
            return Err(codes::raw_not_kept(entry));
        }
        let has_raw_file = contents.raw_bytes.is_some();
        let (file, index);
        if let Some(size_bytes) = contents.raw_bytes.filter(|_| raw) {
            contents = Contents { size_bytes, ..Contents::default() };
            (file, index) = (open(&Part::Raw.name(entry), size_bytes)?, None);
        } else {
            file = open(&header.file, contents.size_bytes)?;
            let mut bytes = vec![0; (contents.size_bytes / BLOCK * 8) as usize];
            meta.read_exact(&mut bytes)
                .map_err(|_| codes::output_damaged(id, "its index is cut"))?;
            index = Some(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect());
        }
        let streams = match contents.flips {
            0 => None,
            flips => Some(open(&Part::Streams.name(entry), flips.saturating_mul(8))?),
        };
        let (id, kind, block) = (id.to_owned(), header.kind, (Vec::new(), None));
        Ok(Self {
            id,
            kind,
            name: header.file,
            has_raw_file,
            contents,
            raw,
            file,
            streams,
            index,
            block,
        })
    }

    /// What the output holds.
    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// Whether these are the bytes before cleaning.
    pub fn is_raw(&self) -> bool {
        self.raw
    }

    /// Whether cleaning changed the bytes, so that the original has a file of its own.
    pub fn has_raw_file(&self) -> bool {
        self.has_raw_file
    }

    /// For JSON that a program printed: the output that holds its stderr.
    pub fn stderr_id(&self) -> Option<&str> {
        self.contents.stderr_id.as_deref()
    }

    /// Removes an output whose id was never given out.
    pub fn remove(&self, place: &Place) {
        if let Ok(Some(folder)) = place.existing() {
            let _ = super::sweep::remove(&folder, &self.id, Some(&self.name));
        }
    }

    /// Whether the middle of the text is missing.
    pub fn is_partial(&self) -> bool {
        self.contents.gap.is_some()
    }

    /// The size of the file.
    pub fn size(&self) -> u64 {
        self.contents.size_bytes
    }

    /// The open file, at its start.
    pub fn into_file(self) -> File {
        self.file
    }

    /// Fills `buffer` from `position`.
    pub fn read_at(&self, buffer: &mut [u8], position: u64) -> Result<()> {
        read_at(&self.file, buffer, position).map_err(|error| self.damaged(&error))
    }

    /// The bytes in `range`, or as many as the file has.
    pub fn bytes(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; range.end.min(self.size()).saturating_sub(range.start) as usize];
        self.read_at(&mut bytes, range.start).map(|()| bytes)
    }

    fn damaged(&self, error: &io::Error) -> Error {
        codes::output_damaged(self.id.as_str(), reason(error))
    }

    fn block(&mut self, number: u64) -> Result<&[u8]> {
        if self.block.1 != Some(number) {
            self.block = (self.bytes(number * BLOCK..(number + 1) * BLOCK)?, Some(number));
        }
        Ok(&self.block.0)
    }

    fn index(&mut self) -> Result<&[u64]> {
        if self.index.is_none() {
            let mut index = Index::default();
            for number in 0..self.size().div_ceil(BLOCK) {
                index.add(self.block(number)?);
            }
            self.contents.line_count = index.tally.lines();
            self.index = Some(index.blocks);
        }
        Ok(self.index.get_or_insert_default())
    }

    fn feeds_before(&mut self, block: u64) -> Result<u64> {
        let index = self.index()?;
        Ok(block.checked_sub(1).map_or(0, |previous| index[previous as usize]))
    }

    /// How many rows the file has.
    pub fn rows(&mut self) -> Result<u64> {
        self.index()?;
        Ok(self.contents.line_count)
    }

    /// The position at which `row` starts, or the file's size if it has no such row.
    pub fn start_of(&mut self, row: u64) -> Result<u64> {
        let Some(feeds @ 1..) = row.checked_sub(1) else { return Ok(0) };
        let block = self.index()?.partition_point(|&before| before < feeds) as u64;
        let within = feeds.saturating_sub(self.feeds_before(block)?);
        let found = after_feeds(self.block(block)?, within);
        Ok(found.map_or(self.size(), |offset| block * BLOCK + offset as u64))
    }

    /// The row that holds `position`.
    pub fn row_at(&mut self, position: u64) -> Result<u64> {
        let position = position.min(self.size());
        let before = self.feeds_before(position / BLOCK)?;
        let within = count_feeds(&self.block(position / BLOCK)?[..(position % BLOCK) as usize]);
        Ok(before.saturating_add(within + 1))
    }

    /// The row that marks the gap of a partial file.
    pub fn gap_row(&self) -> Option<u64> {
        self.contents.gap.map(|gap| gap.head_lines + 1)
    }

    /// The row that holds the start of `line`. A line that was left out leads to the gap's mark.
    pub fn row_of(&self, line: u64) -> u64 {
        match self.contents.gap {
            Some(gap) if line > gap.head_lines => {
                (gap.head_lines + 1).saturating_add((line + 1).saturating_sub(gap.tail_line))
            }
            _ => line,
        }
    }

    /// The line that `row` holds. The gap's mark takes the number of a line before the tail.
    pub fn line_of(&self, row: u64) -> u64 {
        match self.contents.gap {
            Some(gap) if row == gap.head_lines + 1 && gap.tail_line <= row => gap.head_lines,
            Some(gap) if row > gap.head_lines + 1 => row - gap.head_lines - 2 + gap.tail_line,
            _ => row,
        }
    }

    /// The first stretch of `stream` that reaches past `from`, starting no earlier than `from`.
    /// Without a stream, that is the rest of the file.
    pub fn stretch_from(&self, from: u64, stream: Option<Stream>) -> Result<Option<Range<u64>>> {
        let Some(stream) = stream else {
            return Ok((from < self.size()).then(|| from..self.size()));
        };
        let (mut low, mut high) = (0, self.contents.flips);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.flip(middle)? <= from { (middle + 1, high) } else { (low, middle) };
        }
        for number in self.numbers(stream, low) {
            let stretch = self.stretch(number)?;
            if stretch.end > stretch.start.max(from) {
                return Ok(Some(stretch.start.max(from)..stretch.end));
            }
        }
        Ok(None)
    }

    /// The position of the row that is `count` from the end of the file, or of one stream in it.
    pub fn start_from_end(&mut self, mut count: u64, stream: Option<Stream>) -> Result<u64> {
        let Some(stream) = stream else {
            let rows = self.rows()?;
            let line = (self.line_of(rows) + 1).saturating_sub(count);
            return self.start_of(self.row_of(line));
        };
        for number in self.numbers(stream, 0).rev() {
            let stretch = self.stretch(number)?;
            if !stretch.is_empty() {
                let after = self.row_at(stretch.end - 1)? + 1;
                let rows = after.saturating_sub(self.row_at(stretch.start)?);
                if rows >= count {
                    return self.start_of(after - count);
                }
                count -= rows;
            }
        }
        Ok(0)
    }

    /// The numbers of a stream's stretches, from `first` on. Stdout has the even ones.
    fn numbers(&self, stream: Stream, first: u64) -> impl DoubleEndedIterator<Item = u64> + use<> {
        let parity = u64::from(stream == Stream::Stderr);
        (first..=self.contents.flips).filter(move |number| number % 2 == parity)
    }

    fn stretch(&self, number: u64) -> Result<Range<u64>> {
        Ok(number.checked_sub(1).map_or(Ok(0), |flip| self.flip(flip))?..self.flip(number)?)
    }

    fn flip(&self, number: u64) -> Result<u64> {
        let mut bytes = [0xff; 8];
        if let Some(streams) = self.streams.as_ref().filter(|_| number < self.contents.flips) {
            read_at(streams, &mut bytes, number * 8).map_err(|error| self.damaged(&error))?;
        }
        Ok(u64::from_le_bytes(bytes).min(self.size()))
    }
}
