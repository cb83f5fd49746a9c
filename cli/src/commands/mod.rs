//! The subcommands, one a file.

mod clean;
mod cleanup;
mod fit;
mod format;
mod grep;
mod list;
mod query;
mod read;
mod run;

use clap::{Arg, ArgMatches, Command};
use outcap::Result;

use crate::printer::Printer;

/// One subcommand.
pub struct Subcommand {
    pub name: &'static str,
    pub about: &'static str,
    /// Adds its operands and flags.
    pub define: fn(Command) -> Command,
    /// Does the work, and gives the exit code.
    pub run: fn(&ArgMatches, &Printer) -> Result<u8>,
}

/// Every subcommand, in the order of the help.
pub const COMMANDS: &[Subcommand] = &[
    run::COMMAND,
    fit::COMMAND,
    read::COMMAND,
    grep::COMMAND,
    query::COMMAND,
    clean::COMMAND,
    format::COMMAND,
    list::COMMAND,
    cleanup::COMMAND,
];

/// The ID operand.
fn id() -> Arg {
    Arg::new("ID").required(true).help("The id from a reply")
}

/// The value of a required operand.
fn operand<'a>(matches: &'a ArgMatches, name: &str) -> &'a str {
    matches.get_one::<String>(name).expect("the operand is required")
}
