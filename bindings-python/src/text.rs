//! `clean`.

use std::borrow::Cow;

use outcap::error::codes;
use outcap::text;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::boundary;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(clean, module)?)
}

#[pyfunction]
fn clean<'py>(
    input: &Bound<'py, PyAny>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyString>> {
    let (py, options) = (input.py(), boundary::options(options)?);
    if let Ok(string) = input.cast::<PyString>() {
        let text = boundary::utf8(string)?;
        let cleaned = boundary::sized(py, text.len(), || text::clean_text(&text, &options))?;
        let is_same = matches!((&text, &cleaned), (Cow::Borrowed(_), Cow::Borrowed(_)))
            && input.is_exact_instance_of::<PyString>();
        return Ok(if is_same { string.clone() } else { PyString::new(py, &cleaned) });
    }
    let wrong = || boundary::raise(py, &codes::invalid_argument("text", "a string or bytes"));
    let bytes = boundary::bytes(input)?.ok_or_else(wrong)?;
    Ok(PyString::new(py, &boundary::sized(py, bytes.len(), || text::clean(&bytes, &options))?))
}
