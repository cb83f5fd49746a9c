//! `outcap read`

use outcap::page::{ReadOptions, read, read_whole};

use super::{Subcommand, id, operand};
use crate::flags;
use crate::printer::{until_closed, write};

pub const COMMAND: Subcommand = Subcommand {
    name: "read",
    about: "Give a page of a stored output, or all of it",
    define: |command| {
        command
            .after_help("Examples:\n  outcap read ID --line 120 --limit 40\n  outcap read ID --all")
            .arg(id())
            .args(flags::of::<ReadOptions>())
    },
    run: |matches, printer| {
        let (id, options) = (operand(matches, "ID"), flags::read::<ReadOptions>(matches)?);
        if options.is_whole() {
            until_closed(read_whole(id, &options)?.try_for_each(|piece| write(&piece?)))?;
        } else {
            printer.result(&read(id, &options)?)?;
        }
        Ok(0)
    },
};
