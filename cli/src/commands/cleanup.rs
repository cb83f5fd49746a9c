//! `outcap cleanup`

use outcap::store::{CleanupOptions, cleanup};

use super::Subcommand;
use crate::flags;

pub const COMMAND: Subcommand = Subcommand {
    name: "cleanup",
    about: "Remove old stored outputs",
    define: |command| {
        command
            .after_help("Examples:\n  outcap cleanup --max-age-days 1")
            .args(flags::of::<CleanupOptions>())
    },
    run: |matches, printer| printer.result(&cleanup(&flags::read(matches)?)?).map(|()| 0),
};
