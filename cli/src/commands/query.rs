//! `outcap query`

use clap::Arg;
use outcap::query::{QueryOptions, query};

use super::{Subcommand, id, operand};
use crate::flags;

pub const COMMAND: Subcommand = Subcommand {
    name: "query",
    about: "Run a jq filter on a stored document, or on the array of stored records or lines",
    define: |command| {
        command
            .after_help("Examples:\n  outcap query ID 'map(.status) | unique'")
            .arg(id())
            .arg(Arg::new("FILTER").required(true).help("A jq filter"))
            .args(flags::of::<QueryOptions>())
    },
    run: |matches, printer| {
        let (id, filter) = (operand(matches, "ID"), operand(matches, "FILTER"));
        printer.result(&query(id, filter, &flags::read(matches)?)?).map(|()| 0)
    },
};
