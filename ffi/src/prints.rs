//! Capture at descriptor level, and the guard of stdout.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;

use outcap::options::{OptionSet, Spelling};
use outcap::prints::{Outcome, Printed, Prints, PrintsOptions, protect_stdout};
use outcap::sys::stream::Stream;

use crate::boundary::{Out, enter, free, give, outcap_status, outcap_str, produce, required};
use crate::results::{outcap_buffer, outcap_error, outcap_reply};

/// A capture of all that the process and its children write to descriptors 1 and 2.
pub struct outcap_prints(Prints);

fn printed(prints: Option<&outcap_prints>) -> outcap::Result<&Printed> {
    required("prints", prints)?.0.printed()
}

/// Starts a capture, after flushing stdout and stderr. While another one runs, `parent` must be the
/// innermost; otherwise it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_new(
    options: outcap_str,
    parent: Option<&outcap_prints>,
    out: Out<'_, outcap_prints>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let options = PrintsOptions { fd: true, ..options.options()? };
        Prints::start(options, parent.map(|parent| &parent.0)).map(outcap_prints)
    })
}

/// Flushes stdout and stderr, and ends the capture. Its output can be read from then on.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_finish(
    prints: Option<&outcap_prints>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        let printed = required("prints", prints)?.0.finish();
        Stream::BOTH.into_iter().for_each(|stream| _ = stream.write_all(printed.unshown(stream)));
        Ok(())
    })
}

/// What was written to descriptor 1, cleaned.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_stdout(
    prints: Option<&outcap_prints>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || printed(prints)?.stream(Stream::Stdout).map(Into::into))
}

/// What was written to descriptor 2, cleaned.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_stderr(
    prints: Option<&outcap_prints>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || printed(prints)?.stream(Stream::Stderr).map(Into::into))
}

/// The text form: both streams under their markers, and then `outcome`. That is empty, or
/// `{"values":["42"]}`, or `{"error":{"type":"…","message":"…","backtrace":"…"}}`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_text(
    prints: Option<&outcap_prints>,
    outcome: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        printed(prints)?.to_text(&Outcome::from_json(outcome.text("outcome")?)?).map(Into::into)
    })
}

/// The text form as a bounded reply. `options` are laid over those of the capture.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_fit(
    prints: Option<&outcap_prints>,
    outcome: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let (printed, outcome) = (printed(prints)?, Outcome::from_json(outcome.text("outcome")?)?);
        let options = printed.options().with_json(options.text("options")?, Spelling::Snake)?;
        printed.fit(&outcome, options).map(outcap_reply::new)
    })
}

/// Frees a capture, ending it first if need be.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_prints_free(prints: Option<Box<outcap_prints>>) {
    free(prints);
}

/// Moves stdout to a private close-on-exec descriptor, for a protocol. From now on, what is written
/// to descriptor 1 goes to the current capture or to stderr. Every call gives the same descriptor:
/// do not close it.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_protect_stdout(
    out: Option<&mut MaybeUninit<c_int>>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    give(out, error, || Ok(protect_stdout()?.as_raw_fd()))
}
