//! JSON as text. Payloads are never parsed into numbers, so big integers survive.

mod string;

pub use string::{escaped_len, prefix_within, write_escaped, write_string};
