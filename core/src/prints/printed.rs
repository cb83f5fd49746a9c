//! What a capture took in.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::form::{self, Written};
use super::spool::Spool;
use crate::digest;
use crate::error::{Result, codes};
use crate::fit::{Cleaned, FitOptions, History, Reply};
use crate::sys::stream::Stream;
use crate::text::{Changes, Cleaner, Masker};

/// The memory that warnings may take. Later ones are only counted.
const WARNING_BYTES: usize = 16 << 20;

/// One warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Warning {
    /// Its class or name, such as `DeprecationWarning`.
    #[serde(rename = "type")]
    pub kind: String,
    /// What it says.
    pub message: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind.as_str() {
            // What Node and Python call a warning that was given no type.
            "" | "Warning" | "UserWarning" => write!(f, "WARNING: {}", self.message),
            kind => write!(f, "WARNING ({kind}): {}", self.message),
        }
    }
}

/// How the captured code ended, in the host's own words.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Outcome {
    /// It returned these values, if any.
    #[serde(rename = "values")]
    Values(Vec<String>),
    /// It failed.
    #[serde(rename = "error")]
    Failure {
        /// The class or name of the error.
        #[serde(rename = "type")]
        kind: String,
        /// What the error says.
        #[serde(default)]
        message: String,
        /// Where it came from, or nothing.
        #[serde(default)]
        backtrace: String,
    },
}

impl Outcome {
    /// `words` are the values of a success, or else the error's type, message and backtrace.
    pub fn from_words(success: bool, words: Vec<String>) -> Self {
        if success {
            return Self::Values(words);
        }
        let [kind, message, backtrace] = words.try_into().unwrap_or_default();
        Self::Failure { kind, message, backtrace }
    }

    /// Reads `{"values":[…]}` or `{"error":{…}}`. Empty text is an outcome without a value.
    pub fn from_json(json: &str) -> Result<Self> {
        if json.is_empty() {
            return Ok(Self::default());
        }
        serde_json::from_str(json).map_err(|error| {
            codes::invalid_argument(
                "outcome",
                format!("an object with values or an error ({error})"),
            )
        })
    }
}

impl Default for Outcome {
    fn default() -> Self {
        Self::Values(Vec::new())
    }
}

/// What a capture took in. Large output stays on disk until it is asked for.
#[derive(Debug)]
pub struct Printed {
    pub(super) spools: [Spool; 2],
    /// What was done to the output before it was kept.
    pub(super) changes: Changes,
    pub(super) unshown: [Vec<u8>; 2],
    warnings: Vec<Warning>,
    warning_bytes: usize,
    dropped_warnings: u64,
    options: FitOptions,
}

impl Printed {
    pub(super) fn new(options: FitOptions) -> Self {
        Self {
            spools: Stream::BOTH.map(|_| Spool::new(options.store.max_file_bytes)),
            changes: Changes::default(),
            unshown: Default::default(),
            warnings: Vec::new(),
            warning_bytes: 0,
            dropped_warnings: 0,
            options,
        }
    }

    /// Keeps `warning`, and returns it as it may be shown.
    pub(super) fn add_warning(&mut self, warning: &Warning) -> Warning {
        let [kind, message] = [&warning.kind, &warning.message].map(|words| {
            let mut cleaner = Cleaner::new(&self.options.clean, true).expect("it reads UTF-8");
            let mut text = String::new();
            cleaner.feed(words.as_bytes(), &mut text);
            cleaner.finish(&mut text);
            self.changes += cleaner.changes();
            text
        });
        self.warning_bytes += size_of::<Warning>() + kind.len() + message.len();
        let warning = Warning { kind, message };
        if self.warning_bytes <= WARNING_BYTES {
            self.warnings.push(warning.clone());
        } else {
            self.dropped_warnings += 1;
        }
        warning
    }

    /// Ends the warnings with a count of those that were not kept.
    pub(super) fn close_warnings(&mut self) {
        if self.dropped_warnings > 0 {
            let message = format!("… {} more not kept …", self.dropped_warnings);
            self.warnings.push(Warning { kind: "Warning".into(), message });
        }
    }

    /// What was printed to `stream`, cleaned.
    pub fn stream(&self, stream: Stream) -> Result<String> {
        let spool = &self.spools[stream as usize];
        let mut all = String::with_capacity(spool.len() as usize);
        let sink = &mut |written: Written<'_>| all.push_str(written.text());
        form::clean(spool, &self.options.clean, &mut History::default(), sink)?;
        Ok(all)
    }

    /// The warnings, in order.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The warnings, as a JSON array of objects with a `type` and a `message`.
    pub fn warnings_json(&self) -> String {
        serde_json::to_string(&self.warnings).expect("warnings hold only strings")
    }

    /// Checked JSON of the code's value or error, without this capture's secrets.
    pub fn mask_json(&self, json: &str) -> String {
        Masker::new(&self.options.clean.secrets).mask_json(json).into_owned()
    }

    /// The end of an echo, which was held back because it might have begun a secret. The host
    /// should write it to its own `stream`.
    pub fn unshown(&self, stream: Stream) -> &[u8] {
        &self.unshown[stream as usize]
    }

    /// The memory and disk that this holds, for a host that collects garbage.
    pub fn size(&self) -> u64 {
        self.spools.iter().map(Spool::len).sum::<u64>()
            + self.warning_bytes.min(WARNING_BYTES) as u64
    }

    /// The options that the capture was started with, which are the defaults for [`fit`](Self::fit).
    pub fn options(&self) -> FitOptions {
        self.options.clone()
    }

    /// The text form: each part that is not empty under its marker, and then the outcome.
    pub fn to_text(&self, outcome: &Outcome) -> Result<String> {
        let mut all = String::new();
        form::write(self, outcome, &self.options.clean, &mut |written| {
            all.push_str(written.text())
        })?;
        Ok(all)
    }

    /// The text form as a bounded reply. The capture's own secrets stay masked, and its
    /// encoding stands.
    pub fn fit(&self, outcome: &Outcome, mut options: FitOptions) -> Result<Reply> {
        options.clean.secrets.extend_from_slice(&self.options.clean.secrets);
        options.clean.encoding = None;
        let mut cleaned = Cleaned::new(&options)?;
        let sink = &mut |written: Written<'_>| match written {
            Written::Text(text, raw) => cleaned.push(text, raw),
            Written::Gap(stretch, mark) => cleaned.skip(stretch, mark),
        };
        let history = form::write(self, outcome, &options.clean, sink)?;
        let verdict = match outcome {
            Outcome::Values(_) => digest::Outcome::Success,
            Outcome::Failure { .. } => digest::Outcome::Failure,
        };
        cleaned.finish(history, verdict)
    }
}
