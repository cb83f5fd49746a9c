//! A host's own errors, which cross as dicts.

use outcap::Error;
use pyo3::prelude::*;

use crate::boundary::{enter, string};
use crate::objects::from_json;
use crate::values::to_json;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(check_error, module)?)?;
    module.add_function(wrap_pyfunction!(error_from_exception, module)?)?;
    module.add_class::<Catalogue>()
}

fn fields<'py>(
    py: Python<'py>,
    make: impl FnOnce() -> outcap::Result<Error>,
) -> PyResult<Bound<'py, PyAny>> {
    from_json(py, &enter(py, make)?.to_json())
}

#[pyfunction]
fn check_error<'py>(error: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let json = to_json(error)?;
    fields(error.py(), || Error::from_json(&json))
}

#[pyfunction]
fn error_from_exception<'py>(
    type_name: &str,
    message: &Bound<'py, PyAny>,
    code: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, message) = (message.py(), string("message", message)?);
    let code: String = code.extract().unwrap_or_default();
    fields(py, || Ok(Error::from_exception(type_name, &message, &code)))
}

#[pyclass(frozen)]
struct Catalogue(outcap::error::Catalogue);

#[pymethods]
impl Catalogue {
    #[new]
    fn new(entries: &Bound<'_, PyAny>) -> PyResult<Self> {
        let json = to_json(entries)?;
        enter(entries.py(), || outcap::error::Catalogue::from_json(&json).map(Self))
    }

    fn error<'py>(
        &self,
        code: &Bound<'py, PyAny>,
        context: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, code, context) = (code.py(), string("code", code)?, to_json(context)?);
        fields(py, || self.0.error(&code, &context))
    }
}
