//! The options of a server's tools, and of `outcap-mcp`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use once_cell::race::OnceBox;
use serde_json::Value;

use super::http::{self, ApiOptions, HandlerOptions};
use crate::error::{Result, codes};
use crate::fit::{FitOptions, OutputMode};
use crate::options::{Kind, OptionValue};
use crate::{option_choice, option_set};

/// Leaves room for our longest name, and for a second prefix after a clash, in 64 characters.
const MAX_PREFIX_LEN: usize = 32;

option_choice! {
    /// Which of a tool's prints join its result.
    pub enum Prints {
        /// Those to stdout. Stderr stays the server's log.
        Stdout = "stdout",
        /// Those to both streams, and warnings.
        All = "all",
        /// None. On stdio they all go to stderr.
        None = "none",
    }
}

option_set! {
    /// How the results of a server's tools are bounded.
    pub struct ToolsOptions {
        /// Tools whose results pass as they are, whatever their size
        exempt: Vec<String> = Vec::new(),
        /// The inline threshold of single tools, in bytes
        thresholds: BTreeMap<String, u64> = BTreeMap::new(),
        /// Tools that return JSON records, and so also take jq_filter, offset, limit and the like
        record_tools: Vec<String> = Vec::new(),
        /// Which prints of a wrapped tool join its result [default: stdout]
        prints: Prints = Prints::Stdout,
    }
    including {
        /// How a large result is stored and digested.
        fit: FitOptions,
    }
}

option_set! {
    /// The options of `outcap-mcp`.
    pub struct ServerOptions {
        /// A JSON file that declares tools, watched processes and options
        config: Option<PathBuf> = None,
        /// Add the tool run_command, which runs any program
        allow_run: bool = false,
        /// Serve Streamable HTTP at /mcp, and the API at /api/tools, in place of stdio
        http: bool = false,
        /// The address to listen on [default: 127.0.0.1]
        host: String = "127.0.0.1".into(),
        /// The port to listen on; 0 takes a free one [default: 0]
        port: u64 = 0,
    }
    including {
        /// Who may use it over HTTP.
        api: ApiOptions,
        /// How long it waits, and how much it keeps.
        limits: Limits,
        /// How results are bounded.
        tools: ToolsOptions,
    }
}

option_set! {
    /// How long `outcap-mcp` waits, and how many sessions it keeps.
    pub struct Limits {
        /// How long the other server has to end after its stdin does, and again after a signal [default: 3000]
        grace_ms: u64 = 3000,
        /// How long an HTTP session lasts with no request open [default: 1800000]
        session_idle_ms: u64 = 30 * 60 * 1000; min 1,
        /// Past this many HTTP sessions, the one that has been idle longest ends [default: 32]
        max_sessions: u64 = 32; min 1,
    }
}

impl ServerOptions {
    /// The options of its API, which also answers to the address that it listens on.
    pub fn for_handler(&self) -> HandlerOptions {
        let mut api = self.api.clone();
        api.allowed_hosts.push(self.host.clone());
        HandlerOptions { api, ..HandlerOptions::default() }
    }
}

impl Limits {
    /// How long a descendant may hold the other server's pipes open after its exit.
    pub const DRAIN_MS: u32 = 200;
    /// How long an event stream may be silent. HTTP clients give up on one that stays so.
    pub const KEEP_ALIVE_MS: u32 = 15_000;
    /// How many cancellations a session remembers, in case one has overtaken its request.
    pub const MAX_CANCELLED: u32 = 1024;
}

impl OptionValue for BTreeMap<String, u64> {
    const KIND: Kind = Kind::Map;

    fn from_value(value: &Value) -> Option<Self> {
        // A command line gives each number as text.
        let number = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
        value
            .as_object()?
            .iter()
            .map(|(name, value)| Some((name.clone(), number(value)?)))
            .collect()
    }

    fn expected() -> String {
        "an object whose values are whole numbers".into()
    }
}

impl ToolsOptions {
    pub(super) fn prefix(&self) -> &str {
        self.fit.reply.tool_prefix.as_deref().unwrap_or_default()
    }

    pub(super) fn check_prefix(&self) -> Result<()> {
        if self.prefix().is_empty() || is_name(self.prefix(), MAX_PREFIX_LEN) {
            return Ok(());
        }
        let expected = format!("at most {MAX_PREFIX_LEN} letters, digits, '_' and '-'");
        Err(codes::invalid_option("tool_prefix", expected))
    }

    pub(super) fn is_exempt(&self, tool: &str) -> bool {
        self.exempt.iter().any(|name| name == tool)
    }

    pub(super) fn takes_record_options(&self, tool: &str) -> bool {
        self.record_tools.iter().any(|name| name == tool) && !self.is_exempt(tool)
    }

    /// What is said of one tool wins over what is said of all.
    pub(super) fn for_tool(&self, tool: &str) -> FitOptions {
        let mut fit = self.fit.clone();
        if self.is_exempt(tool) {
            (fit.reply.output_mode, fit.reply.max_output_bytes) = (OutputMode::Inline, None);
        } else if let Some(&bytes) = self.thresholds.get(tool) {
            fit.reply.inline_threshold_bytes = Some(bytes);
            fit.reply.max_output_bytes = fit.reply.max_output_bytes.map(|cap| cap.max(bytes));
        }
        fit
    }
}

/// Whether every client accepts `text` as the name of a tool or of a property.
pub(super) fn is_name(text: &str, max_len: usize) -> bool {
    (1..=max_len).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// Marks the files that this process's tools write.
pub(super) fn own_session() -> Result<&'static str> {
    static SESSION: OnceBox<String> = OnceBox::new();
    SESSION.get_or_try_init(|| http::new_token().map(Box::new)).map(String::as_str)
}
