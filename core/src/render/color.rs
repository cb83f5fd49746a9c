//! The one decision on colour.

use std::ffi::OsString;

use crate::error::{Result, codes};
use crate::sys::stream::Stream;

/// Whether what is printed to `stream` should be coloured.
///
/// The first of these that applies decides: `no_color`, `NO_COLOR`, `FORCE_COLOR`, `CLICOLOR_FORCE`,
/// `CLICOLOR=0`, and whether the stream is a terminal that is not `dumb`.
pub fn color_enabled(stream: Stream, no_color: bool) -> bool {
    !no_color && color_enabled_in(|name| std::env::var_os(name), || stream.is_terminal())
}

/// [`color_enabled`] for a host with an environment and streams of its own, such as a Node Worker.
pub fn color_enabled_in(
    variable: impl Fn(&str) -> Option<OsString>,
    is_terminal: impl FnOnce() -> bool,
) -> bool {
    let set = |name| variable(name).filter(|value| !value.is_empty());
    if set("NO_COLOR").is_some() {
        return false;
    }
    if let Some(force) = set("FORCE_COLOR") {
        return force != "0" && force != "false";
    }
    set("CLICOLOR_FORCE").is_some()
        || (variable("CLICOLOR").is_none_or(|value| value != "0")
            && variable("TERM").is_some_and(|term| term != "dumb")
            && is_terminal())
}

/// The stream that a host calls `stdout` or `stderr`.
pub fn stream_named(name: &str) -> Result<Stream> {
    match name {
        "stdout" => Ok(Stream::Stdout),
        "stderr" => Ok(Stream::Stderr),
        _ => Err(codes::invalid_argument("stream", "stdout or stderr")),
    }
}
