//! A host's own error codes.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::host::{check_code, read_context};
use super::{Error, Result, Template, codes};
use crate::options::nearest;

/// A set of error codes, each with the templates of its wording.
#[derive(Clone, Debug)]
pub struct Catalogue(BTreeMap<String, Wording>);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a message")]
struct Wording {
    message: String,
    guidance: Option<String>,
    #[serde(alias = "recoveryCommand")]
    recovery_command: Option<String>,
}

impl Wording {
    fn template<'a>(&'a self, code: &'a str) -> Template<'a> {
        Template {
            code,
            message: &self.message,
            guidance: self.guidance.as_deref().unwrap_or_default(),
            recovery_command: self.recovery_command.as_deref().unwrap_or_default(),
        }
    }
}

impl Catalogue {
    /// Reads and checks `{"CODE": {"message": …, "guidance": …, "recovery_command": …}, …}`.
    pub fn from_json(json: &str) -> Result<Self> {
        let entries: BTreeMap<String, serde_json::Value> = serde_json::from_str(json)
            .map_err(|_| codes::invalid_argument("catalogue", "an object whose keys are codes"))?;
        let checked = entries.into_iter().map(|(code, entry)| {
            check_code(&code)?;
            let wording = Wording::deserialize(entry)
                .map_err(|error| codes::invalid_catalogue(&*code, error.to_string()))?;
            if wording.message.trim().is_empty() {
                return Err(codes::empty_error_message(code));
            }
            match wording.template(&code).unquotable() {
                Some(name) => Err(codes::unquotable_value(&*code, name)),
                None => Ok((code, wording)),
            }
        });
        checked.collect::<Result<_>>().map(Self)
    }

    /// Makes the error `code` from a context, which is a JSON object or empty text.
    ///
    /// `Ok` holds the host's error; `Err` says why it could not be made.
    pub fn error(&self, code: &str, context: &str) -> Result<Error> {
        let Some(wording) = self.0.get(code) else {
            return Err(codes::unknown_error_code(code, nearest(code, self.0.keys().cloned())));
        };
        let (template, context) = (wording.template(code), read_context(context)?);
        let missing = |name| codes::missing_template_value(code, name);
        // A null would print as "null", which is as half-filled as a gap.
        if let Some(name) = template.names().find(|name| context.get(*name) == Some(&().into())) {
            return Err(missing(name));
        }
        template.fill(context).map_err(missing)?.checked()
    }
}
