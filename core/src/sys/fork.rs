//! What a copy of the host, made by `fork` without `exec`, must not keep.
//!
//! Such a copy has the host's memory and descriptors, but none of its threads or children.

use std::cell::Cell;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, IntoRawFd, OwnedFd, RawFd};
use std::sync::Once;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};

/// How many forks lie between the first process and this one.
static GENERATION: AtomicU64 = AtomicU64::new(0);

/// One bit for each descriptor that a fork closes. A lock could be held at the moment of the fork.
static PRIVATE: [AtomicU64; 1024] = [const { AtomicU64::new(0) }; 1024];

/// How many [`Delay`]s there are.
static DELAYS: AtomicU64 = AtomicU64::new(0);

thread_local!(static IS_DELAYING: Cell<bool> = const { Cell::new(false) });

extern "C" fn before_fork() {
    // Work that delays forks may itself fork, to start a program.
    while !IS_DELAYING.get() && DELAYS.load(Acquire) > 0 {
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
}

extern "C" fn after_fork() {
    DELAYS.store(0, Relaxed);
    GENERATION.fetch_add(1, Relaxed);
    for (first, word) in (0..).step_by(64).zip(&PRIVATE) {
        while let bits @ 1.. = word.load(Relaxed) {
            word.store(bits & (bits - 1), Relaxed);
            // SAFETY: a `PrivateFd` owns the descriptor, and will not close it in this process.
            unsafe { libc::close(first + bits.trailing_zeros() as RawFd) };
        }
    }
}

/// The process in which something was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(u64);

impl Origin {
    /// This process.
    pub fn here() -> Self {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| {
            // SAFETY: the child's handler uses only atomics and `close`, which a fork allows.
            _ = unsafe { libc::pthread_atfork(Some(before_fork), None, Some(after_fork)) }
        });
        Self(GENERATION.load(Relaxed))
    }

    /// False in a forked copy of the process.
    #[inline]
    pub fn is_here(self) -> bool {
        self.0 == GENERATION.load(Relaxed)
    }
}

/// Makes a fork wait, for work under a lock that the copy will need. It stays on one thread, and
/// the work must not wait for the thread that forks.
pub struct Delay(());

impl Delay {
    /// Holds back forks until it is dropped.
    pub fn start() -> Self {
        Origin::here();
        IS_DELAYING.set(true);
        DELAYS.fetch_add(1, AcqRel);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        DELAYS.fetch_sub(1, Release);
        IS_DELAYING.set(false);
    }
}

/// A descriptor that is closed in a forked copy of the host, which would else keep a pipe open.
/// Whoever holds one checks its own [`Origin`] before using it.
#[derive(Debug)]
pub struct PrivateFd {
    fd: RawFd,
    origin: Origin,
}

impl PrivateFd {
    /// Takes over `fd`. It moves above 2 if the host has closed a standard stream, so that it is
    /// never taken for one.
    pub fn new(fd: OwnedFd) -> rustix::io::Result<Self> {
        let origin = Origin::here();
        let low = fd.as_raw_fd() <= 2;
        let fd = if low { rustix::io::fcntl_dupfd_cloexec(fd, 3)? } else { fd }.into_raw_fd();
        if let Some(word) = PRIVATE.get(fd as usize / 64) {
            word.fetch_or(1 << (fd % 64), Relaxed);
        }
        Ok(Self { fd, origin })
    }
}

impl AsFd for PrivateFd {
    fn as_fd(&self) -> BorrowedFd<'_> {
        // SAFETY: in the process of origin the descriptor is open until `self` is dropped.
        unsafe { BorrowedFd::borrow_raw(self.fd) }
    }
}

impl Drop for PrivateFd {
    fn drop(&mut self) {
        if self.origin.is_here() {
            if let Some(word) = PRIVATE.get(self.fd as usize / 64) {
                word.fetch_and(!(1 << (self.fd % 64)), Relaxed);
            }
            // SAFETY: `self` owns the descriptor.
            unsafe { libc::close(self.fd) };
        }
    }
}

/// A global that starts afresh in a forked copy of the host, where a lock inside it may be held by
/// a thread that no longer exists.
#[derive(Debug)]
pub struct PerProcess<T>(AtomicPtr<(Origin, T)>);

impl<T: Default + Sync> PerProcess<T> {
    /// A global that has not been used.
    pub const fn empty() -> Self {
        Self(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// This process's value.
    pub fn get(&self) -> &T {
        loop {
            let old = self.0.load(Acquire);
            // SAFETY: the pointer is null or a box that is never freed once it has been stored.
            if let Some((_, value)) = unsafe { old.as_ref() }.filter(|pair| pair.0.is_here()) {
                return value;
            }
            let new = Box::into_raw(Box::new((Origin::here(), T::default())));
            if self.0.compare_exchange(old, new, AcqRel, Acquire).is_err() {
                // SAFETY: the box was not stored, so nobody else has seen it.
                drop(unsafe { Box::from_raw(new) });
            }
        }
    }
}
