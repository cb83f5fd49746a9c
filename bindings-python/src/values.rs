//! Turns any Python value into JSON text, with the spellings of [`outcap::value`].
//!
//! The types that JSON has are walked here. `outcap._values` reduces the rare ones to those.

use outcap::json::{MAX_DEPTH, write_string};
use outcap::value;
use pyo3::exceptions::{PyException, PyMemoryError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple, PyType};
use pyo3::{ffi, intern};

use crate::boundary::utf8;

/// `value` as compact JSON. One that nests too deep stays too deep, for the core to refuse.
pub fn to_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    convert(value, 2 * MAX_DEPTH, false)
}

/// `value` as compact JSON that the core accepts, whatever it is. Only an interrupt gets through.
pub fn to_logged_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    convert(value, MAX_DEPTH, false)
}

/// Options as JSON. Nothing in them is respelt as text: a pattern or a wrapper among the secrets
/// would mask nothing, so it becomes an object, which the core refuses.
pub fn to_options_json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    convert(value, MAX_DEPTH, true)
}

fn convert(value: &Bound<'_, PyAny>, limit: usize, is_options: bool) -> PyResult<String> {
    let mut out = String::with_capacity(256);
    Walk::new(&mut out, limit, is_options).write(value, 0)?;
    Ok(out)
}

struct Walk<'a, 'py> {
    out: &'a mut String,
    limit: usize,
    is_options: bool,
    ancestors: Vec<*mut ffi::PyObject>,
    /// How many cycles have been met.
    cycles: usize,
    /// The containers that hold a cycle, by address. Each is written once, since a graph has too
    /// many paths.
    cyclic: std::collections::BTreeMap<*mut ffi::PyObject, Bound<'py, PyAny>>,
    /// The dataclasses met so far, and the names of their fields.
    dataclasses: Vec<(Bound<'py, PyType>, Bound<'py, PyTuple>)>,
    /// Records mostly share their key objects. These are the first to claim each slot, by address.
    keys: Vec<Option<Key<'py>>>,
}

const KEY_SLOTS: usize = 256;
/// A smaller value is done before remembering its keys would pay.
const REMEMBER_AFTER: usize = 4096;
const KEY_BYTES: usize = 32;

/// A key, held so that its address stays its own, and its JSON with the colon.
struct Key<'py> {
    object: Bound<'py, PyAny>,
    /// Padded, since a copy of fixed size takes no call.
    padded: [u8; KEY_BYTES],
    len: usize,
}

impl<'a, 'py> Walk<'a, 'py> {
    fn new(out: &'a mut String, limit: usize, is_options: bool) -> Self {
        let (ancestors, cyclic, dataclasses, keys) = Default::default();
        Self { out, limit, is_options, ancestors, cycles: 0, cyclic, dataclasses, keys }
    }

    /// Runs no Python code before it owns `value`, so `value` may be borrowed from a container.
    #[inline(always)]
    fn write(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        if let Some(text) = exact_str(value) {
            write_string(self.out, text);
        } else if let Some(integer) = small_integer(value) {
            self.out.push_str(itoa::Buffer::new().format(integer));
        } else if value.is_exact_instance_of::<PyFloat>() {
            // SAFETY: the object is live and exactly a float, for which the call cannot fail.
            value::write_float(self.out, unsafe { ffi::PyFloat_AsDouble(value.as_ptr()) });
        } else if value.is_exact_instance_of::<PyBool>() {
            self.out.push_str(if value.is(&*PyBool::new(value.py(), true)) {
                "true"
            } else {
                "false"
            });
        } else if value.is_none() {
            self.out.push_str("null");
        } else {
            return self.enter(&value.clone(), depth);
        }
        Ok(())
    }

    fn enter(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        let (address, cycles, start) = (value.as_ptr(), self.cycles, self.out.len());
        // The walk holds each ancestor, so one that only its container and this call hold is new.
        // SAFETY: the object is live.
        let is_shared = unsafe { ffi::Py_REFCNT(address) } > 2;
        if (is_shared && self.ancestors.contains(&address))
            || (cycles > 0 && self.cyclic.contains_key(&address))
        {
            self.cycles += 1;
            write_string(self.out, value::CIRCULAR);
            return Ok(());
        }
        // A value that reduces to another makes ancestors without making depth.
        if depth >= self.limit || self.ancestors.len() > 4 * self.limit {
            write_string(self.out, value::TOO_DEEP);
            return Ok(());
        }
        self.ancestors.push(address);
        let written = if value.is_exact_instance_of::<PyDict>() {
            self.dict(value, depth + 1)
        } else if value.is_exact_instance_of::<PyList>() {
            self.array(value, ffi::PyList_Size, ffi::PyList_GetItem, depth + 1)
        } else if value.is_exact_instance_of::<PyTuple>() {
            self.array(value, ffi::PyTuple_Size, ffi::PyTuple_GetItem, depth + 1)
        } else {
            self.instance(value, depth)
        };
        self.ancestors.pop();
        if self.cycles > cycles {
            self.cyclic.insert(address, value.clone());
        }
        written.or_else(|error| self.unreadable(value.py(), error, start))
    }

