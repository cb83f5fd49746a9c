//! `outcap clean`

use outcap::text::{CleanOptions, Cleaner};

use super::Subcommand;
use crate::printer::{until_closed, write};
use crate::{flags, input};

pub const COMMAND: Subcommand = Subcommand {
    name: "clean",
    about: "Print terminal output as a person would have seen it: no colours, no redraws",
    define: |command| {
        command
            .after_help("Examples:\n  outcap clean build.log")
            .arg(input::operand())
            .args(flags::of::<CleanOptions>())
    },
    run: |matches, _| {
        let (mut cleaner, mut text) = (Cleaner::new(&flags::read(matches)?, true)?, String::new());
        let streamed = input::each_piece(matches, |bytes| {
            cleaner.feed(bytes, &mut text);
            write(text.as_bytes()).map(|()| text.clear())
        });
        until_closed(streamed.and_then(|()| {
            cleaner.finish(&mut text);
            write(text.as_bytes())
        }))
        .map(|()| 0)
    },
};
