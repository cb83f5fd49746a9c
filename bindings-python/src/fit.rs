//! `fit`, and the writers behind streamed input.

use std::sync::{Mutex, PoisonError};

use outcap::error::codes;
use outcap::fit::{self as core, FitOptions, Fitter, Input};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyDict, PyList, PyString};

use crate::boundary::{self, detached, enter, raise};
use crate::values;

/// A longer list crosses in slices, so that its JSON is never held whole.
const SLICE: usize = 512;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Writer>()?;
    module.add_function(wrap_pyfunction!(fit, module)?)?;
    module.add_function(wrap_pyfunction!(refuse_async, module)?)
}

#[pyfunction]
fn fit<'py>(data: &Bound<'py, PyAny>, options: &Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let (py, mut options) = (data.py(), boundary::options::<FitOptions>(options)?);
    if let Ok(list) = data.cast_exact::<PyList>()
        && list.len() > SLICE
    {
        let mut writer = enter(py, || core::RecordWriter::new(&options))?;
        for start in (0..list.len()).step_by(SLICE) {
            py.check_signals()?;
            let json = values::to_json(&list.get_slice(start, start + SLICE))?;
            enter(py, || writer.write_all(json.into()))?;
        }
        return boundary::reply(py, &detached(py, || writer.finish())?);
    }
    let (input, bytes) = match boundary::bytes(data)? {
        Some(bytes) => (Input::Text, bytes),
        None => (Input::Json, values::to_json(data)?.into_bytes().into()),
    };
    // Only bytes are still to be decoded.
    if input == Input::Json || data.is_instance_of::<PyString>() {
        options.clean.encoding = None;
    }
    let size = if options.select.jq_filter.is_some() { usize::MAX } else { bytes.len() };
    boundary::reply(py, &boundary::sized(py, size, || core::fit(input, &bytes, &options))?)
}

/// Raises the error for data that only `afit` can wait for.
#[pyfunction]
fn refuse_async(py: Python<'_>) -> PyResult<()> {
    Err(raise(py, &codes::async_input("afit")))
}

enum Sink {
    Records(Box<core::RecordWriter>),
    Text(Fitter),
}

/// A reply whose data comes in pieces.
#[pyclass(frozen, module = "outcap._native")]
struct Writer {
    sink: Mutex<Option<Sink>>,
    is_text: bool,
}

#[pymethods]
impl Writer {
    #[new]
    fn new(is_text: bool, options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, options) = (options.py(), boundary::options(options)?);
        let sink = enter(py, || match is_text {
            true => Fitter::new(Input::Text, &options).map(Sink::Text),
            false => Ok(Sink::Records(core::RecordWriter::new(&options)?.into())),
        })?;
        Ok(Self { sink: Some(sink).into(), is_text })
    }

    /// Takes a record, or a piece of the text.
    fn write(&self, item: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = item.py();
        let wrong = || raise(py, &codes::invalid_argument("chunk", "a string or bytes"));
        let bytes = match self.is_text {
            true => boundary::bytes(item)?.ok_or_else(wrong)?,
            false => values::to_json(item)?.into_bytes().into(),
        };
        let mut sink = self.sink.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        enter(py, || match sink.as_mut().ok_or_else(codes::writer_closed)? {
            Sink::Records(writer) => writer.write(&bytes),
            Sink::Text(fitter) => fitter.push(&bytes),
        })
    }

    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let sink = self.take(py);
        let reply = detached(py, || match sink.ok_or_else(codes::writer_closed)? {
            Sink::Records(writer) => writer.finish(),
            Sink::Text(fitter) => fitter.finish(),
        })?;
        boundary::reply(py, &reply)
    }

    fn close(&self, py: Python<'_>) {
        self.take(py);
    }
}

impl Writer {
    fn take(&self, py: Python<'_>) -> Option<Sink> {
        self.sink.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner).take()
    }
}
