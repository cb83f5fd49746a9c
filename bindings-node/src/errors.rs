//! A host's own errors, which cross as JSON.

use napi::Unknown;
use napi_derive::napi;
use outcap::Error;
use outcap::error::codes;
use outcap::json::quote_unsafe_integers;
use outcap::options::nearest;

use crate::boundary::{enter, string};

/// Checks an error, and gives it without its empty fields.
#[napi]
pub fn check_error(json: String) -> napi::Result<String> {
    enter(|| quote_unsafe_integers(&Error::from_json(&json)?.to_json()))
}

/// Throws the error for an option that is not one of `known`.
#[napi]
pub fn refuse_option(name: String, known: Vec<String>) -> napi::Result<()> {
    enter(|| Err(codes::unknown_option(name.as_str(), nearest(&name, known.into_iter()))))
}

/// The error for any other exception.
#[napi]
pub fn error_from_exception(
    type_name: String,
    message: String,
    code: String,
) -> napi::Result<String> {
    enter(|| Ok(Error::from_exception(&type_name, &message, &code).to_json()))
}

/// Error codes with templates.
#[napi]
pub struct Catalogue(outcap::error::Catalogue);

#[napi]
impl Catalogue {
    /// Checks the entries.
    #[napi(constructor)]
    pub fn new(json: String) -> napi::Result<Self> {
        enter(|| outcap::error::Catalogue::from_json(&json).map(Self))
    }

    /// The error `code`, filled from a context.
    #[napi]
    pub fn error(&self, code: Unknown<'_>, context: String) -> napi::Result<String> {
        enter(|| Ok(self.0.error(&string("code", code)?, &context)?.to_json()))
    }
}
