//! The `outcap` command. It is a library too, so that the npm package and the wheel can carry it.

mod commands;
mod flags;
mod help;
mod input;
pub mod mcp;
mod printer;
mod progress;
mod request;

use std::ffi::OsString;

use clap::Command;
use clap::error::ErrorKind;
use outcap::Error;
use outcap::error::{codes, guard};

use commands::COMMANDS;
use printer::{Printer, until_closed, write};
use request::Request;

/// The exit code of a failure of outcap's own.
const FAILED: u8 = 1;
/// The exit code of a command line that it can't use.
const MISUSED: u8 = 2;

/// Runs the command line `args`, whose first word is the program's name. Gives the exit code.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let args: Vec<_> = args.into_iter().collect();
    if let [_, name, request] = &args[..]
        && name == outcap::filter::SUBCOMMAND
    {
        return outcap::filter::serve(&request.to_string_lossy());
    }
    let parsed = definition().try_get_matches_from(&args);
    let request = parsed.as_ref().map_or_else(|_| Request::loose(&args), Request::parsed);
    let fail = |printer: &Printer, error, code| {
        printer.error(&error);
        code
    };
    match (parsed, Printer::new(&request)) {
        _ if request.help_json => {
            until_closed(write(model(&request).to_json().as_bytes())).map_or(FAILED, |()| 0)
        }
        (Err(help), _) if is_help(&help) => {
            help.print().map_or(FAILED, |()| help.exit_code() as u8)
        }
        (_, Err(error)) => fail(&Printer::default(), error, MISUSED),
        (Err(error), Ok(printer)) => fail(&printer, misuse(&error, &request), MISUSED),
        (Ok(matches), Ok(printer)) => {
            let (command, (_, matches)) =
                request.command.zip(matches.subcommand()).expect("it parsed");
            guard(|| (command.run)(matches, &printer))
                .unwrap_or_else(|error| fail(&printer, error, FAILED))
        }
    }
}

fn is_help(error: &clap::Error) -> bool {
    !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
}

/// The help of the subcommand that was asked for, or else of the program.
fn model(request: &Request) -> outcap::help::Command {
    let mut program = definition();
    program.build();
    let command = request.command.and_then(|command| program.find_subcommand(command.name));
    help::describe(command.unwrap_or(&program))
}

/// clap's complaint as a structured error: its first paragraph, and its tips or else the usage.
fn misuse(error: &clap::Error, request: &Request) -> Error {
    let sentence = |text: &str| {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut chars = text.chars();
        chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect::<String>()
    };
    let text = error.to_string();
    let (fault, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
    let reason = sentence(fault.trim_start_matches("error: "));
    let tips = rest.lines().filter_map(|line| line.trim().strip_prefix("tip: ").map(sentence));
    let advice = tips.reduce(|all, tip| format!("{all}. {tip}"));
    let advice = advice.unwrap_or_else(|| format!("Usage: {}", model(request).usage));
    match request.command {
        Some(command) => codes::invalid_subcommand_line(reason, advice, command.name),
        None => codes::invalid_command_line(reason, advice),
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
        .args(help::standard())
.after_help("Examples:\n  outcap run -- cargo test\n  outcap grep ID 'error|failed'\n  outcap format servers.json -o yaml")
        .subcommands(subcommands)
        .subcommand_required(true)
        .arg_required_else_help(true)
}
