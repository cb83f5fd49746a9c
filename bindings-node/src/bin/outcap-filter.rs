//! The part of the `outcap` command that runs a jq filter. It starts far sooner than Node does.

use std::process::ExitCode;

fn main() -> ExitCode {
    // The first argument is the subcommand, as for the whole command.
    let request = std::env::args_os().nth(2).unwrap_or_default();
    outcap::filter::serve(&request.to_string_lossy()).into()
}
