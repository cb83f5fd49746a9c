//! The file that declares commands.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::template::{Parameters, Word};
use crate::error::{Result, codes};
use crate::options::{OptionSet, Spelling};
use crate::tools::ServerOptions;
use crate::tools::options::is_name;

/// The longest name of a tool or a parameter that every client accepts.
pub(super) const MAX_NAME_LEN: usize = 64;

/// A server's declared commands.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with tools, watch or options")]
pub struct Config {
    name: Option<String>,
    /// Options of [`ServerOptions`], in snake case. Flags win over them.
    pub options: Map<String, Value>,
    pub(super) tools: Vec<Declared>,
    pub(super) watch: Vec<Watched>,
}

/// A command that is a tool.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a name, a description and argv")]
pub(super) struct Declared {
    pub name: String,
    pub description: String,
    #[serde(default)]
    pub parameters: Parameters,
    pub argv: Vec<Word>,
    #[serde(default)]
    pub cwd: PathBuf,
    #[serde(default)]
    pub env: BTreeMap<String, Option<String>>,
    pub timeout_ms: Option<std::num::NonZeroU64>,
    /// Its stdout is JSON.
    #[serde(default)]
    pub records: bool,
    pub annotations: Option<Map<String, Value>>,
}

/// A command that runs as long as the server, and feeds a section.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a section and argv")]
pub(super) struct Watched {
    pub section: String,
    pub description: Option<String>,
    pub source: Option<String>,
    pub argv: Vec<String>,
    #[serde(default)]
    pub cwd: PathBuf,
    #[serde(default)]
    pub env: BTreeMap<String, Option<String>>,
}

impl Config {
    /// Reads and checks a file. Its commands run in its folder, since a client starts a server in
    /// whatever folder it likes.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let unreadable = |error: std::io::Error| codes::input_unreadable(&*name, error.to_string());
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let invalid = |reason: String| codes::invalid_config(&*name, reason);
        let mut config: Self =
            serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))?;
        config.check().map_err(invalid)?;

        let mut folder = std::path::absolute(path).map_err(unreadable)?;
        folder.pop();
        let tools = config.tools.iter_mut().map(|tool| &mut tool.cwd);
        for cwd in tools.chain(config.watch.iter_mut().map(|watched| &mut watched.cwd)) {
            *cwd = folder.join(&cwd);
        }
        if let Some(Value::String(dir)) = config.options.get_mut("dir") {
            *dir = folder.join(&dir).to_string_lossy().into_owned();
        }
        Ok(config)
    }

    /// The server's name.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("outcap")
    }

    /// Whether it declares any command.
    pub fn has_commands(&self) -> bool {
        !self.tools.is_empty() || !self.watch.is_empty()
    }

    fn check(&self) -> Result<(), String> {
        ServerOptions::from_map(&self.options, Spelling::Snake)
            .map_err(|error| format!("{}. {}", error.message, error.guidance))?;
        let mut names = HashSet::new();
        for Declared { name, parameters, argv, .. } in &self.tools {
            if !is_name(name, MAX_NAME_LEN) {
                return Err(format!(
                    "the name '{name}' is not 1 to {MAX_NAME_LEN} letters, digits, '_' and '-'"
                ));
            }
            if !names.insert(name) {
                return Err(format!("two tools are named '{name}'"));
            }
            parameters.check(argv).map_err(|reason| format!("in tool '{name}', {reason}"))?;
        }
        match self.watch.iter().find(|it| it.section.is_empty() || it.argv.is_empty()) {
            Some(_) => Err("a watched command needs a section and a program".into()),
            None => Ok(()),
        }
    }
}
