//! The `outcap` command. It is a library too, so that the npm package and the wheel can carry it.

mod commands;
mod flags;
mod input;
mod printer;

use std::ffi::OsString;

use clap::Command;
use outcap::error::guard;

use commands::COMMANDS;
use printer::Printer;

/// The exit code of a failure of outcap's own, as opposed to a command line that it can't parse.
const FAILED: u8 = 1;

/// Runs the command line `args`, whose first word is the program's name. Gives the exit code.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let matches = match definition().try_get_matches_from(args) {
        Ok(matches) => matches,
        Err(error) => return error.print().map_or(FAILED, |()| error.exit_code() as u8),
    };
    let (name, matches) = matches.subcommand().expect("a subcommand is required");
    let command = COMMANDS.iter().find(|command| command.name == name).expect("it was parsed");
    match Printer::new(matches) {
        Ok(printer) => guard(|| (command.run)(matches, &printer)).unwrap_or_else(|error| {
            printer.error(&error);
            FAILED
        }),
        Err(error) => {
            Printer::default().error(&error);
            FAILED
        }
    }
}

fn definition() -> Command {
    let subcommands = COMMANDS.iter().map(|command| {
        // Flags are defined only for the subcommand that is used.
        Command::new(command.name).about(command.about).defer(command.define)
    });
    Command::new("outcap")
        .bin_name("outcap")
        .version(outcap::VERSION)
        .about("Hand any output to an agent in a size it can afford, with the rest one call away")
        .args(Printer::flags())
        .subcommands(subcommands)
        .subcommand_required(true)
        .arg_required_else_help(true)
}
