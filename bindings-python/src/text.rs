//! `clean`.

use outcap::error::codes;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(clean, module)?)
}

#[pyfunction]
fn clean(text: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>) -> PyResult<String> {
    let (py, options) = (text.py(), boundary::options(options)?);
    if let Ok(text) = text.cast() {
        let text = boundary::utf8(text)?;
        return boundary::sized(py, text.len(), || outcap::text::clean_text(&text, &options));
    }
    let wrong = || boundary::raise(py, &codes::invalid_argument("text", "a string or bytes"));
    let bytes = boundary::bytes(text)?.ok_or_else(wrong)?;
    boundary::sized(py, bytes.len(), || outcap::text::clean(&bytes, &options))
}
