//! Runs of `execute_command`, and which capture takes what is said during and after one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use outcap::capture::{CommandId, ExecuteOptions, Execution};
use outcap::error::codes;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::{Any, Capture, Logged, Scope};
use crate::boundary::{self, enter};
use crate::objects;

/// What the capture of a call knows of that call.
pub struct Call {
    is_over: AtomicBool,
    /// The capture of the call around it, which takes its late events.
    outer: Option<Py<Capture>>,
}

impl Capture {
    /// Whether this is the capture of a call that has returned.
    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.is_over.load(Relaxed))
    }

    /// The capture that stands for this one in `scope`: during a call, the call's, unless this one
    /// is newer. A call's own is never redirected, since a shared queue may use it amid another call.
    #[inline]
    pub(super) fn stand_in<'a>(&'a self, scope: Option<&'a Scope>) -> Option<&'a Py<Capture>> {
        if self.call.is_some() {
            return self.heir();
        }
        let mut call = scope?.call.as_ref()?;
        if call.get().is_over() {
            call.get().lend_secrets(self);
            call = call.get().heir().filter(|heir| !heir.get().is_over())?;
        }
        (self.born < call.get().born).then(|| self.lend_secrets(call.get())).and(Some(call))
    }

    /// For a call that has returned, the nearest around it that has not, or else the outermost.
    #[inline]
    fn heir(&self) -> Option<&Py<Capture>> {
        let outer = self.call.as_ref().filter(|_| self.is_over())?.outer.as_ref()?;
        self.lend_secrets(outer.get());
        outer.get().heir().or(Some(outer))
    }

    #[inline(never)]
    fn lend_secrets(&self, other: &Capture) {
        let secrets = self.core.lock().secrets().to_vec();
        other.core.lock().add_secrets(&secrets);
    }
}

/// One run of `execute_command`.
#[pyclass(module = "outcap._native", frozen)]
pub struct CommandCall {
    capture: Py<Capture>,
    execution: Execution,
    /// The scope in which it was made.
    before: Option<Py<Scope>>,
}

#[pymethods]
impl CommandCall {
    #[new]
    fn new(name: &Any<'_>, function: &Any<'_>, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, options) = (keywords.py(), boundary::options::<ExecuteOptions>(keywords)?);
        boundary::string("name", name)?;
        if !function.is_callable() {
            return Err(boundary::raise(py, &codes::invalid_argument("fn", "a function")));
        }
        let before = Scope::current(py)?.map(Bound::unbind);
        let outer = before.as_ref().and_then(|scope| scope.get().call.as_ref());
        let outer = outer.map(|call| call.get().heir().unwrap_or(call));
        let (execution, log) = enter(py, || {
            Execution::start(&options, outer.map(|outer| outer.get().core.lock()).as_deref())
        })?;
        let outer = outer.filter(|outer| !outer.get().is_over()).map(|outer| outer.clone_ref(py));
        let capture = Capture { call: Some(Call { is_over: false.into(), outer }), ..log.into() };
        Ok(Self { capture: Py::new(py, capture)?, execution, before })
    }

    fn __enter__(&self, py: Python<'_>) -> PyResult<Py<Capture>> {
        Scope::enter(py, &self.capture, CommandId::ROOT).map(|()| self.capture.clone_ref(py))
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        self.capture.get().call.iter().for_each(|call| call.is_over.store(true, Relaxed));
        Scope::leave(py, &self.capture, CommandId::ROOT, self.before.as_ref())
    }

    /// Raises if the command was async, and so has not run.
    fn refuse_coroutine(&self, returned: &Any<'_>) -> PyResult<()> {
        if returned.get_type().name()? != "coroutine" {
            return Ok(());
        }
        returned.call_method0("close")?;
        let expected = "a plain function; pass an async one to aexecute_command";
        Err(boundary::raise(returned.py(), &codes::invalid_argument("fn", expected)))
    }

    /// The result, given what the command raised.
    fn finish<'py>(&self, py: Python<'py>, raised: Option<&Any<'py>>) -> PyResult<Any<'py>> {
        let raised = raised.map(Logged::of).transpose()?;
        let raised = raised.as_ref().map(Logged::payload);
        let json =
            enter(py, || self.execution.finish(&mut self.capture.get().core.lock(), None, raised))?;
        objects::from_json(py, &json)
    }
}
