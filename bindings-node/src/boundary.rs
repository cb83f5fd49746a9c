//! How arguments, results and errors cross between JavaScript and the core.

use napi::bindgen_prelude::{AsyncTask, FromNapiValue, ToNapiValue, TypeName, Uint8ArraySlice};
use napi::{Env, JsValue, Task, Unknown, ValueType};
use outcap::error::{codes, guard};
use outcap::forms::Forms;
use outcap::json::quote_unsafe_integers;
use outcap::options::{OptionSet, Spelling};

pub use crate::strings::{into_js, to_js};

/// Calls the core. An error or a panic is thrown as its JSON, which lib/errors.js revives.
pub fn enter<T>(call: impl FnOnce() -> outcap::Result<T>) -> napi::Result<T> {
    guard(call).map_err(|error| napi::Error::from_reason(error.to_json()))
}

/// Reads options that JavaScript gave as JSON.
pub fn options<T: OptionSet>(json: Option<String>) -> outcap::Result<T> {
    T::from_json(json.as_deref().unwrap_or_default(), Spelling::Camel)
}

/// Reads an argument that must be a string.
pub fn string(name: &str, value: Unknown<'_>) -> outcap::Result<String> {
    String::from_unknown(value).map_err(|_| codes::invalid_argument(name, "a string"))
}

/// Lends the bytes of a string or a `Uint8Array` to `work`.
pub fn with_bytes<T>(
    name: &str,
    value: Unknown<'_>,
    work: impl FnOnce(std::borrow::Cow<'_, [u8]>) -> outcap::Result<T>,
) -> outcap::Result<T> {
    if value.get_type().is_ok_and(|kind| kind == ValueType::String) {
        return work(string(name, value)?.into_bytes().into());
    }
    let array =
        value.is_typedarray().unwrap_or(false).then(|| Uint8ArraySlice::from_unknown(value));
    match array {
        Some(Ok(bytes)) => work(bytes.as_ref().into()),
        _ => Err(codes::invalid_argument(name, "a string or a Uint8Array")),
    }
}

/// Both forms of a result in one string, which lib/forms.js takes apart: the JSON, and unless it is
/// bare, a line feed and the text. Integers that JavaScript would round are strings in the JSON.
pub fn pack(result: &impl Forms) -> outcap::Result<String> {
    let json = quote_unsafe_integers(&result.to_json())?;
    Ok(if result.is_bare() { json } else { [&json, "\n", &result.to_text()].concat() })
}

/// Work for Node's thread pool.
pub struct Job<T>(Option<Box<dyn FnOnce() -> outcap::Result<T> + Send>>);

/// A promise of what `work` gives, done off the event loop.
pub fn later<T>(work: impl FnOnce() -> outcap::Result<T> + Send + 'static) -> AsyncTask<Job<T>>
where
    T: ToNapiValue + TypeName + Send + 'static,
{
    AsyncTask::new(Job(Some(Box::new(work))))
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = T;
    type JsValue = T;

    fn compute(&mut self) -> napi::Result<T> {
        enter(|| self.0.take().expect("a job runs once")())
    }

    fn resolve(&mut self, _: Env, output: T) -> napi::Result<T> {
        Ok(output)
    }
}
