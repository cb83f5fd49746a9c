//! Starts a child as `posix_spawn` does, without copying the host's memory or running its fork
//! handlers. Doing it here lets the child tie itself to the host before its program runs, so there
//! is no moment at which the host could die and leave it behind.

use std::ffi::{c_char, c_int, c_long, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::ptr::null_mut;
use std::time::Duration;

use rustix::process::Pid;

use super::{Exit, Program, pointers, reap};
use crate::sys::fork::{Origin, PrivateFd};

const F_SETSIG: c_int = 10;

/// The child's stack until its program runs, in 16-byte words.
const STACK: usize = 2048;

/// A pipe that only the host holds. When one end closes, as both do when the host dies, the kernel
/// sends SIGKILL to the owner of the other. Dropping it lets the group live.
#[derive(Debug)]
pub struct Lifeline([PrivateFd; 2], Origin);

impl Lifeline {
    /// A lifeline that has no owner yet.
    fn new() -> io::Result<Self> {
        let lifeline = Self(crate::sys::pipe::pair()?.into(), Origin::here());
        lifeline.set(F_SETSIG, libc::SIGKILL);
        lifeline.set(libc::F_SETFL, libc::O_ASYNC);
        Ok(lifeline)
    }

    /// A sandbox that lacks one of the commands is no reason to refuse to run.
    fn set(&self, command: c_int, value: c_int) {
        for end in &self.0 {
            let arguments = [end.as_fd().as_raw_fd(), command, value].map(c_long::from);
            // SAFETY: these commands take an integer and touch no memory.
            unsafe { libc::syscall(libc::SYS_fcntl, arguments[0], arguments[1], arguments[2]) };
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

/// All that the child needs, made beforehand, since it may neither allocate nor lock.
struct Plan<'a> {
    program: Program<'a>,
    argv: Vec<*mut c_char>,
    env: Vec<*mut c_char>,
    streams: [RawFd; 3],
    lifeline: &'a Lifeline,
    /// Why the program did not start.
    failure: Option<c_int>,
}

impl Plan<'_> {
    /// Becomes the program, or returns with `errno` set. It makes bare system calls, because a
    /// library that wraps the usual functions would record their effects in the host's memory.
    fn exec(&self) -> Option<()> {
        let done = |result: c_long| (result >= 0).then_some(());
        // All zeros is both the default action and the empty set of signals.
        let (zeros, none, set_size) = ([0_u64; 8], null_mut::<c_void>(), size_of::<u64>());
        // SAFETY: each pointer is to a live string, null-terminated list or large enough array, and
        // the calls change only this process, which shares no descriptors or handlers with the host.
        unsafe {
            for signal in 1..=64 as c_long {
                libc::syscall(libc::SYS_rt_sigaction, signal, zeros.as_ptr(), none, set_size);
            }
            let group = libc::syscall(libc::SYS_setsid);
            done(group)?;
            self.lifeline.set(libc::F_SETOWN, -group as c_int);
            for (target, source) in (0..).zip(self.streams.map(c_long::from)) {
                if source != target {
                    done(libc::syscall(libc::SYS_dup3, source, target, 0 as c_long))?;
                } else {
                    // Node marks its own stdin close-on-exec.
                    libc::syscall(
                        libc::SYS_fcntl,
                        source,
                        c_long::from(libc::F_SETFD),
                        0 as c_long,
                    );
                }
            }
            if let Some(cwd) = self.program.cwd {
                done(libc::syscall(libc::SYS_chdir, cwd.as_ptr()))?;
            }
            let replace = c_long::from(libc::SIG_SETMASK);
            libc::syscall(libc::SYS_rt_sigprocmask, replace, zeros.as_ptr(), none, set_size);
            let path = self.program.path.as_ptr();
            done(libc::syscall(libc::SYS_execve, path, self.argv.as_ptr(), self.env.as_ptr()))
        }
    }
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `start` passes its plan, and its thread is suspended until this execs or returns.
    let plan = unsafe { &mut *plan.cast::<Plan<'_>>() };
    plan.exec();
    plan.failure = io::Error::last_os_error().raw_os_error();
    127
}

/// Starts `program` as the leader of a new session, with every signal at its default. Since Linux
/// 5.3, it also gives a descriptor that is readable once the child has exited.
pub fn start(program: Program<'_>) -> io::Result<(Pid, Option<PrivateFd>, Lifeline)> {
    let null = std::fs::File::options().read(true).write(true).open("/dev/null")?;
    let (null, lifeline) = (PrivateFd::new(null.into())?, Lifeline::new()?);
    let mut plan = Plan {
        program,
        argv: pointers(program.argv),
        env: pointers(program.env),
        streams: program.streams.map(|fd| fd.unwrap_or(null.as_fd()).as_raw_fd()),
        lifeline: &lifeline,
        failure: None,
    };
    let mut stack = Vec::<u128>::with_capacity(STACK);
    let mut pidfd: RawFd = -1;
    // SAFETY: the child runs on a stack of its own while this thread waits. Signals are blocked
    // until it has reset them, so none of the host's handlers runs there.
    let pid = unsafe {
        let [mut all, mut before] = [std::mem::zeroed(); 2];
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let (top, plan) = (stack.as_mut_ptr().add(STACK).cast(), (&raw mut plan).cast());
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let pid = match libc::clone(child, top, flags | libc::CLONE_PIDFD, plan, &raw mut pidfd) {
            // Some sandboxes and emulators refuse the flag.
            -1 => libc::clone(child, top, flags, plan),
            pid => pid,
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, null_mut());
        pid?
    };
    // SAFETY: the kernel made this descriptor for us.
    let watch = (pidfd >= 0).then(|| unsafe { OwnedFd::from_raw_fd(pidfd) });
    if let Some(code) = plan.failure {
        reap(pid);
        return Err(io::Error::from_raw_os_error(code));
    }
    Ok((pid, watch.and_then(|fd| PrivateFd::new(fd).ok()), lifeline))
}

/// The status of a process that someone else has reaped, which Linux keeps since 6.15.
pub fn recorded_exit(watch: &PrivateFd) -> Option<Exit> {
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
