//! `clean`.

use napi::bindgen_prelude::{FromNapiValue, Utf16String};
use napi::{Env, JsString, Unknown, ValueType};
use napi_derive::napi;
use outcap::text;

use crate::boundary::{enter, options, to_js, with_bytes};

/// The text that a person would have seen.
#[napi]
pub fn clean<'env>(
    env: &'env Env,
    input: Unknown<'_>,
    json: Option<String>,
) -> napi::Result<JsString<'env>> {
    let cleaned = if input.get_type()? == ValueType::String {
        // V8 copies its units several times faster than it converts them to UTF-8.
        let units = Utf16String::from_unknown(input)?;
        enter(|| text::clean_utf16(&units, &options(json)?))
    } else {
        enter(|| with_bytes("text", input, |bytes| text::clean(&bytes, &options(json)?)))
    };
    to_js(env, &cleaned?)
}
