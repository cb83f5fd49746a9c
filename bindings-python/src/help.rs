//! The help model.

use outcap::help::{Command, standard_flags_json};
use pyo3::prelude::*;

use crate::boundary::{enter, string};
use crate::objects::from_json;
use crate::values::to_json;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(standard_flags, module)?)?;
    module.add_class::<Help>()
}

#[pyfunction]
fn standard_flags<'py>(taken: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let (py, taken) = (taken.py(), to_json(taken)?);
    from_json(py, &enter(py, || standard_flags_json(&taken))?)
}

/// A checked description of a command, made from a dict in the shape of `--help-json`.
#[pyclass(frozen, module = "outcap")]
pub struct Help(pub Command);

#[pymethods]
impl Help {
    #[new]
    fn new(model: &Bound<'_, PyAny>) -> PyResult<Self> {
        let json = to_json(model)?;
        enter(model.py(), || Command::from_json(&json).map(Self))
    }

    /// Give what `--help-json` prints.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Give an MCP tool definition for each command that has no subcommands.
    fn tools<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &enter(py, || Ok(self.0.tools_json()))?)
    }

    /// Give the words that follow the program's name to run a tool.
    #[pyo3(signature = (tool, arguments=None))]
    fn argv(
        &self,
        tool: &Bound<'_, PyAny>,
        arguments: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<String>> {
        let (name, json) = (string("tool", tool)?, arguments.map(to_json).transpose()?);
        enter(tool.py(), || self.0.argv(&name, &json.unwrap_or_default()))
    }
}
