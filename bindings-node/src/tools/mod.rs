//! The MCP tools, for lib/mcp.

mod commands;
mod http;
mod server;

use std::sync::Arc;

use napi::Unknown;
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;
use outcap::tools::{self, Route, Sections, Snapshot};

use crate::boundary::{Job, enter, later, options, string};

/// The tools of one server.
#[napi]
pub struct Tools(Arc<tools::Tools>);

/// Lends the sections that JavaScript read to `work`.
fn with_sections<T>(
    json: Option<String>,
    work: impl FnOnce(Option<&dyn Sections>) -> outcap::Result<T>,
) -> outcap::Result<T> {
    work(json.as_deref().map(Snapshot::from_json).transpose()?.as_ref().map(|it| it as _))
}

#[napi]
impl Tools {
    /// Checks the options.
    #[napi(constructor)]
    pub fn new(json: Option<String>) -> napi::Result<Self> {
        enter(|| Ok(Self(tools::Tools::new(options(json)?)?.into())))
    }

    /// Which prints join a result.
    #[napi]
    pub fn prints(&self) -> &'static str {
        self.0.options().prints.name()
    }

    /// The five definitions.
    #[napi]
    pub fn definitions(&self, sections: Option<String>) -> napi::Result<String> {
        enter(|| with_sections(sections, |sections| Ok(self.0.definitions(sections))))
    }

    /// The result of one of the five.
    #[napi]
    pub fn call(
        &self,
        tool: Unknown<'_>,
        arguments: String,
        sections: Option<String>,
    ) -> napi::Result<AsyncTask<Job<String>>> {
        let (tools, tool) = (self.0.clone(), enter(|| string("name", tool))?);
        Ok(later(move || {
            with_sections(sections, |sections| tools.call(&tool, &arguments, sections))
        }))
    }

    /// A page of the server's tools, rewritten.
    #[napi]
    pub fn list(&self, result: String, sections: Option<String>) -> napi::Result<String> {
        enter(|| with_sections(sections, |sections| self.0.list(&result, sections)))
    }

    /// Whether the server's tools are known.
    #[napi]
    pub fn is_listed(&self) -> bool {
        self.0.is_listed()
    }

    /// Stops waiting for the server's tools.
    #[napi]
    pub fn assume_listed(&self) {
        self.0.assume_listed();
    }

    /// Who answers a call: 0 the server, 1 the server with record options, 2 we, 3 not known yet.
    #[napi(catch_unwind)]
    pub fn route(&self, tool: String) -> u8 {
        match self.0.route(&tool) {
            Route::Server => 0,
            Route::Records => 1,
            Route::Own => 2,
            Route::Unknown => 3,
        }
    }

    /// The arguments without the record options.
    #[napi(catch_unwind)]
    pub fn forwarded(&self, tool: String, arguments: String) -> String {
        self.0.forwarded(&tool, &arguments)
    }

    /// The result for record options that are wrong.
    #[napi(catch_unwind)]
    pub fn refusal(&self, tool: String, arguments: String) -> Option<String> {
        self.0.refusal(&tool, &arguments)
    }

    /// Whether a result of this size needs no look.
    #[napi]
    pub fn passes(&self, tool: String, bytes: u32) -> bool {
        self.0.passes(&tool, bytes as usize)
    }

    /// What to send in place of a result, if anything.
    #[napi]
    pub fn bound(
        &self,
        tool: String,
        arguments: String,
        result: String,
        prints: String,
    ) -> AsyncTask<Job<Option<String>>> {
        let tools = self.0.clone();
        later(move || tools.bound(&tool, &arguments, &result, &prints))
    }
}
