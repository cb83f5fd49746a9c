//! `outcap fit`

use clap::{Arg, ArgAction};
use outcap::fit::{FitOptions, Fitter, Input};

use super::Subcommand;
use crate::{flags, input};

pub const COMMAND: Subcommand = Subcommand {
    name: "fit",
    about: "Give a file or stdin inline if it is small, else store it and give a digest",
    define: |command| {
        let records = Arg::new("records").long("records").action(ArgAction::SetTrue);
        command
            .after_help(
                "Examples:\n  outcap fit build.log --exit-code 1\n  \
                 outcap fit --records events.jsonl",
            )
            .arg(input::operand())
            .arg(records.help("The input is JSON Lines or a JSON array; a bad line is an error"))
            .args(flags::of::<FitOptions>())
    },
    run: |matches, printer| {
        let kind = if matches.get_flag("records") { Input::Records } else { Input::Text };
        let mut fitter = Fitter::new(kind, &flags::read(matches)?)?;
        input::each_piece(matches, |bytes| fitter.push(bytes))?;
        printer.result(&fitter.finish()?).map(|()| 0)
    },
};
