//! The help model.

use napi::Unknown;
use napi_derive::napi;
use outcap::help::{Command, standard_flags_json};

use crate::boundary::{enter, string};

/// The flags for an adapter to add, as JSON.
#[napi]
pub fn standard_flags(taken: String) -> napi::Result<String> {
    enter(|| standard_flags_json(&taken))
}

/// A checked description of a command.
#[napi]
pub struct Help(pub(crate) Command);

#[napi]
impl Help {
    /// Checks the model.
    #[napi(constructor)]
    pub fn new(json: String) -> napi::Result<Self> {
        enter(|| Command::from_json(&json).map(Self))
    }

    /// What `--help-json` prints.
    #[napi]
    pub fn json(&self) -> napi::Result<String> {
        enter(|| Ok(self.0.to_json()))
    }

    /// The MCP tool definitions, as JSON.
    #[napi]
    pub fn tools(&self) -> napi::Result<String> {
        enter(|| Ok(self.0.tools_json()))
    }

    /// The words that run a tool.
    #[napi]
    pub fn argv(&self, tool: Unknown<'_>, arguments: String) -> napi::Result<Vec<String>> {
        enter(|| self.0.argv(&string("tool", tool)?, &arguments))
    }
}
