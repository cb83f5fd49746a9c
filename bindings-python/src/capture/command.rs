//! Commands and calls, and the context variable that follows them through tasks.

use std::sync::atomic::Ordering::Relaxed;

use outcap::capture::{CommandId, ExecuteOptions, Execution, View};
use outcap::error::codes;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use super::{Any, Capture, Logged};
use crate::boundary::{self, enter, sized};
use crate::objects;

/// The `get` and `set` of the variable that holds the [`Scope`]. It is made by the first command.
static VARIABLE: PyOnceLock<[Py<PyAny>; 2]> = PyOnceLock::new();

/// A command in progress, and those around it.
#[pyclass(frozen)]
pub struct Scope {
    capture: Py<Capture>,
    command: CommandId,
    /// The capture of the innermost `execute_command`.
    pub call: Option<Py<Capture>>,
    outer: Option<Py<Scope>>,
}

impl Scope {
    #[inline(always)]
    pub fn current(py: Python<'_>) -> PyResult<Option<Bound<'_, Self>>> {
        let Some([get, _]) = VARIABLE.get(py) else { return Ok(None) };
        // SAFETY: the callable is live, and gives a new reference. Only `set` below puts a value
        // in the variable, so one that is not None is a `Scope`.
        unsafe {
            let scope =
                Bound::from_owned_ptr_or_err(py, pyo3::ffi::PyObject_CallNoArgs(get.as_ptr()))?;
            Ok((!scope.is_none()).then(|| scope.cast_into_unchecked()))
        }
    }

    fn set(py: Python<'_>, scope: Option<Py<Self>>) -> PyResult<()> {
        let [_, set] = VARIABLE.get_or_try_init(py, || {
            let default = [("default", py.None())].into_py_dict(py)?;
            let variable =
                py.import("contextvars")?.call_method("ContextVar", ("outcap",), Some(&default))?;
            PyResult::Ok([variable.getattr("get")?.unbind(), variable.getattr("set")?.unbind()])
        })?;
        set.call1(py, (scope,)).map(drop)
    }

    /// The innermost command of `capture` in `scope`.
    #[inline]
    pub fn command_of(scope: Option<&Self>, capture: &Capture) -> CommandId {
        std::iter::successors(scope, |scope| scope.outer.as_ref().map(Py::get))
            .find(|scope| std::ptr::eq(scope.capture.get(), capture))
            .map_or(CommandId::ROOT, |scope| scope.command)
    }

    fn enter(
        py: Python<'_>,
        capture: &Py<Capture>,
        command: CommandId,
        is_call: bool,
    ) -> PyResult<()> {
        let outer = Self::current(py)?.map(Bound::unbind);
        let call = if is_call {
            Some(capture)
        } else {
            outer.as_ref().and_then(|outer| outer.get().call.as_ref())
        };
        let (capture, call) = (capture.clone_ref(py), call.map(|call| call.clone_ref(py)));
        Self::set(py, Some(Py::new(py, Self { capture, command, call, outer })?))
    }

    /// Does nothing where the command is not in progress: a generator may be closed anywhere.
    fn leave(py: Python<'_>, capture: &Py<Capture>, command: CommandId) -> PyResult<()> {
        let scope = Self::current(py)?;
        std::iter::successors(scope.as_ref().map(Bound::get), |scope| {
            scope.outer.as_ref().map(Py::get)
        })
        .find(|scope| scope.capture.is(capture) && scope.command == command)
        .map_or(Ok(()), |scope| {
            Self::set(py, scope.outer.as_ref().map(|outer| outer.clone_ref(py)))
        })
    }
}

/// One run of a command. Enter it again to join it from another thread.
#[pyclass(module = "outcap", frozen)]
pub struct Command {
    capture: Py<Capture>,
    id: CommandId,
    /// The command's name.
    #[pyo3(get)]
    name: String,
}

impl Command {
    pub fn new(capture: Py<Capture>, id: CommandId, name: String) -> Self {
        Self { capture, id, name }
    }
}

#[pymethods]
impl Command {
    fn __enter__(this: Bound<'_, Self>) -> PyResult<Bound<'_, Self>> {
        Scope::enter(this.py(), &this.get().capture, this.get().id, false).map(|()| this)
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        Scope::leave(py, &self.capture, self.id)
    }

    /// A view of this command and the commands inside it.
    #[pyo3(signature = (format = None))]
    pub fn render(&self, py: Python<'_>, format: Option<&Any<'_>>) -> PyResult<String> {
        let format = format.map(|format| boundary::string("format", format)).transpose()?;
        let core = &self.capture.get().core;
        let size = core.lock().memory_bytes();
        sized(py, size, || {
            let view = format.map_or(Ok(View::default()), |name| name.parse())?;
            core.lock().render(self.id, view)
        })
    }

    /// The text view as a reply.
    #[pyo3(signature = (**keywords))]
    pub fn fit<'py>(
        &self,
        py: Python<'py>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Any<'py>> {
        let (core, options) = (&self.capture.get().core, super::options(keywords)?);
        let size = core.lock().memory_bytes();
        boundary::reply(
            py,
            &sized(py, size, || outcap::fit::capture(&core.lock(), self.id, &options))?,
        )
    }

    /// Free this command, the commands inside it, and all that they said.
    pub fn release(&self, py: Python<'_>) -> PyResult<()> {
        enter(py, || {
            self.capture.get().core.lock().release(self.id);
            Ok(())
        })
    }
}

/// One run of `execute_command`.
#[pyclass(module = "outcap._native", frozen)]
pub struct CommandCall {
    capture: Py<Capture>,
    execution: Execution,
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
        let scope = Scope::current(py)?;
        let outer = scope.as_ref().and_then(|scope| scope.get().call.as_ref()).map(Py::get);
        let (execution, log) = enter(py, || {
            Execution::start(&options, outer.map(|outer| outer.core.lock()).as_deref())
        })?;
        Ok(Self { capture: Py::new(py, Capture::from(log))?, execution })
    }

    fn __enter__(&self, py: Python<'_>) -> PyResult<Py<Capture>> {
        Scope::enter(py, &self.capture, CommandId::ROOT, true).map(|()| self.capture.clone_ref(py))
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        self.capture.get().done.store(true, Relaxed);
        Scope::leave(py, &self.capture, CommandId::ROOT)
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
