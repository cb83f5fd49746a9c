//! The MCP tools, for lib/mcp.

mod commands;
mod http;
mod relay;
mod server;

use std::sync::Arc;

use napi::Unknown;
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;
use outcap::error::codes;
use outcap::tools::{self, Route, Snapshot};

use crate::boundary::{Job, enter, later, options, string};
use commands::Call;

/// The tools of one server.
#[napi]
pub struct Tools(Arc<tools::Tools>);

/// The sections that JavaScript read.
fn snapshot(json: Option<String>) -> outcap::Result<Option<Snapshot>> {
    json.as_deref().map(Snapshot::from_json).transpose()
}

/// A delay that Node's timers can hold. They take a longer one for no delay at all.
fn delay(ms: u64) -> u32 {
    ms.min(i32::MAX as u64) as u32
}

/// Throws the error for a server whose SDK lacks `part`.
#[napi]
pub fn refuse_server(part: String) -> napi::Result<()> {
    enter(|| Err(codes::unsupported_server(part)))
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
        enter(|| Ok(self.0.definitions(snapshot(sections)?.as_ref().map(|it| it as _))))
    }

    /// A call of one of the five.
    #[napi]
    pub fn prepare(
        &self,
        tool: Unknown<'_>,
        arguments: String,
        sections: Option<String>,
    ) -> napi::Result<Call> {
        enter(|| {
            let sections = snapshot(sections)?.map(|it| Arc::new(it) as _);
            self.0.prepare(&string("name", tool)?, &arguments, sections).map(Call::from)
        })
    }

    /// A page of the server's tools, rewritten.
    #[napi]
    pub fn list(&self, result: String, sections: Option<String>) -> napi::Result<String> {
        enter(|| self.0.list(&result, snapshot(sections)?.as_ref().map(|it| it as _)))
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
