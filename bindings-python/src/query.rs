//! `query` and `aquery`, and the way to the child that runs filters.

use std::ffi::OsString;
use std::sync::{Mutex, PoisonError};

use outcap::process::{Cancel, Command};
use outcap::query;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary::{self, detached, enter, string};
use crate::run::PATIENCE;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Query>()?;
    module.add_function(wrap_pyfunction!(set_command, module)?)
}

/// Says that `argv` starts the `outcap` command.
#[pyfunction]
fn set_command(argv: Vec<OsString>) {
    outcap::filter::set_command(Command::new(argv));
}

/// A running query. Its filter is killed if this goes first.
#[pyclass(frozen, module = "outcap._native")]
struct Query {
    query: Mutex<Option<query::Query>>,
    cancel: Cancel,
}

#[pymethods]
impl Query {
    #[new]
    fn new(
        id: &Bound<'_, PyAny>,
        filter: &Bound<'_, PyAny>,
        options: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let (py, options) = (id.py(), boundary::options(options)?);
        let (id, filter) = (string("id", id)?, string("filter", filter)?);
        enter(py, || {
            let cancel = Cancel::new()?;
            let query = query::Query::start(&id, &filter, &options, Some(cancel.clone()))?;
            Ok(Self { query: Some(query).into(), cancel })
        })
    }

    /// Waits for the reply, letting signal handlers run. Only the first call has one to give.
    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let query = self.query.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(mut query) = query else { return Ok(None) };
        while !detached(py, || query.step(Some(PATIENCE)))? {
            py.check_signals()?;
        }
        boundary::reply(py, &detached(py, || query.finish())?).map(Some)
    }

    fn cancel(&self) {
        self.cancel.cancel();
    }
}
