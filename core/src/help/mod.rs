//! The model behind `--help-json`: a command line described for programs.
//!
//! An adapter reads a parser's definitions into a [`Command`]. The same model gives MCP tool
//! definitions, and turns a call of one back into arguments.

mod argv;
mod check;
mod standard;
mod text;
mod tool;

use serde::{Deserialize, Serialize, Serializer};

pub use standard::{Role, StandardFlag, standard_flags, standard_flags_json};
pub use text::{examples_in, synopsis};

use crate::error::{Result, codes, without_position};

/// A command, with everything that it accepts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, expecting = "an object with a name")]
pub struct Command {
    /// The word that selects it.
    pub name: String,
    /// What it does.
    pub description: String,
    /// Its synopsis, from the program's name on.
    #[serde(deserialize_with = "text::usage")]
    pub usage: String,
    /// Whole command lines. Free help text is read too, with [`examples_in`].
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "text::examples")]
    pub examples: Vec<String>,
    /// The commands under it. `--help-json` gives only the name and description of each.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "summaries")]
    pub subcommands: Vec<Command>,
    /// Its named parameters.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Parameter>,
    /// Its positional parameters, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Parameter>,
    /// Characters that the parser acts on at the start of a word even after `--`, such as `@`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reserved_prefixes: String,
}

/// A flag or a positional argument.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, expecting = "an object with a name")]
pub struct Parameter {
    /// Its name, without dashes.
    pub name: String,
    /// A flag's one-letter name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub shorthand: String,
    /// The kind of value.
    #[serde(rename = "type")]
    pub kind: Type,
    /// What it does.
    pub description: String,
    /// The value when it is left out. Any JSON value is read, and kept as text.
    #[serde(skip_serializing_if = "String::is_empty", deserialize_with = "text::default")]
    pub default: String,
    /// Whether it must be given.
    #[serde(skip_serializing_if = "is_false")]
    pub required: bool,
    /// The only values allowed.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "text::choices")]
    pub choices: Vec<String>,
    /// Whether a flag may be given again, for more values.
    #[serde(skip_serializing_if = "is_false")]
    pub repeatable: bool,
    /// Whether it takes any number of words.
    #[serde(skip_serializing_if = "is_false")]
    pub variadic: bool,
    /// The number of words that it takes, if that is fixed and more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arity: Option<usize>,
    /// How a flag is typed, if not as `--name`: `-v` for one that has no long form.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub switch: String,
    /// What turns a boolean flag off, such as `--no-cache`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub negation: String,
}

/// The kind of a [`Parameter`]'s value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    /// A flag that takes no value.
    #[serde(alias = "bool")]
    Boolean,
    /// A flag that takes no value and counts how often it is given.
    Count,
    /// A whole number.
    #[serde(alias = "int", alias = "int64")]
    Integer,
    /// Any number.
    #[serde(alias = "float", alias = "float64")]
    Number,
    /// Text. A type that another program's help names, such as `duration`, is read as this.
    #[default]
    #[serde(other)]
    String,
}

impl Command {
    /// Reads and checks a command. Its subcommands may be whole commands too, to any depth.
    pub fn from_json(json: &str) -> Result<Self> {
        let command: Self = serde_json::from_str(json)
            .map_err(|error| codes::invalid_help(without_position(&error)))?;
        command.check()?;
        Ok(command)
    }

    /// What `--help-json` prints, ending in a newline.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("help holds only strings and lists") + "\n"
    }
}

impl Parameter {
    /// How the flag is typed.
    fn typed(&self) -> String {
        if self.switch.is_empty() { format!("--{}", self.name) } else { self.switch.clone() }
    }
}

fn is_false(value: &bool) -> bool {
    !value
}

fn summaries<S: Serializer>(commands: &[Command], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(commands.iter().map(|command| {
        let summary = command.description.split("\n\n").next();
        serde_json::json!({ "name": command.name, "description": summary })
    }))
}
