//! Ending a command from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::failed;
use crate::Result;
use crate::sys::fork::Origin;
use crate::sys::pipe::{Bell, Interest};

/// Cancels the commands that were started with it. Its clones are the same handle.
#[derive(Clone, Debug)]
pub struct Cancel(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    cancelled: AtomicBool,
    bell: Bell,
    origin: Origin,
}

impl Cancel {
    /// A handle that has not been used.
    pub fn new() -> Result<Self> {
        let bell = Bell::new().map_err(failed)?;
        Ok(Self(Arc::new(Shared { cancelled: false.into(), bell, origin: Origin::here() })))
    }

    /// Cancels, for good. Any thread may call it, and so may a signal handler.
    pub fn cancel(&self) {
        if !self.0.cancelled.swap(true, Ordering::SeqCst) && self.0.origin.is_here() {
            self.0.bell.ring();
        }
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::SeqCst)
    }

    pub(super) fn interest(&self) -> Option<Interest<'_>> {
        self.0.origin.is_here().then(|| self.0.bell.interest())
    }
}
