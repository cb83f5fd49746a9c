//! `fit`.

use outcap::fit::{Input, fit};

use crate::boundary::{Out, outcap_status, outcap_str, produce};
use crate::results::{outcap_error, outcap_reply};

/// Fits text, or any bytes: inline if it is small, else stored and digested.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_fit(
    text: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        fit(Input::Text, text.bytes("text")?, &options.options()?).map(outcap_reply::new)
    })
}

/// Fits one JSON value. An array counts as records.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_fit_json(
    json: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        fit(Input::Json, json.bytes("json")?, &options.options()?).map(outcap_reply::new)
    })
}
