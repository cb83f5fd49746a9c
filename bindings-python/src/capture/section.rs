//! The live log of one section.

use outcap::capture::{Kind, Line, SectionOptions};
use outcap::error::codes;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Any, Capture, Logged, Scope, label, options};
use crate::boundary;

/// A titled log that a reader can follow.
#[pyclass(module = "outcap", frozen)]
pub struct Section {
    pub capture: Py<Capture>,
    /// The section's title.
    #[pyo3(get)]
    pub title: String,
}

pub fn read<'py>(
    py: Python<'py>,
    capture: &Capture,
    title: &str,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyDict>> {
    let SectionOptions { cursor, color } = options(keywords)?;
    let page = capture.read(py, |log| log.read_section(title, cursor, color))?;
    let dict = PyDict::new(py);
    dict.set_item(intern!(py, "text"), page.text)?;
    dict.set_item(intern!(py, "cursor"), page.cursor)?;
    Ok(dict)
}

impl Section {
    fn say(
        &self,
        kind: Kind,
        message: &Any<'_>,
        [source, key, time]: [Option<&Any<'_>>; 3],
    ) -> PyResult<()> {
        let py = message.py();
        let (message, source, key) = (Logged::of(message)?, label(source)?, label(key)?);
        let seconds = |time: &Any<'_>| {
            let seconds = time.extract::<f64>();
            seconds.or_else(|_| time.call_method0(intern!(py, "timestamp"))?.extract()).map_err(
                |_| boundary::raise(py, &codes::invalid_option("time", "a date or a timestamp")),
            )
        };
        let time_ms = time.map(seconds).transpose()?.map(|time: f64| (time * 1e3).round() as u64);
        let line = Line { kind, payload: message.payload(), source: &source, key: &key, time_ms };

        // A section outlives a call, so the call gets a copy and decides only whether it is shown.
        let (own, scope) = (self.capture.get(), Scope::current(py)?);
        let scope = scope.as_ref().map(Bound::get);
        let call = own.stand_in(scope).map(Py::get);
        if call.is_some() {
            own.core.lock().log(
                Scope::command_of(scope, own),
                &self.title,
                &line,
                &mut String::new(),
            );
        }
        let capture = call.unwrap_or(own);
        let command = Scope::command_of(scope, capture);
        capture.show(py, kind, |log, shown| log.log(command, &self.title, &line, shown))
    }
}

/// PyO3 reads no macro inside `#[pymethods]`, so this one writes the whole block.
macro_rules! methods {
    ($($name:ident: $kind:ident, $doc:literal;)*) => {
        #[pymethods]
        impl Section {
            $(
                #[doc = $doc]
                #[pyo3(signature = (message, *, source = None, key = None, time = None))]
                fn $name(
                    &self,
                    message: &Any<'_>,
                    source: Option<&Any<'_>>,
                    key: Option<&Any<'_>>,
                    time: Option<&Any<'_>>,
                ) -> PyResult<()> {
                    self.say(Kind::$kind, message, [source, key, time])
                }
            )*

            /// The `text` of the lines since `cursor`, and the next `cursor`.
            #[pyo3(signature = (**keywords))]
            fn read<'py>(
                &self,
                py: Python<'py>,
                keywords: Option<&Bound<'_, PyDict>>,
            ) -> PyResult<Bound<'py, PyDict>> {
                read(py, self.capture.get(), &self.title, keywords)
            }
        }
    };
}

methods! {
    log: Info, "Add a message. One with a `key` replaces the earlier one with that key.";
    info: Info, "The same as `log`.";
    success: Success, "Add a message that something went well.";
    warn: Warning, "Add a warning.";
    error: Error, "Add an error.";
    debug: Debug, "Add a message that is shown only at debug verbosity.";
}
