//! `outcap cleanup`

use outcap::store::{CleanupOptions, cleanup};

use super::Subcommand;
use crate::flags;

pub const COMMAND: Subcommand = Subcommand {
    name: "cleanup",
    about: "Remove old stored outputs",
    define: |command| command.args(flags::of::<CleanupOptions>()),
    run: |matches, printer| printer.result(&cleanup(&flags::read(matches)?)?).map(|()| 0),
};
