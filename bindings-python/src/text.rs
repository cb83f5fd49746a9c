//! `clean`.

use std::borrow::Cow;

use outcap::error::codes;
use outcap::text::{self, CleanOptions, Cleaner};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySlice, PyString};

use crate::boundary;

/// A longer string that is not ASCII is read in pieces. Its UTF-8 would take longer to make than to
/// clean, and Python would keep that copy for as long as the string lives.
const LONG: usize = 1 << 20;
/// How many characters a piece has.
const PIECE: usize = 32 << 10;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(clean, module)?)
}

/// Give the text that a person would have seen: no colours, and redraws in their last state.
#[pyfunction]
#[pyo3(signature = (text, **options))]
fn clean<'py>(
    text: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyString>> {
    let (py, input) = (text.py(), text);
    let options = options.map(boundary::options).transpose()?.unwrap_or_default();
    if let Ok(string) = input.cast_exact::<PyString>()
        && string.len()? > LONG
        && !string.call_method0("isascii")?.is_truthy()?
        && let Some(cleaned) = clean_in_pieces(string, &options)?
    {
        return Ok(cleaned);
    }
    if let Ok(string) = input.cast::<PyString>() {
        let text = boundary::utf8(string)?;
        let cleaned = boundary::sized(py, text.len(), || text::clean_text(&text, &options))?;
        let is_same = matches!((&text, &cleaned), (Cow::Borrowed(_), Cow::Borrowed(_)))
            && input.is_exact_instance_of::<PyString>();
        return Ok(if is_same { string.clone() } else { PyString::new(py, &cleaned) });
    }
    let wrong = || boundary::raise(py, &codes::invalid_argument("text", "a string or bytes"));
    let bytes = boundary::bytes(input)?.ok_or_else(wrong)?;
    Ok(PyString::new(py, &boundary::sized(py, bytes.len(), || text::clean(&bytes, &options))?))
}

/// `None` if the string has a surrogate, whose other half may be in another piece.
fn clean_in_pieces<'py>(
    string: &Bound<'py, PyString>,
    options: &CleanOptions,
) -> PyResult<Option<Bound<'py, PyString>>> {
    let py = string.py();
    let mut cleaner = boundary::enter(py, || Cleaner::new(options, true))?;
    let (pieces, mut is_same) = (PyList::empty(py), true);
    let mut cleaned = String::new();
    for start in (0..string.len()?).step_by(PIECE) {
        let piece =
            string.get_item(PySlice::new(py, start as isize, (start + PIECE) as isize, 1))?;
        let Ok(piece) = piece.cast::<PyString>()?.to_str() else { return Ok(None) };
        is_same = is_same && text::is_clean(piece, options);
        boundary::enter(py, || {
            cleaner.feed_text(piece, &mut cleaned);
            Ok(())
        })?;
        pieces.append(&cleaned)?;
        cleaned.clear();
    }
    if is_same {
        return Ok(Some(string.clone()));
    }
    boundary::enter(py, || {
        cleaner.finish(&mut cleaned);
        Ok(())
    })?;
    pieces.append(cleaned)?;
    Ok(Some(PyString::new(py, "").call_method1("join", (pieces,))?.cast_into()?))
}
