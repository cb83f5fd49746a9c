//! The store: a folder of outputs that any process of the same user can read by id.
//!
//! docs/store.md describes the files.

mod draft;
mod index;
mod layout;
mod lines;
mod original;
mod stored;
mod sweep;
mod usage;

use std::io;
use std::path::PathBuf;

pub use draft::Draft;
pub use index::{Tally, after_feeds, count_feeds};
pub use layout::{Contents, FileKind, Gap, raw_id};
pub use lines::{LineFile, Written};
pub use original::Original;
pub use stored::Stored;
pub use sweep::{CleanupOptions, Listed, Removed, cleanup, list};
pub use usage::make_room;

use crate::error::{Error, codes};
use crate::option_set;
use crate::sys::folder::{Folder, reason};

const MAX_AGE_DAYS: f64 = 7.0;

option_set! {
    /// Where the store is.
    pub struct Place {
        /// The store's folder [default: OUTCAP_DIR, else a private temporary folder]
        dir: Option<PathBuf> = None,
    }
}

option_set! {
    /// How an output is stored.
    pub struct StoreOptions {
        /// Starts the stored file's name [default: outcap]
        prefix: Option<String> = None,
        /// Groups files: a hash of it is in their names [default: one for each process]
        session: Option<String> = None,
        /// Ends the stored file's name [default: the kind of data]
        query_type: Option<String> = None,
        /// Older files are removed [default: 7]
        max_age_days: f64 = MAX_AGE_DAYS,
        /// Past this size, text keeps only its start and its end [default: 1 GiB]
        max_file_bytes: u64 = 1 << 30; min 1024,
        /// Past this total, the oldest files are removed [default: 4 GiB]
        max_total_bytes: u64 = 4 << 30,
    }
    including {
        /// Where the store is.
        place: Place,
    }
}

impl Place {
    fn named(&self) -> Option<PathBuf> {
        let dir = self.dir.clone().or_else(|| std::env::var_os("OUTCAP_DIR").map(PathBuf::from));
        dir.filter(|dir| !dir.as_os_str().is_empty())
    }

    fn open(&self, create: bool) -> io::Result<Folder> {
        match self.named() {
            Some(dir) => Folder::open(&dir, create),
            None => Folder::private("outcap", create),
        }
    }

    /// The folder, or `None` if nothing was ever stored in it.
    fn existing(&self) -> crate::Result<Option<Folder>> {
        match self.open(false) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            other => other.map(Some).map_err(|error| self.unreadable(&error)),
        }
    }

    /// The error to give when writing here failed.
    pub fn unwritable(&self, error: &io::Error) -> Error {
        codes::store_unwritable(self.label(), reason(error))
    }

    fn unreadable(&self, error: &io::Error) -> Error {
        codes::store_unreadable(self.label(), reason(error))
    }

    fn label(&self) -> String {
        self.named().unwrap_or_else(std::env::temp_dir).to_string_lossy().into_owned()
    }
}
