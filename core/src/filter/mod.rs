//! Runs jq filters where they can do no harm.
//!
//! Filters are written by models, and one may loop, recurse or allocate without end. So each runs in
//! a child process, under limits. The child is the `outcap` command with [`SUBCOMMAND`]. It gets a
//! `Request` as its argument and the data as its stdin. It answers with one line that names an
//! `Answer`, then the JSON. Its last line on stderr is `DONE` or an error's JSON.

mod child;
mod jq;
mod parent;

use serde::{Deserialize, Serialize};

use crate::store::FileKind;
pub use child::serve;
pub use parent::set_command;
pub(crate) use parent::{Filter, Progress};

/// The hidden subcommand that calls [`serve`] with its one argument.
pub const SUBCOMMAND: &str = "__filter";

/// How long a filter may take, unless the caller says.
pub(crate) const TIMEOUT_MS: u64 = 10_000;

/// The line on stderr that says the answer is whole. The exit status would not do, since a host
/// that reaps its own children takes it from us.
const DONE: &str = "done";

/// What the child is to do.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    /// The parent's version, which must be the child's.
    pub version: String,
    pub filter: String,
    /// What the data is.
    pub kind: FileKind,
    pub timeout_ms: u64,
    /// No more outputs than this are wanted.
    pub max_outputs: u64,
    /// An only output that is larger than this is answered as a [`Answer::Value`].
    pub max_record_bytes: Option<u64>,
}

/// The form of the child's JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    /// One line for each output.
    Records,
    /// The only output: an array or object too large to read as one line.
    Value,
}

impl Answer {
    fn line(self) -> &'static [u8; 2] {
        if self == Self::Records { b"r\n" } else { b"v\n" }
    }
}
