//! `outcap list`

use outcap::render::format;
use outcap::store::{Place, list};

use super::Subcommand;
use crate::flags;
use crate::printer::{until_closed, write};

pub const COMMAND: Subcommand = Subcommand {
    name: "list",
    about: "List the stored outputs, oldest first",
    define: |command| {
        let command = command.args(flags::of::<Place>()).args(flags::of_layout());
        command.after_help("Examples:\n  outcap list\n  outcap list --columns id --quiet")
    },
    run: |matches, printer| {
        let listed = serde_json::json!(list(&flags::read(matches)?)?).to_string();
        let text = format(&listed, printer.format, &printer.layout(matches)?)?;
        until_closed(write(text.as_bytes())).map(|()| 0)
    },
};
