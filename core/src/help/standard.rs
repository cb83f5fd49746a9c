//! The flags that every adapter adds to a host's command line.

use serde::Serialize;

use super::{Parameter, Type};
use crate::error::{Result, codes};
use crate::render::Format;

/// What a standard flag is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Names the format.
    Output,
    /// Chooses JSON.
    Json,
    /// Leaves out headers and advice.
    Quiet,
    /// Turns colour off.
    NoColor,
    /// Prints the help as JSON.
    HelpJson,
}

/// A flag for an adapter to add.
#[derive(Clone, Debug, Serialize)]
pub struct StandardFlag {
    /// What it is for.
    pub role: Role,
    /// Its definition.
    #[serde(flatten)]
    pub flag: Parameter,
}

/// The standard flags, less what the host uses itself. `taken` holds its flags as typed: `-o`.
pub fn standard_flags(taken: &[impl AsRef<str>]) -> Vec<StandardFlag> {
    let free = |dashes: &str, name: &str| {
        !taken.iter().any(|flag| flag.as_ref().strip_prefix(dashes) == Some(name))
    };
    let flags: [(_, &[_], _, _); _] = [
        (Role::Output, &["output", "output-format"], "o", "Output format"),
        (Role::Json, &["json"], "", "Print JSON, whatever the output format"),
        (Role::Quiet, &["quiet"], "q", "Print only the data, without headers or advice"),
        (Role::NoColor, &["no-color"], "", "Print without colour"),
        (Role::HelpJson, &["help-json"], "", "Print this help as JSON"),
    ];
    let flags = flags.into_iter().filter_map(|(role, names, shorthand, description)| {
        let mut flag = Parameter {
            name: names.iter().find(|name| free("--", name))?.to_string(),
            shorthand: if free("-", shorthand) { shorthand } else { "" }.into(),
            kind: Type::Boolean,
            description: description.into(),
            ..Parameter::default()
        };
        if role == Role::Output {
            flag.kind = Type::String;
            flag.default = Format::default().name().into();
            flag.choices = Format::NAMES.iter().map(ToString::to_string).collect();
        }
        Some(StandardFlag { role, flag })
    });
    flags.collect()
}

/// [`standard_flags`] for a binding: from a JSON list of strings to a JSON list of flags.
pub fn standard_flags_json(taken: &str) -> Result<String> {
    let taken: Vec<String> = serde_json::from_str(taken)
        .map_err(|_| codes::invalid_argument("taken", "a list of strings"))?;
    Ok(serde_json::json!(standard_flags(&taken)).to_string())
}
