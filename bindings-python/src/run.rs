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
        options: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let (py, keywords) = (argv.py(), options);
        let argv = words(argv)
            .map_err(|_| raise(py, &codes::invalid_argument("argv", "a list of strings")))?;
        let mut options: RunOptions = boundary::options(keywords)?;
        restore_bytes(&mut options, keywords)?;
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

/// Options cross as JSON, which cannot carry the bytes that Python keeps as lone surrogates. This
/// reads again those that a command sees.
fn restore_bytes(options: &mut RunOptions, keywords: &Bound<'_, PyAny>) -> PyResult<()> {
    // The options have been checked, so what is no word is a member of an enum.
    let exact = |it: Bound<'_, PyAny>| word(&it).or_else(|_| word(&it.getattr("value")?));
    let wrong = |name, expected| raise(keywords.py(), &codes::invalid_option(name, expected));
    if options.cwd.is_some() {
        let cwd = exact(keywords.get_item("cwd")?).map_err(|_| wrong("cwd", "a path".into()))?;
        options.cwd = Some(cwd.into());
    }
    if !options.env.is_empty() {
        let changes = keywords.get_item("env")?.cast_into::<PyDict>()?.into_iter();
        let value = |it: Bound<'_, PyAny>| (!it.is_none()).then(|| exact(it)).transpose();
        let env: PyResult<Env> = changes.map(|(name, it)| Ok((exact(name)?, value(it)?))).collect();
        options.env = env.map_err(|_| wrong("env", Env::expected()))?;
    }
    let secrets = &mut options.fit.clean.secrets;
    if secrets.iter().any(|secret| secret.contains(char::REPLACEMENT_CHARACTER)) {
        // The command prints the bytes, and they decode to other text than the surrogates did.
        let given = keywords.get_item("secrets")?.try_iter()?.filter_map(|it| exact(it.ok()?).ok());
        secrets.extend(given.map(|bytes| bytes.to_string_lossy().into_owned()));
    }
    Ok(())
}
