//! Points descriptors 1 and 2 somewhere else, and back.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

use super::fork::PrivateFd;
use super::stream::Stream;

#[cfg(target_os = "linux")]
unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
}

#[cfg(target_os = "macos")]
unsafe extern "C" {
    #[link_name = "__stdoutp"]
    static stdout: *mut libc::FILE;
    #[link_name = "__stderrp"]
    static stderr: *mut libc::FILE;
}

/// Writes out what the C library and Rust hold for the two streams. `fflush(NULL)` would also wait
/// for a thread that is reading stdin.
pub fn flush_buffers() {
    _ = io::Write::flush(&mut io::stdout());
    // SAFETY: the standard streams live as long as the process, and `fflush` locks them.
    unsafe {
        libc::fflush(stdout);
        libc::fflush(stderr);
    }
}

/// A copy of `fd` that no program started from this one inherits.
pub fn copy(fd: BorrowedFd<'_>) -> io::Result<OwnedFd> {
    Ok(rustix::io::fcntl_dupfd_cloexec(fd, 3)?)
}

/// Where a stream pointed.
#[derive(Debug)]
pub struct Target(PrivateFd);

impl Target {
    /// Where `stream` points now. A stream that is closed counts as the null device.
    pub fn of(stream: Stream) -> io::Result<Self> {
        let fd = match rustix::io::fcntl_dupfd_cloexec(stream.fd(), 3) {
            Err(Errno::BADF) => std::fs::File::create("/dev/null")?.into(),
            fd => fd?,
        };
        Ok(Self(PrivateFd::new(fd)?))
    }

    /// Makes this the same place as `other`.
    pub fn follow(&mut self, other: BorrowedFd<'_>) -> io::Result<()> {
        self.0 = PrivateFd::new(copy(other)?)?;
        Ok(())
    }
}

impl AsFd for Target {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Points `stream` at `to`.
pub fn point(stream: Stream, to: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: no Rust value owns descriptor 1 or 2, and the caller asked for it to be replaced.
    while unsafe { libc::dup2(to.as_raw_fd(), stream.fd().as_raw_fd()) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}
