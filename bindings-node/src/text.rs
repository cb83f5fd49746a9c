//! `clean`.

use napi::Unknown;
use napi_derive::napi;

use crate::boundary::{enter, options, with_bytes};

/// The text that a person would have seen.
#[napi]
pub fn clean(text: Unknown<'_>, json: Option<String>) -> napi::Result<String> {
    enter(|| with_bytes("text", text, |bytes| outcap::text::clean(&bytes, &options(json)?)))
}
