//! Starts a child with `posix_spawn`, and has a shell kill its group when the host is gone. Linux
//! uses this in tests only.

use std::ffi::{CString, c_char, c_int, c_short};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Exit, Program, pointers, reap};
use crate::sys::fork::{Origin, PrivateFd};

#[cfg(target_os = "linux")]
const SETSID: c_short = libc::POSIX_SPAWN_SETSID as c_short;
#[cfg(target_os = "macos")]
const SETSID: c_short = 0x400;

unsafe extern "C" {
    // The libc crate declares it for Linux only; macOS has had it since 10.15.
    fn posix_spawn_file_actions_addchdir_np(
        actions: *mut libc::posix_spawn_file_actions_t,
        path: *const c_char,
    ) -> c_int;
}

/// A C structure with its destructor.
struct Scoped<'a, T>(&'a mut MaybeUninit<T>, unsafe extern "C" fn(*mut T) -> c_int);

impl<T> Drop for Scoped<'_, T> {
    fn drop(&mut self) {
        // SAFETY: a `Scoped` is made only after the structure was initialised.
        unsafe { self.1(self.0.as_mut_ptr()) };
    }
}

fn check(code: c_int) -> io::Result<()> {
    if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) }
}

/// Starts `program` as the leader of a new session, with every signal at its default.
fn spawn(program: Program<'_>) -> io::Result<Pid> {
    let (argv, env) = (pointers(program.argv), pointers(program.env));
    let (mut actions, mut attributes) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let mut pid = 0;
    // SAFETY: each structure is initialised before use and never moves; the strings and the
    // null-terminated lists outlive the call, which does not write to them.
    unsafe {
        check(libc::posix_spawn_file_actions_init(actions.as_mut_ptr()))?;
        let scoped = Scoped(&mut actions, libc::posix_spawn_file_actions_destroy);
        let actions = scoped.0.as_mut_ptr();
        for (target, source) in (0..).zip(program.streams) {
            check(match source {
                Some(fd) => libc::posix_spawn_file_actions_adddup2(actions, fd.as_raw_fd(), target),
                None => {
                    let null = c"/dev/null".as_ptr();
                    libc::posix_spawn_file_actions_addopen(actions, target, null, libc::O_RDWR, 0)
                }
            })?;
        }
        if let Some(cwd) = program.cwd {
            check(posix_spawn_file_actions_addchdir_np(actions, cwd.as_ptr()))?;
        }

        check(libc::posix_spawnattr_init(attributes.as_mut_ptr()))?;
        let scoped = Scoped(&mut attributes, libc::posix_spawnattr_destroy);
        let attributes = scoped.0.as_mut_ptr();
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        check(libc::posix_spawnattr_setsigmask(attributes, &signals))?;
        libc::sigfillset(&mut signals);
        check(libc::posix_spawnattr_setsigdefault(attributes, &signals))?;
        let reset = (libc::POSIX_SPAWN_SETSIGMASK | libc::POSIX_SPAWN_SETSIGDEF) as c_short;
        check(libc::posix_spawnattr_setflags(attributes, reset | SETSID))?;

        let path = program.path.as_ptr();
        check(libc::posix_spawn(&mut pid, path, actions, attributes, argv.as_ptr(), env.as_ptr()))?;
    }
    Ok(Pid::from_raw(pid).expect("a started process has an id"))
}

/// A shell that waits for the end of a pipe that only the host holds. Dropping it lets the group
/// live.
#[derive(Debug)]
pub struct Lifeline {
    shell: Pid,
    origin: Origin,
    _held: Option<PrivateFd>,
}

impl Lifeline {
    fn new(group: Pid) -> io::Result<Self> {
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
            reap(self.shell);
        }
    }
}

/// Starts `program`. No descriptor tells of its exit.
pub fn start(program: Program<'_>) -> io::Result<(Pid, Option<PrivateFd>, Lifeline)> {
    let pid = spawn(program)?;
    let lifeline = Lifeline::new(pid).inspect_err(|_| {
        _ = kill_process_group(pid, Signal::KILL);
        reap(pid);
    })?;
    Ok((pid, None, lifeline))
}

/// No status is kept for a process that someone else has reaped.
#[cfg_attr(target_os = "linux", allow(dead_code))]
pub fn recorded_exit(_: &PrivateFd) -> Option<Exit> {
    None
}

#[test]
fn the_shell_kills_only_when_the_pipe_closes() {
    for (seconds, host_dies, signal) in [(c"20", true, Some(9)), (c"0.1", false, None)] {
        let argv = &[c"sleep".into(), seconds.into()];
        let program =
            Program { path: c"/bin/sleep", argv, env: &[], cwd: None, streams: [None; 3] };
        let (pid, _, mut lifeline) = start(program).unwrap();
        if host_dies {
            lifeline._held = None;
        } else {
            drop(lifeline);
        }
        let (_, status) =
            rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty())
                .unwrap()
                .unwrap();
        assert_eq!(status.terminating_signal(), signal);
    }
}
