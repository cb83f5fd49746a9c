//! Signal handling for the `outcap` command, which owns its process. The library never calls this.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The signals that ask a program to end.
const ENDINGS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static RECEIVED: AtomicI32 = AtomicI32::new(0);

extern "C" fn note(signal: c_int) {
    _ = RECEIVED.compare_exchange(0, signal, Relaxed, Relaxed);
}

/// While this lives, a request to end is noted instead of obeyed, and exit statuses are kept.
pub struct Interrupts(Vec<(c_int, libc::sigaction)>);

impl Interrupts {
    /// Starts to note requests. A signal that is ignored, as under `nohup`, stays ignored.
    pub fn watch() -> Self {
        RECEIVED.store(0, Relaxed);
        let note = note as extern "C" fn(c_int) as libc::sighandler_t;
        let wanted = ENDINGS.map(|signal| (signal, note)).into_iter();
        let changed =
            wanted.chain([(libc::SIGCHLD, libc::SIG_DFL)]).filter_map(|(signal, handler)| {
                // SAFETY: the structures are plain data, and the handler only stores to an atomic.
                unsafe {
                    let [mut before, mut action] = [std::mem::zeroed::<libc::sigaction>(); 2];
                    libc::sigaction(signal, std::ptr::null(), &mut before);
                    (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_RESTART);
                    let stays = before.sa_sigaction == libc::SIG_IGN && signal != libc::SIGCHLD;
                    (!stays && libc::sigaction(signal, &action, std::ptr::null_mut()) == 0)
                        .then_some((signal, before))
                }
            });
        Self(changed.collect())
    }

    /// The first signal that has come, if any.
    pub fn received(&self) -> Option<i32> {
        Some(RECEIVED.load(Relaxed)).filter(|signal| *signal != 0)
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        for (signal, before) in &self.0 {
            // SAFETY: this is the action that the system reported for the signal.
            unsafe { libc::sigaction(*signal, before, std::ptr::null_mut()) };
        }
    }
}
