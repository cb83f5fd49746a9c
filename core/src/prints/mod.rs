//! Captures what existing code prints, and keeps stdout safe for a protocol.
//!
//! A host hooks its own ways of printing, and gives each write to the [`Prints`] of the task that
//! made it. With the `fd` option, descriptors 1 and 2 are taken in as well.
//!
//! ```
//! use outcap::prints::{Outcome, Prints, PrintsOptions};
//! use outcap::sys::stream::Stream;
//!
//! let prints = Prints::start(PrintsOptions::default(), None)?;
//! prints.write(Stream::Stdout, "\x1b[32mhello\x1b[0m\n".into());
//! let text = prints.finish().to_text(&Outcome::Values(vec!["42".into()]))?;
//! assert_eq!(text, "[stdout]\nhello\n\n=> 42");
//! # Ok::<(), outcap::Error>(())
//! ```

mod form;
mod printed;
mod scope;
mod spool;
mod tap;

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use printed::{Outcome, Printed, Warning};
pub use scope::Chunk;
pub use tap::protect_stdout;

use crate::error::{Result, codes};
use crate::fit::FitOptions;
use crate::option_set;
use crate::options::OptionSet;
use crate::sys::stream::Stream;
use scope::Scope;

option_set! {
    /// The options of a capture of prints.
    pub struct PrintsOptions {
        /// Also take in what native code and child processes write to descriptors 1 and 2
        fd: bool = false,
        /// Take in stderr and warnings too; when off, they go where they would have gone
        stderr: bool = true,
        /// Show the output as well
        echo: bool = false,
    }
    including {
        /// How the output is cleaned and limited, and the defaults of its reply.
        fit: FitOptions,
    }
}

/// A capture. Any thread may write to it. Dropping it ends it.
pub struct Prints(Arc<Scope>, OnceLock<Printed>);

impl Prints {
    /// Starts a capture inside `parent`, which gets its echo and whatever is written after its end.
    /// A capture of the descriptors is refused while another runs that is not around it.
    pub fn start(options: PrintsOptions, parent: Option<&Self>) -> Result<Self> {
        options.validate()?;
        let scope = Arc::new(Scope::new(options, parent.map(|parent| &parent.0))?);
        if scope.has_descriptors {
            tap::attach(&scope)?;
        }
        Ok(Self(scope, OnceLock::new()))
    }

    /// Whether this capture, or one around it, still takes `stream`. None does in a forked child.
    pub fn takes(&self, stream: Stream) -> bool {
        self.0.is_taken(stream)
    }

    /// Whether this capture takes in the descriptors, so that its end may have to wait.
    pub fn has_descriptors(&self) -> bool {
        self.0.has_descriptors
    }

    /// Whether a host may gather writes to `stream` and pass them on later, because nothing else depends on
    /// their timing.
    #[inline]
    pub fn may_batch(&self, stream: Stream) -> bool {
        !self.0.has_descriptors && !self.0.echoes && self.0.wants(stream)
    }

    /// Takes a write. Returns what the host should still write to its own stream, if anything.
    #[inline]
    pub fn write<'a>(&self, stream: Stream, chunk: Chunk<'a>) -> Option<Cow<'a, [u8]>> {
        self.0.write(stream, chunk)
    }

    /// Takes `text` if all that is needed is to keep it, and else leaves it for
    /// [`write`](Self::write). This is for a host that passes on each small write by itself.
    #[inline]
    pub fn try_append(&self, stream: Stream, text: &str) -> bool {
        self.may_batch(stream) && self.0.try_append(stream, text)
    }

    /// Takes a warning. Returns what the host should still write to its own stderr, if anything.
    pub fn warn(&self, warning: Warning) -> Option<Vec<u8>> {
        self.0.warn(warning)
    }

    /// Ends the capture, if it has not ended. A forked child finds that nothing was printed.
    pub fn finish(&self) -> &Printed {
        self.1.get_or_init(|| self.0.finish())
    }

    /// What was printed, once the capture has ended.
    pub fn printed(&self) -> Result<&Printed> {
        self.1.get().ok_or_else(codes::capture_running)
    }
}

impl Drop for Prints {
    fn drop(&mut self) {
        if self.0.is_live() {
            self.finish();
        }
    }
}

/// A panic elsewhere must not leave the host without its streams.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cold]
fn failed(error: std::io::Error) -> crate::Error {
    codes::capture_failed(crate::sys::folder::reason(&error))
}
