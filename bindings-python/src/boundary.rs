//! How arguments, results and errors cross between Python and the core.

use std::borrow::Cow;

use outcap::error::{codes, guard};
use outcap::forms::Forms;
use outcap::options::{OptionSet, Spelling};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyMemoryView, PyString, PyType};

use crate::{objects, values};

/// Less input than this is done sooner than the GIL would change hands.
const SMALL: usize = 8 << 10;

/// The `StructuredError` for an error of the core.
pub fn raise(py: Python<'_>, error: &outcap::Error) -> PyErr {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let make = || {
        let fields = objects::from_json(py, &error.to_json())?;
        CLASS.import(py, "outcap._errors", "StructuredError")?.call((), Some(fields.cast()?))
    };
    make().map_or_else(|failure| failure, PyErr::from_value)
}

/// Calls the core with the GIL held.
pub fn enter<T>(py: Python<'_>, call: impl FnOnce() -> outcap::Result<T>) -> PyResult<T> {
    guard(call).map_err(|error| raise(py, &error))
}

/// Calls the core while other threads run.
pub fn detached<T: Send>(
    py: Python<'_>,
    call: impl FnOnce() -> outcap::Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| guard(call)).map_err(|error| raise(py, &error))
}

/// Calls the core on `size` bytes of input, letting other threads run if that is worth it.
pub fn sized<T: Send>(
    py: Python<'_>,
    size: usize,
    call: impl FnOnce() -> outcap::Result<T> + Send,
) -> PyResult<T> {
    if size < SMALL { enter(py, call) } else { detached(py, call) }
}

/// Reads keyword arguments as options.
pub fn options<T: OptionSet>(keywords: &Bound<'_, PyDict>) -> PyResult<T> {
    if keywords.is_empty() {
        return Ok(T::default());
    }
    let json = values::to_options_json(keywords.as_any())?;
    enter(keywords.py(), || T::from_json(&json, Spelling::Snake))
}

/// A string as UTF-8, with U+FFFD for each lone surrogate.
pub fn utf8<'a>(text: &'a Bound<'_, PyString>) -> PyResult<Cow<'a, str>> {
    text.to_str().map(Cow::from).or_else(|_| {
        let bytes = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
        let units = bytes.cast::<PyBytes>()?.as_bytes().as_chunks().0.iter().copied();
        let characters = char::decode_utf16(units.map(u16::from_le_bytes));
        Ok(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
    })
}

/// Reads an argument that must be a string.
pub fn string<'a>(name: &str, value: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, str>> {
    let wrong = |_| raise(value.py(), &codes::invalid_argument(name, "a string"));
    utf8(value.cast().map_err(wrong)?)
}

/// The bytes of a string or a bytes-like value, or `None` for any other value.
pub fn bytes<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Option<Cow<'a, [u8]>>> {
    Ok(if let Ok(text) = value.cast::<PyString>() {
        Some(match utf8(text)? {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        })
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        Some(bytes.as_bytes().into())
    } else if value.is_instance_of::<PyByteArray>() || value.is_instance_of::<PyMemoryView>() {
        // A copy, since another thread may change these while the GIL is released.
        Some(PyByteArray::from(value)?.to_vec().into())
    } else {
        None
    })
}

/// A result as a `Reply`: a dict that reads like its JSON. Bare data is a plain value.
pub fn reply<'py>(py: Python<'py>, result: &impl Forms) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let json = result.to_json();
    if result.is_bare() {
        return objects::from_json(py, &json);
    }
    let reply = CLASS.import(py, "outcap._reply", "Reply")?.call0()?;
    objects::fill(reply.cast()?, &json)?;
    reply.setattr(intern!(py, "_json"), json)?;
    reply.setattr(intern!(py, "_text"), result.to_text())?;
    Ok(reply)
}
