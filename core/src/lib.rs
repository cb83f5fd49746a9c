//! Capture a program's output once; show it to a person, and hand it to an agent in a size that
//! the agent can afford.
#![deny(unsafe_code)]

pub mod capture;
pub mod digest;
pub mod error;
pub mod filter;
pub mod fit;
pub mod forms;
pub mod help;
pub mod json;
pub mod options;
pub mod page;
pub mod prints;
pub mod process;
pub mod query;
pub mod records;
pub mod render;
pub mod run;
pub mod store;
#[allow(unsafe_code)]
pub mod sys;
pub mod text;
pub mod tools;
pub mod value;

pub use error::{Error, Result};

/// The version of outcap, which is the same in every language.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
