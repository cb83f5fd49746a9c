//! Holds one stream's bytes in flat memory.

use std::io;

use crate::store::Tally;
use crate::sys::folder::{OwnFile, read_at};

/// What stays in memory.
const WINDOW: u64 = 1 << 20;

/// How much of the file is read at a time.
const BLOCK: usize = 128 << 10;

/// A part of a stream.
pub enum Piece<'a> {
    Bytes(&'a [u8]),
    /// The middle of a stream that was too long to keep.
    Gap(Tally),
}

/// Bytes in memory, then in a file that has no name and so needs no removal. Past its limit, or
/// when the disk is full, it keeps the start and the end.
#[derive(Debug)]
pub struct Spool {
    file: Option<OwnFile>,
    written: u64,
    /// How much more the file may take.
    room: u64,
    gap: Tally,
    recent: Vec<u8>,
    window: usize,
}

impl Spool {
    pub fn new(limit: u64) -> Self {
        let window = WINDOW.min(limit / 2);
        let (room, gap) = (limit - window, Tally::default());
        Self { file: None, written: 0, room, gap, recent: Vec::new(), window: window as usize }
    }

    /// A spool of `bytes` alone.
    pub fn of(bytes: Vec<u8>) -> Self {
        Self { recent: bytes, ..Self::new(0) }
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        if self.recent.len() + bytes.len() <= self.window {
            self.recent.extend_from_slice(bytes);
        } else {
            self.overflow(bytes);
        }
    }

    #[cold]
    fn overflow(&mut self, mut bytes: &[u8]) {
        let recent = std::mem::take(&mut self.recent);
        let taken = self.store(&recent);
        self.recent = recent;
        self.recent.drain(..taken);
        bytes = &bytes[self.store(bytes)..];
        for block in bytes.chunks(self.window.max(1)) {
            self.recent.extend_from_slice(block);
            if self.recent.len() > 2 * self.window {
                self.drop_oldest();
            }
        }
    }

    /// Writes what fits in the file, and returns how much that is.
    fn store(&mut self, bytes: &[u8]) -> usize {
        let mut fitting = bytes;
        if bytes.len() as u64 >= self.room {
            fitting = &bytes[..self.room as usize];
            fitting =
                &fitting[..memchr::memrchr(b'\n', fitting).map_or(fitting.len(), |at| at + 1)];
            self.room = 0;
        }
        if fitting.is_empty() || self.append(fitting).inspect_err(|_| self.room = 0).is_err() {
            return 0;
        }
        self.written += fitting.len() as u64;
        self.room = self.room.saturating_sub(fitting.len() as u64);
        fitting.len()
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            file => file.insert(OwnFile::nameless()?),
        };
        file.write_at(bytes, self.written)
    }

    /// Keeps about a window, from the start of a line if there is one.
    fn drop_oldest(&mut self) {
        let excess = self.recent.len() - self.window;
        let near = &self.recent[excess..excess + self.window / 2];
        let cut = excess + memchr::memchr(b'\n', near).map_or(0, |at| at + 1);
        self.gap.add(&self.recent[..cut]);
        self.recent.drain(..cut);
    }

    /// The bytes that are kept.
    pub fn len(&self) -> u64 {
        self.written + self.recent.len() as u64
    }

    /// Visits the stream in order.
    pub fn read(&self, mut visit: impl FnMut(Piece<'_>)) -> io::Result<()> {
        if let Some(file) = &self.file {
            let mut block = vec![0; BLOCK];
            for offset in (0..self.written).step_by(BLOCK) {
                block.truncate((self.written - offset).min(BLOCK as u64) as usize);
                read_at(file.file(), &mut block, offset)?;
                visit(Piece::Bytes(&block));
            }
        }
        if self.gap.bytes > 0 {
            visit(Piece::Gap(self.gap));
        }
        self.recent.chunks(BLOCK).for_each(|block| visit(Piece::Bytes(block)));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_all_or_else_both_ends_and_counts_the_rest() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let limit = random.usize(16..400);
            let input: Vec<u8> =
                (0..random.usize(..1500)).map(|_| b"abcdefg\n"[random.usize(..8)]).collect();
            let mut spool = Spool::new(limit as u64);
            input.chunks(random.usize(1..300)).for_each(|chunk| spool.push(chunk));

            let (mut at, mut dropped) = (0, false);
            let check = |piece: Piece<'_>| match piece {
                Piece::Bytes(bytes) => {
                    assert_eq!(bytes, &input[at..at + bytes.len()]);
                    at += bytes.len();
                }
                Piece::Gap(gap) => {
                    let lost = &input[at..at + gap.bytes as usize];
                    assert_eq!(gap.feeds, memchr::memchr_iter(b'\n', lost).count() as u64);
                    (at, dropped) = (at + lost.len(), true);
                }
            };
            spool.read(check).unwrap();
            assert_eq!(at, input.len());
            assert!(!dropped || input.len() > limit);
            assert!(spool.len() as usize <= limit * 3 / 2);
        }
    }
}
