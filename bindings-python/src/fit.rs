//! `fit`.

use outcap::fit::{FitOptions, Input};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{boundary, values};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit, module)?)
}

#[pyfunction]
fn fit<'py>(data: &Bound<'py, PyAny>, options: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (data.py(), boundary::options::<FitOptions>(options)?);
    let (input, bytes) = match boundary::bytes(data)? {
        Some(bytes) => (Input::Text, bytes),
        None => (Input::Json, values::to_json(data)?.into_bytes().into()),
    };
    let reply = boundary::sized(py, bytes.len(), || outcap::fit::fit(input, &bytes, &options))?;
    boundary::reply(py, &reply)
}
