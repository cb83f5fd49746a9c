//! Describes one JSON document without holding it.

use super::RecordSink;
use super::paths::step;
use super::profile::Profile;
use super::sample::{Start, WHOLE_BYTES};
use super::sketch::{Detail, shorten, write_short};
use crate::json::{Event, Writer};

/// A sample that is larger, even with its strings cut, may be known only by its path.
const RECENT_BYTES: usize = 1 << 20;

/// Builds the [`Profile`] of a document from its events.
///
/// A sample is an element of an outermost array. Outside arrays it is the innermost object, such as
/// a member of a map, or just the value if that object is large.
pub struct Document {
    profile: Profile,
    /// The containers that are open, as far as the outermost array.
    open: Vec<Container>,
    /// The element that is being read, and how many containers are open in it.
    element: (Mark, usize),
    /// The latest text, compact and with long strings cut, and how much came before it.
    recent: String,
    forgotten: usize,
    writer: Writer,
}

/// Where a value starts.
#[derive(Clone, Copy, Default)]
struct Mark {
    sample: Start,
    offset: usize,
}

struct Container {
    mark: Mark,
    item: Item,
}

/// The item of a container that is being read.
enum Item {
    Key(String),
    Index(u64),
}

impl Default for Document {
    fn default() -> Self {
        let mut profile = Profile::default();
        profile.is_document = true;
        let (open, element, recent, writer) = Default::default();
        Self { profile, open, element, recent, forgotten: 0, writer }
    }
}

impl Document {
    /// Takes the next event.
    pub fn event(&mut self, event: Event) {
        let offset = self.forgotten + self.recent.len();
        let mark = Mark { sample: self.profile.shared.samples.start(), offset };
        self.profile.event(event);
        write_short(&mut self.writer, &mut self.recent, event, Detail::KEPT.string_bytes);
        let starts = matches!(event, Event::StartArray | Event::StartObject);
        let ends = matches!(event, Event::EndArray | Event::EndObject);
        match (self.open.last_mut(), event) {
            (Some(Container { item: Item::Index(_), .. }), _) if self.element.1 > 0 || !ends => {
                let (first, depth) = &mut self.element;
                if *depth == 0 {
                    *first = mark;
                }
                *depth = *depth + usize::from(starts) - usize::from(ends);
                if *depth == 0 {
                    self.end_value(self.element.0);
                }
            }
            (Some(Container { item: Item::Key(key), .. }), Event::Key(next)) => {
                shorten(next.raw(), Detail::KEPT.string_bytes).as_ref().clone_into(key);
            }
            (_, Event::StartArray) => self.open.push(Container { mark, item: Item::Index(0) }),
            (_, Event::StartObject) => {
                self.open.push(Container { mark, item: Item::Key(String::new()) });
            }
            (_, Event::EndArray | Event::EndObject) => {
                if let Some(ended) = self.open.pop() {
                    self.end_value(ended.mark);
                }
            }
            (Some(object), _) => {
                if offset - object.mark.offset > WHOLE_BYTES || self.open.len() == 1 {
                    self.end_value(mark);
                }
            }
            (None, _) => {}
        }
        if self.recent.len() > 2 * RECENT_BYTES {
            let old = self.recent.floor_char_boundary(RECENT_BYTES);
            self.recent.drain(..old);
            self.forgotten += old;
        }
    }

    /// Keeps the value that started at `mark`, if it showed something new.
    fn end_value(&mut self, mark: Mark) {
        let samples = &mut self.profile.shared.samples;
        if samples.is_wanted(mark.sample) && !self.open.is_empty() {
            let place = || {
                self.open.iter().fold(String::new(), |path, open| match &open.item {
                    Item::Key(key) => step(&path, key),
                    Item::Index(index) if path.is_empty() => format!(".[{index}]"),
                    Item::Index(index) => format!("{path}[{index}]"),
                })
            };
            let json = mark.offset.checked_sub(self.forgotten).map(|start| &self.recent[start..]);
            samples.keep(mark.sample, place, json.map(|json| json.trim_start_matches(',')));
        }
        if let Some(Container { item: Item::Index(index), .. }) = self.open.last_mut() {
            *index += 1;
        }
    }

    /// The description of the document.
    pub fn finish(self) -> Profile {
        self.profile
    }
}
