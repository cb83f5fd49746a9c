//! The formats, one file each, and the choice among them.

mod json;
mod jsonl;
pub mod markdown;
mod table;
pub mod yaml;

use std::str::FromStr;

use super::FormatOptions;
use super::rows::Rows;
use crate::error::{Error, Result, codes};
use crate::forms::Forms;
use crate::option_set;
use crate::sys::stream::Stream;

/// What the formats for people say when there are no rows.
const NO_RESULTS: &str = "No results found\n";

/// Lists the formats. Each is a module of that name, with a [`Formatter`] named like its variant.
macro_rules! formats {
    ($($(#[$meta:meta])* $variant:ident in $module:ident,)*) => {
        /// An output format.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum Format {$($(#[$meta])* $variant,)*}

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// The name of every format.
            pub const NAMES: &[&str] = &[$(stringify!($module)),*];

            pub(super) fn formatter(self) -> &'static dyn Formatter {
                match self {$(Self::$variant => &$module::$variant,)*}
            }
        }
    };
}

formats! {
    /// Aligned columns.
    #[default]
    Table in table,
    /// One JSON value.
    Json in json,
    /// One YAML document.
    Yaml in yaml,
    /// One JSON value a line.
    Jsonl in jsonl,
    /// A GitHub-flavoured Markdown table.
    Markdown in markdown,
}

/// What a format does. One that can write any JSON value needs only [`value`](Self::value).
pub(super) trait Formatter {
    /// Writes one value, which is yet to be checked.
    fn value(&self, json: &str, options: &FormatOptions) -> Result<String>;

    /// Writes headers and rows.
    fn table(&self, rows: &Rows, options: &FormatOptions) -> Result<String> {
        self.value(&rows.to_objects()?, options)
    }

    /// Writes an error.
    fn error(&self, error: &Error, options: &FormatOptions) -> Result<String> {
        self.value(&error.to_json(), options)
    }

    /// Writes a reply or a page.
    fn result(&self, result: &dyn Forms) -> Result<String> {
        self.value(&result.to_json(), &FormatOptions { pretty: false, ..FormatOptions::default() })
    }

    /// Whether a long list can be written in parts.
    fn streams(&self) -> bool {
        false
    }

    /// Writes some items of a list, given as a compact list. Only the last part can be empty.
    fn part(&self, list: &str, part: Part, options: &FormatOptions) -> Result<String> {
        if list == "[]" && !part.first { Ok(String::new()) } else { self.value(list, options) }
    }
}

/// Where some items stand in their list.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub first: bool,
    pub last: bool,
}

impl Format {
    /// The name that selects this format.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Where a command prints its error: on stderr for a person, and otherwise on stdout, in place
    /// of the document that a program is waiting for.
    pub fn error_stream(self) -> Stream {
        if self == Self::Table { Stream::Stderr } else { Stream::Stdout }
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

    /// Reads a name in any letter case. No name is the default.
    fn from_str(name: &str) -> Result<Self> {
        if name.is_empty() {
            return Ok(Self::default());
        }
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
