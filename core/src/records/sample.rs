//! Keeps the records that showed something new.

use super::sketch::{Detail, Sketch};

/// How much room the text of all samples has. Those that show a failure may take as much again,
/// and so may the places of the rest.
const ROOM_BYTES: usize = 8 << 20;
/// A larger record is kept as a sketch.
pub(super) const WHOLE_BYTES: usize = 16 << 10;

/// Names the place where something was first seen. Earlier ones are less.
pub(super) type SightingId = u32;

struct Sighting {
    /// The number of the value that was new, among all values.
    value: u64,
    /// The index of the sample that holds it, once that has ended.
    sample: Option<u32>,
    is_alarming: bool,
}

/// A record, or a part of a document.
pub(super) struct Sample {
    /// Its line, or its path.
    pub place: String,
    /// Absent if there was no room.
    pub json: Option<Box<str>>,
    numbering: Numbering,
}

/// A sample, and the number of the sighted value in its text.
pub(super) type Sighted<'a> = (&'a Sample, u64);

/// Finds the value of a sighting in the text of a sample.
enum Numbering {
    /// The text is whole, and its first value has this number.
    From(u64),
    /// The text is a sketch, in which the value with the first number has the second.
    Only(u64, u64),
}

/// Where a sample starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    values: u64,
    sightings: usize,
}

#[derive(Default)]
pub(super) struct Samples {
    /// How many values there have been.
    pub values: u64,
    sightings: Vec<Sighting>,
    /// The sightings that are in no sample yet.
    waiting: Vec<SightingId>,
    kept: Vec<Sample>,
    bytes: usize,
}

impl Samples {
    /// Notes that the latest value is something new.
    #[cold]
    pub fn sight(&mut self, is_alarming: bool) -> SightingId {
        let id = self.sightings.len() as SightingId;
        self.sightings.push(Sighting { value: self.values - 1, sample: None, is_alarming });
        self.waiting.push(id);
        id
    }

    /// The start of a sample whose first value comes next.
    #[inline]
    pub fn start(&self) -> Start {
        Start { values: self.values, sightings: self.waiting.len() }
    }

    /// Whether anything since `start` calls for a sample.
    #[inline]
    pub fn is_wanted(&self, start: Start) -> bool {
        self.waiting.len() > start.sightings
    }

    /// Keeps `json`, which holds the values since `start`.
    pub fn keep(&mut self, start: Start, place: impl FnOnce() -> String, json: Option<&str>) {
        if self.bytes > 3 * ROOM_BYTES {
            return self.waiting.truncate(start.sightings);
        }
        let (mut focus, mut is_alarming) = (None, false);
        for id in self.waiting.drain(start.sightings..) {
            let sighting = &mut self.sightings[id as usize];
            sighting.sample = Some(self.kept.len() as u32);
            if focus.is_none() || (sighting.is_alarming && !is_alarming) {
                (focus, is_alarming) = (Some(sighting.value), sighting.is_alarming);
            }
        }
        let mut numbering = Numbering::From(start.values);
        let json = json.filter(|_| self.bytes < ROOM_BYTES << u8::from(is_alarming));
        let json = json.zip(focus).map(|(json, focus)| {
            if json.len() <= WHOLE_BYTES {
                return Box::from(json);
            }
            let sketch = Sketch::of(json, Detail::KEPT, focus - start.values);
            numbering = Numbering::Only(focus, sketch.focus);
            sketch.json.into()
        });
        let place = place();
        self.bytes += place.len() + json.as_deref().map_or(0, str::len);
        self.kept.push(Sample { place, json, numbering });
    }

    /// What was kept of a sighting.
    pub fn get(&self, id: SightingId) -> Option<Sighted<'_>> {
        let Sighting { value, sample, .. } = self.sightings[id as usize];
        let sample = &self.kept[sample? as usize];
        let focus = match sample.numbering {
            Numbering::From(first) => value - first,
            Numbering::Only(from, to) if from == value => to,
            Numbering::Only(..) => 0,
        };
        Some((sample, focus))
    }
}
