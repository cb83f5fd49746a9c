//! The two forms of everything that outcap returns.

use std::path::Path;

use crate::error::shell_quote;
use crate::option_choice;

/// A result that has a JSON form for programs and a text form for readers.
pub trait Forms {
    /// Compact JSON, on one line.
    fn to_json(&self) -> String;

    /// Text for a person or a model.
    fn to_text(&self) -> String;

    /// Whether the JSON is the caller's own data, which a binding returns as a plain value.
    fn is_bare(&self) -> bool {
        false
    }
}

option_choice! {
    /// What the text form tells its reader to call for more.
    pub enum Hints {
        /// Commands of the `outcap` program.
        Cli = "cli",
        /// MCP tools.
        Mcp = "mcp",
    }
}

/// The keys of an MCP result that holds one text.
const RESULT_BYTES: usize =
    r#"{"resultType":"complete","content":[{"type":"text","text":""}],"isError":true}"#.len();

/// Words a follow-up call for one reader.
#[derive(Clone, Debug)]
pub struct Caller {
    hints: Hints,
    /// The flag that leads a command to the caller's own store.
    dir: String,
    tool_prefix: String,
}

impl Caller {
    /// Words calls that reach the store in `dir`, or else the default one.
    pub fn new(hints: Hints, tool_prefix: Option<&str>, dir: Option<&Path>) -> Self {
        let dir = dir.and_then(|dir| std::path::absolute(dir).ok());
        let flag = dir.map(|dir| format!(" --dir {}", shell_quote(&dir.to_string_lossy())));
        Self { hints, dir: flag.unwrap_or_default(), tool_prefix: tool_prefix.unwrap_or("").into() }
    }

    /// What `text` takes on its way to this reader. Over MCP it is a string inside a result.
    pub fn size_of(&self, text: &str) -> usize {
        match self.hints {
            Hints::Cli => text.len(),
            Hints::Mcp => crate::json::escaped_len(text) + RESULT_BYTES,
        }
    }

    /// A call of `verb`, such as `read`, on the output `id`.
    pub fn call(&self, verb: &str, id: &str, arguments: &[(&str, String)]) -> String {
        let rest = self.arguments(arguments);
        match (self.hints, rest.is_empty()) {
            (Hints::Cli, true) => format!("outcap {verb} {id}{}", self.dir),
            (Hints::Cli, false) => format!("outcap {verb} {id} {rest}{}", self.dir),
            (Hints::Mcp, true) => format!("{}{verb}_output(id={id})", self.tool_prefix),
            (Hints::Mcp, false) => format!("{}{verb}_output(id={id}, {rest})", self.tool_prefix),
        }
    }

    /// Named arguments, as this reader would write them.
    pub fn arguments(&self, arguments: &[(&str, String)]) -> String {
        let each = arguments.iter().map(|(name, value)| match (self.hints, *name) {
            (Hints::Cli, "pattern" | "filter") => value.clone(),
            (Hints::Cli, _) => format!("--{name} {value}"),
            (Hints::Mcp, _) => format!("{name}={value}"),
        });
        each.collect::<Vec<_>>().join(if self.hints == Hints::Cli { " " } else { ", " })
    }
}

/// "1 line" or "2 lines".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Ends the last line of `text`, if it is open.
pub fn end_line(text: &mut String) {
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}
