//! What a command line asks for, whether or not it parses.

use std::ffi::OsString;

use clap::ArgMatches;
use outcap::render::FormatFlags;

use crate::commands::{COMMANDS, Subcommand};

/// The subcommand and the standard flags.
#[derive(Default)]
pub struct Request {
    pub command: Option<&'static Subcommand>,
    pub format: FormatFlags,
    pub quiet: bool,
    pub no_color: bool,
    pub help_json: bool,
}

impl Request {
    /// Reads a command line that parsed.
    pub fn parsed(matches: &ArgMatches) -> Self {
        let (json, output) = (matches.get_flag("json"), matches.get_one("output").cloned());
        Self {
            command: matches.subcommand_name().and_then(find),
            format: FormatFlags { json, output, ..FormatFlags::default() },
            quiet: matches.get_flag("quiet"),
            no_color: matches.get_flag("no-color"),
            help_json: matches.get_flag("help-json"),
        }
    }

    /// Reads what it can of one that did not, since clap stops at the first fault. The error must
    /// still come in the format that was asked for, and help needs no operands.
    pub fn loose(args: &[OsString]) -> Self {
        let mut request = Self::default();
        let mut words = args.iter().skip(1).map(|word| word.to_string_lossy());
        while let Some(word) = words.next().filter(|word| word != "--") {
            match &*word {
                "--json" => request.format.json = true,
                "--no-color" => request.no_color = true,
                "--help-json" => request.help_json = true,
                "-o" | "--output" => request.format.output = words.next().map(Into::into),
                word => {
                    match ["--output=", "-o=", "-o"].iter().find_map(|it| word.strip_prefix(it)) {
                        Some(name) => request.format.output = Some(name.into()),
                        None => request.command = request.command.or_else(|| find(word)),
                    }
                }
            }
        }
        request
    }
}

fn find(name: &str) -> Option<&'static Subcommand> {
    COMMANDS.iter().find(|command| command.name == name)
}
