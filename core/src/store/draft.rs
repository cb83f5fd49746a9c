//! An output that is being written. It is removed unless it is committed.

use std::fs::TryLockError;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

use super::layout::{self, Contents, FileKind, Header, Part};
use super::{LineFile, Original, StoreOptions, Written, sweep, usage};
use crate::sys::folder::{Folder, OwnFile};
use crate::sys::fork::Origin;

/// An output that readers cannot see yet, and that no cleanup removes while its writer lives.
#[derive(Debug)]
pub struct Draft {
    folder: Arc<Folder>,
    id: String,
    header: Header,
    meta: OwnFile,
    /// The process that removes the files on drop. A forked child must leave them.
    owner: Option<Origin>,
}

impl Draft {
    /// Starts an output, and gives the file that takes its lines.
    pub fn create(options: &StoreOptions, kind: FileKind) -> io::Result<(Self, LineFile)> {
        let folder = Arc::new(options.place.open(true)?);
        let mut tries = 0;
        loop {
            match Self::attempt(&folder, options, kind) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists && tries < 100 => tries += 1,
                other => return other,
            }
        }
    }

    fn attempt(
        folder: &Arc<Folder>,
        options: &StoreOptions,
        kind: FileKind,
    ) -> io::Result<(Self, LineFile)> {
        let (id, header) = (layout::new_id()?, Header::new(options, kind)?);
        let meta = folder.create(&Part::Meta.name(&id))?;
        // Until it is locked, a cleanup may take the new file for a dead writer's.
        let taken = matches!(meta.file().try_lock(), Err(TryLockError::WouldBlock));
        let claim = || {
            if taken || meta.is_removed()? {
                return Err(ErrorKind::AlreadyExists.into());
            }
            meta.write_at(&header.to_line(), 0)?;
            folder.create(&header.file)
        };
        let data = claim().inspect_err(|_| _ = folder.remove(&Part::Meta.name(&id)))?;
        let lines = LineFile::new(data, folder.clone(), &id, options.max_file_bytes, kind);
        let owner = Some(Origin::here());
        Ok((Self { folder: folder.clone(), id, header, meta, owner }, lines))
    }

    /// The id that the output will be read by.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The path of the visible file.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join(&self.header.file)
    }

    /// Opens the visible file for reading. It stays readable when the draft is dropped.
    pub fn reopen(&self) -> io::Result<std::fs::File> {
        Ok(self.folder.read(&self.header.file)?.0)
    }

    pub(super) fn create_raw(&self) -> io::Result<OwnFile> {
        self.folder.create(&Part::Raw.name(&self.id))
    }

    /// Makes the output readable, then applies the store's expiry and quota to the others.
    pub fn commit(
        mut self,
        written: Written,
        original: Original,
        stderr_id: Option<String>,
        options: &StoreOptions,
    ) -> io::Result<Contents> {
        let contents = Contents {
            stderr_id,
            masked: original.is_withheld(),
            raw_bytes: original.finish(&self, &written)?,
            ..written.contents
        };
        if self.meta.is_removed()? || written.file.is_removed()? {
            return Err(io::Error::other("the file was removed while it was being written"));
        }
        let mut rest = layout::json_line(&contents);
        rest.extend(written.index.iter().flat_map(|feeds| feeds.to_le_bytes()));
        let start = self.header.to_line().len() as u64;
        self.meta.write_at(&rest, start)?;
        self.owner = None;

        let parts = contents.raw_bytes.unwrap_or(0) + contents.flips * 8;
        usage::add(&self.folder, contents.size_bytes + parts + start + rest.len() as u64, options);
        Ok(contents)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        match self.owner {
            Some(owner) if owner.is_here() => {
                let _ = sweep::remove(&self.folder, &self.id, Some(&self.header.file));
            }
            Some(_) => {}
            // Closing would not be enough while a forked child shares the descriptor.
            None => _ = self.meta.file().unlock(),
        }
    }
}
