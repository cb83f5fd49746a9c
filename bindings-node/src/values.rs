//! The core's spellings, for the JavaScript that turns values into JSON text.

use napi_derive::napi;
use outcap::value;

/// The fixed words of [`outcap::value`].
#[napi(object, object_from_js = false)]
pub struct Spellings {
    /// Stands for a container inside itself.
    pub circular: &'static str,
    /// Stands for a container that is too deep.
    pub too_deep: &'static str,
    /// The first keys of an error.
    pub error_keys: Vec<&'static str>,
    /// The key of grouped errors.
    pub errors_key: &'static str,
    /// The key of an error's cause.
    pub cause_key: &'static str,
    /// How deep a value may nest.
    pub max_depth: u32,
}

/// The fixed words.
#[napi(catch_unwind)]
pub fn spellings() -> Spellings {
    Spellings {
        circular: value::CIRCULAR,
        too_deep: value::TOO_DEEP,
        error_keys: value::ERROR_KEYS.into(),
        errors_key: value::ERRORS_KEY,
        cause_key: value::CAUSE_KEY,
        max_depth: outcap::json::MAX_DEPTH as u32,
    }
}

/// A number as JSON.
#[napi(catch_unwind)]
pub fn float_json(float: f64) -> String {
    let mut json = String::new();
    value::write_float(&mut json, float);
    json
}

/// Bytes as JSON.
#[napi(catch_unwind)]
pub fn bytes_json(bytes: &[u8]) -> String {
    let mut json = String::new();
    value::write_bytes(&mut json, bytes);
    json
}

/// The string that stands for a function.
#[napi(catch_unwind)]
pub fn function_text(name: String) -> String {
    value::function(&name)
}

/// The string that stands for a value that threw when it was read.
#[napi(catch_unwind)]
pub fn unreadable_text(reason: String) -> String {
    value::unreadable(&reason)
}
