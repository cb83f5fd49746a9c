//! `outcap grep`

use clap::Arg;
use outcap::page::{GrepOptions, grep};

use super::{Subcommand, id, operand};
use crate::flags;

pub const COMMAND: Subcommand = Subcommand {
    name: "grep",
    about: "Give a page of the lines of a stored output that match a pattern",
    define: |command| {
        command
            .after_help("Examples:\n  outcap grep ID 'error|failed' --context 2")
            .arg(id())
            .arg(Arg::new("PATTERN").required(true).help("A regular expression"))
            .args(flags::of::<GrepOptions>())
            .mut_arg("context", |flag| flag.short('C'))
            .mut_arg("ignore_case", |flag| flag.short('i'))
            .mut_arg("fixed_strings", |flag| flag.short('F'))
    },
    run: |matches, printer| {
        let (id, pattern) = (operand(matches, "ID"), operand(matches, "PATTERN"));
        printer.result(&grep(id, pattern, &flags::read(matches)?)?).map(|()| 0)
    },
};
