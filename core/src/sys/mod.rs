//! Calls to the operating system, and all of the core's `unsafe` code.

pub mod stream;
