//! `run`, and a way to cancel it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use outcap::process::{Cancel, Input};
use outcap::run::{Run, RunOptions};

use crate::boundary::{Out, free, outcap_status, outcap_str, produce, slice};
use crate::results::{outcap_error, outcap_reply};

/// Ends the commands and queries that were started with it.
pub struct outcap_cancel(pub(crate) Cancel);

/// Runs the `argc` words of `argv`, which no shell reads, and waits for the command's end.
///
/// A command that fails, times out or is cancelled still gives a reply. `input` is its stdin. It
/// and the words may be any bytes. `cancel` may be NULL.
#[allow(clippy::missing_safety_doc)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outcap_run(
    argv: *const outcap_str,
    argc: usize,
    input: outcap_str,
    options: outcap_str,
    cancel: Option<&outcap_cancel>,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        // SAFETY: the caller promises `argc` strings at `argv`.
        let words = unsafe { slice("argv", argv, argc) }?;
        let argv = words.iter().map(|word| word.bytes("argv").map(OsStr::from_bytes));
        let argv = argv.collect::<outcap::Result<Vec<_>>>()?;
        let mut options: RunOptions = options.options()?;
        if let input @ [_, ..] = input.bytes("input")? {
            options.input = Input::Bytes(input.into());
        }
        let run = Run::start(argv, options, cancel.map(|cancel| cancel.0.clone()))?;
        run.finish().map(outcap_reply::new)
    })
}

/// Makes a handle that can cancel calls.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_cancel_new(
    out: Out<'_, outcap_cancel>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Cancel::new().map(outcap_cancel))
}

/// Ends each call that runs with `cancel`, now or later. A signal handler may call this.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_cancel_trigger(cancel: Option<&outcap_cancel>) {
    if let Some(cancel) = cancel {
        cancel.0.cancel();
    }
}

/// Frees a cancel handle that no call is using.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_cancel_free(cancel: Option<Box<outcap_cancel>>) {
    free(cancel);
}
