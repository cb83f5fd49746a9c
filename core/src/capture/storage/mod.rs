//! Where events are kept.
//!
//! Events that are read and released together share a *track*: a command has one, and so has each
//! key of a section. Every event has a place in one count, so that tracks merge back into the order
//! in which things were said. Reading a command therefore never touches another command's events.

mod codec;
mod disk;
mod merge;

use super::Event;
use crate::sys::memory::{reserve_text, text_buffer};
use disk::{Disk, Extent};
pub use merge::Found;

/// A track's newest events become a chunk at this size.
const CHUNK_BYTES: usize = 64 << 10;
/// Chunks past this total go to disk.
const RESIDENT_BYTES: usize = 4 << 20;
/// When the tails of all tracks take this much, they all become chunks.
const TAIL_BYTES: usize = 2 << 20;
/// A tail's first allocation.
const FIRST_BYTES: usize = 1024;

/// Names a track.
pub type TrackId = usize;

/// Which events a chunk or a tail holds.
#[derive(Clone, Copy, Default)]
struct Span {
    first: u64,
    last: u64,
    count: u64,
}

enum Place {
    Memory(Box<str>),
    Disk(Extent),
    Lost,
}

struct Chunk {
    span: Span,
    place: Place,
}

#[derive(Default)]
struct Track {
    chunks: Vec<Chunk>,
    tail: String,
    span: Span,
}

/// The tracks of one capture.
pub struct Storage {
    tracks: Vec<Track>,
    unused: Vec<TrackId>,
    /// The place of the newest event. Places count from 1.
    newest: u64,
    tail_bytes: usize,
    resident_bytes: usize,
    disk: Disk,
}

impl Storage {
    pub fn new(max_file_bytes: u64) -> Self {
        Self {
            tracks: Vec::new(),
            unused: Vec::new(),
            newest: 0,
            tail_bytes: 0,
            resident_bytes: 0,
            disk: Disk::new(max_file_bytes),
        }
    }

    pub fn newest(&self) -> u64 {
        self.newest
    }

    pub fn memory_bytes(&self) -> usize {
        self.tail_bytes + self.resident_bytes
    }

    /// The bytes that a track's events take as stored, and how many they are.
    pub fn size(&self, id: TrackId) -> (usize, usize) {
        let Track { chunks, tail, span } = &self.tracks[id];
        chunks.iter().fold((tail.len(), span.count as usize), |(bytes, count), chunk| {
            let len = match &chunk.place {
                Place::Memory(text) => text.len(),
                Place::Disk(extent) => extent.len,
                Place::Lost => return (bytes, count),
            };
            (bytes + len, count + chunk.span.count as usize)
        })
    }

    /// Drops every track. Places go on counting, so that no cursor is ever ahead of the log.
    pub fn reset(&mut self) {
        *self = Self { newest: self.newest, ..Self::new(self.disk.cap) };
    }

    pub fn open(&mut self) -> TrackId {
        self.unused.pop().unwrap_or_else(|| {
            self.tracks.push(Track::default());
            self.tracks.len() - 1
        })
    }

    /// Empties a track, which stays open.
    pub fn clear(&mut self, id: TrackId) {
        let track = &mut self.tracks[id];
        track.tail.clear();
        track.span = Span::default();
        for chunk in std::mem::take(&mut track.chunks) {
            match chunk.place {
                Place::Memory(text) => self.resident_bytes -= text.len(),
                Place::Disk(extent) => self.disk.release(extent),
                Place::Lost => {}
            }
        }
    }

    pub fn close(&mut self, id: TrackId) {
        self.clear(id);
        self.free_tail(id);
        self.unused.push(id);
    }

