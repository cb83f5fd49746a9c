//! `outcap format`

use outcap::render::Converter;

use super::Subcommand;
use crate::printer::{until_closed, write};
use crate::{flags, input};

pub const COMMAND: Subcommand = Subcommand {
    name: "format",
    about: "Print JSON or JSON Lines as a table, JSON, YAML, JSON Lines or Markdown",
    define: |command| {
        command.arg(input::operand()).args(flags::of_layout()).after_help(
            "Examples:\n  outcap format servers.jsonl --columns name,status\n  \
             outcap format -o yaml < package.json",
        )
    },
    run: |matches, printer| {
        let mut converter = Converter::new(printer.format, printer.layout(matches)?);
        let streamed = input::each_piece(matches, |bytes| write(converter.push(bytes)?.as_bytes()));
        until_closed(streamed.and_then(|()| write(converter.finish()?.as_bytes()))).map(|()| 0)
    },
};
