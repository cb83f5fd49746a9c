//! The `outcap` command, for bin/outcap.js.

use napi_derive::napi;

/// Runs a command line, and gives its exit code.
#[napi(catch_unwind)]
pub fn main(args: Vec<String>) -> u8 {
    outcap_cli::main(args.into_iter().map(Into::into))
}
