//! Looks through the store, to list its outputs or to remove some.

use std::collections::HashSet;
use std::fs::TryLockError;
use std::io::{self, BufReader};
use std::time::SystemTime;

use serde::Serialize;

use super::layout::{self, Contents, FileKind, Header, Meta, Part};
use super::{MAX_AGE_DAYS, Place};
use crate::error::{Result, codes};
use crate::forms::{Forms, counted};
use crate::option_set;
use crate::options::OptionSet;
use crate::sys::folder::{Facts, Folder, reason};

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

/// What a look through the folder has removed, and what it could not.
#[derive(Default)]
pub struct Sweep {
    removed: Removed,
    /// How many outputs stayed, and why the first did.
    refused: Option<(u64, io::Error)>,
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
///
/// If some cannot be removed, the others still are, and the error says why.
pub fn cleanup(options: &CleanupOptions) -> Result<Removed> {
    options.validate()?;
    let Some(folder) = options.place.existing()? else { return Ok(Removed::default()) };
    let mut sweep = Sweep::default();
    let entries = scan(&folder, Some(&mut sweep)).map_err(|e| options.place.unreadable(&e))?;
    let session = options.session.as_deref().map(layout::session_hash);
    for entry in entries {
        if session.as_ref().is_none_or(|hash| *hash == entry.header.session_hash)
            && entry.is_older_than(options.max_age_days)
        {
            entry.remove(&folder, &mut sweep);
        }
    }
    let Some((count, error)) = sweep.refused else { return Ok(sweep.removed) };
    let (outputs, dir) = (counted(count, "output"), folder.path().to_string_lossy());
    let mut error = codes::store_uncleanable(outputs, &*dir, reason(&error));
    error.context.insert("removed_count".into(), sweep.removed.removed_count.into());
    Err(error)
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

/// The finished outputs, oldest first. Given a `sweep`, what dead writers left is removed.
pub fn scan(folder: &Folder, mut sweep: Option<&mut Sweep>) -> io::Result<Vec<Entry>> {
    let mut ids = HashSet::new();
    folder.each_name(|name| ids.extend(Part::owner(name).map(str::to_owned)))?;
    // An output that cannot be examined, such as another user's, is left alone.
    let examined =
        ids.into_iter().filter_map(|id| examine(folder, id, sweep.as_deref_mut()).ok()?);
    let mut entries: Vec<Entry> = examined.collect();
    // The stderr of an output that is being stored is a part of it.
    let held = entries.iter().filter(|entry| entry.held);
    let parts: Vec<_> = held.filter_map(|entry| entry.contents.stderr_id.clone()).collect();
    entries.iter_mut().for_each(|entry| entry.held |= parts.contains(&entry.id));
    entries.sort_by(|a, b| (a.modified, &a.header.file).cmp(&(b.modified, &b.header.file)));
    Ok(entries)
}

fn examine(folder: &Folder, id: String, sweep: Option<&mut Sweep>) -> io::Result<Option<Entry>> {
    let mut header = None;
    // The lock is kept until the removal is over, so that a writer that is just starting sees it.
    let meta = match folder.read(&Part::Meta.name(&id)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    if let Some((meta, meta_bytes)) = &meta {
        let lock = meta.try_lock_shared();
        match Meta::read(BufReader::with_capacity(1024, meta))? {
            Meta::Newer(_) => return Ok(None),
            Meta::Unfinished(_) if lock.is_err() => return Ok(None),
            Meta::Unfinished(started) => header = started,
            Meta::Finished(header, contents) => {
                if let Some(Facts { bytes, modified }) = folder.facts(&header.file)? {
                    let hidden = contents.raw_bytes.unwrap_or(0).saturating_add(*meta_bytes);
                    let bytes = bytes.saturating_add(hidden).saturating_add(contents.flips << 3);
                    let held = matches!(lock, Err(TryLockError::WouldBlock));
                    return Ok(Some(Entry { id, header, contents, modified, bytes, held }));
                }
            }
        }
    }
    if let Some(sweep) = sweep {
        let file = header.map(|header| header.file);
        let names = Part::ALL.iter().map(|part| part.name(&id)).chain(file.clone());
        let bytes: u64 = names.filter_map(|name| Some(folder.facts(&name).ok()??.bytes)).sum();
        sweep.count(remove(folder, &id, file.as_deref()), bytes);
    }
    Ok(None)
}

/// Removes an output's files, and says whether this call removed the last of them.
pub fn remove(folder: &Folder, id: &str, file: Option<&str>) -> io::Result<bool> {
    if let Some(file) = file {
        folder.remove(file)?;
    }
    Part::ALL.iter().try_fold(false, |_, part| folder.remove(&part.name(id)))
}

impl Entry {
    pub fn is_older_than(&self, days: f64) -> bool {
        self.modified.elapsed().unwrap_or_default().as_secs_f64() >= days * SECONDS_A_DAY
    }

    /// Removes the output unless its writer still holds it, and says whether it has gone.
    pub fn remove(&self, folder: &Folder, sweep: &mut Sweep) -> bool {
        !self.held && sweep.count(remove(folder, &self.id, Some(&self.header.file)), self.bytes)
    }
}

impl Sweep {
    /// Notes how the removal of an output of `bytes` went, and says whether it has gone.
    fn count(&mut self, removal: io::Result<bool>, bytes: u64) -> bool {
        let has_gone = removal.is_ok();
        match removal {
            Ok(true) => {
                self.removed.removed_count += 1;
                self.removed.freed_bytes = self.removed.freed_bytes.saturating_add(bytes);
            }
            Ok(false) => {}
            Err(error) => self.refused.get_or_insert((0, error)).0 += 1,
        }
        has_gone
    }
}

impl Forms for Removed {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("numbers always serialise")
    }

    fn to_text(&self) -> String {
        let outputs = counted(self.removed_count, "output");
        format!("Removed {outputs}, {} bytes\n", self.freed_bytes)
    }
}
