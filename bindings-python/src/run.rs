//! `run` and `arun`.

use std::ffi::OsString;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use outcap::error::codes;
use outcap::options::OptionValue;
use outcap::process::{Cancel, Env, Input};
use outcap::run::{self, RunOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary::{self, detached, enter, raise};

/// How long Python may go without running its signal handlers.
pub const PATIENCE: Duration = Duration::from_millis(100);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Run>()
}

/// A running command. Its process group is killed if this goes before the command has ended.
#[pyclass(frozen, module = "outcap._native")]
struct Run {
    run: Mutex<Option<run::Run>>,
    cancel: Cancel,
}

#[pymethods]
impl Run {
    #[new]
    fn new(
        argv: &Bound<'_, PyAny>,
        input: Option<&Bound<'_, PyAny>>,
        keywords: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let py = argv.py();
        let argv = words(argv)
            .map_err(|_| raise(py, &codes::invalid_argument("argv", "a list of strings")))?;
        let mut options: RunOptions = boundary::options(keywords)?;
        // Options cross as JSON, which cannot carry the bytes that Python keeps as lone surrogates.
        if options.cwd.is_some() {
            let cwd = word(&keywords.as_any().get_item("cwd")?);
            options.cwd = cwd.map(Into::into).ok().or(options.cwd);
        }
        if !options.env.is_empty() {
            options.env = variables(keywords.as_any().get_item("env")?.cast()?)
                .map_err(|_| raise(py, &codes::invalid_option("env", Env::expected())))?;
        }
        if let Some(input) = input {
            let wrong = || raise(py, &codes::invalid_option("input", "a string or bytes"));
            options.input = Input::Bytes(boundary::bytes(input)?.ok_or_else(wrong)?.into());
        }
        // The GIL keeps other threads from changing the environment while it is read.
        enter(py, || {
            let cancel = Cancel::new()?;
            let run = run::Run::start(argv, options, Some(cancel.clone()))?;
            Ok(Self { run: Some(run).into(), cancel })
        })
    }

    /// Works for a moment. True once the command has ended.
    fn step(&self, py: Python<'_>) -> PyResult<bool> {
        detached(py, || match &mut *self.run.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(run) => Ok(run.step(Some(PATIENCE))?.is_some()),
            None => Ok(true),
        })
    }

    fn cancel(&self) {
        self.cancel.cancel();
    }

    /// Waits for the end, and gives the reply. Only the first call has one to give.
    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let reply = detached(py, || {
            let run = self.run.lock().unwrap_or_else(PoisonError::into_inner).take();
            run.map(run::Run::finish).transpose()
        })?;
        reply.map(|reply| boundary::reply(py, &reply)).transpose()
    }
}

/// A string, bytes or a path, as the OS takes it.
fn word(value: &Bound<'_, PyAny>) -> PyResult<OsString> {
    let decoded = |_| value.py().import("os")?.call_method1("fsdecode", (value,))?.extract();
    value.extract().or_else(decoded)
}

/// One string is not taken for a list of its characters.
fn words(argv: &Bound<'_, PyAny>) -> PyResult<Vec<OsString>> {
    argv.extract::<Vec<Bound<'_, PyAny>>>()?.iter().map(word).collect()
}

fn variables(changes: &Bound<'_, PyDict>) -> PyResult<Env> {
    let value = |it: Bound<'_, PyAny>| (!it.is_none()).then(|| word(&it)).transpose();
    changes.iter().map(|(name, it)| Ok((word(&name)?, value(it)?))).collect()
}
