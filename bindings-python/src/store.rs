//! `read`, `grep` and `cleanup`.

use outcap::page::{self, ReadOptions};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary::{self, detached, reply, string};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read, module)?)?;
    module.add_function(wrap_pyfunction!(grep, module)?)?;
    module.add_function(wrap_pyfunction!(cleanup, module)?)
}

#[pyfunction]
fn read<'py>(id: &Bound<'py, PyAny>, options: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let (py, id, options) =
        (id.py(), string("id", id)?, boundary::options::<ReadOptions>(options)?);
    if !options.is_whole() {
        return reply(py, &detached(py, || page::read(&id, &options))?);
    }
    let bytes = detached(py, || page::read_whole(&id, &options)?.into_bytes())?;
    match options.raw {
        true => bytes.into_bound_py_any(py),
        false => String::from_utf8_lossy(&bytes).into_bound_py_any(py),
    }
}

#[pyfunction]
fn grep<'py>(
    id: &Bound<'py, PyAny>,
    pattern: &Bound<'py, PyAny>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, id, pattern) = (id.py(), string("id", id)?, string("pattern", pattern)?);
    let options = boundary::options(options)?;
    reply(py, &detached(py, || page::grep(&id, &pattern, &options))?)
}

#[pyfunction]
fn cleanup<'py>(options: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let (py, options) = (options.py(), boundary::options(options)?);
    reply(py, &detached(py, || outcap::store::cleanup(&options))?)
}
