//! Structured errors: a code that a program can match, and words that tell a reader what to do.

mod catalogue;
pub mod codes;
mod host;
mod template;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use serde_json::{Map, Value};

pub use catalogue::Catalogue;
pub(crate) use host::without_position;
pub use template::{Template, shell_quote};

/// The result of a fallible call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A structured error. It dereferences to its [`Fields`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Error(Box<Fields>);

/// What an [`Error`] says. Empty fields are left out of its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Fields {
    /// Names the kind of failure, in upper snake case.
    pub code: String,
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub guidance: String,
    /// A shell command that helps.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub recovery_command: String,
    /// The values that the failure is about.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub context: Map<String, Value>,
    /// The request that failed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub request_id: String,
}

impl Error {
    /// The error as compact JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an error holds only strings and JSON values")
    }
}

impl Deref for Error {
    type Target = Fields;

    fn deref(&self) -> &Fields {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Fields {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Runs `call`, turning a panic into an `INTERNAL_ERROR`. Every binding enters the core this way.
pub fn guard<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Err(codes::internal_error(
            text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic"),
        ))
    })
}
