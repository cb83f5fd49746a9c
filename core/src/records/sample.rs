//! Keeps the records that showed something new, and abridges them to be shown.

use std::borrow::Cow;

use crate::json::{Event, Scanner, Writer, escaped_len, prefix_within, write_string};

/// How much room all samples have.
const ROOM_BYTES: usize = 8 << 20;

/// The place of a sample among those kept.
pub(super) type SampleId = u32;

/// A record, or an element of one of a document's arrays.
pub(super) struct Sample {
    /// The node of the profile that it belongs to.
    pub node: u32,
    /// Its place among the values there, from 0.
    pub index: u64,
    pub json: Box<str>,
}

#[derive(Default)]
pub(super) struct Samples {
    kept: Vec<Sample>,
    bytes: usize,
    /// Set in the parts of a document that are outside its arrays.
    pub paused: bool,
    /// Whether the current record is to be kept.
    pub wanted: bool,
}

impl Samples {
    /// Asks for the current record to be kept.
    pub fn want(&mut self) -> Option<SampleId> {
        self.wanted = !self.paused && self.bytes < ROOM_BYTES;
        self.wanted.then_some(self.kept.len() as SampleId)
    }

    pub fn keep(&mut self, sample: Sample) {
        self.wanted = false;
        self.bytes += size_of::<Sample>() + sample.json.len();
        self.kept.push(sample);
    }

    pub fn get(&self, id: SampleId) -> &Sample {
        &self.kept[id as usize]
    }

    pub fn first_of(&self, node: u32) -> Option<SampleId> {
        self.kept.iter().position(|sample| sample.node == node).map(|id| id as SampleId)
    }
}

/// How much of a value a [`Sketch`] keeps.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    string_bytes: usize,
    elements: usize,
    depth: usize,
    /// Past this size every open container is cut short.
    pub bytes: usize,
}

impl Detail {
    /// What is kept of a sample, which is more than is ever shown.
    pub const KEPT: Self = Self { string_bytes: 300, elements: 8, depth: 8, bytes: 4096 };
}

/// Writes a value from its events as valid JSON, with an ellipsis wherever it leaves something out.
pub(super) struct Sketch {
    detail: Detail,
    json: String,
    writer: Writer,
    /// For each container that is being written: how many items it has had.
    items: Vec<usize>,
    /// How many containers must end before writing goes on.
    skipped: usize,
}

impl Sketch {
    pub fn new(detail: Detail) -> Self {
        Self { detail, json: String::new(), writer: Writer::new(false), items: vec![], skipped: 0 }
    }

    /// The sketch of checked JSON text.
    pub fn of(json: &str, detail: Detail) -> String {
        let (mut sketch, mut scanner) = (Self::new(detail), Scanner::new(json));
        while let Ok(Some(event)) = scanner.next_event() {
            sketch.event(event);
        }
        sketch.json
    }

    pub fn json(&self) -> &str {
        &self.json
    }

    /// Starts on another value.
    pub fn clear(&mut self) {
        self.json.clear();
        self.writer = Writer::new(false);
    }

    pub fn event(&mut self, event: Event) {
        let starts = matches!(event, Event::StartArray | Event::StartObject);
        let ends = matches!(event, Event::EndArray | Event::EndObject);
        if self.skipped == 0 && !ends && self.is_full(event) {
            let is_key = matches!(event, Event::Key(_));
            self.writer.write_raw(&mut self.json, if is_key { "\"…\":\"…\"" } else { "\"…\"" });
            self.skipped = 1;
        }
        if self.skipped > 0 {
            self.skipped = self.skipped + usize::from(starts) - usize::from(ends);
            if self.skipped > 0 {
                return;
            }
        }
        match event {
            Event::String(string) => self.scalar(string.raw()),
            Event::Number(number) => self.scalar(number),
            _ => self.writer.write(&mut self.json, event),
        }
        if starts {
            self.items.push(0);
        } else if ends {
            self.items.pop();
        }
    }

    /// Whether `event` starts an item for which its container has no room.
    fn is_full(&mut self, event: Event) -> bool {
        let depth = self.items.len();
        let Some(items) = self.items.last_mut().filter(|_| !self.json.ends_with(':')) else {
            return false;
        };
        *items += 1;
        let too_many = match event {
            Event::Key(key) => key.raw().len() > Detail::KEPT.string_bytes,
            _ => *items > self.detail.elements,
        };
        too_many || depth > self.detail.depth || self.json.len() > self.detail.bytes
    }

    fn scalar(&mut self, json: &str) {
        self.writer.write_raw(&mut self.json, &shorten(json, self.detail.string_bytes));
    }
}

/// A JSON string or number, or if it is long, a string of its start and an ellipsis.
pub(super) fn shorten(json: &str, bytes: usize) -> Cow<'_, str> {
    if json.len() <= bytes + 8 {
        return crate::json::mend_surrogates(json);
    }
    let text = match Scanner::new(json).next_event() {
        Ok(Some(Event::String(string))) => string.decode(),
        _ => Cow::Borrowed(json),
    };
    let start = prefix_within(&text, bytes);
    let mut short = String::new();
    write_string(&mut short, &[start, if start.len() < text.len() { "…" } else { "" }].concat());
    Cow::Owned(short)
}

/// The fullest sketch of `json` that takes at most `budget` in a JSON string.
pub(super) fn abridge(json: &str, budget: usize) -> Option<String> {
    let whole = [(300, 8, 8), (80, 3, 4), (40, 2, 2), (32, 1, 1)].map(|(a, b, c)| (a, b, c, 4096));
    let cut = [6, 4, 2, 1].map(|eighths| (32, 1, 1, budget * eighths / 8));
    let details = whole.into_iter().chain(cut);
    details
        .map(|(string_bytes, elements, depth, bytes)| {
            Sketch::of(json, Detail { string_bytes, elements, depth, bytes })
        })
        .find(|sketch| escaped_len(sketch) <= budget)
}
