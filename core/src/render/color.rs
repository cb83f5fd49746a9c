//! The one decision on colour.

use crate::sys::stream::Stream;

/// Whether what is printed to `stream` should be coloured.
///
/// The first of these that applies decides: `no_color`, `NO_COLOR`, `FORCE_COLOR`, `CLICOLOR_FORCE`,
/// `CLICOLOR=0`, and whether the stream is a terminal that is not `dumb`.
pub fn color_enabled(stream: Stream, no_color: bool) -> bool {
    if no_color || anstyle_query::no_color() {
        return false;
    }
    if let Some(force) = std::env::var_os("FORCE_COLOR").filter(|force| !force.is_empty()) {
        return force != "0" && force != "false";
    }
    anstyle_query::clicolor_force()
        || (anstyle_query::clicolor() != Some(false)
            && anstyle_query::term_supports_color()
            && stream.is_terminal())
}
