//! Pipes and pseudo-terminals whose near end never blocks, and waiting for them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Winsize};

use super::fork::PrivateFd;

/// What a new pipe holds.
const FIRST_SIZE: usize = 64 << 10;

/// What a pipe holds once it has been found full. More would push the bytes out of the CPU's cache.
const GROWN_SIZE: usize = 256 << 10;

/// No pipe or terminal holds more unread bytes than this, even if its writer enlarges it.
pub const MAX_UNREAD: usize = 1 << 20;

/// The read end and the write end of a new pipe, both closed on `exec`.
pub(super) fn pair() -> io::Result<(PrivateFd, PrivateFd)> {
    #[cfg(target_os = "linux")]
    let (read, write) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
    #[cfg(not(target_os = "linux"))]
    let (read, write) = {
        let (read, write) = io::pipe()?;
        (read.into(), write.into())
    };
    Ok((PrivateFd::new(read)?, PrivateFd::new(write)?))
}

fn never_block(fd: &PrivateFd) -> io::Result<()> {
    Ok(rustix::fs::fcntl_setfl(fd, OFlags::NONBLOCK)?)
}

/// What one read found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    /// Some bytes.
    Bytes,
    /// Nothing for now.
    Empty,
    /// Nothing, and no writer is left.
    Closed,
}

/// Our end of a pipe or terminal that others write to.
#[derive(Debug)]
pub struct Reader {
    fd: PrivateFd,
    grown: AtomicBool,
}

impl Reader {
    /// A new pipe: our end, and the writer's.
    pub fn pipe() -> io::Result<(Self, PrivateFd)> {
        let (fd, far) = pair()?;
        never_block(&fd)?;
        Ok((Self { fd, grown: false.into() }, far))
    }

    /// A new pseudo-terminal that passes output unchanged and has no input: our end, and the
    /// writer's.
    pub fn terminal(columns: u16, rows: u16) -> io::Result<(Self, PrivateFd)> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let fd = PrivateFd::new(rustix::fs::open(c"/dev/ptmx", flags, Mode::empty())?)?;
        rustix::pty::grantpt(&fd)?;
        rustix::pty::unlockpt(&fd)?;
        let name = rustix::pty::ptsname(&fd, Vec::new())?;
        let far = PrivateFd::new(rustix::fs::open(name, flags, Mode::empty())?)?;
        let mut modes = termios::tcgetattr(&far)?;
        modes.output_modes -= OutputModes::OPOST;
        modes.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        modes.special_codes[SpecialCodeIndex::VMIN] = 0;
        modes.special_codes[SpecialCodeIndex::VTIME] = 0;
        termios::tcsetattr(&far, OptionalActions::Now, &modes)?;
        let size = Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&far, size)?;
        never_block(&fd)?;
        Ok((Self { fd, grown: false.into() }, far))
    }

    /// Replaces the contents of `buffer` with what is waiting. One read empties a pipe, so that
    /// bytes written to another one afterwards are not seen first.
    pub fn read(&self, buffer: &mut Vec<u8>) -> io::Result<Read> {
        buffer.clear();
        buffer.reserve(if self.grown.load(Relaxed) { GROWN_SIZE } else { FIRST_SIZE });
        match rustix::io::read(&self.fd, rustix::buffer::spare_capacity(buffer)) {
            // A terminal reports the loss of its last writer as EIO.
            Ok(0) | Err(Errno::IO) => Ok(Read::Closed),
            Ok(count) => {
                if count >= FIRST_SIZE / 2 && !self.grown.swap(true, Relaxed) {
                    // Past the user's quota of pipe memory this fails, and costs only speed.
                    #[cfg(target_os = "linux")]
                    let _ = rustix::pipe::fcntl_setpipe_size(&self.fd, GROWN_SIZE);
                }
                Ok(Read::Bytes)
            }
            Err(Errno::AGAIN | Errno::INTR) => Ok(Read::Empty),
            Err(error) => Err(error.into()),
        }
    }

    /// Waits for bytes, or for the last writer to go.
    pub fn interest(&self) -> Interest<'_> {
        Interest::readable(self.fd.as_fd())
    }
}

/// Our end of a pipe that others read.
#[derive(Debug)]
pub struct Writer(PrivateFd);

impl Writer {
    /// A new pipe: our end, and the reader's.
    pub fn pipe() -> io::Result<(Self, PrivateFd)> {
        let (far, fd) = pair()?;
        never_block(&fd)?;
        Ok((Self(fd), far))
    }

    /// Writes as much as there is room for. Fails when no reader is left.
    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        write_some(self.0.as_fd(), bytes)
    }

    /// Waits for room.
    pub fn interest(&self) -> Interest<'_> {
        Interest::writable(self.0.as_fd())
    }
}

pub(super) fn write_some(fd: BorrowedFd<'_>, bytes: &[u8]) -> io::Result<usize> {
    match super::stream::write(fd, bytes) {
        Err(Errno::AGAIN | Errno::INTR) => Ok(0),
        result => Ok(result?),
    }
}

/// Wakes whoever waits for it, from any thread or from a signal handler. It stays rung.
#[derive(Debug)]
pub struct Bell {
    read: PrivateFd,
    write: PrivateFd,
}

impl Bell {
    /// A bell that has not been rung.
    pub fn new() -> io::Result<Self> {
        let (read, write) = pair()?;
        never_block(&write)?;
        Ok(Self { read, write })
    }

    /// Rings it.
    pub fn ring(&self) {
        _ = rustix::io::write(&self.write, b"!");
    }

    /// Waits for it to ring.
    pub fn interest(&self) -> Interest<'_> {
        Interest::readable(self.read.as_fd())
    }
}

/// Something to [`wait`] for.
#[derive(Clone, Copy, Debug)]
pub struct Interest<'a>(BorrowedFd<'a>, PollFlags);

impl<'a> Interest<'a> {
    pub(super) fn readable(fd: BorrowedFd<'a>) -> Self {
        Self(fd, PollFlags::IN)
    }

    pub(super) fn writable(fd: BorrowedFd<'a>) -> Self {
        Self(fd, PollFlags::OUT)
    }
}

/// Waits for the first of `interests` or for `timeout`, and tells which are ready. `None` means that
/// a signal came first.
pub fn wait<const N: usize>(
    interests: [Option<Interest<'_>>; N],
    timeout: Option<Duration>,
) -> io::Result<Option<[bool; N]>> {
    // macOS refuses a timeout of more than 24 days. Callers wait in a loop.
    const LONGEST: Duration = Duration::from_secs(86_400);
    let mut present = interests.iter().flatten();
    let count = present.clone().count();
    let mut fds: [_; N] = std::array::from_fn(|_| {
        let unused = Interest::readable(rustix::stdio::stdin());
        let Interest(fd, flags) = present.next().copied().unwrap_or(unused);
        PollFd::from_borrowed_fd(fd, flags)
    });
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout.min(LONGEST)).ok());
    match poll(&mut fds[..count], timeout.as_ref()) {
        Err(Errno::INTR) => return Ok(None),
        result => result?,
    };
    let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(Some(interests.map(|interest| interest.is_some() && ready.next() == Some(true))))
}
