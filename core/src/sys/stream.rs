//! Writes to the host's standard streams without changing them or its signals.

use std::io;
use std::os::fd::BorrowedFd;
use std::sync::Mutex;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{OFlags, fcntl_getfl, fstat};
use rustix::io::Errno;

use super::fork::PerProcess;

crate::option_choice! {
    /// One of the two streams that a program prints to.
    #[derive(serde::Serialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Stream {
        /// Descriptor 1.
        Stdout = "stdout",
        /// Descriptor 2.
        Stderr = "stderr",
    }
}

impl Stream {
    /// Both streams. `stream as usize` is a stream's place here.
    pub const BOTH: [Self; 2] = [Self::Stdout, Self::Stderr];

    /// This process's descriptor for the stream.
    pub fn fd(self) -> BorrowedFd<'static> {
        match self {
            Self::Stdout => rustix::stdio::stdout(),
            Self::Stderr => rustix::stdio::stderr(),
        }
    }

    /// Whether the stream is a terminal.
    pub fn is_terminal(self) -> bool {
        rustix::termios::isatty(self.fd())
    }

    /// Whether both streams lead to one pipe, file or terminal.
    pub fn are_joined() -> bool {
        let place = |stream: Self| fstat(stream.fd()).ok().map(|stat| (stat.st_dev, stat.st_ino));
        place(Self::Stdout).is_some_and(|stdout| Some(stdout) == place(Self::Stderr))
    }

    /// The width of the terminal, if the stream is one that knows its size.
    pub fn columns(self) -> Option<usize> {
        let size = rustix::termios::tcgetwinsize(self.fd()).ok()?;
        (size.ws_col > 0).then_some(size.ws_col.into())
    }

    /// [`Stream::write_all`] in one system call and not three, for a host whose own writes meet
    /// SIGPIPE the same way. Node ignores that signal unless a program asks for it.
    pub fn write_all_unguarded(self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(&bytes[rustix::io::write(self.fd(), bytes).unwrap_or(0)..])
    }

    /// Writes `bytes` with no other thread's in their midst, and returns what is left if a signal
    /// came, which the host should handle before it goes on. SIGPIPE is left to the host too.
    pub fn write_until_signal(self, mut bytes: &[u8]) -> io::Result<&[u8]> {
        static TURNS: PerProcess<[Mutex<()>; 2]> = PerProcess::empty();
        let (fd, _turn) = (self.fd(), TURNS.get()[self as usize].lock());
        while !bytes.is_empty() {
            let written = match rustix::io::write(fd, bytes) {
                Err(Errno::AGAIN) => poll(&mut [PollFd::new(&fd, PollFlags::OUT)], None).map(|_| 0),
                written => written,
            };
            match written {
                Err(Errno::INTR) => break,
                written => bytes = &bytes[written?..],
            }
            // A descriptor that blocks takes less than it was given only if a signal came.
            if !bytes.is_empty() && !fcntl_getfl(fd)?.contains(OFlags::NONBLOCK) {
                break;
            }
        }
        Ok(bytes)
    }

    /// Writes all of `bytes`. See [`write_all`].
    pub fn write_all(self, bytes: &[u8]) -> io::Result<()> {
        write_all(self.fd(), bytes)
    }
}

/// Writes all of `bytes`, waiting for a descriptor that someone made non-blocking. A closed pipe is
/// an error, never a SIGPIPE.
pub fn write_all(fd: BorrowedFd<'_>, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match write(fd, bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(Errno::AGAIN) => _ = poll(&mut [PollFd::new(&fd, PollFlags::OUT)], None),
            Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// One `write` that cannot raise SIGPIPE, whatever the host's setting for it.
pub(super) fn write(fd: BorrowedFd<'_>, bytes: &[u8]) -> rustix::io::Result<usize> {
    // SAFETY: the sets are plain data that outlive each call, and this thread's mask is restored.
    unsafe {
        let [mut pipe, mut before, mut pending] = [std::mem::zeroed::<libc::sigset_t>(); 3];
        libc::sigemptyset(&mut pipe);
        libc::sigaddset(&mut pipe, libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, &pipe, &mut before);
        let result = rustix::io::write(fd, bytes);
        // A reader that leaves during a long write raises the signal, yet the write is only short.
        if result != Ok(bytes.len()) && libc::sigismember(&before, libc::SIGPIPE) == 0 {
            libc::sigpending(&mut pending);
            if libc::sigismember(&pending, libc::SIGPIPE) == 1 {
                libc::sigwait(&pipe, &mut 0);
            }
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        result
    }
}
