//! Tools that run commands.

use std::sync::Arc;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use outcap::tools;

use crate::boundary::{enter, options};
use crate::help::Help;
use crate::run::on_own_thread;

/// The tools of a server that runs commands.
#[napi]
pub struct Commands(pub(super) tools::Commands);

/// One call. It holds descriptors until it is closed.
#[napi]
pub struct Call(Option<Arc<tools::Call>>);

impl From<tools::Call> for Call {
    fn from(call: tools::Call) -> Self {
        Self(Some(call.into()))
    }
}

/// How far a call has come, as MCP words it.
#[napi(object)]
pub struct Progress {
    /// Seconds since its start.
    pub progress: f64,
    /// Its latest line.
    pub message: String,
}

/// Milliseconds between two reports of progress.
#[napi]
pub fn progress_interval() -> u32 {
    tools::PROGRESS_INTERVAL.as_millis() as u32
}

/// Whether this process was started to run one command for its parent.
#[napi]
pub fn is_tool_call(parent_id: u32) -> bool {
    tools::Commands::is_call(parent_id)
}

/// The result for the error, in JSON, that `prepare` threw.
#[napi]
pub fn refused_call(error: String) -> napi::Result<String> {
    enter(|| Ok(tools::Call::refusal(&outcap::Error::from_json(&error)?)))
}

#[napi]
impl Commands {
    /// The commands of a program that has this help.
    #[napi(constructor)]
    pub fn new(
        help: &Help,
        program: Vec<String>,
        started_with: Vec<String>,
        json: Option<String>,
    ) -> napi::Result<Self> {
        let model = help.0.clone();
        enter(|| {
            tools::Commands::of_program(model, program, &started_with, options(json)?).map(Self)
        })
    }

    /// The `tools/list` result.
    #[napi]
    pub fn list(&self) -> napi::Result<String> {
        enter(|| self.0.list())
    }

    /// Checks a call.
    #[napi]
    pub fn prepare(&self, tool: String, arguments: String) -> napi::Result<Call> {
        enter(|| self.0.prepare(&tool, &arguments).map(Call::from))
    }

    /// Ends the watched commands.
    #[napi(catch_unwind)]
    pub fn close(&self) {
        self.0.close();
    }
}

#[napi]
impl Call {
    /// A promise of the result.
    #[napi]
    pub fn run<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        let call = self.0.clone();
        on_own_thread(env, move || Ok(call.map(|call| call.run())))
    }

    /// How far it has come.
    #[napi]
    pub fn progress(&self) -> Option<Progress> {
        self.0
            .as_ref()
            .map(|call| call.progress())
            .map(|(progress, message)| Progress { progress, message })
    }

    /// Ends the command if it still runs, and gives up the handle.
    #[napi]
    pub fn close(&mut self) {
        self.0.take().inspect(|call| call.cancel());
    }
}
