//! How a program ended.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::digest::Outcome;

/// How a program ended. The verdict of a reply comes from this, never from the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// Its exit code, unless a signal ended it.
    pub exit_code: Option<i64>,
    /// The name of the signal that ended it, such as `SIGTERM`.
    pub signal: Option<String>,
    /// It was stopped at its time limit.
    pub timed_out: bool,
    /// It was stopped at the caller's request.
    pub cancelled: bool,
    /// A descendant still held its output open when it ended.
    pub pipe_held: bool,
    /// How long it ran, if outcap ran it.
    pub duration_ms: Option<u64>,
}

impl Status {
    /// The status of a program that someone else ran.
    pub fn exited(code: i64) -> Self {
        Self { exit_code: Some(code), ..Self::default() }
    }

    /// Whether the program ended by itself, with code 0.
    pub fn success(&self) -> bool {
        self.exit_code == Some(0) && !self.timed_out && !self.cancelled
    }

    pub(super) fn outcome(&self) -> Outcome {
        match self.exit_code {
            _ if self.timed_out || self.cancelled => Outcome::Interrupted,
            None => Outcome::Interrupted,
            Some(0) => Outcome::Success,
            Some(_) => Outcome::Failure,
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("success", &self.success())?;
        map.serialize_entry("exit_code", &self.exit_code)?;
        if let Some(duration_ms) = self.duration_ms {
            map.serialize_entry("signal", &self.signal)?;
            map.serialize_entry("timed_out", &self.timed_out)?;
            map.serialize_entry("duration_ms", &duration_ms)?;
        }
        for (key, set) in [("cancelled", self.cancelled), ("pipe_held", self.pipe_held)] {
            if set {
                map.serialize_entry(key, &true)?;
            }
        }
        map.end()
    }
}

/// The verdict, as one line.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.success() { "Succeeded: " } else { "Failed: " })?;
        match (self.exit_code, &self.signal) {
            _ if self.timed_out => f.write_str("timed out")?,
            _ if self.cancelled => f.write_str("cancelled")?,
            (Some(code), _) => write!(f, "exit code {code}")?,
            (None, Some(signal)) => write!(f, "killed by {signal}")?,
            (None, None) => f.write_str("exit status unknown")?,
        }
        match self.duration_ms {
            Some(ms @ ..1000) => write!(f, " ({ms} ms)")?,
            Some(ms) => write!(f, " ({}.{} s)", ms / 1000, ms % 1000 / 100)?,
            None => {}
        }
        if self.pipe_held {
            f.write_str("; a background process still held the output pipe")?;
        }
        Ok(())
    }
}
