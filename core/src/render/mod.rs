//! Formats values, tables and errors.

mod color;
pub mod display;
mod error;
mod formats;

pub use color::color_enabled;
pub use formats::{Format, FormatFlags, markdown};
