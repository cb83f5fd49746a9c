//! The log and its commands.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::event::Entry;
use super::secrets::Secrets;
use super::section::Sections;
use super::storage::{Found, Storage, TrackId};
use super::{CaptureOptions, Display, Event, Kind};
use crate::error::{Result, codes};

/// Names one run of a command. A log never gives the same id twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CommandId(pub u64);

impl CommandId {
    /// Stands for no command when saying, and for the whole log when reading.
    pub const ROOT: Self = Self(0);
}

pub(super) struct Command {
    pub name: Arc<str>,
    parent: CommandId,
    pub children: BTreeSet<CommandId>,
    track: TrackId,
    /// The tracks of what it said in sections.
    pub section_tracks: HashSet<TrackId>,
}

/// One ordered log of events. [`Capture`](super::Capture) shares one between threads.
pub struct Log {
    /// What is shown.
    pub display: Display,
    pub(super) secrets: Secrets,
    pub(super) storage: Storage,
    pub(super) sections: Sections,
    pub(super) commands: HashMap<CommandId, Command>,
    names: BTreeSet<(Arc<str>, CommandId)>,
    begun: u64,
}

impl Log {
    /// An empty log.
    pub fn new(options: &CaptureOptions) -> Self {
        let mut log = Self {
            display: Display::default(),
            secrets: Secrets::default(),
            storage: Storage::new(options.max_file_bytes),
            sections: Sections::default(),
            commands: HashMap::default(),
            names: BTreeSet::new(),
            begun: 0,
        };
        log.display.configure(&options.display);
        log.secrets.add(&options.secrets);
        log.insert(CommandId::ROOT, CommandId::ROOT, Arc::default());
        log
    }

    /// The memory that events take now, for a host whose collector should know.
    pub fn memory_bytes(&self) -> usize {
        self.storage.memory_bytes()
    }

    /// The values that are masked.
    pub fn secrets(&self) -> &[String] {
        self.secrets.values()
    }

    /// Masks `secrets` too, in what is said from now on.
    pub fn add_secrets(&mut self, secrets: &[String]) {
        self.secrets.add(secrets);
    }

    /// Keeps `event`, and appends to `shown` the lines to print on its kind's stream, if any.
    /// What is said in a released command belongs to no command.
    #[inline]
    pub fn say(&mut self, command: CommandId, event: &Event<'_>, shown: &mut String) {
        self.keep(command, event, |display, entry| display.write(entry, shown));
    }

    /// Keeps `event` without showing it, whatever the settings.
    #[inline]
    pub fn keep_unseen(&mut self, command: CommandId, event: &Event<'_>) {
        self.keep(command, event, |_, _| {});
    }

