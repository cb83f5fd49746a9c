//! The views of a log, one file each.

pub(super) mod grouped;
pub(super) mod json;
mod markdown;
pub(super) mod regroup;
pub(super) mod rows;
pub(super) mod text;

use std::str::FromStr;

use jiff::Timestamp;

use super::event::Entry;
use super::{CommandId, Kind, Log, Payload};
use crate::error::{Error, Result, codes};
use crate::sys::memory::text_buffer;

/// A way to read a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// What a person would see at debug verbosity, without colour.
    #[default]
    Text,
    /// A JSON object with an array for each kind.
    Grouped,
    /// The groups as one JSON array.
    Simple,
    /// A Markdown block for each event.
    Markdown,
    /// A JSON array of events.
    Json,
    /// One JSON event a line.
    Jsonl,
    /// A YAML list of events.
    Yaml,
}

impl FromStr for View {
    type Err = Error;

    /// Reads a name in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        let views = [
            ("text", Self::Text),
            ("grouped", Self::Grouped),
            ("simple", Self::Simple),
            ("markdown", Self::Markdown),
            ("json", Self::Json),
            ("jsonl", Self::Jsonl),
            ("yaml", Self::Yaml),
        ];
        choose(name, &views)
    }
}

/// The one of `formats` that `name` names.
pub(super) fn choose<T: Copy>(name: &str, formats: &[(&str, T)]) -> Result<T> {
    let found = formats.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
    found.map(|(_, format)| *format).ok_or_else(|| {
        let names: Vec<_> = formats.iter().map(|(name, _)| *name).collect();
        codes::invalid_output_format(name, names.join(", "))
    })
}

impl Log {
    /// A view of `command` and the commands inside it. For the root, that is the whole log.
    pub fn render(&self, command: CommandId, view: View) -> Result<String> {
        let family = self.family(command)?;
        let mut out = match view {
            View::Text | View::Markdown => text_buffer(self.view_size(&family, 6)),
            View::Json | View::Jsonl => text_buffer(self.view_size(&family, 27)),
            View::Grouped | View::Simple | View::Yaml => String::new(),
        };
        let is_event = |entry: &Entry<'_>| entry.event.kind != Kind::Blank;
        match view {
            View::Text => {
                self.read(&family, u64::MAX, |entry| {
                    text::write(&mut out, entry, text::Look::PLAIN)
                });
            }
            View::Grouped if command == CommandId::ROOT => out = self.grouped(&family),
            View::Grouped => out = self.grouped_with_children(vec![command]),
            View::Simple => out = regroup::simple(&self.grouped(&family)),
            View::Markdown => self.markdown_pieces(command, |piece| out.push_str(piece))?,
            View::Json => {
                out.push('[');
                self.read(&family, u64::MAX, |entry| {
                    if is_event(entry) {
                        json::separate(&mut out);
                        json::write(&mut out, entry);
                    }
                });
                out.push(']');
            }
            View::Jsonl => self.read(&family, u64::MAX, |entry| {
                if is_event(entry) {
                    json::write(&mut out, entry);
                    out.push('\n');
                }
            }),
            View::Yaml => out = crate::render::yaml::from_json(&self.render(command, View::Json)?)?,
        }
        Ok(out)
    }

    /// About how many bytes the Markdown view of `command` takes.
    pub fn markdown_size(&self, command: CommandId) -> Result<usize> {
        Ok(self.view_size(&self.family(command)?, 6))
    }

    /// The Markdown view in pieces, for a host that converts it as it comes.
    pub fn markdown_pieces(&self, command: CommandId, mut take: impl FnMut(&str)) -> Result<()> {
        let mut markdown = markdown::Markdown::default();
        self.read(&self.family(command)?, u64::MAX, |entry| markdown.add(entry, &mut take));
        markdown.finish(take);
        Ok(())
    }

    /// The text view, one event at a time.
    pub fn each_text(&self, command: CommandId, mut visit: impl FnMut(Kind, &str)) -> Result<()> {
        let mut lines = String::new();
        self.read(&self.family(command)?, u64::MAX, |entry| {
            lines.clear();
            text::write(&mut lines, entry, text::Look::PLAIN);
            visit(entry.event.kind, &lines);
        });
        Ok(())
    }
}

/// A stored time. One too far ahead to write is the last that can be.
fn timestamp(ms: u64) -> Timestamp {
    let ms = i64::try_from(ms).ok();
    ms.and_then(|ms| Timestamp::from_millisecond(ms).ok()).unwrap_or(Timestamp::MAX)
}

/// A value as indented JSON.
fn indented(payload: Payload<'_>) -> String {
    let mut json = String::new();
    payload.write_json(&mut json);
    crate::json::pretty(&json).unwrap_or(json)
}
