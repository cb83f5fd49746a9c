//! The `write` methods that cover those of the standard streams.

use std::borrow::Cow;

use outcap::error::guard;
use outcap::sys::stream::Stream;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyMemoryView, PyString};

use super::{Prints, stream};
use crate::boundary::{enter, utf8};

/// Stands in for the `write` method of a standard stream, or of its buffer.
#[pyclass(frozen, module = "outcap._native")]
pub struct Hook {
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

    /// The `write` of a text stream. `print` calls it twice a line, so it is a plain C function:
    /// PyO3's handling of arguments would cost as much as the work.
    #[getter]
    fn write_text<'py>(hook: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        static mut METHOD: ffi::PyMethodDef = ffi::PyMethodDef {
            ml_name: c"write".as_ptr(),
            ml_meth: ffi::PyMethodDefPointer { PyCFunction: write_text },
            ml_flags: ffi::METH_O,
            ml_doc: std::ptr::null(),
        };
        // SAFETY: the definition is never written to, and the call gives a new reference or null.
        unsafe {
            let method = ffi::PyCFunction_New(&raw mut METHOD, hook.as_ptr());
            Bound::from_owned_ptr_or_err(hook.py(), method)
        }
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
    /// The usual case: text that the calling task's capture only has to keep.
    #[inline]
    fn try_append(&self, data: &Bound<'_, PyAny>) -> Option<usize> {
        let current = self.current.bind(data.py()).call0().ok()?;
        let prints = &current.cast_exact::<Prints>().ok()?.get().0;
        let text = data.cast_exact::<PyString>().ok()?.to_str().ok()?;
        guard(|| Ok(prints.try_append(self.stream, text))).ok()?.then(|| data.len().unwrap_or(0))
    }

    fn deliver<'py>(&self, data: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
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

    fn show(&self, data: &Bound<'_, PyAny>) -> PyResult<()> {
        self.outside.call1(data.py(), (&self.original, data)).map(drop)
    }
}

/// # Safety
/// The thread is attached, `hook` is a [`Hook`], and both objects outlive the call.
unsafe extern "C" fn write_text(
    hook: *mut ffi::PyObject,
    data: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls a method so, and `Hook::write_text` binds this one to a `Hook`.
    let (hook, data) = unsafe {
        let py = Python::assume_attached();
        (Borrowed::from_ptr(py, hook).cast_unchecked::<Hook>(), Borrowed::from_ptr(py, data))
    };
    if let Some(length) = hook.get().try_append(&data) {
        let Ok(length) = length.into_pyobject(data.py());
        return length.into_ptr();
    }
    // SAFETY: the thread is attached already. PyO3 must know that before it handles an error.
    unsafe {
        Python::attach_unchecked(|py| {
            let written = hook.get().deliver(&data).map_err(|error| error.restore(py));
            written.map_or(std::ptr::null_mut(), Bound::into_ptr)
        })
    }
}
