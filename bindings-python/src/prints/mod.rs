//! `capture` and `protect_stdout`. outcap/_hooks.py puts the hooks in place.

mod hook;

use std::borrow::Cow;
use std::os::fd::AsRawFd;

use outcap::options::{OptionSet, Spelling};
use outcap::prints::{self, Outcome, Warning};
use outcap::sys::stream::Stream;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::boundary::{self, detached, enter, sized, utf8};
use crate::{objects, values};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Prints>()?;
    module.add_class::<hook::Hook>()?;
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
        let (outcome, json) =
            (outcome(success, words)?, values::to_options_json(options.as_any())?);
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

/// The protocol's descriptor, which stays open for good.
#[pyfunction]
fn protect_stdout(py: Python<'_>) -> PyResult<i32> {
    detached(py, || Ok(prints::protect_stdout()?.as_raw_fd()))
}
