//! Prints results and errors in the form that the user chose.

use std::io::ErrorKind;

use clap::ArgMatches;
use outcap::error::codes;
use outcap::forms::Forms;
use outcap::render::{Format, FormatOptions, format_error, format_result};
use outcap::sys::folder::reason;
use outcap::sys::stream::Stream;
use outcap::{Error, Result};

use crate::flags;
use crate::request::Request;

/// The code of the error that ends a subcommand whose reader has left. It is never shown.
const CLOSED: &str = "OUTPUT_CLOSED";

/// Knows the form that the user chose.
#[derive(Default)]
pub struct Printer {
    pub format: Format,
    quiet: bool,
    no_color: bool,
}

impl Printer {
    pub fn new(request: &Request) -> Result<Self> {
        let format = Format::resolve(&request.format)?;
        Ok(Self { format, quiet: request.quiet, no_color: request.no_color })
    }

    /// The options of a subcommand that has [`flags::of_layout`].
    pub fn layout(&self, matches: &ArgMatches) -> Result<FormatOptions> {
        flags::read(matches).map(|options| self.with_standard(options))
    }

    fn with_standard(&self, options: FormatOptions) -> FormatOptions {
        FormatOptions { quiet: self.quiet, no_color: self.no_color, ..options }
    }

    /// Prints a reply or a page. A reader that has left is no failure.
    pub fn result(&self, result: &impl Forms) -> Result<()> {
        until_closed(write(format_result(result, self.format)?.as_bytes()))
    }

    pub fn error(&self, error: &Error) {
        let text = format_error(error, self.format, &self.with_standard(FormatOptions::default()));
        let _ = self
            .format
            .error_stream()
            .write_all(text.unwrap_or_else(|_| error.to_text()).as_bytes());
    }
}

/// Writes to stdout.
pub fn write(bytes: &[u8]) -> Result<()> {
    Stream::Stdout.write_all(bytes).map_err(|cause| {
        let mut error = codes::stdout_unwritable(reason(&cause));
        if cause.kind() == ErrorKind::BrokenPipe {
            error.code = CLOSED.into();
        }
        error
    })
}

/// Takes a [`write`] that found its reader gone, as after `| head`, for a normal end.
pub fn until_closed(result: Result<()>) -> Result<()> {
    result.or_else(|error| if error.code == CLOSED { Ok(()) } else { Err(error) })
}