    #[inline]
    pub fn push(&mut self, id: TrackId, event: &Event<'_>, time: u64) {
        let len = codec::FRAME_BYTES + event.label.len() + event.payload.as_str().len();
        let tail = &self.tracks[id].tail;
        if len > tail.capacity() - tail.len() {
            self.make_room(id, len);
        }
        self.newest += 1;
        let Track { tail, span, .. } = &mut self.tracks[id];
        if span.count == 0 {
            (span.first, span.last) = (self.newest, self.newest);
        }
        codec::write(tail, self.newest - span.last, event, time);
        (span.last, span.count) = (self.newest, span.count + 1);
        if len > CHUNK_BYTES {
            self.seal(id);
            self.free_tail(id);
        }
    }

    #[inline(never)]
    fn make_room(&mut self, id: TrackId, len: usize) {
        if self.tail_bytes > TAIL_BYTES {
            for id in 0..self.tracks.len() {
                self.seal(id);
                self.free_tail(id);
            }
        } else if self.tracks[id].tail.len() + len > CHUNK_BYTES {
            self.seal(id);
        }
        let tail = &mut self.tracks[id].tail;
        let before = tail.capacity();
        if tail.len() + len > before {
            let wanted = (before * 4).clamp(FIRST_BYTES, CHUNK_BYTES).max(tail.len() + len);
            tail.reserve_exact(wanted - tail.len());
            reserve_text(tail, len);
            self.tail_bytes += tail.capacity() - before;
        }
    }

    fn free_tail(&mut self, id: TrackId) {
        self.tail_bytes -= std::mem::take(&mut self.tracks[id].tail).capacity();
    }

    /// Turns a track's tail into a chunk. The tail keeps its allocation.
    fn seal(&mut self, id: TrackId) {
        let span = std::mem::take(&mut self.tracks[id].span);
        if span.count > 0 {
            let mut tail = std::mem::take(&mut self.tracks[id].tail);
            let place = self.place(&mut tail);
            tail.clear();
            let track = &mut self.tracks[id];
            track.tail = tail;
            track.chunks.push(Chunk { span, place });
            if let [.., before, last] = &mut track.chunks[..]
                && join_lost(last, before)
            {
                track.chunks.pop();
            }
        }
    }

    fn place(&mut self, text: &mut String) -> Place {
        let resident = self.resident_bytes + text.len();
        if resident > RESIDENT_BYTES {
            if !self.disk.could_hold(text.len() as u64) {
                return Place::Lost;
            }
            self.evict_for(text.len());
            match self.disk.append(text) {
                Ok(extent) => return Place::Disk(extent),
                // Memory stands in for a disk that is full or missing, under the same cap.
                Err(_) if resident as u64 > self.disk.cap => return Place::Lost,
                Err(_) => {}
            }
        }
        self.resident_bytes = resident;
        if text.len() > CHUNK_BYTES {
            // One long event, whose allocation would not be used again.
            self.tail_bytes -= text.capacity();
            return Place::Memory(std::mem::take(text).into());
        }
        let mut copy = text_buffer(text.len());
        copy.push_str(text);
        Place::Memory(copy.into())
    }

    fn evict_for(&mut self, len: usize) {
        while let Some(segment) = self.disk.evict_for(len) {
            for track in &mut self.tracks {
                for chunk in &mut track.chunks {
                    if let Place::Disk(extent) = chunk.place
                        && segment.holds(extent)
                    {
                        let text = segment.is_sparse().then(|| segment.read(extent, String::new()));
                        let moved = text.and_then(|text| self.disk.append(&text.ok()?).ok());
                        chunk.place = moved.map_or(Place::Lost, Place::Disk);
                    }
                }
                track.chunks.dedup_by(|later, earlier| join_lost(later, earlier));
            }
        }
    }
}

/// Makes `earlier` stand for both chunks, if both are lost.
fn join_lost(later: &Chunk, earlier: &mut Chunk) -> bool {
    let both = matches!((&earlier.place, &later.place), (Place::Lost, Place::Lost));
    if both {
        earlier.span.last = later.span.last;
        earlier.span.count += later.span.count;
    }
    both
}