    /// Replaces what was written from `start` on.
    #[cold]
    fn unreadable(&mut self, py: Python<'py>, error: PyErr, start: usize) -> PyResult<()> {
        if !error.is_instance_of::<PyException>(py) || error.is_instance_of::<PyMemoryError>(py) {
            return Err(error);
        }
        self.out.truncate(start);
        let reason = error.value(py).str().map(|reason| reason.to_string_lossy().into_owned());
        write_string(self.out, &value::unreadable(&reason.unwrap_or_default()));
        Ok(())
    }

    /// `size` and `item` are the C functions for the type of `array`.
    #[inline(always)]
    fn array(
        &mut self,
        array: &Bound<'py, PyAny>,
        size: unsafe extern "C" fn(*mut ffi::PyObject) -> isize,
        item: unsafe extern "C" fn(*mut ffi::PyObject, isize) -> *mut ffi::PyObject,
        depth: usize,
    ) -> PyResult<()> {
        self.out.push('[');
        // SAFETY: `array` is live.
        for index in 0..unsafe { size(array.as_ptr()) } {
            // SAFETY: the call checks the index, and `write` takes an item that is only borrowed.
            let item =
                unsafe { Borrowed::from_ptr_or_err(array.py(), item(array.as_ptr(), index)) };
            // An item's code may have shortened the list.
            let Ok(item) = item else { break };
            self.write(&item, depth)?;
            self.out.push(',');
        }
        self.close(']');
        Ok(())
    }