    /// Keeps `event`, then passes it on with its secrets masked.
    #[inline]
    fn keep(
        &mut self,
        command: CommandId,
        event: &Event<'_>,
        then: impl FnOnce(&mut Display, &Entry<'_>),
    ) {
        let masked;
        let mut event = *event;
        if !self.secrets.is_empty() {
            masked = self.secrets.mask_event(&event);
            event = masked.event();
        }
        if event.kind == Kind::Section {
            self.keep_block(command, &event);
        } else {
            let found = self.commands.get(&command);
            let track = found.unwrap_or_else(|| &self.commands[&CommandId::ROOT]).track;
            self.storage.push(track, &event, 0);
        }
        then(&mut self.display, &event.into());
    }

    /// Starts a command inside `parent`. It needs no end: it lasts until it is released.
    pub fn begin(&mut self, parent: CommandId, name: &str) -> CommandId {
        self.begun += 1;
        let (id, parent) = (CommandId(self.begun), self.or_root(parent));
        let name: Arc<str> = self.secrets.mask(name).into();
        self.names.insert((name.clone(), id));
        self.command_mut(parent).children.insert(id);
        self.insert(id, parent, name);
        id
    }

    fn insert(&mut self, id: CommandId, parent: CommandId, name: Arc<str>) {
        let (track, children, section_tracks) =
            (self.storage.open(), BTreeSet::new(), HashSet::default());
        self.commands.insert(id, Command { name, parent, children, track, section_tracks });
    }

    /// The newest command called `name`.
    pub fn find(&mut self, name: &str) -> Result<CommandId> {
        let name: Arc<str> = self.secrets.mask(name).into();
        let runs = (name.clone(), CommandId::ROOT)..=(name.clone(), CommandId(u64::MAX));
        let newest = self.names.range(runs).next_back();
        newest.map(|(_, id)| *id).ok_or_else(|| codes::unknown_command(&*name))
    }

    /// Frees a command, its children, and all that they said. For the root, empties the log;
    /// sections keep their titles. Releasing twice is harmless.
    pub fn release(&mut self, command: CommandId) {
        if command == CommandId::ROOT {
            self.storage.reset();
            self.sections.forget_tracks();
            self.commands.clear();
            self.names.clear();
            return self.insert(command, command, Arc::default());
        }
        let Some(parent) = self.commands.get(&command).map(|found| found.parent) else { return };
        self.command_mut(parent).children.remove(&command);
        let (mut next, mut waiting) = (Some(command), Vec::new());
        while let Some((id, gone)) = next.and_then(|id| self.commands.remove_entry(&id)) {
            self.names.remove(&(gone.name, id));
            self.storage.close(gone.track);
            for track in gone.section_tracks {
                self.sections.forget_track(track);
                self.storage.close(track);
            }
            waiting.extend(gone.children);
            next = waiting.pop();
        }
    }

    pub(super) fn or_root(&self, command: CommandId) -> CommandId {
        if self.commands.contains_key(&command) { command } else { CommandId::ROOT }
    }

    pub(super) fn command_mut(&mut self, id: CommandId) -> &mut Command {
        self.commands.get_mut(&id).expect("parents and owners of tracks outlive what they own")
    }

    /// `command`, then every command inside it.
    pub(super) fn family(&self, command: CommandId) -> Result<Vec<CommandId>> {
        if !self.commands.contains_key(&command) {
            return Err(codes::command_released());
        }
        let (mut family, mut at) = (vec![command], 0);
        while let Some(id) = family.get(at) {
            family.extend(&self.commands[id].children);
            at += 1;
        }
        Ok(family)
    }

    /// About how long a view of `commands` is, if it adds `framing` bytes to each event.
    pub(super) fn view_size(&self, commands: &[CommandId], framing: usize) -> usize {
        let tracks = commands.iter().map(|id| &self.commands[id]).flat_map(|command| {
            command
                .section_tracks
                .iter()
                .chain([&command.track])
                .map(|&track| self.storage.size(track))
        });
        tracks.map(|(bytes, count)| bytes + count * framing).sum()
    }

    /// Visits, in order, what `commands` themselves said up to the place `until`.
    pub(super) fn read(&self, commands: &[CommandId], until: u64, visit: impl FnMut(&Entry<'_>)) {
        let mut sources = Vec::with_capacity(commands.len());
        for (index, id) in commands.iter().enumerate() {
            let found = &self.commands[id];
            let command = (index > 0).then_some(&*found.name);
            sources.push(Source { track: found.track, section: None, command });
            sources.extend(found.section_tracks.iter().map(|&track| Source {
                track,
                section: Some(self.sections.title_of(track)),
                command,
            }));
        }
        self.read_sources(&sources, 0..=until, visit);
    }

    /// Visits the events of `sources` in order. A warning stands where events were lost.
    pub(super) fn read_sources(
        &self,
        sources: &[Source<'_>],
        places: RangeInclusive<u64>,
        mut visit: impl FnMut(&Entry<'_>),
    ) {
        let mut lost = 0;
        let tracks = sources.iter().map(|source| source.track);
        self.storage.read(tracks, places, |index, found| match found {
            Found::Gap(count) => lost += count,
            Found::Event(event, time) => {
                if lost > 0 {
                    report_gap(std::mem::take(&mut lost), &mut visit);
                }
                let Source { section, command, .. } = sources[index];
                visit(&Entry { event, section, time, command });
            }
        });
        if lost > 0 {
            report_gap(lost, &mut visit);
        }
    }
}

/// A track, and what its events have in common.
pub(super) struct Source<'a> {
    pub track: TrackId,
    pub section: Option<&'a str>,
    pub command: Option<&'a str>,
}

#[cold]
fn report_gap(count: u64, visit: &mut dyn FnMut(&Entry<'_>)) {
    let note = format!("[outcap: {count} events dropped here; the log outgrew max_file_bytes]");
    visit(&Event::text(Kind::Warning, &note).into());
}
