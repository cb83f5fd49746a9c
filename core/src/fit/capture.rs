//! Fits the text view of a capture.

use super::{FitOptions, Output, Reply};
use crate::capture::{CommandId, Kind, Log};
use crate::digest::Severity;
use crate::error::Result;
use crate::sys::stream::Stream;

/// Events are passed on in pieces of this size.
const PIECE: usize = 64 << 10;

/// Fits what `command` and the commands inside it said, in flat memory. The digest is told which
/// lines the program itself called errors and warnings.
pub fn capture(log: &Log, command: CommandId, options: &FitOptions) -> Result<Reply> {
    let mut options = options.clone();
    // The view is already UTF-8 and already clean, and declared lines must keep their numbers.
    (options.clean.encoding, options.clean.terminal) = (None, Some(false));
    let mut output = Output::of_text(&options)?;
    let (mut piece, mut written) = (String::new(), 0);
    log.each_text(command, |kind, text| {
        let lines =
            written + 1..=written + memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
        written = *lines.end();
        match kind {
            Kind::Error => output.declare(lines, Severity::Error),
            Kind::Warning => output.declare(lines, Severity::Warning),
            _ => {}
        }
        piece.push_str(text);
        if piece.len() >= PIECE {
            output.push(Stream::Stdout, piece.as_bytes());
            piece.clear();
        }
    })?;
    output.push(Stream::Stdout, piece.as_bytes());
    output.finish_text()
}
