//! The formats, one file each, and the choice among them.

pub mod markdown;

use std::str::FromStr;

use crate::error::{Error, Result, codes};
use crate::option_set;

/// An output format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns.
    #[default]
    Table,
    /// One JSON value.
    Json,
    /// One YAML document.
    Yaml,
    /// One JSON value a line.
    Jsonl,
    /// A GitHub-flavoured Markdown table.
    Markdown,
}

impl Format {
    /// The name of every format.
    pub const NAMES: &[&str] = &["table", "json", "yaml", "jsonl", "markdown"];
    const ALL: &[Self] = &[Self::Table, Self::Json, Self::Yaml, Self::Jsonl, Self::Markdown];

    /// The name that selects this format.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Chooses the format: `json` wins over `output`, which wins over the environment.
    pub fn resolve(flags: &FormatFlags) -> Result<Self> {
        if flags.json {
            return Ok(Self::Json);
        }
        if let Some(name) = flags.output.as_ref().filter(|name| !name.is_empty()) {
            return name.parse();
        }
        let Some(name) = std::env::var_os(&flags.env).filter(|name| !name.is_empty()) else {
            return Ok(Self::default());
        };
        let name = name.to_string_lossy();
        name.parse()
            .map_err(|_| codes::invalid_format_variable(name, &*flags.env, Self::NAMES.join(", ")))
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a name in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name.trim()));
        known.copied().ok_or_else(|| codes::invalid_output_format(name, Self::NAMES.join(", ")))
    }
}

option_set! {
    /// What a command line said about the format.
    pub struct FormatFlags {
        /// Whether `--json` was given.
        json: bool = false,
        /// The value of `-o`.
        output: Option<String> = None,
        /// The environment variable that names the format when no flag does.
        env: String = "OUTCAP_OUTPUT".into(),
    }
}
