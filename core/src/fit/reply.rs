//! A reply, and its JSON and text forms.

use std::fmt::Write;

use serde::Serialize;

use super::{FileRef, Status};
use crate::error::Error;
use crate::forms::{Caller, Forms, counted, end_line};
use crate::json::write_string;
use crate::store::FileKind;
use crate::text::Changes;

/// What `fit` and `run` return.
#[derive(Clone, Debug)]
pub struct Reply {
    /// How the program ended, if a program wrote the data.
    pub status: Option<Status>,
    /// The data, or what stands in for it.
    pub body: Body,
    /// What cleaning did, beyond dropping styling.
    pub changes: Changes,
    /// Names the bytes as they were, if cleaning changed them and they were stored.
    pub raw_id: Option<String>,
    /// Why something that should have been stored was not.
    pub error: Option<Error>,
    pub(super) caller: Caller,
}

/// The data of a reply, or what stands in for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// The data itself.
    Inline(Data),
    /// The data with no reply around it.
    Bare(Data),
    /// A digest of data that is too large to show.
    Digest {
        /// The stored data. Without it, the reply's `error` says why nothing was stored.
        file_ref: Option<Box<FileRef>>,
        /// The size of all the data.
        totals: Totals,
        /// What matters most in it.
        digest: String,
    },
}

/// Data that a reply holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    /// Text.
    Text(String),
    /// What a program printed.
    Streams {
        /// Its standard output.
        stdout: String,
        /// Its standard error.
        stderr: String,
    },
    /// Compact JSON values, each followed by a line feed.
    Records(String),
    /// One compact JSON value.
    Json(String),
}

/// The true size of a text, however much of it was stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Its lines.
    pub lines: u64,
    /// Its bytes.
    pub bytes: u64,
    /// The bytes that a partial file leaves out.
    pub dropped_bytes: u64,
}

impl Reply {
    /// The reference to the stored data, if there is one.
    pub fn file_ref(&self) -> Option<&FileRef> {
        match &self.body {
            Body::Digest { file_ref, .. } => file_ref.as_deref(),
            _ => None,
        }
    }

    /// The size of the larger form.
    pub(super) fn size(&self) -> usize {
        self.to_json().len().max(self.caller.size_of(&self.to_text()))
    }

    /// Each count of changed data that is not zero: its key, its noun and what happened to it.
    fn counts(&self) -> impl Iterator<Item = (u64, &'static str, &'static str, &'static str)> {
        let dropped = match &self.body {
            Body::Digest { totals, .. } => totals.dropped_bytes,
            _ => 0,
        };
        let counts = [
            (self.changes.replaced_bytes, "replaced_bytes", "byte", "replaced"),
            (self.changes.overwritten_bytes, "overwritten_bytes", "byte", "overwritten"),
            (self.changes.masked_secrets, "masked_secrets", "secret", "masked"),
            (dropped, "dropped_bytes", "byte", "dropped from the middle"),
        ];
        counts.into_iter().filter(|count| count.0 > 0)
    }

    fn changes_in_words(&self) -> String {
        let each = self.counts().map(|(count, _, noun, verb)| counted(count, noun) + " " + verb);
        each.collect::<Vec<_>>().join(", ")
    }

    fn write_digest(
        &self,
        out: &mut String,
        file: Option<&FileRef>,
        totals: &Totals,
        digest: &str,
    ) {
        let kind = file.map_or(FileKind::Text, |file| file.kind);
        let lines =
            counted(totals.lines, if kind == FileKind::Records { "record" } else { "line" });
        let _ = write!(out, "{lines}, {}", counted(totals.bytes, "byte"));
        if totals.dropped_bytes > 0 {
            out.push_str(", stored as a partial file");
        }
        if self.counts().next().is_some() {
            let _ = write!(out, " ({})", self.changes_in_words());
        }
        out.push_str(if digest.is_empty() { "\n" } else { ":\n" });
        out.push_str(digest);
        end_line(out);
        if let Some(FileRef { id, .. }) = file {
            let search = match kind {
                FileKind::Text => self.caller.call("grep", id, &[("pattern", "PATTERN".into())]),
                _ => self.caller.call("query", id, &[("filter", "JQ_FILTER".into())]),
            };
            let _ = writeln!(
                out,
                "More: {search} or {}",
                self.caller.call("read", id, &[("line", "N".into())])
            );
        }
    }
}

