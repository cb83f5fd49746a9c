//! JSON as text. Payloads are never parsed into numbers, so big integers survive.

mod chunks;
mod event;
mod grammar;
mod scanner;
mod string;
mod token;
mod writer;

pub(crate) use chunks::Chunks;
pub(crate) use event::mend_surrogates;
pub use event::{Event, Str};
pub(crate) use grammar::{Cursor, Grammar};
pub(crate) use scanner::texts;
pub use scanner::{Scanner, compact, validate};
pub use string::{escaped_len, prefix_within, write_escaped, write_string};
pub use writer::{Writer, pretty, quote_unsafe_integers};

/// How deep a value may nest.
pub const MAX_DEPTH: usize = 128;

/// How many bytes one record, or one string of a document, may take.
pub const MAX_RECORD_BYTES: usize = 64 << 20;
