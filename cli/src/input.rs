//! Reads the FILE that a subcommand is given, or stdin.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, value_parser};
use outcap::Result;
use outcap::error::codes;
use outcap::sys::folder::reason;

/// The optional FILE operand.
pub fn operand() -> Arg {
    Arg::new("FILE").help("The file to read [default: stdin]").value_parser(value_parser!(PathBuf))
}

/// Passes the input to `take` as it arrives.
pub fn each_piece(matches: &ArgMatches, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let path = matches.get_one::<PathBuf>("FILE").filter(|path| *path != Path::new("-"));
    let failed = |error: io::Error| {
        codes::input_unreadable(
            path.map_or("stdin".into(), |p| p.to_string_lossy()),
            reason(&error),
        )
    };
    let mut input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(failed)?),
        None => Box::new(io::stdin().lock()),
    };
    let mut buffer = vec![0; 256 << 10];
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(length) => take(&buffer[..length])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(failed(error)),
        }
    }
}
