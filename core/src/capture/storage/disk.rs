//! The unlinked temp files that take what memory should not hold.
//!
//! A file is only ever appended to, and space comes back by closing a whole one. So a forked child
//! can go on reading the files that it shares with its parent.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use crate::sys::vector::into_text;

/// How many files share the cap.
const SEGMENTS: u64 = 8;

/// Where a chunk was written.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    segment: u64,
    offset: u64,
    pub len: usize,
}

/// One file.
pub struct Segment {
    id: u64,
    file: File,
    len: u64,
    /// The bytes that have not been released.
    live: u64,
    /// The process that may append.
    owner: u32,
}

impl Segment {
    pub fn holds(&self, extent: Extent) -> bool {
        self.id == extent.segment
    }

    /// Whether moving what is left of the file would free at least half of it.
    pub fn is_sparse(&self) -> bool {
        self.live * 2 <= self.len
    }

    pub fn read(&self, extent: Extent, spare: String) -> io::Result<String> {
        let mut bytes = spare.into_bytes();
        bytes.resize(extent.len, 0);
        self.file.read_exact_at(&mut bytes, extent.offset)?;
        into_text(bytes).ok_or(io::ErrorKind::InvalidData.into())
    }
}

/// The files of one capture, oldest first.
pub struct Disk {
    segments: Vec<Segment>,
    opened: u64,
    pub cap: u64,
}

impl Disk {
    pub fn new(cap: u64) -> Self {
        Self { segments: Vec::new(), opened: 0, cap }
    }

    /// Whether `len` more bytes could ever fit. Some of the cap is kept for moving a sparse file.
    pub fn could_hold(&self, len: u64) -> bool {
        len <= self.cap - self.cap / SEGMENTS / 2
    }

    /// Gives up a file if `len` more bytes do not fit: a sparse one, else the one in the middle,
    /// so that the start and the end of the log stay.
    pub fn evict_for(&mut self, len: usize) -> Option<Segment> {
        let size: u64 = self.segments.iter().map(|segment| segment.len).sum();
        if self.segments.is_empty() || self.could_hold(size + len as u64) {
            return None;
        }
        let sparse = self.segments.iter().position(Segment::is_sparse);
        Some(self.segments.remove(sparse.unwrap_or((self.segments.len() - 1) / 2)))
    }

    pub fn append(&mut self, text: &str) -> io::Result<Extent> {
        let (len, owner) = (text.len() as u64, std::process::id());
        let has_room =
            |last: &Segment| last.owner == owner && last.len + len <= self.cap / SEGMENTS;
        let mut segment = match self.segments.pop_if(|last| has_room(last)) {
            Some(last) => last,
            None => {
                self.opened += 1;
                Segment { id: self.opened, file: tempfile::tempfile()?, len: 0, live: 0, owner }
            }
        };
        let extent = Extent { segment: segment.id, offset: segment.len, len: text.len() };
        let written = segment.file.write_all_at(text.as_bytes(), extent.offset);
        if written.is_ok() {
            segment.len += len;
            segment.live += len;
        }
        if segment.live > 0 {
            self.segments.push(segment);
        }
        written.map(|()| extent)
    }

    /// Reads a chunk back, into the allocation of `spare`.
    pub fn read(&self, extent: Extent, spare: String) -> io::Result<String> {
        let segment = self.segments.iter().find(|segment| segment.holds(extent));
        segment.ok_or(io::ErrorKind::NotFound)?.read(extent, spare)
    }

    pub fn release(&mut self, extent: Extent) {
        self.segments.retain_mut(|segment| {
            if segment.holds(extent) {
                segment.live -= extent.len as u64;
            }
            segment.live > 0
        });
    }
}
