//! Describes one JSON document without holding it.

use super::RecordSink;
use super::profile::Profile;
use super::sample::{Detail, Sketch};
use crate::json::Event;

/// Builds the [`Profile`] of a document from its events. The elements of its outermost arrays are
/// sampled as records would be.
pub struct Document {
    profile: Profile,
    /// How many containers are open, counting from the outermost array.
    depth: usize,
    element: Sketch,
}

impl Default for Document {
    fn default() -> Self {
        let mut profile = Profile::default();
        profile.is_document = true;
        profile.shared.samples.paused = true;
        Self { profile, depth: 0, element: Sketch::new(Detail::KEPT) }
    }
}

impl Document {
    /// Takes the next event.
    pub fn event(&mut self, event: Event) {
        self.profile.event(event);
        match (self.depth, event) {
            (0, Event::StartArray) | (1.., Event::StartArray | Event::StartObject) => {
                self.depth += 1
            }
            (1.., Event::EndArray | Event::EndObject) => self.depth -= 1,
            _ => {}
        }
        let samples = &mut self.profile.shared.samples;
        let was_outside = std::mem::replace(&mut samples.paused, self.depth == 0);
        if was_outside || self.depth == 0 {
            return;
        }
        self.element.event(event);
        if self.depth == 1 {
            if samples.wanted {
                self.profile.keep_sample(self.profile.current, self.element.json());
            }
            self.element.clear();
        }
    }

    /// The description of the document.
    pub fn finish(self) -> Profile {
        self.profile
    }
}
