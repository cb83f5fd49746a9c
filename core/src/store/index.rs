//! Finds a line without reading up to it.

/// The index has one entry for each block of this size.
pub const BLOCK: u64 = 1 << 16;

/// How many line feeds `bytes` holds.
pub fn count_feeds(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// The position after the `count`th line feed of `bytes`, counting from 1.
pub fn after_feeds(bytes: &[u8], mut count: u64) -> Option<usize> {
    const STRIDE: usize = 1024;
    for (number, piece) in bytes.chunks(STRIDE).enumerate() {
        let here = count_feeds(piece);
        if here >= count {
            let feed = memchr::memchr_iter(b'\n', piece).nth(count.checked_sub(1)? as usize)?;
            return Some(number * STRIDE + feed + 1);
        }
        count -= here;
    }
    None
}

/// The size of a text, measured as it passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Its bytes.
    pub bytes: u64,
    /// Its line feeds.
    pub feeds: u64,
    /// It ends inside a line.
    pub open: bool,
}

impl Tally {
    /// Counts the next bytes.
    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.feeds += count_feeds(bytes);
        self.open = bytes.last().map_or(self.open, |&last| last != b'\n');
    }

    /// Counts a stretch that was never seen.
    pub fn skip(&mut self, stretch: Self) {
        self.bytes += stretch.bytes;
        self.feeds += stretch.feeds;
        self.open = stretch.open;
    }

    /// Its lines, with a last one that has no line feed.
    pub fn lines(&self) -> u64 {
        self.feeds + u64::from(self.open)
    }
}

/// Builds the index of a file as it is written.
#[derive(Debug, Default)]
pub struct Index {
    pub tally: Tally,
    /// The line feeds from the start of the file to the end of each whole block.
    pub blocks: Vec<u64>,
}

impl Index {
    pub fn add(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let room = (BLOCK - self.tally.bytes % BLOCK) as usize;
            let (piece, rest) = bytes.split_at(room.min(bytes.len()));
            self.tally.add(piece);
            if piece.len() == room {
                self.blocks.push(self.tally.feeds);
            }
            bytes = rest;
        }
    }
}
