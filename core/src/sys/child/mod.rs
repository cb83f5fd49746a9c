//! A child process and its process group. No signal handler is involved, and no other child of the
//! host is waited for.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(target_os = "linux")))]
mod portable;

use std::ffi::{CStr, CString, c_char};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::fork::{Origin, PrivateFd};
use super::pipe::{self, Interest};
#[cfg(target_os = "linux")]
use linux::{Lifeline, recorded_exit, start};
#[cfg(not(target_os = "linux"))]
use portable::{Lifeline, recorded_exit, start};

/// How long a killed process may take to go. One that is stuck in the kernel, or that now belongs
/// to another user, must not hang the host.
pub const KILL_WAIT: Duration = Duration::from_secs(2);

/// A program, ready to start.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// The executable file. It is not looked up.
    pub path: &'a CStr,
    /// The arguments, from the program's name on.
    pub argv: &'a [CString],
    /// The whole environment, as `NAME=value`.
    pub env: &'a [CString],
    /// The folder to start in.
    pub cwd: Option<&'a CStr>,
    /// Descriptors 0, 1 and 2. `None` is the null device.
    pub streams: [Option<BorrowedFd<'a>>; 3],
}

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
    /// Kills the group if the host dies.
    _lifeline: Lifeline,
    released: bool,
}

impl Child {
    /// Starts `program` in a session of its own, so that it has no terminal to prompt on.
    pub fn spawn(program: Program<'_>) -> io::Result<Self> {
        let (pid, watch, _lifeline) = start(program)?;
        Ok(Self { pid, origin: Origin::here(), watch, _lifeline, released: false })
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

fn pointers(strings: &[CString]) -> Vec<*mut c_char> {
    strings.iter().map(|string| string.as_ptr().cast_mut()).chain([std::ptr::null_mut()]).collect()
}

/// Waits for a child that has exited or been killed.
fn reap(pid: Pid) {
    _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(pid), WaitIdOptions::EXITED));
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
