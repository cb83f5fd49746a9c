//! The methods that say one message, as plain `METH_O` functions.
//!
//! PyO3's parsing of arguments takes as long as keeping a message. So the usual case, a string that
//! is not shown, is handled here, and every other goes on to `Capture::say`.

use std::ffi::CStr;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use outcap::capture::{Event, Kind};
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;

use super::{Any, Capture, Scope};
use crate::boundary::enter;
use crate::values::exact_str;

/// Adds the methods to the class.
pub fn add(py: Python<'_>) -> PyResult<()> {
    macro_rules! add {
        ($($name:literal: $kind:ident, $doc:literal;)*) => {$({
            let doc = concat!($name, "($self, message, /)\n--\n\n", $doc, "\0");
            add_method(py, concat!($name, "\0"), doc, say::<{ Kind::$kind as usize }>)?;
        })*};
    }
    add! {
        "success": Success, "Say that something went well.";
        "info": Info, "Say something.";
        "warn": Warning, "Warn, on stderr.";
        "debug": Debug, "Say something that is shown only at debug verbosity.";
        "raw": Raw, "Say text without a prefix or a colour.";
    }
    Ok(())
}

fn add_method(
    py: Python<'_>,
    name: &'static str,
    doc: &'static str,
    call: ffi::PyCFunction,
) -> PyResult<()> {
    let [name, doc] =
        [name, doc].map(|text| CStr::from_bytes_with_nul(text.as_bytes()).expect("one NUL"));
    let definition = Box::leak(Box::new(ffi::PyMethodDef {
        ml_name: name.as_ptr(),
        ml_meth: ffi::PyMethodDefPointer { PyCFunction: call },
        ml_flags: ffi::METH_O,
        ml_doc: doc.as_ptr(),
    }));
    let class = py.get_type::<Capture>();
    // SAFETY: the definition and its strings are never freed, and the call gives a new reference.
    let method = unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::PyDescr_NewMethod(class.as_type_ptr(), definition))
    }?;
    class.setattr(name, method)
}

unsafe extern "C" fn say<const KIND: usize>(
    this: *mut PyObject,
    message: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls a method attached and with live arguments, and its descriptor has checked
    // that `this` is a `Capture`.
    let (py, this, message) = unsafe {
        let py = Python::assume_attached();
        (
            py,
            Borrowed::from_ptr(py, this).cast_unchecked::<Capture>(),
            Borrowed::from_ptr(py, message),
        )
    };
    let (this, kind) = (this.get(), Kind::ALL[KIND]);
    let said = catch_unwind(AssertUnwindSafe(|| match keep(this, kind, &message) {
        Some(()) => Ok(()),
        // Unless PyO3 knows that we are attached, it puts off freeing what is dropped.
        None => Python::attach(|_| this.say(kind, &message, "")),
    }));
    match said.unwrap_or_else(|panic| enter(py, || resume_unwind(panic))) {
        Ok(()) => py.None().into_ptr(),
        Err(error) => {
            error.restore(py);
            std::ptr::null_mut()
        }
    }
}

/// Keeps `message` if this is the usual case.
#[inline(always)]
fn keep(capture: &Capture, kind: Kind, message: &Any<'_>) -> Option<()> {
    let event = Event::text(kind, exact_str(message)?);
    let scope = Scope::current(message.py()).ok()?;
    let scope = scope.as_ref().map(Bound::get);
    let capture = capture.stand_in(scope).map_or(capture, Py::get);
    let mut log = capture.core.lock();
    (!log.display.shows(kind)).then(|| log.keep_unseen(Scope::command_of(scope, capture), &event))
}