    /// Uses `PyDict_Next` itself: PyO3's iterator panics if another thread changes the dict.
    fn dict(&mut self, dict: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        self.out.push('{');
        let (mut position, mut key, mut value) = (0, std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: `dict` is a live dict, and the call checks `position` against its present size.
        while unsafe { ffi::PyDict_Next(dict.as_ptr(), &mut position, &mut key, &mut value) } != 0 {
            // SAFETY: the dict owns both until Python code runs, and they are cloned before any does.
            let (key, value) = unsafe {
                (Borrowed::from_ptr(dict.py(), key), Borrowed::from_ptr(dict.py(), value))
            };
            if self.key(&key) {
                self.write(&value, depth)?;
            } else {
                self.odd_field(&key.to_owned(), &value.to_owned(), depth)?;
            }
            self.out.push(',');
        }
        self.close('}');
        Ok(())
    }

    /// Writes `key` and a colon, if it is a plain string. This runs no Python code.
    #[inline(always)]
    fn key(&mut self, key: &Bound<'py, PyAny>) -> bool {
        let (start, slot) = (self.out.len(), key.as_ptr().addr() / 16 % KEY_SLOTS);
        let known = self.keys.get(slot).and_then(Option::as_ref);
        if let Some(known) = known.filter(|known| known.object.is(key)) {
            // SAFETY: what stays is the whole of a string.
            let out = unsafe { self.out.as_mut_vec() };
            out.extend_from_slice(&known.padded);
            out.truncate(start + known.len);
            return true;
        }
        let Some(text) = exact_str(key) else { return false };
        write_string(self.out, text);
        self.out.push(':');
        if known.is_none() && start > REMEMBER_AFTER && self.out.len() - start <= KEY_BYTES {
            self.remember(key, slot, start);
        }
        true
    }

    #[cold]
    fn remember(&mut self, key: &Bound<'py, PyAny>, slot: usize, start: usize) {
        let (json, mut padded) = (&self.out.as_bytes()[start..], [0; KEY_BYTES]);
        padded[..json.len()].copy_from_slice(json);
        self.keys.resize_with(KEY_SLOTS, || None);
        self.keys[slot] = Some(Key { object: key.clone(), padded, len: json.len() });
    }

    #[cold]
    fn odd_field(
        &mut self,
        key: &Bound<'py, PyAny>,
        value: &Bound<'py, PyAny>,
        depth: usize,
    ) -> PyResult<()> {
        let start = self.out.len();
        self.write(key, depth)?;
        if !self.out[start..].starts_with('"') {
            let json = self.out.split_off(start);
            write_string(self.out, &json);
        }
        self.out.push(':');
        self.write(value, depth)
    }

    #[inline]
    fn close(&mut self, bracket: char) {
        if self.out.as_bytes().last() == Some(&b',') {
            self.out.pop();
        }
        self.out.push(bracket);
    }

    fn instance(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        static DATETIME: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        static OPTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        static REDUCE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (py, class) = (value.py(), value.get_type());
        if let Some((_, names)) = self.dataclasses.iter().find(|(known, _)| known.is(&class)) {
            return self.fields(value, &names.clone(), depth + 1);
        } else if let Ok(string) = value.cast_exact::<PyString>() {
            write_string(self.out, &utf8(string)?);
        } else if self.is_options {
            let plain = OPTION.import(py, "outcap._option", "reduce")?.call1((value,))?;
            self.write(&plain, depth)?;
        } else if let Ok(bytes) = value.cast_exact::<PyBytes>() {
            value::write_bytes(self.out, bytes.as_bytes());
        } else if class.is_subclass(DATETIME.import(py, "datetime", "datetime")?)? {
            let iso = value.call_method0(intern!(py, "isoformat"))?;
            value::write_datetime(self.out, iso.extract()?);
        } else {
            let reduced = REDUCE.import(py, "outcap._values", "reduce")?.call1((value,))?;
            let (form, plain): (Bound<'_, PyString>, Bound<'_, PyAny>) = reduced.extract()?;
            match form.to_str()? {
                "number" => self.out.push_str(plain.extract()?),
                "function" => write_string(self.out, &value::function(plain.extract()?)),
                "error" => self.write(error_fields(&plain)?.as_any(), depth)?,
                "dataclass" => {
                    let names = plain.cast_into::<PyTuple>()?;
                    self.dataclasses.push((class, names.clone()));
                    self.fields(value, &names, depth + 1)?;
                }
                _ => self.write(&plain, depth)?,
            }
        }
        Ok(())
    }

    fn fields(
        &mut self,
        value: &Bound<'py, PyAny>,
        names: &Bound<'py, PyTuple>,
        depth: usize,
    ) -> PyResult<()> {
        self.out.push('{');
        for name in names.iter_borrowed() {
            let name = name.cast::<PyString>()?;
            write_string(self.out, name.to_str()?);
            self.out.push(':');
            match value.getattr(&*name) {
                Ok(field) => self.write(&field, depth)?,
                Err(error) => self.unreadable(value.py(), error, self.out.len())?,
            }
            self.out.push(',');
        }
        self.close('}');
        Ok(())
    }
}

/// The text of what is exactly a `str`, unless it has a lone surrogate.
#[inline(always)]
pub fn exact_str<'a>(value: &'a Bound<'_, PyAny>) -> Option<&'a str> {
    if !value.is_exact_instance_of::<PyString>() {
        return None;
    }
    let mut len = 0;
    // SAFETY: a string keeps its UTF-8 for as long as it lives, and a failure is cleared.
    unsafe {
        let text = ffi::PyUnicode_AsUTF8AndSize(value.as_ptr(), &mut len);
        if text.is_null() {
            ffi::PyErr_Clear();
            return None;
        }
        Some(str::from_utf8_unchecked(std::slice::from_raw_parts(text.cast(), len as usize)))
    }
}

/// An `int` that fits 64 bits. Unlike `extract`, this makes no exception for one that does not.
#[inline]
fn small_integer(integer: &Bound<'_, PyAny>) -> Option<i64> {
    if !integer.is_exact_instance_of::<PyInt>() {
        return None;
    }
    let mut overflow = 0;
    // SAFETY: the object is live and exactly an int, for which the call cannot fail.
    let value = unsafe { ffi::PyLong_AsLongLongAndOverflow(integer.as_ptr(), &mut overflow) };
    (overflow == 0).then_some(value)
}

/// Puts the parts of an exception under the core's keys.
fn error_fields<'py>(parts: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    type Any<'py> = Bound<'py, PyAny>;
    let (first, own, errors, cause): ([Any; 3], Bound<PyDict>, Option<Any>, Option<Any>) =
        parts.extract()?;
    let fields = PyDict::new(parts.py());
    for (key, value) in value::ERROR_KEYS.into_iter().zip(first) {
        fields.set_item(key, value)?;
    }
    fields.update_if_missing(own.as_mapping())?;
    for (key, value) in [(value::ERRORS_KEY, errors), (value::CAUSE_KEY, cause)] {
        value.map(|value| fields.set_item(key, value)).transpose()?;
    }
    Ok(fields)
}
