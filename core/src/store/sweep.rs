//! Looks through the store, to list its outputs or to remove some.

use std::collections::HashSet;
use std::fs::TryLockError;
use std::io::{self, BufReader};
use std::time::SystemTime;

use serde::Serialize;

use super::layout::{self, Contents, FileKind, Header, Meta, Part};
use super::{MAX_AGE_DAYS, Place};
use crate::error::Result;
use crate::forms::Forms;
use crate::option_set;
use crate::options::OptionSet;
use crate::sys::folder::{Facts, Folder};

pub const SECONDS_A_DAY: f64 = 86_400.0;

option_set! {
    /// What [`cleanup`] removes.
    pub struct CleanupOptions {
        /// Remove outputs older than this; 0 removes every finished one [default: 7]
        max_age_days: f64 = MAX_AGE_DAYS,
        /// Remove only the outputs that were stored with this session
        session: Option<String> = None,
    }
    including {
        /// Where the store is.
        place: Place,
    }
}

/// What a cleanup removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Removed {
    /// How many outputs.
    pub removed_count: u64,
    /// The size of all their files.
    pub freed_bytes: u64,
}

/// One stored output.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    /// The id to read it by.
    pub id: String,
    /// What it holds.
    pub kind: FileKind,
    /// When it was stored, in RFC 3339.
    pub stored_at: String,
    /// The size of the file at `path`.
    pub size_bytes: u64,
    /// The lines of the file at `path`.
    pub line_count: u64,
    /// Its visible file.
    pub path: String,
}

/// A finished output, as a look through the folder found it.
pub struct Entry {
    id: String,
    header: Header,
    contents: Contents,
    modified: SystemTime,
    /// The size of all its files.
    pub bytes: u64,
    /// Its writer has not returned its id yet.
    held: bool,
}

/// Removes outputs past an age, and whatever a killed writer left. No other file is touched.
pub fn cleanup(options: &CleanupOptions) -> Result<Removed> {
    options.validate()?;
    let Some(folder) = options.place.existing()? else { return Ok(Removed::default()) };
    let mut removed = Removed::default();
    let entries = scan(&folder, Some(&mut removed)).map_err(|e| options.place.unreadable(&e))?;
    let session = options.session.as_deref().map(layout::session_hash);
    for entry in entries {
        if session.as_ref().is_none_or(|hash| *hash == entry.header.session_hash)
            && entry.is_older_than(options.max_age_days)
        {
            entry.remove(&folder, &mut removed);
        }
    }
    Ok(removed)
}

/// The stored outputs, oldest first.
pub fn list(place: &Place) -> Result<Vec<Listed>> {
    let Some(folder) = place.existing()? else { return Ok(Vec::new()) };
    let entries = scan(&folder, None).map_err(|error| place.unreadable(&error))?;
    let listed = entries.into_iter().map(|entry| Listed {
        stored_at: format!("{:.0}", jiff::Timestamp::try_from(entry.modified).unwrap_or_default()),
        path: folder.path().join(entry.header.file).to_string_lossy().into_owned(),
        id: entry.id,
        kind: entry.header.kind,
        size_bytes: entry.contents.size_bytes,
        line_count: entry.contents.line_count,
    });
    Ok(listed.collect())
}

/// The finished outputs, oldest first. Given `removed`, what dead writers left is removed.
pub fn scan(folder: &Folder, mut removed: Option<&mut Removed>) -> io::Result<Vec<Entry>> {
    let mut ids = HashSet::new();
    folder.each_name(|name| ids.extend(Part::owner(name).map(str::to_owned)))?;
    // An output that cannot be examined, such as another user's, is left alone.
    let examined =
        ids.into_iter().filter_map(|id| examine(folder, id, removed.as_deref_mut()).ok()?);
    let mut entries: Vec<Entry> = examined.collect();
    // The stderr of an output that is being stored is a part of it.
    let held = entries.iter().filter(|entry| entry.held);
    let parts: Vec<_> = held.filter_map(|entry| entry.contents.stderr_id.clone()).collect();
    entries.iter_mut().for_each(|entry| entry.held |= parts.contains(&entry.id));
    entries.sort_by(|a, b| (a.modified, &a.header.file).cmp(&(b.modified, &b.header.file)));
    Ok(entries)
}

fn examine(
    folder: &Folder,
    id: String,
    removed: Option<&mut Removed>,
) -> io::Result<Option<Entry>> {
    let mut header = None;
    // The lock is kept until the removal is over, so that a writer that is just starting sees it.
    let meta = match folder.read(&Part::Meta.name(&id)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    if let Some(meta) = &meta {
        let lock = meta.try_lock_shared();
        match Meta::read(BufReader::with_capacity(1024, meta))? {
            Meta::Newer(_) => return Ok(None),
            Meta::Unfinished(_) if lock.is_err() => return Ok(None),
            Meta::Unfinished(started) => header = started,
            Meta::Finished(header, contents) => {
                if let Some(Facts { bytes, modified }) = folder.facts(&header.file)? {
                    let hidden =
                        contents.raw_bytes.unwrap_or(0).saturating_add(meta.metadata()?.len());
                    let bytes = bytes.saturating_add(hidden).saturating_add(contents.flips << 3);
                    let held = matches!(lock, Err(TryLockError::WouldBlock));
                    return Ok(Some(Entry { id, header, contents, modified, bytes, held }));
                }
            }
        }
    }
    if let Some(removed) = removed {
        let file = header.map(|header| header.file);
        let names = Part::ALL.iter().map(|part| part.name(&id)).chain(file.clone());
        let bytes: u64 = names.filter_map(|name| Some(folder.facts(&name).ok()??.bytes)).sum();
        if remove(folder, &id, file.as_deref()) {
            removed.count(bytes);
        }
    }
    Ok(None)
}

/// Removes an output's files, and says whether this call removed the last of them.
pub fn remove(folder: &Folder, id: &str, file: Option<&str>) -> bool {
    if let Some(file) = file {
        folder.remove(file);
    }
    Part::ALL.iter().fold(false, |_, part| folder.remove(&part.name(id)))
}

impl Entry {
    pub fn is_older_than(&self, days: f64) -> bool {
        self.modified.elapsed().unwrap_or_default().as_secs_f64() >= days * SECONDS_A_DAY
    }

    /// Removes the output unless its writer still holds it, and says whether it has gone.
    pub fn remove(&self, folder: &Folder, removed: &mut Removed) -> bool {
        if !self.held && remove(folder, &self.id, Some(&self.header.file)) {
            removed.count(self.bytes);
        }
        !self.held
    }
}

impl Removed {
    fn count(&mut self, bytes: u64) {
        self.removed_count += 1;
        self.freed_bytes = self.freed_bytes.saturating_add(bytes);
    }
}

impl Forms for Removed {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("numbers always serialise")
    }

    fn to_text(&self) -> String {
        let outputs = crate::forms::counted(self.removed_count, "output");
        format!("Removed {outputs}, {} bytes\n", self.freed_bytes)
    }
}
