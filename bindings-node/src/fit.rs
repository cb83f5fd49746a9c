//! `fit` and `fitAsync`.

use napi::Unknown;
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;
use outcap::fit::{FitOptions, Input};

use crate::boundary::{Job, enter, later, options, pack, with_bytes};

fn input(is_json: bool) -> Input {
    if is_json { Input::Json } else { Input::Text }
}

/// Fits text, bytes or JSON text.
#[napi]
pub fn fit(data: Unknown<'_>, is_json: bool, json: Option<String>) -> napi::Result<String> {
    enter(|| {
        let options = options(json)?;
        with_bytes("data", data, |data| pack(&outcap::fit::fit(input(is_json), &data, &options)?))
    })
}

/// [`fit`], off the event loop.
#[napi]
pub fn fit_async(
    data: Unknown<'_>,
    is_json: bool,
    json: Option<String>,
) -> napi::Result<AsyncTask<Job<String>>> {
    enter(|| {
        let options: FitOptions = options(json)?;
        // A copy, since the caller may change or detach the buffer meanwhile.
        let data = with_bytes("data", data, |data| Ok(data.into_owned()))?;
        Ok(later(move || pack(&outcap::fit::fit(input(is_json), &data, &options)?)))
    })
}
