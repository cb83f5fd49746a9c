//! Reads tracks back in the order in which things were said.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use super::{Place, Span, Storage, Track, TrackId, codec};
use crate::capture::Event;

/// What a reader finds next.
pub enum Found<'a> {
    /// An event and its time.
    Event(Event<'a>, u64),
    /// This many events that could not be kept.
    Gap(u64),
}

/// A position in one track. It loads a chunk only when that chunk's turn comes.
struct Reader<'a> {
    track: &'a Track,
    /// The chunk to load next. The tail follows the last chunk.
    chunk: usize,
    text: Cow<'a, str>,
    offset: usize,
}

impl Reader<'_> {
    fn next_span(&self) -> Option<Span> {
        match self.track.chunks.get(self.chunk) {
            Some(chunk) => Some(chunk.span),
            None => Some(self.track.span)
                .filter(|span| span.count > 0 && self.chunk == self.track.chunks.len()),
        }
    }
}

impl Storage {
    /// Visits the events of `tracks` whose places are in `places`. `visit` is also told the
    /// position in `tracks` of the track that each came from.
    pub fn read(
        &self,
        tracks: impl Iterator<Item = TrackId>,
        places: RangeInclusive<u64>,
        mut visit: impl FnMut(usize, Found<'_>),
    ) {
        let (from, to) = places.into_inner();
        let (mut readers, mut turns) = (Vec::new(), BinaryHeap::new());
        for (index, id) in tracks.enumerate() {
            let track = &self.tracks[id];
            let chunk = track.chunks.partition_point(|chunk| chunk.span.last < from);
            let reader = Reader { track, chunk, text: "".into(), offset: 0 };
            if let Some(span) = reader.next_span().filter(|span| span.last >= from) {
                turns.push(Reverse((span.first, readers.len())));
                readers.push((index, reader));
            }
        }
        let mut spare = String::new();
        while let Some(Reverse((mut place, turn))) = turns.pop().filter(|next| next.0.0 <= to) {
            let (index, reader) = &mut readers[turn];
            if reader.text.is_empty() {
                match self.load(reader, &mut spare) {
                    Ok(text) => (reader.text, reader.offset) = (text, 1),
                    Err(count) => visit(*index, Found::Gap(count)),
                }
                reader.chunk += 1;
            }
            let until = turns.peek().map_or(to, |next| next.0.0.min(to));
            let mut rest = &reader.text[reader.offset..];
            while !rest.is_empty() && place <= until {
                let (event, time) = codec::read(&mut rest);
                if place >= from {
                    visit(*index, Found::Event(event, time));
                }
                if !rest.is_empty() {
                    place += codec::read_number(&mut rest);
                }
            }
            if rest.is_empty() {
                if let Cow::Owned(text) = std::mem::take(&mut reader.text) {
                    spare = text;
                }
                reader.offset = 0;
                turns.extend(reader.next_span().map(|span| Reverse((span.first, turn))));
            } else {
                reader.offset = reader.text.len() - rest.len();
                turns.push(Reverse((place, turn)));
            }
        }
    }

    /// The reader's next chunk, which starts with a step of one byte; or how many events it held.
    fn load<'a>(&self, reader: &Reader<'a>, spare: &mut String) -> Result<Cow<'a, str>, u64> {
        let Some(chunk) = reader.track.chunks.get(reader.chunk) else {
            return Ok(reader.track.tail.as_str().into());
        };
        let text = match &chunk.place {
            Place::Memory(text) => Some(Cow::Borrowed(&**text)),
            Place::Disk(extent) => {
                self.disk.read(*extent, std::mem::take(spare)).ok().map(Cow::Owned)
            }
            Place::Lost => None,
        };
        text.ok_or(chunk.span.count)
    }
}
