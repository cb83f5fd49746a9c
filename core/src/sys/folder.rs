//! A folder held open, whose files are reached by name and never through a link.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags, Stat};
use rustix::io::Errno;
use rustix::process::{Resource, geteuid, getrlimit};

/// An open folder.
#[derive(Debug)]
pub struct Folder {
    fd: OwnedFd,
    path: PathBuf,
    size_limit: OnceLock<u64>,
}

/// What a folder knows of one file.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// Its size.
    pub bytes: u64,
    /// When it was last written.
    pub modified: SystemTime,
}

impl Folder {
    /// Opens the folder at `path`. With `create`, a missing one is made for this user alone.
    pub fn open(path: &Path, create: bool) -> io::Result<Self> {
        Self::open_with(std::path::absolute(path)?, create, OFlags::empty())
    }

    /// Opens this user's own folder among the system's temporary files. A name that someone else
    /// has taken, or that is a link, is passed over for the next of a fixed series.
    pub fn private(name: &str, create: bool) -> io::Result<Self> {
        let (temp, user) = (std::path::absolute(std::env::temp_dir())?, geteuid().as_raw());
        let mut failure = None;
        for suffix in ["", "-1", "-2", "-3"] {
            let path = temp.join(format!("{name}-{user}{suffix}"));
            let opened = Self::open_with(path, create, OFlags::NOFOLLOW).and_then(|folder| {
                let stat = rustix::fs::fstat(&folder.fd)?;
                if stat.st_uid != user {
                    return Err(io::Error::other("the folder belongs to another user"));
                }
                if stat.st_mode & 0o077 != 0 {
                    rustix::fs::fchmod(&folder.fd, Mode::RWXU)?;
                }
                Ok(folder)
            });
            match opened {
                Ok(folder) => return Ok(folder),
                Err(error) if error.kind() == ErrorKind::NotFound => failure = Some(error),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        Err(failure.expect("every name failed"))
    }

    fn open_with(path: PathBuf, create: bool, flags: OFlags) -> io::Result<Self> {
        let flags = flags | OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let fd = match rustix::fs::open(&path, flags, Mode::empty()) {
            Err(Errno::NOENT) if create => {
                DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
                rustix::fs::open(&path, flags, Mode::empty())?
            }
            other => other?,
        };
        Ok(Self { fd, path, size_limit: OnceLock::new() })
    }

    /// The folder's absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a new file that only this user can open.
    pub fn create(&self, name: &str) -> io::Result<OwnFile> {
        self.file(name, OFlags::RDWR | OFlags::CREATE | OFlags::EXCL).map(|file| self.own(file))
    }

    /// Opens a file to change it, making it if need be.
    pub fn update(&self, name: &str) -> io::Result<OwnFile> {
        let file = self.file(name, OFlags::RDWR | OFlags::CREATE)?;
        if regular(&file)?.st_nlink > 1 {
            return Err(io::Error::other("the file is a hard link"));
        }
        Ok(self.own(file))
    }

    /// Opens a file to read it, and gives its size.
    pub fn read(&self, name: &str) -> io::Result<(File, u64)> {
        let file = self.file(name, OFlags::RDONLY)?;
        regular(&file).map(|stat| (file, stat.st_size as u64))
    }

    fn file(&self, name: &str, flags: OFlags) -> io::Result<File> {
        // Without NONBLOCK, opening a planted FIFO would wait for ever.
        let flags = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.fd, name, flags, Mode::RUSR | Mode::WUSR)?.into())
    }

    fn own(&self, file: File) -> OwnFile {
        OwnFile { file, size_limit: *self.size_limit.get_or_init(size_limit) }
    }

    /// The size and age of a regular file, or `None` if the name holds none.
    pub fn facts(&self, name: &str) -> io::Result<Option<Facts>> {
        let stat = match rustix::fs::statat(&self.fd, name, AtFlags::SYMLINK_NOFOLLOW) {
            Err(Errno::NOENT) => return Ok(None),
            other => other?,
        };
        let since = Duration::new(stat.st_mtime.max(0) as u64, stat.st_mtime_nsec as u32);
        let facts = Facts { bytes: stat.st_size as u64, modified: SystemTime::UNIX_EPOCH + since };
        Ok(FileType::from_raw_mode(stat.st_mode).is_file().then_some(facts))
    }

    /// Removes a file. Gives false if the name held none.
    pub fn remove(&self, name: &str) -> io::Result<bool> {
        match rustix::fs::unlinkat(&self.fd, name, AtFlags::empty()) {
            Ok(()) => Ok(true),
            Err(Errno::NOENT | Errno::ISDIR) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    /// Calls `visit` with each name that is UTF-8.
    pub fn each_name(&self, mut visit: impl FnMut(&str)) -> io::Result<()> {
        for entry in Dir::read_from(&self.fd)? {
            entry?.file_name().to_str().map(&mut visit).ok();
        }
        Ok(())
    }
}

fn regular(file: &File) -> io::Result<Stat> {
    let stat = rustix::fs::fstat(file)?;
    let is_file = FileType::from_raw_mode(stat.st_mode).is_file();
    if is_file { Ok(stat) } else { Err(io::Error::other("not a regular file")) }
}

fn size_limit() -> u64 {
    getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX)
}

/// A file that we write.
#[derive(Debug)]
pub struct OwnFile {
    file: File,
    size_limit: u64,
}

impl OwnFile {
    /// A file in the system's temp folder that has no name, and so needs no removal.
    pub fn nameless() -> io::Result<Self> {
        tempfile::tempfile().map(|file| Self { file, size_limit: size_limit() })
    }

    /// Writes all of `bytes`. Passing `ulimit -f` is an error here, rather than a fatal SIGXFSZ.
    pub fn write_at(&self, bytes: &[u8], position: u64) -> io::Result<()> {
        if position + bytes.len() as u64 > self.size_limit {
            return Err(Errno::FBIG.into());
        }
        self.file.write_all_at(bytes, position)
    }

    /// Whether the file has lost its name.
    pub fn is_removed(&self) -> io::Result<bool> {
        Ok(rustix::fs::fstat(&self.file)?.st_nlink == 0)
    }

    /// The file, to read or lock it.
    pub fn file(&self) -> &File {
        &self.file
    }
}

/// Fills `buffer` from `position`, leaving the file's own position alone.
pub fn read_at(file: &File, buffer: &mut [u8], position: u64) -> io::Result<()> {
    file.read_exact_at(buffer, position)
}

/// What went wrong, without the "(os error 2)" that means nothing to a reader.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
