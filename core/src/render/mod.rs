//! Formats values, tables and errors. Every call is stateless, and its text ends in a newline.

mod color;
pub(crate) mod columns;
mod converter;
pub mod display;
mod error;
mod formats;
mod layout;
mod look;
mod rows;
pub mod streams;

pub use color::{color_enabled, color_enabled_in, stream_named};
pub use converter::Converter;
pub use formats::{Format, FormatFlags, markdown, yaml};

use crate::error::{Error, Result};
use crate::forms::Forms;
use crate::option_set;
use rows::Rows;
pub(crate) use rows::is_too_sparse;

option_set! {
    /// How a format lays out its text.
    pub struct FormatOptions {
        /// The keys to show, in this order. By default all of them, in the order first seen.
        columns: Vec<String> = Vec::new(),
        /// Lay out as for a terminal this many columns wide.
        width: Option<u64> = None; min 1,
        /// Lay out as off a terminal: no rules, and nothing cut.
        condensed: bool = false,
        /// Draw rules and mark cuts with Unicode characters. On by default.
        unicode: bool = true,
        /// Indent JSON. On by default.
        pretty: bool = true,
        /// Print without colour.
        no_color: bool = false,
        /// Print only the data, without headers or advice.
        quiet: bool = false,
    }
}

/// Formats one JSON value.
///
/// ```
/// use outcap::render::{Format, FormatOptions, format};
///
/// let yaml = format(r#"[{"on": "no"}]"#, Format::Yaml, &FormatOptions::default())?;
/// assert_eq!(yaml, "- \"on\": \"no\"\n");
/// # Ok::<(), outcap::Error>(())
/// ```
pub fn format(json: &str, format: Format, options: &FormatOptions) -> Result<String> {
    format.formatter().value(&rows::select(json, &options.columns)?, options)
}

/// Formats a JSON list of headers and a JSON list of rows, each a list of cells.
pub fn format_table(
    headers: &str,
    rows: &str,
    format: Format,
    options: &FormatOptions,
) -> Result<String> {
    let rows = Rows::from_lists(headers, rows)?;
    if options.columns.is_empty() {
        format.formatter().table(&rows, options)
    } else {
        self::format(&rows.to_objects()?, format, options)
    }
}

/// Formats a reply or a page. As a table it is its text form, and JSON is compact, since those are
/// the two forms whose size is capped.
pub fn format_result(result: &impl Forms, format: Format) -> Result<String> {
    format.formatter().result(result)
}

/// Formats an error. Colour and width are those of stderr.
pub fn format_error(error: &Error, format: Format, options: &FormatOptions) -> Result<String> {
    format.formatter().error(error, options)
}
