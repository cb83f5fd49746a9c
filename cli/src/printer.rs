//! Prints results and errors in the form that the user chose.

use std::io::ErrorKind;

use clap::{Arg, ArgMatches};
use outcap::error::codes;
use outcap::forms::Forms;
use outcap::sys::folder::reason;
use outcap::sys::stream::Stream;
use outcap::{Error, Result};

/// The code of the error that ends a subcommand whose reader has left. It is never shown.
const CLOSED: &str = "OUTPUT_CLOSED";

/// Knows the form that the user chose.
#[derive(Default)]
pub struct Printer {
    json: bool,
}

impl Printer {
    /// The flags that choose the form.
    pub fn flags() -> [Arg; 1] {
        [Arg::new("output").short('o').long("output").global(true).value_parser(["text", "json"])]
    }

    pub fn new(matches: &ArgMatches) -> Result<Self> {
        Ok(Self { json: matches.get_one::<String>("output").is_some_and(|name| name == "json") })
    }

    /// Prints a reply or a page. A reader that has left is no failure.
    pub fn result(&self, result: &impl Forms) -> Result<()> {
        let text = if self.json { result.to_json() + "\n" } else { result.to_text() };
        until_closed(write(text.as_bytes()))
    }

    pub fn error(&self, error: &Error) {
        let _ = match self.json {
            true => Stream::Stdout.write_all((error.to_json() + "\n").as_bytes()),
            false => Stream::Stderr.write_all(error.to_text().as_bytes()),
        };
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
