//! The MCP tools, for `outcap.mcp`.

use std::sync::Arc;

use outcap::error::codes;
use outcap::tools::{self, Route, Snapshot};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::boundary::{self, detached, enter, raise, string};
use crate::help::Help;
use crate::objects::from_json;
use crate::values::to_json;

type Object<'py> = Bound<'py, PyAny>;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("PROGRESS_SECONDS", tools::PROGRESS_INTERVAL.as_secs_f64())?;
    module.add("STAND_IN", tools::STAND_IN)?;
    module.add_function(wrap_pyfunction!(is_tool_call, module)?)?;
    module.add_function(wrap_pyfunction!(refuse_server, module)?)?;
    module.add_class::<Tools>()?;
    module.add_class::<Commands>()?;
    module.add_class::<Call>()
}

/// The sections that Python read.
fn snapshot(sections: &Object<'_>) -> PyResult<Option<Snapshot>> {
    let json = (!sections.is_none()).then(|| to_json(sections)).transpose()?;
    enter(sections.py(), || json.as_deref().map(Snapshot::from_json).transpose())
}

#[pyfunction]
fn refuse_server(py: Python<'_>, part: &str) -> PyResult<()> {
    Err(raise(py, &codes::unsupported_server(part)))
}

/// The tools of one server.
#[pyclass(frozen, module = "outcap._native")]
struct Tools(Arc<tools::Tools>);

#[pymethods]
impl Tools {
    #[new]
    fn new(options: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (py, options) = (options.py(), boundary::options(options)?);
        enter(py, || Ok(Self(tools::Tools::new(options)?.into())))
    }

    fn prints(&self) -> &'static str {
        self.0.options().prints.name()
    }

    fn definitions<'py>(&self, sections: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, sections) = (sections.py(), snapshot(sections)?);
        from_json(py, &enter(py, || Ok(self.0.definitions(sections.as_ref().map(|it| it as _))))?)
    }

    fn prepare(
        &self,
        tool: &Object<'_>,
        arguments: &Object<'_>,
        sections: &Object<'_>,
    ) -> PyResult<Call> {
        let (py, sections) = (tool.py(), snapshot(sections)?.map(|it| Arc::new(it) as _));
        let (tool, arguments) = (string("name", tool)?, to_json(arguments)?);
        enter(py, || self.0.prepare(&tool, &arguments, sections)).map(|call| Call(Ok(call)))
    }

    fn list<'py>(&self, result: &Object<'py>, sections: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, result, sections) = (result.py(), to_json(result)?, snapshot(sections)?);
        from_json(py, &enter(py, || self.0.list(&result, sections.as_ref().map(|it| it as _)))?)
    }

    fn is_listed(&self) -> bool {
        self.0.is_listed()
    }

    fn assume_listed(&self) {
        self.0.assume_listed();
    }

    fn route(&self, tool: &Object<'_>) -> PyResult<&'static str> {
        Ok(match self.0.route(&string("name", tool)?) {
            Route::Server => "server",
            Route::Records => "records",
            Route::Own => "own",
            Route::Unknown => "unknown",
        })
    }

    fn forwarded<'py>(&self, tool: &str, arguments: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, json) = (arguments.py(), to_json(arguments)?);
        from_json(py, &enter(py, || Ok(self.0.forwarded(tool, &json)))?)
    }

    fn refusal<'py>(&self, tool: &str, arguments: &Object<'py>) -> PyResult<Option<Object<'py>>> {
        let (py, json) = (arguments.py(), to_json(arguments)?);
        enter(py, || Ok(self.0.refusal(tool, &json)))?.map(|json| from_json(py, &json)).transpose()
    }

    /// Whether a result needs no look. The length of its first text may already say that it does.
    fn passes(&self, tool: &str, result: &Object<'_>, least: usize) -> PyResult<bool> {
        Ok(self.0.passes(tool, least) && self.0.passes(tool, to_json(result)?.len()))
    }

    fn bound<'py>(
        &self,
        tool: &str,
        arguments: &Object<'py>,
        result: &Object<'py>,
        prints: &str,
        text: &Object<'py>,
    ) -> PyResult<Option<Object<'py>>> {
        let (py, arguments, result) = (result.py(), to_json(arguments)?, to_json(result)?);
        let text = (!text.is_none()).then(|| string("text", text)).transpose()?;
        let bounded = detached(py, || match &text {
            Some(text) => self.0.bound_apart(tool, &arguments, &result, prints, text),
            None => self.0.bound(tool, &arguments, &result, prints),
        })?;
        bounded.map(|json| from_json(py, &json)).transpose()
    }
}

#[pyfunction]
fn is_tool_call(parent_id: u32) -> bool {
    tools::Commands::is_call(parent_id)
}

/// The commands of a program, as tools.
#[pyclass(frozen, module = "outcap._native")]
struct Commands(tools::Commands);

#[pymethods]
impl Commands {
    #[new]
    fn new(
        help: &Help,
        program: Vec<String>,
        started_with: Vec<String>,
        options: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        let (py, model, options) = (options.py(), help.0.clone(), boundary::options(options)?);
        enter(py, || tools::Commands::of_program(model, program, &started_with, options).map(Self))
    }

    fn list<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_json(py, &enter(py, || self.0.list())?)
    }

    /// Raises only for an unknown tool.
    fn prepare(&self, tool: &str, arguments: &Object<'_>) -> PyResult<Call> {
        let (py, arguments) = (arguments.py(), to_json(arguments)?);
        match enter(py, || Ok(self.0.prepare(tool, &arguments)))? {
            Err(error) if error.code == "UNKNOWN_TOOL" => Err(raise(py, &error)),
            call => Ok(Call(call)),
        }
    }
}

/// One call, or the reason why it was refused.
#[pyclass(frozen, module = "outcap._native")]
struct Call(outcap::Result<tools::Call>);

#[pymethods]
impl Call {
    fn run<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let run = || Ok(self.0.as_ref().map_or_else(tools::Call::refusal, |call| call.run()));
        from_json(py, &detached(py, run)?)
    }

    fn progress(&self) -> (f64, String) {
        self.0.as_ref().map(|call| call.progress()).unwrap_or_default()
    }

    fn cancel(&self) {
        self.0.iter().for_each(|call| call.cancel());
    }
}
