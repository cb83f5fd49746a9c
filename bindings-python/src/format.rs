//! Formatters.

use outcap::render::{self, Format};
use outcap::sys::stream::Stream;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary::{self, enter, sized, string};
use crate::values::to_json;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(format, module)?)?;
    module.add_function(wrap_pyfunction!(format_table, module)?)?;
    module.add_function(wrap_pyfunction!(format_error, module)?)?;
    module.add_function(wrap_pyfunction!(resolve_format, module)?)?;
    module.add_function(wrap_pyfunction!(errors_to_stderr, module)?)?;
    module.add_function(wrap_pyfunction!(color_enabled, module)?)
}

fn chosen(fmt: &Bound<'_, PyAny>) -> PyResult<Format> {
    if fmt.is_none() {
        return Ok(Format::default());
    }
    let name = string("fmt", fmt)?;
    enter(fmt.py(), || name.parse())
}

#[pyfunction]
fn format(
    data: &Bound<'_, PyAny>,
    fmt: &Bound<'_, PyAny>,
    options: &Bound<'_, PyDict>,
) -> PyResult<String> {
    let (format, options, json) = (chosen(fmt)?, boundary::options(options)?, to_json(data)?);
    sized(fmt.py(), json.len(), || render::format(&json, format, &options))
}

#[pyfunction]
fn format_table(
    headers: &Bound<'_, PyAny>,
    rows: &Bound<'_, PyAny>,
    fmt: &Bound<'_, PyAny>,
    options: &Bound<'_, PyDict>,
) -> PyResult<String> {
    let (format, options) = (chosen(fmt)?, boundary::options(options)?);
    let (headers, rows) = (to_json(headers)?, to_json(rows)?);
    sized(fmt.py(), rows.len(), || render::format_table(&headers, &rows, format, &options))
}

#[pyfunction]
fn format_error(
    error: &Bound<'_, PyAny>,
    fmt: &Bound<'_, PyAny>,
    options: &Bound<'_, PyDict>,
) -> PyResult<String> {
    let (format, options, json) = (chosen(fmt)?, boundary::options(options)?, to_json(error)?);
    enter(fmt.py(), || render::format_error(&outcap::Error::from_json(&json)?, format, &options))
}

#[pyfunction]
fn resolve_format(flags: &Bound<'_, PyDict>) -> PyResult<&'static str> {
    let (py, flags) = (flags.py(), boundary::options(flags)?);
    enter(py, || Ok(Format::resolve(&flags)?.name()))
}

#[pyfunction]
fn errors_to_stderr(fmt: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(chosen(fmt)?.error_stream() == Stream::Stderr)
}

#[pyfunction]
fn color_enabled(stream: &Bound<'_, PyAny>, no_color: bool) -> PyResult<bool> {
    let name = string("stream", stream)?;
    enter(stream.py(), || Ok(render::color_enabled(render::stream_named(&name)?, no_color)))
}
