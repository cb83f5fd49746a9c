//! Kills a process group when the host dies, however it dies.
//!
//! A lifeline is a pipe that only the host holds. The kernel closes it when the host is gone.
//! Dropping a lifeline lets the group live.

#[cfg(target_os = "linux")]
pub use signal::Lifeline;
#[cfg(not(target_os = "linux"))]
pub use watchdog::Lifeline;

/// When one end of a pipe closes, Linux sends a signal of our choice to the owner of the other.
#[cfg(target_os = "linux")]
mod signal {
    use std::ffi::c_int;
    use std::io;
    use std::os::fd::{AsFd, AsRawFd};

    use rustix::process::Pid;

    use crate::sys::fork::{Origin, PrivateFd};

    const F_SETSIG: c_int = 10;

    /// Both ends are armed, since either may be closed first.
    #[derive(Debug)]
    pub struct Lifeline([PrivateFd; 2], Origin);

    impl Lifeline {
        pub fn new(group: Pid) -> io::Result<Self> {
            let lifeline = Self(crate::sys::pipe::pair()?.into(), Origin::here());
            lifeline.set(libc::F_SETOWN, -group.as_raw_pid());
            lifeline.set(F_SETSIG, libc::SIGKILL);
            lifeline.set(libc::F_SETFL, libc::O_ASYNC);
            Ok(lifeline)
        }

        /// A failure is no reason to refuse the command: the group may just be gone already.
        fn set(&self, command: c_int, value: c_int) {
            for end in &self.0 {
                // SAFETY: these commands take an integer and touch no memory.
                unsafe { libc::fcntl(end.as_fd().as_raw_fd(), command, value) };
            }
        }
    }

    impl Drop for Lifeline {
        fn drop(&mut self) {
            if self.1.is_here() {
                self.set(libc::F_SETFL, 0);
            }
        }
    }
}

/// Elsewhere a shell waits for the end of the pipe.
#[cfg(any(test, not(target_os = "linux")))]
mod watchdog {
    use std::ffi::CString;
    use std::io;
    use std::os::fd::AsFd;

    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

    use crate::sys::child::spawn::{Program, spawn};
    use crate::sys::fork::{Origin, PrivateFd};

    #[derive(Debug)]
    pub struct Lifeline {
        shell: Pid,
        origin: Origin,
        _held: Option<PrivateFd>,
    }

    impl Lifeline {
        pub fn new(group: Pid) -> io::Result<Self> {
            let (read, write) = crate::sys::pipe::pair()?;
            let script = CString::new(format!("read _; kill -9 -{}", group.as_raw_pid()))?;
            let shell = spawn(Program {
                path: c"/bin/sh",
                argv: &[c"outcap-watchdog".into(), c"-c".into(), script],
                env: &[],
                cwd: Some(c"/"),
                streams: [Some(read.as_fd()), None, None],
            })?;
            Ok(Self { shell, origin: Origin::here(), _held: Some(write) })
        }
    }

    impl Drop for Lifeline {
        fn drop(&mut self) {
            if self.origin.is_here() && kill_process(self.shell, Signal::KILL).is_ok() {
                _ = rustix::io::retry_on_intr(|| waitpid(Some(self.shell), WaitOptions::empty()));
            }
        }
    }

    #[test]
    fn the_watchdog_kills_only_when_the_pipe_closes() {
        use std::os::unix::process::{CommandExt, ExitStatusExt};

        for (host_dies, signal) in [(true, Some(9)), (false, None)] {
            let seconds = if host_dies { "20" } else { "0.1" };
            let mut sleep = std::process::Command::new("sleep");
            let mut child = sleep.arg(seconds).process_group(0).spawn().unwrap();
            let mut lifeline = Lifeline::new(Pid::from_child(&child)).unwrap();
            if host_dies {
                lifeline._held = None;
            } else {
                drop(lifeline);
            }
            assert_eq!(child.wait().unwrap().signal(), signal);
        }
    }
}
