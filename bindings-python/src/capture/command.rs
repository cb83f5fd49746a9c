//! Commands, and the context variable that follows them through tasks.

use outcap::capture::{CommandId, View};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use super::{Any, Capture};
use crate::boundary::{self, enter};

/// The `get` and `set` of the variable that holds the [`Scope`]. It is made by the first command.
static VARIABLE: PyOnceLock<[Py<PyAny>; 2]> = PyOnceLock::new();

/// A command in progress, and those around it.
#[pyclass(frozen)]
pub struct Scope {
    capture: Py<Capture>,
    command: CommandId,
    /// The capture of the innermost `execute_command`, which may have returned.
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

    /// Enters a command. The root command of a capture is its call.
    pub fn enter(py: Python<'_>, capture: &Py<Capture>, command: CommandId) -> PyResult<()> {
        let mut outer = Self::current(py)?.map(Bound::unbind);
        let call = if command == CommandId::ROOT {
            // Else calls that each schedule the next would all be kept.
            while let Some(over) = outer.take_if(|scope| scope.get().capture.get().is_over()) {
                outer = over.get().outer.as_ref().map(|next| next.clone_ref(py));
            }
            Some(capture)
        } else {
            outer.as_ref().and_then(|outer| outer.get().call.as_ref())
        };
        let (capture, call) = (capture.clone_ref(py), call.map(|call| call.clone_ref(py)));
        Self::set(py, Some(Py::new(py, Self { capture, command, call, outer })?))
    }

    /// Goes back to `before`, or else to the scope around the command. It does nothing where the
    /// command is not in progress: a generator may be closed anywhere.
    pub fn leave(
        py: Python<'_>,
        capture: &Py<Capture>,
        command: CommandId,
        before: Option<&Py<Self>>,
    ) -> PyResult<()> {
        let scope = Self::current(py)?;
        std::iter::successors(scope.as_ref().map(Bound::get), |scope| {
            scope.outer.as_ref().map(Py::get)
        })
        .find(|scope| scope.capture.is(capture) && scope.command == command)
        .map_or(Ok(()), |scope| {
            Self::set(py, before.or(scope.outer.as_ref()).map(|outer| outer.clone_ref(py)))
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
        Scope::enter(this.py(), &this.get().capture, this.get().id).map(|()| this)
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python<'_>, _exception: &Bound<'_, PyTuple>) -> PyResult<()> {
        Scope::leave(py, &self.capture, self.id, None)
    }

    /// A view of this command and the commands inside it.
    #[pyo3(signature = (format = None))]
    pub fn render(&self, py: Python<'_>, format: Option<&Any<'_>>) -> PyResult<String> {
        let format = format.map(|format| boundary::string("format", format)).transpose()?;
        self.capture.get().read(py, |log| {
            let view = format.map_or(Ok(View::default()), |name| name.parse())?;
            log.render(self.id, view)
        })
    }

    /// The text view as a reply.
    #[pyo3(signature = (**keywords))]
    pub fn fit<'py>(
        &self,
        py: Python<'py>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Any<'py>> {
        let options = super::options(keywords)?;
        let fit = |log: &mut _| outcap::fit::capture(log, self.id, &options);
        boundary::reply(py, &self.capture.get().read(py, fit)?)
    }

    /// Free this command, the commands inside it, and all that they said.
    pub fn release(&self, py: Python<'_>) -> PyResult<()> {
        enter(py, || {
            self.capture.get().core.lock().release(self.id);
            Ok(())
        })
    }
}
