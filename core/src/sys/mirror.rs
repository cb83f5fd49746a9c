//! Writes to one of the host's streams without ever blocking, and without changing it.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::fs::{FileType, Mode, OFlags};

use super::fork::PrivateFd;
use super::pipe::{self, Interest};
use super::stream::Stream;

/// A way to write to a stream whose reader may stall. The stream cannot be made non-blocking,
/// since other processes share that setting.
#[derive(Debug)]
pub struct Mirror {
    stream: Stream,
    /// A terminal opened again, with settings of its own.
    terminal: Option<PrivateFd>,
    /// The most that is sure not to block once the stream has room.
    portion: usize,
}

impl Mirror {
    /// A mirror onto `stream`.
    pub fn new(stream: Stream) -> Self {
        let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = rustix::termios::ttyname(stream.fd(), Vec::new())
            .and_then(|name| rustix::fs::open(name, flags, Mode::empty()))
            .and_then(PrivateFd::new)
            .ok();
        let kind = rustix::fs::fstat(stream.fd()).map(|stat| FileType::from_raw_mode(stat.st_mode));
        let is_free = terminal.is_some() || kind == Ok(FileType::RegularFile);
        Self { stream, terminal, portion: if is_free { usize::MAX } else { libc::PIPE_BUF } }
    }

    fn fd(&self) -> BorrowedFd<'_> {
        self.terminal.as_ref().map_or(self.stream.fd(), AsFd::as_fd)
    }

    /// Writes as much as there is room for. Fails when no reader is left.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let mut written = 0;
        while written < bytes.len()
            && pipe::wait([Some(self.interest())], Some(Duration::ZERO))? == Some([true])
        {
            let rest = &bytes[written..];
            match pipe::write_some(self.fd(), &rest[..rest.len().min(self.portion)])? {
                0 => break,
                count => written += count,
            }
        }
        Ok(written)
    }

    /// Waits for room.
    pub fn interest(&self) -> Interest<'_> {
        Interest::writable(self.fd())
    }
}
