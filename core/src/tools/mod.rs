//! MCP without an MCP library: the retrieval tools, and the rewriting of another server's tool
//! lists and results. Everything goes in and out as the JSON text of the protocol.
//!
//! ```
//! use outcap::tools::{Tools, ToolsOptions};
//!
//! let tools = Tools::new(ToolsOptions::default())?;
//! assert!(tools.definitions(None).contains(r#""name":"read_output""#));
//! let result = tools.call("read_output", r#"{"id":"/etc/passwd"}"#, None, None)?;
//! assert!(result.contains("INVALID_OUTPUT_ID") && result.ends_with(r#""isError":true}"#));
//! # Ok::<(), outcap::Error>(())
//! ```

mod bound;
mod call;
mod commands;
mod compose;
mod feed;
pub mod http;
mod list;
mod node;
mod options;
pub mod proxy;
mod retrieval;
mod schema;
mod sections;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use bound::STAND_IN;
pub use call::{Call, PROGRESS_INTERVAL};
pub use commands::{Commands, Config};
pub use options::{Limits, Prints, ServerOptions, ToolsOptions};
pub use sections::{Sections, SharedSections, Snapshot};

use crate::error::{Result, codes};
use crate::fit::FitOptions;
use crate::forms::Hints;
use crate::options::OptionSet;
use list::Listed;

/// The tools of one server: outcap's own, and how the results of the others are bounded.
pub struct Tools {
    options: ToolsOptions,
    /// The size of the largest result that passes, for a tool with no threshold of its own.
    limit: usize,
    listed: Mutex<Listed>,
}

/// Who answers a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// The server. Its result goes to [`Tools::bound`].
    Server,
    /// The server, with the arguments that [`Tools::forwarded`] gives.
    Records,
    /// [`Tools::call`].
    Own,
    /// It depends on the server's tools. Give their list to [`Tools::list`], and ask again.
    Unknown,
}

impl Tools {
    /// Checks the options. It is cheap enough for a server that is made for each request.
    pub fn new(mut options: ToolsOptions) -> Result<Self> {
        options.validate()?;
        options.check_prefix()?;
        if let Some(name) = options.fit.select.first_set() {
            return Err(codes::invalid_option(name, "given by a call of one of the record_tools"));
        }
        options.fit.reply.hints = Hints::Mcp;
        if options.fit.store.session.is_none() {
            options.fit.store.session = Some(options::own_session()?.to_owned());
        }
        let (limit, listed) = (bound::limit(&options.fit)?, Listed::new(&options.fit));
        Ok(Self { options, limit, listed: Mutex::new(listed) })
    }

    /// The options, with their defaults filled in.
    pub fn options(&self) -> &ToolsOptions {
        &self.options
    }

    /// Who answers a call of `tool`.
    pub fn route(&self, tool: &str) -> Route {
        let listed = self.listed();
        let route = match listed.own_name(tool, self.options.prefix()) {
            Some(_) => Route::Own,
            None if self.options.takes_record_options(tool) => Route::Records,
            None => return Route::Server,
        };
        if listed.is_whole { route } else { Route::Unknown }
    }

    /// The options for the output of `tool`, whose hints name the tools as they are listed now.
    fn fit_options(&self, tool: &str) -> FitOptions {
        let mut fit = self.options.for_tool(tool);
        fit.reply.tool_prefix = Some(self.listed().prefix.clone());
        fit
    }

    fn listed(&self) -> MutexGuard<'_, Listed> {
        lock(&self.listed)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