impl Forms for Reply {
    fn to_json(&self) -> String {
        let mut out = String::new();
        let mode = match &self.body {
            Body::Bare(data) => {
                data.write_json(&mut out);
                return out;
            }
            Body::Inline(data) => {
                out.reserve(data.bytes() + data.bytes() / 8 + 32);
                "inline"
            }
            Body::Digest { file_ref: Some(_), .. } => "file_ref",
            Body::Digest { file_ref: None, .. } => "digest",
        };
        out.extend(["{\"mode\":\"", mode, "\""]);
        write_key(&mut out, "status", self.status.as_ref());
        match &self.body {
            Body::Inline(data) | Body::Bare(data) => {
                out.push_str(",\"data\":");
                data.write_json(&mut out);
            }
            Body::Digest { file_ref, totals, digest } => {
                write_key(&mut out, "file_ref", file_ref.as_ref());
                write_key(&mut out, "partial", (totals.dropped_bytes > 0).then_some(true));
                if totals.dropped_bytes > 0 || file_ref.is_none() {
                    write_key(&mut out, "total_lines", Some(totals.lines));
                    write_key(&mut out, "total_bytes", Some(totals.bytes));
                }
                write_key(&mut out, "digest", Some(digest));
            }
        }
        let counts = self.counts().map(|(count, key, ..)| format!("\"{key}\":{count}"));
        if let counts @ [_, ..] = &counts.collect::<Vec<_>>()[..] {
            let _ = write!(out, ",\"changes\":{{{}}}", counts.join(","));
        }
        write_key(&mut out, "raw_id", self.raw_id.as_ref());
        write_key(&mut out, "error", self.error.as_ref());
        out + "}"
    }

    fn to_text(&self) -> String {
        let mut out = String::new();
        if let Some(status) = self.status.as_ref().filter(|_| !self.is_bare()) {
            let _ = writeln!(out, "{status}");
        }
        match &self.body {
            Body::Bare(data) => data.write_text(&mut out),
            Body::Inline(data) => {
                data.write_text(&mut out);
                if self.counts().next().is_some() {
                    end_line(&mut out);
                    let _ = write!(out, "[{}", self.changes_in_words());
                    if let Some(id) = &self.raw_id {
                        let _ = write!(out, ". Original: {}", self.caller.call("read", id, &[]));
                    }
                    out.push_str("]\n");
                }
            }
            Body::Digest { file_ref, totals, digest } => {
                self.write_digest(&mut out, file_ref.as_deref(), totals, digest);
            }
        }
        if let Some(error) = &self.error {
            end_line(&mut out);
            out.push_str(&error.to_text());
        }
        out
    }

    fn is_bare(&self) -> bool {
        matches!(self.body, Body::Bare(_))
    }
}

fn write_key(out: &mut String, key: &str, value: Option<impl Serialize>) {
    if let Some(value) = value {
        let json = serde_json::to_string(&value).expect("a reply holds only plain values");
        out.extend([",\"", key, "\":", &json]);
    }
}

impl Data {
    fn bytes(&self) -> usize {
        match self {
            Self::Text(text) | Self::Records(text) | Self::Json(text) => text.len(),
            Self::Streams { stdout, stderr } => stdout.len() + stderr.len(),
        }
    }

    fn write_json(&self, out: &mut String) {
        match self {
            Self::Text(text) => write_string(out, text),
            Self::Streams { stdout, stderr } => {
                out.push_str("{\"stdout\":");
                write_string(out, stdout);
                out.push_str(",\"stderr\":");
                write_string(out, stderr);
                out.push('}');
            }
            Self::Records(lines) => {
                out.push('[');
                for (number, record) in lines.split_terminator('\n').enumerate() {
                    out.extend([if number == 0 { "" } else { "," }, record]);
                }
                out.push(']');
            }
            Self::Json(json) => out.push_str(json),
        }
    }

    pub(super) fn write_text(&self, out: &mut String) {
        match self {
            Self::Records(lines) if lines.is_empty() => out.push_str("[]\n"),
            Self::Text(text) | Self::Records(text) => out.push_str(text),
            Self::Json(json) => {
                out.reserve(json.len() + 1);
                out.extend([json, "\n"]);
            }
            Self::Streams { stdout, stderr } => crate::render::streams::write(out, stdout, stderr),
        }
    }
}
