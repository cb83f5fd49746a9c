//! `capture` and `protect_stdout`. outcap/_hooks.py puts the hooks in place.

use std::borrow::Cow;
use std::os::fd::AsRawFd;

use outcap::options::{OptionSet, Spelling};
use outcap::prints::{self, Outcome, Warning};
use outcap::sys::stream::Stream;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMemoryView, PyString};

use crate::boundary::{self, detached, enter, sized, utf8};
use crate::{objects, values};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Prints>()?;
    module.add_class::<Hook>()?;
    module.add_function(wrap_pyfunction!(protect_stdout, module)?)
}

fn stream(index: usize) -> Stream {
    if index == 0 { Stream::Stdout } else { Stream::Stderr }
}

fn outcome(success: bool, words: Vec<Bound<'_, PyString>>) -> PyResult<Outcome> {
    let words = words.iter().map(|word| utf8(word).map(Cow::into_owned));
    Ok(Outcome::from_words(success, words.collect::<PyResult<_>>()?))
}

/// One capture.
#[pyclass(frozen, module = "outcap._native")]
struct Prints(prints::Prints);

#[pymethods]
impl Prints {
    #[new]
    fn new(options: &Bound<'_, PyDict>, parent: Option<&Self>) -> PyResult<Self> {
        let (py, options) = (options.py(), boundary::options::<prints::PrintsOptions>(options)?);
        let may_wait = options.fd;
        let start = || prints::Prints::start(options, parent.map(|parent| &parent.0)).map(Self);
        if may_wait { detached(py, start) } else { enter(py, start) }
    }

    /// Whether this capture, or one around it, still takes the stream.
    fn takes(&self, index: usize) -> bool {
        self.0.takes(stream(index))
    }

    fn is_empty(&self, py: Python<'_>) -> PyResult<bool> {
        enter(py, || Ok(self.0.printed()?.size() == 0))
    }

    /// Takes a warning, and gives what is left to show.
    fn warn(&self, kind: String, message: &Bound<'_, PyString>) -> PyResult<Option<String>> {
        let warning = Warning { kind, message: utf8(message)?.into_owned() };
        let left = enter(message.py(), || Ok(self.0.warn(warning)))?;
        Ok(left.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Ends the capture, and gives what is left to show of each stream.
    fn finish(&self, py: Python<'_>) -> PyResult<(Cow<'_, str>, Cow<'_, str>)> {
        let finish = || Ok(self.0.finish());
        let printed =
            if self.0.has_descriptors() { detached(py, finish) } else { enter(py, finish) }?;
        Ok(Stream::BOTH.map(|stream| String::from_utf8_lossy(printed.unshown(stream))).into())
    }

    fn stream(&self, py: Python<'_>, index: usize) -> PyResult<String> {
        self.read(py, |printed| printed.stream(stream(index)))
    }

    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        objects::from_json(py, &self.read(py, |printed| Ok(printed.warnings_json()))?)
    }

    fn text(
        &self,
        py: Python<'_>,
        success: bool,
        words: Vec<Bound<'_, PyString>>,
    ) -> PyResult<String> {
        let outcome = outcome(success, words)?;
        self.read(py, |printed| printed.to_text(&outcome))
    }

    fn fit<'py>(
        &self,
        success: bool,
        words: Vec<Bound<'py, PyString>>,
        options: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (outcome, json) = (outcome(success, words)?, values::to_json(options.as_any())?);
        let reply = self.read(options.py(), |printed| {
            printed.fit(&outcome, printed.options().with_json(&json, Spelling::Snake)?)
        })?;
        boundary::reply(options.py(), &reply)
    }
}

impl Prints {
    fn read<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&prints::Printed) -> outcap::Result<T> + Send,
    ) -> PyResult<T> {
        let printed = enter(py, || self.0.printed())?;
        sized(py, printed.size() as usize, || call(printed))
    }
}

/// Stands in for the `write` method of a standard stream, or of its buffer.
#[pyclass(frozen, module = "outcap._native")]
struct Hook {
    stream: Stream,
    original: Py<PyAny>,
    /// Gives the calling task's capture, or `None`.
    current: Py<PyAny>,
    /// Makes a call that no capture sees.
    outside: Py<PyAny>,
}

#[pymethods]
impl Hook {
    #[new]
    fn new(index: usize, original: Py<PyAny>, current: Py<PyAny>, outside: Py<PyAny>) -> Self {
        Self { stream: stream(index), original, current, outside }
    }

    #[pyo3(signature = (data, /))]
    fn write_text<'py>(&self, data: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = data.py();
        let current = self.current.bind(py).call0()?;
        let (Ok(prints), Ok(string)) = (current.cast_exact::<Prints>(), data.cast()) else {
            return self.original.bind(py).call1((data,));
        };
        let text = utf8(string)?;
        match enter(py, || Ok(prints.get().0.write(self.stream, (*text).into())))? {
            None => {}
            Some(Cow::Borrowed(_)) => self.show(data)?,
            Some(Cow::Owned(left)) => {
                self.show(&PyString::new(py, &String::from_utf8_lossy(&left)))?
            }
        }
        Ok(data.len()?.into_pyobject(py)?.into_any())
    }

    #[pyo3(signature = (data, /))]
    fn write_bytes<'py>(&self, data: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = data.py();
        let current = self.current.bind(py).call0()?;
        let Ok(prints) = current.cast_exact::<Prints>() else {
            return self.original.bind(py).call1((data,));
        };
        let owned = match data.cast::<PyBytes>() {
            Ok(bytes) => bytes.clone(),
            Err(_) => PyMemoryView::from(data)?.call_method0("tobytes")?.cast_into()?,
        };
        let bytes = owned.as_bytes();
        if let Some(left) = enter(py, || Ok(prints.get().0.write(self.stream, bytes.into())))? {
            self.show(&PyBytes::new(py, &left))?;
        }
        Ok(bytes.len().into_pyobject(py)?.into_any())
    }
}

impl Hook {
    fn show(&self, data: &Bound<'_, PyAny>) -> PyResult<()> {
        self.outside.call1(data.py(), (&self.original, data)).map(drop)
    }
}

/// The protocol's descriptor, which stays open for good.
#[pyfunction]
fn protect_stdout(py: Python<'_>) -> PyResult<i32> {
    detached(py, || Ok(prints::protect_stdout()?.as_raw_fd()))
}
