//! Takes records to a reply: windowed, masked, described and spooled in one pass.

use std::ops::Range;

use super::kept::{Kept, Purpose};
use crate::error::Result;
use crate::json::Event;
use crate::records::{Profile, RecordSink};

/// Records on their way to a reply.
pub struct Records {
    pub kept: Kept,
    window: Range<u64>,
    seen: u64,
    /// Absent while the records may yet be inline, which needs no description.
    profile: Option<Box<Profile>>,
    /// Whether the profile hears the current record as it is split, rather than scanning it after.
    is_listening: bool,
}

impl Records {
    pub fn new(kept: Kept) -> Self {
        let window = match kept.purpose {
            Purpose::Filter => 0..u64::MAX,
            Purpose::Reply | Purpose::Stats => kept.spool.options.select.window.range(),
        };
        let profile = (kept.purpose == Purpose::Stats).then(Box::default);
        Self { kept, window, seen: 0, profile, is_listening: false }
    }

    /// How many records there have been, in the window or not.
    pub fn seen(&self) -> u64 {
        self.seen
    }

    /// The description of the records so far.
    pub fn take_profile(&mut self) -> Result<Box<Profile>> {
        if let Some(profile) = self.profile.take() {
            return Ok(profile);
        }
        let mut profile = Box::<Profile>::default();
        let mut held = self.kept.spool.batch.text.split_terminator('\n');
        held.try_for_each(|record| profile.add(record)).map(|()| profile)
    }

    fn keep(&mut self, json: &str) -> Result<()> {
        let json = self.kept.masker.mask_json(json);
        match &mut self.profile {
            Some(profile) if self.is_listening => profile.record(&json)?,
            Some(profile) => profile.add(&json)?,
            None => {}
        }
        if self.kept.purpose != Purpose::Stats {
            let text = &mut self.kept.spool.batch.text;
            text.push_str(&json);
            text.push('\n');
            let size = text.len();
            if self.profile.is_none() && self.kept.needs_description(size) {
                self.profile = Some(self.take_profile()?);
            }
        }
        Ok(())
    }
}

impl RecordSink for Records {
    #[inline(always)]
    fn event(&mut self, event: Event) {
        if self.is_listening
            && let Some(profile) = &mut self.profile
        {
            profile.event(event);
        }
    }

    fn record(&mut self, json: &str) -> Result<()> {
        if self.window.contains(&self.seen) {
            self.keep(json)?;
        }
        self.seen += 1;
        self.is_listening = self.profile.is_some()
            && self.kept.masker.is_empty()
            && self.window.contains(&self.seen);
        Ok(())
    }
}
