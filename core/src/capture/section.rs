//! Titled sections, each with a live log.

use std::sync::Arc;
use std::time::SystemTime;

use foldhash::HashMap;

use super::event::Entry;
use super::log::Source;
use super::storage::TrackId;
use super::views::text::{self, Look};
use super::{CommandId, Event, Kind, Log, Payload};
use crate::error::{Result, codes};
use crate::json;

/// A message for a section's log.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// One of success, info, warning, error and debug. Any other kind counts as info.
    pub kind: Kind,
    /// The message.
    pub payload: Payload<'a>,
    /// Who says it. Empty gives the section's title.
    pub source: &'a str,
    /// Unless empty, the message replaces the earlier one with this key and moves to the end.
    pub key: &'a str,
    /// Milliseconds since the epoch. None is now.
    pub time_ms: Option<u64>,
}

impl<'a> Line<'a> {
    /// An info message, said now by the section itself.
    pub fn new(text: &'a str) -> Self {
        Self { kind: Kind::Info, payload: Payload::Text(text), source: "", key: "", time_ms: None }
    }
}

crate::option_set! {
    /// How a section is read.
    pub struct SectionOptions {
        /// Give only what is newer than the read that returned this cursor.
        cursor: u64 = 0,
        /// Give the lines as a terminal shows them.
        color: bool = false,
    }
}

/// The lines of a section that came after a cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectionPage {
    /// The lines, each ending in a newline.
    pub text: String,
    /// Pass it to the next read, to get only what is new.
    pub cursor: u64,
}

struct Section {
    title: Arc<str>,
    description: String,
    /// Where each command's messages without a key go.
    by_command: HashMap<CommandId, TrackId>,
    /// The track of each key, which holds one message.
    by_key: HashMap<Arc<str>, TrackId>,
}

struct Owner {
    section: usize,
    command: CommandId,
    key: Option<Arc<str>>,
}

/// The sections of a log, in the order in which they were first named.
#[derive(Default)]
pub(super) struct Sections {
    all: Vec<Section>,
    by_title: HashMap<Arc<str>, usize>,
    owners: HashMap<TrackId, Owner>,
}

impl Sections {
    fn open(&mut self, title: &str) -> usize {
        self.by_title.get(title).copied().unwrap_or_else(|| {
            let title: Arc<str> = title.into();
            self.by_title.insert(title.clone(), self.all.len());
            let (description, by_command, by_key) = Default::default();
            self.all.push(Section { title, description, by_command, by_key });
            self.all.len() - 1
        })
    }

    pub fn title_of(&self, track: TrackId) -> &str {
        &self.all[self.owners[&track].section].title
    }

    pub fn forget_track(&mut self, track: TrackId) {
        if let Some(Owner { section, command, key }) = self.owners.remove(&track) {
            match key {
                Some(key) => self.all[section].by_key.remove(&key),
                None => self.all[section].by_command.remove(&command),
            };
        }
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.by_title.clear();
        self.owners.clear();
    }

    pub fn forget_tracks(&mut self) {
        self.owners.clear();
        for section in &mut self.all {
            (section.by_command, section.by_key) = Default::default();
        }
    }
}

impl Log {
    /// Makes sure that a section exists, and sets its description if one is given.
    pub fn open_section(&mut self, title: &str, description: Option<&str>) {
        let section = self.sections.open(&self.secrets.mask(title));
        if let Some(description) = description {
            self.sections.all[section].description = self.secrets.mask(description).into();
        }
    }

    /// The title and the description of each section, oldest first.
    pub fn sections(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sections.all.iter().map(|section| (&*section.title, &*section.description))
    }

    /// [`Log::sections`] as a JSON array of `{"title", "description"}`.
    pub fn sections_json(&self) -> String {
        let mut out = String::from("[");
        for (title, description) in self.sections() {
            out += if out.len() > 1 { r#",{"title":"# } else { r#"{"title":"# };
            json::write_string(&mut out, title);
            out += r#","description":"#;
            json::write_string(&mut out, description);
            out.push('}');
        }
        out + "]"
    }

    /// Adds `line` to the log of a section, which is made if it is new. `shown` is as in
    /// [`Log::say`].
    pub fn log(&mut self, command: CommandId, title: &str, line: &Line<'_>, shown: &mut String) {
        let kind = if line.kind as u8 <= Kind::Debug as u8 { line.kind } else { Kind::Info };
        let event = Event { kind, payload: line.payload, label: line.source };
        let (title, masked) = (self.secrets.mask(title), self.secrets.mask_event(&event));
        let (event, time) = (masked.event(), line.time_ms.unwrap_or_else(now));
        let track = self.section_track(command, &title, line.key);
        self.storage.push(track, &event, time);
        self.display.write(&Entry { event, section: Some(&title), time, command: None }, shown);
    }

    pub(super) fn keep_block(&mut self, command: CommandId, block: &Event<'_>) {
        let track = self.section_track(command, block.label, "");
        self.storage.push(track, block, now());
    }

    /// The track for a new message. With a key, it is empty.
    fn section_track(&mut self, command: CommandId, title: &str, key: &str) -> TrackId {
        let (command, section) = (self.or_root(command), self.sections.open(title));
        let Section { by_command, by_key, .. } = &self.sections.all[section];
        let known = if key.is_empty() { by_command.get(&command) } else { by_key.get(key) };
        match known.copied() {
            Some(track) if key.is_empty() => track,
            Some(track) => {
                self.storage.clear(track);
                let owner = self.sections.owners.get_mut(&track).expect("a known track");
                let earlier = std::mem::replace(&mut owner.command, command);
                if earlier != command {
                    self.command_mut(earlier).section_tracks.remove(&track);
                    self.command_mut(command).section_tracks.insert(track);
                }
                track
            }
            None => {
                let (track, key) = (self.storage.open(), (!key.is_empty()).then(|| key.into()));
                let Section { by_command, by_key, .. } = &mut self.sections.all[section];
                match &key {
                    Some(key) => by_key.insert(Arc::clone(key), track),
                    None => by_command.insert(command, track),
                };
                self.sections.owners.insert(track, Owner { section, command, key });
                self.command_mut(command).section_tracks.insert(track);
                track
            }
        }
    }

    /// The lines of a section that are newer than `cursor`. A cursor of 0 gives them all.
    pub fn read_section(&mut self, title: &str, cursor: u64, color: bool) -> Result<SectionPage> {
        let mut text = String::new();
        let cursor = self.visit_section(title, cursor, |entry| {
            text::write_logged(&mut text, entry, Look { color, verbatim: false });
        })?;
        Ok(SectionPage { text, cursor })
    }

    /// Visits what is newer than `cursor` in a section, and returns the next cursor.
    pub(super) fn visit_section(
        &mut self,
        title: &str,
        cursor: u64,
        visit: impl FnMut(&Entry<'_>),
    ) -> Result<u64> {
        let title = self.secrets.mask(title);
        let Some(&section) = self.sections.by_title.get(&*title) else {
            let titles: Vec<_> = self.sections().map(|(title, _)| title).collect();
            return Err(match titles[..] {
                [] => codes::no_sections(title),
                _ => codes::unknown_section(title, titles.join(", ")),
            });
        };
        let Section { title, by_command, by_key, .. } = &self.sections.all[section];
        let source = |&track| Source { track, section: Some(title), command: None };
        let sources: Vec<_> = by_command.values().chain(by_key.values()).map(source).collect();
        self.read_sources(&sources, cursor.saturating_add(1)..=u64::MAX, visit);
        Ok(self.storage.newest())
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
