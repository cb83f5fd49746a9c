//! Abridges a value to valid JSON, with an ellipsis wherever something is left out.
//!
//! Values are numbered from 0 in the order in which they start. One of them, the focus, is the
//! reason for showing the whole, so it and the way to it are always kept.

use std::borrow::Cow;

use crate::json::{Event, Scanner, Writer, escaped_len, prefix_within, write_string};

/// How much of a value a [`Sketch`] keeps.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    pub string_bytes: usize,
    elements: usize,
    /// The members of an object that is not on the way to the focus.
    members: usize,
    depth: usize,
    /// Past this size every open container is cut short.
    bytes: usize,
}

impl Detail {
    /// What is kept of a large sample, which is more than is ever shown.
    pub const KEPT: Self = Self::new(300, 8, 64, 8);

    const fn new(string_bytes: usize, elements: usize, members: usize, depth: usize) -> Self {
        Self { string_bytes, elements, members, depth, bytes: 4096 }
    }
}

/// An abridged value.
pub(super) struct Sketch {
    pub json: String,
    /// The number that the focus has in it.
    pub focus: u64,
}

struct Sketcher<'a> {
    scanner: Scanner<'a>,
    writer: Writer,
    detail: Detail,
    /// The numbers of the containers around the focus, and last its own.
    trail: &'a [u64],
    /// How many values have been read, and how many written.
    read: u64,
    written: u64,
    sketch: Sketch,
}

impl Sketch {
    /// The sketch of checked JSON text.
    pub fn of(json: &str, detail: Detail, focus: u64) -> Self {
        Self::along(json, detail, &trail(json, focus))
    }

    fn along(json: &str, detail: Detail, trail: &[u64]) -> Self {
        let (scanner, writer) = (Scanner::new(json), Writer::new(false));
        let sketch = Self { json: String::with_capacity(json.len().min(1024)), focus: 0 };
        let mut sketcher = Sketcher { scanner, writer, detail, trail, read: 0, written: 0, sketch };
        if let Some(first) = sketcher.next() {
            sketcher.value(first, 0);
        }
        sketcher.sketch
    }
}

fn trail(json: &str, focus: u64) -> Vec<u64> {
    let (mut scanner, mut open, mut number) = (Scanner::new(json), Vec::new(), 0);
    while let Ok(Some(event)) = scanner.next_event() {
        match event {
            Event::Key(_) => continue,
            Event::EndArray | Event::EndObject => {
                open.pop();
                continue;
            }
            _ if number == focus => break,
            Event::StartArray | Event::StartObject => open.push(number),
            _ => {}
        }
        number += 1;
    }
    open.push(focus);
    open
}

impl<'a> Sketcher<'a> {
    /// The next key or start of a value, or `None` at the end of a container.
    fn next(&mut self) -> Option<Event<'a>> {
        let event = self.scanner.next_event().ok()??;
        (!matches!(event, Event::EndArray | Event::EndObject)).then_some(event)
    }

    /// Writes the value that starts with `first`, which is `depth` steps off the way to the focus.
    fn value(&mut self, first: Event, depth: usize) {
        if self.trail.last() == Some(&self.read) {
            self.sketch.focus = self.written;
        }
        (self.read, self.written) = (self.read + 1, self.written + 1);
        let (writer, json) = (&mut self.writer, &mut self.sketch.json);
        write_short(writer, json, first, self.detail.string_bytes);
        match first {
            Event::StartArray => self.items(self.detail.elements, depth, Event::EndArray),
            Event::StartObject => {
                let most = if depth == 0 { usize::MAX } else { self.detail.members };
                self.items(most, depth, Event::EndObject);
            }
            _ => {}
        }
    }

    fn items(&mut self, most: usize, depth: usize, end: Event) {
        let (mut count, mut is_cut) = (0, false);
        while let Some(event) = self.next() {
            let key = Some(event).filter(|_| end == Event::EndObject);
            let Some(first) = key.map_or(Some(event), |_| self.next()) else { break };
            let is_on_trail = self.trail.contains(&self.read);
            count += 1;
            let Detail { depth: deepest, bytes, string_bytes, .. } = self.detail;
            if is_on_trail || (count <= most && depth < deepest && self.sketch.json.len() <= bytes)
            {
                if let Some(key) = key {
                    let key_bytes = string_bytes.max(100);
                    write_short(&mut self.writer, &mut self.sketch.json, key, key_bytes);
                }
                self.value(first, if is_on_trail { 0 } else { depth + 1 });
                // An object has only one member named with an ellipsis.
                is_cut &= key.is_some();
                continue;
            }
            if !std::mem::replace(&mut is_cut, true) {
                let mark = if key.is_some() { "\"…\":\"…\"" } else { "\"…\"" };
                self.writer.write_raw(&mut self.sketch.json, mark);
                self.written += 1;
            }
            self.skip(first);
        }
        self.writer.write(&mut self.sketch.json, end);
    }

    fn skip(&mut self, first: Event) {
        self.read += u64::from(!matches!(first, Event::Key(_)));
        if matches!(first, Event::StartArray | Event::StartObject) {
            while let Some(event) = self.next() {
                self.skip(event);
            }
        }
    }
}

/// Writes `event`, with a long key, string or number cut to about `bytes`.
#[inline]
pub(super) fn write_short(writer: &mut Writer, out: &mut String, event: Event, bytes: usize) {
    match event {
        Event::String(string) => writer.write_raw(out, &shorten(string.raw(), bytes)),
        Event::Number(number) => writer.write_raw(out, &shorten(number, bytes)),
        Event::Key(key) => writer.write_key(out, &shorten(key.raw(), bytes)),
        _ => writer.write(out, event),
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
pub(super) fn abridge(json: &str, focus: u64, budget: usize) -> Option<String> {
    let least = Detail::new(32, 1, 3, 1);
    let whole = [Detail::KEPT, Detail::new(80, 3, 12, 4), Detail::new(40, 1, 3, 2), least];
    let cut = [6, 4, 2, 1, 0].map(|eighths| Detail { bytes: budget * eighths / 8, ..least });
    let trail = trail(json, focus);
    let mut sketches = whole.into_iter().chain(cut).map(|d| Sketch::along(json, d, &trail).json);
    sketches.find(|sketch| escaped_len(sketch) <= budget)
}
