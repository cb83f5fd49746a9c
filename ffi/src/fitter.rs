//! `fit` of data that arrives in pieces.

use outcap::Result;
use outcap::error::codes;
use outcap::fit::{Fitter, Input, RecordWriter};

use crate::boundary::{Out, enter, free, outcap_status, outcap_str, produce, required};
use crate::results::{outcap_error, outcap_reply};

/// What is written to a fitter.
#[repr(C)]
pub enum outcap_input {
    /// Text, or any bytes, cut anywhere.
    OUTCAP_INPUT_TEXT = 0,
    /// One JSON value, cut anywhere. An array counts as records.
    OUTCAP_INPUT_JSON = 1,
    /// JSON Lines or one JSON array, cut anywhere.
    OUTCAP_INPUT_RECORDS = 2,
    /// Records, with exactly one in each write.
    OUTCAP_INPUT_EACH_RECORD = 3,
}

enum Sink {
    Bytes(Fitter),
    Records(RecordWriter),
}

/// Fits data that arrives in pieces, in flat memory. After a failed write, every call fails.
pub struct outcap_fitter(Result<Sink>);

/// Starts a reply for an `outcap_input`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_fitter_new(
    input: u32,
    options: outcap_str,
    out: Out<'_, outcap_fitter>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    use outcap_input::*;
    produce(out, error, || {
        let (options, is) = (options.options()?, |known: outcap_input| known as u32 == input);
        let bytes = |input| Fitter::new(input, &options).map(Sink::Bytes);
        let sink = match () {
            () if is(OUTCAP_INPUT_TEXT) => bytes(Input::Text),
            () if is(OUTCAP_INPUT_JSON) => bytes(Input::Json),
            () if is(OUTCAP_INPUT_RECORDS) => bytes(Input::Records),
            () if is(OUTCAP_INPUT_EACH_RECORD) => RecordWriter::new(&options).map(Sink::Records),
            () => Err(codes::invalid_argument("input", "one of outcap_input")),
        };
        Ok(outcap_fitter(Ok(sink?)))
    })
}

/// Takes the next piece.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_fitter_write(
    fitter: Option<&mut outcap_fitter>,
    bytes: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        let outcap_fitter(state) = required("fitter", fitter)?;
        let sink = state.as_mut().map_err(|error| error.clone())?;
        let written = bytes.bytes("bytes").and_then(|bytes| match sink {
            Sink::Bytes(fitter) => fitter.push(bytes),
            Sink::Records(writer) => writer.write(bytes),
        });
        written.inspect_err(|error| *state = Err(error.clone()))
    })
}

/// Ends the input, and gives the reply. The fitter must still be freed.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_fitter_finish(
    fitter: Option<&mut outcap_fitter>,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let finished = Err(codes::writer_closed());
        let reply = match std::mem::replace(&mut required("fitter", fitter)?.0, finished)? {
            Sink::Bytes(fitter) => fitter.finish(),
            Sink::Records(writer) => writer.finish(),
        };
        reply.map(outcap_reply::new)
    })
}

/// Frees a fitter. If it has not finished, nothing stays in the store.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_fitter_free(fitter: Option<Box<outcap_fitter>>) {
    free(fitter);
}
