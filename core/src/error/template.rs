//! Error templates, filled from a context.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Error, Fields};

/// The wording of one error code. `{name}` stands for that value of the context.
#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    /// The code, in upper snake case.
    pub code: &'a str,
    /// What went wrong.
    pub message: &'a str,
    /// What to do about it, or nothing.
    pub guidance: &'a str,
    /// A shell command that helps, or nothing. Values are quoted for the shell.
    pub recovery_command: &'a str,
}

impl<'a> Template<'a> {
    /// Makes the error, or gives the first name that `context` lacks.
    pub fn fill(&self, context: Map<String, Value>) -> Result<Error, &'a str> {
        Ok(Error(Box::new(Fields {
            code: self.code.to_owned(),
            message: fill(self.message, &context, |text| text.into())?,
            guidance: fill(self.guidance, &context, |text| text.into())?,
            recovery_command: fill(self.recovery_command, &context, shell_quote)?,
            context,
            request_id: String::new(),
        })))
    }
}

fn fill<'a>(
    template: &'a str,
    context: &Map<String, Value>,
    quote: fn(&str) -> Cow<'_, str>,
) -> Result<String, &'a str> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let mut pieces = template.split('{');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, rest)) if is_name(name) => {
                match context.get(name).ok_or(name)? {
                    Value::String(text) => out += &quote(text),
                    other => out += &quote(&other.to_string()),
                }
                out += rest;
            }
            _ => out.extend(["{", piece]),
        }
    }
    Ok(out)
}

/// `text` as one word of a POSIX shell, quoted only when it needs to be.
pub fn shell_quote(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./:,@%+".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}
