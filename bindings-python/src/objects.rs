//! Builds Python objects from JSON text.

use outcap::json::{Event, Scanner};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList};

use crate::boundary::raise;

/// The value that `json` holds. Integers are exact at any size.
pub fn from_json<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    let value = Builder { py, scanner: Scanner::framed(json) }.value()?;
    Ok(value.unwrap_or_else(|| py.None().into_bound(py)))
}

/// Adds the members of the JSON object `json` to `dict`.
pub fn fill(dict: &Bound<'_, PyDict>, json: &str) -> PyResult<()> {
    let mut builder = Builder { py: dict.py(), scanner: Scanner::framed(json) };
    builder.next()?;
    builder.members(dict)
}

struct Builder<'py, 'a> {
    py: Python<'py>,
    scanner: Scanner<'a>,
}

impl<'py, 'a> Builder<'py, 'a> {
    fn next(&mut self) -> PyResult<Option<Event<'a>>> {
        self.scanner.next_event().map_err(|error| raise(self.py, &error))
    }

    /// The next key or value, or `None` at the end of a container.
    fn value(&mut self) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = self.py;
        Ok(Some(match self.next()? {
            None | Some(Event::EndArray | Event::EndObject) => return Ok(None),
            Some(Event::StartObject) => {
                let dict = PyDict::new(py);
                self.members(&dict)?;
                dict.into_any()
            }
            Some(Event::StartArray) => {
                let list = PyList::empty(py);
                while let Some(item) = self.value()? {
                    list.append(item)?;
                }
                list.into_any()
            }
            Some(Event::Key(text) | Event::String(text)) => text.decode().into_bound_py_any(py)?,
            Some(Event::Number(digits)) => match digits.parse::<i64>() {
                Ok(small) => small.into_bound_py_any(py)?,
                Err(_) if digits.contains(['.', 'e', 'E']) => {
                    digits.parse::<f64>()?.into_bound_py_any(py)?
                }
                Err(_) => py.get_type::<PyInt>().call1((digits,))?,
            },
            Some(Event::Bool(flag)) => flag.into_bound_py_any(py)?,
            Some(Event::Null) => py.None().into_bound(py),
        }))
    }

    fn members(&mut self, dict: &Bound<'py, PyDict>) -> PyResult<()> {
        while let Some(key) = self.value()? {
            dict.set_item(key, self.value()?)?;
        }
        Ok(())
    }
}
