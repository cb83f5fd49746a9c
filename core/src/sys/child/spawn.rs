//! `posix_spawn`, which neither copies the host's memory nor runs its fork handlers.

use std::ffi::{CStr, CString, c_char, c_int, c_short};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};

use rustix::process::Pid;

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

fn pointers(strings: &[CString]) -> Vec<*mut c_char> {
    strings.iter().map(|string| string.as_ptr().cast_mut()).chain([std::ptr::null_mut()]).collect()
}

/// Starts `program` as the leader of a new session, with every signal at its default.
pub(super) fn spawn(program: Program<'_>) -> io::Result<Pid> {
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
