//! A child process and its process group. No signal handler is involved, and no other child of the
//! host is waited for.

mod lifeline;
mod spawn;

use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::fork::{Origin, PrivateFd};
use super::pipe::{self, Interest};
use lifeline::Lifeline;
pub use spawn::Program;

/// How long a killed process may take to go. One that is stuck in the kernel, or that now belongs
/// to another user, must not hang the host.
pub const KILL_WAIT: Duration = Duration::from_secs(2);

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It exited with this code.
    Code(i32),
    /// This signal ended it.
    Signal(i32),
    /// The host ignores SIGCHLD or took the status itself, or the process could not be killed.
    Unknown,
}

/// A running child. Dropping it kills its group, unless it was [released](Self::release).
#[derive(Debug)]
pub struct Child {
    pid: Pid,
    origin: Origin,
    /// Readable once the child has exited, where the system has such descriptors.
    watch: Option<PrivateFd>,
    lifeline: Option<Lifeline>,
    released: bool,
}

impl Child {
    /// Starts `program` in a session of its own, so that it has no terminal to prompt on.
    pub fn spawn(program: Program<'_>) -> io::Result<Self> {
        let (origin, pid) = (Origin::here(), spawn::spawn(program)?);
        let mut child = Self { pid, origin, watch: watch(pid), lifeline: None, released: false };
        child.lifeline = Some(Lifeline::new(pid)?);
        Ok(child)
    }

    /// The id of the process, and of its group.
    pub fn id(&self) -> u32 {
        self.pid.as_raw_pid() as u32
    }

    /// False in a forked copy of the host, whose child this is not.
    pub fn is_ours(&self) -> bool {
        self.origin.is_here()
    }

    /// Waits for the exit. Without this, the caller must ask for [`exit`](Self::exit) now and then.
    pub fn interest(&self) -> Option<Interest<'_>> {
        self.watch.as_ref().map(|fd| Interest::readable(fd.as_fd()))
    }

    /// How the child ended, if it has. It stays a zombie until `self` is dropped, so that its id
    /// cannot pass to another process group while we may still signal it.
    pub fn exit(&self) -> Option<Exit> {
        self.status(WaitIdOptions::NOWAIT)
    }

    fn status(&self, options: WaitIdOptions) -> Option<Exit> {
        let options = options | WaitIdOptions::EXITED | WaitIdOptions::NOHANG;
        let exit = match waitid(WaitId::Pid(self.pid), options) {
            Ok(None) => return None,
            Ok(Some(status)) => (status.exit_status().map(Exit::Code))
                .or(status.terminating_signal().map(Exit::Signal)),
            Err(_) => self.watch.as_ref().and_then(recorded_exit),
        };
        Some(exit.unwrap_or(Exit::Unknown))
    }

    /// Asks the group to end, waking any member that is stopped.
    pub fn terminate(&self) {
        _ = kill_process_group(self.pid, Signal::TERM);
        _ = kill_process_group(self.pid, Signal::CONT);
    }

    /// Ends the group.
    pub fn kill(&self) {
        _ = kill_process_group(self.pid, Signal::KILL);
    }

    /// Leaves whatever remains of the group to itself.
    pub fn release(mut self) {
        self.released = true;
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if !self.is_ours() {
            return;
        }
        if !self.released {
            self.kill();
            let started = Instant::now();
            while self.exit().is_none() && started.elapsed() < KILL_WAIT {
                _ = pipe::wait([self.interest()], Some(Duration::from_millis(5)));
            }
        }
        self.status(WaitIdOptions::empty());
    }
}

#[cfg(target_os = "linux")]
fn watch(pid: Pid) -> Option<PrivateFd> {
    let flags = rustix::process::PidfdFlags::empty();
    rustix::process::pidfd_open(pid, flags).and_then(PrivateFd::new).ok()
}

/// The status of a process that someone else has reaped, which Linux keeps since 6.15.
#[cfg(target_os = "linux")]
fn recorded_exit(watch: &PrivateFd) -> Option<Exit> {
    use std::os::fd::AsRawFd;

    // The status is recorded just before the descriptor hangs up, which may be a moment from now.
    let mut hangup = [rustix::event::PollFd::new(watch, rustix::event::PollFlags::empty())];
    _ = rustix::event::poll(&mut hangup, Duration::from_millis(100).try_into().ok().as_ref());
    // SAFETY: the structure is plain data, of the size that the request names.
    let info = unsafe {
        let mut info: libc::pidfd_info = std::mem::zeroed();
        info.mask = libc::PIDFD_INFO_EXIT.into();
        (libc::ioctl(watch.as_fd().as_raw_fd(), libc::PIDFD_GET_INFO, &mut info) == 0)
            .then_some(info)?
    };
    (info.mask & u64::from(libc::PIDFD_INFO_EXIT) != 0).then(|| match info.exit_code {
        status if libc::WIFEXITED(status) => Exit::Code(libc::WEXITSTATUS(status)),
        status => Exit::Signal(libc::WTERMSIG(status)),
    })
}

#[cfg(not(target_os = "linux"))]
fn watch(_: Pid) -> Option<PrivateFd> {
    None
}

#[cfg(not(target_os = "linux"))]
fn recorded_exit(_: &PrivateFd) -> Option<Exit> {
    None
}

/// Whether this user may execute the file at `path`.
pub fn is_executable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// Whether a spawn failed because the file is in no format that the kernel runs.
pub fn is_unknown_format(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ENOEXEC)
}

/// The name of a signal, such as `SIGTERM`.
pub fn signal_name(signal: i32) -> String {
    macro_rules! names {
        ($($name:ident)*) => {
            match signal {
                $(libc::$name => stringify!($name).into(),)*
                _ => format!("SIG{signal}"),
            }
        };
    }
    names!(
        SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2
        SIGPIPE SIGALRM SIGTERM SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGIO SIGSYS
    )
}
