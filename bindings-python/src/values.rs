//! Writes Python values as JSON text.

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// Any value as JSON text.
pub fn to_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let py = value.py();
    let keywords = [("default", py.import("builtins")?.getattr("str")?)].into_py_dict(py)?;
    py.import("json")?.call_method("dumps", (value,), Some(&keywords))?.extract()
}
