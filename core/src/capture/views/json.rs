//! An event as one JSON object: a shown line, or an item of the JSON, JSON Lines and YAML views.

use std::fmt::Write;

use crate::capture::event::Entry;
use crate::capture::{Event, Kind, Payload};

/// Appends `entry` as a compact object.
#[inline]
pub fn write(out: &mut String, entry: &Entry<'_>) {
    let event @ Event { kind, payload, label } = entry.event;
    out.push_str(r#"{"type":""#);
    out.push_str(kind.name());
    out.push('"');
    if let Some(title) = entry.logged_in() {
        field(out, "section", Payload::Text(title));
        field(out, "source", Payload::Text(if label.is_empty() { title } else { label }));
        _ = write!(out, r#","time":"{:.3}""#, super::timestamp(entry.time));
        field(out, "message", payload);
    } else {
        match kind {
            Kind::Success | Kind::Info | Kind::Warning | Kind::Debug => {
                field(out, "message", payload);
            }
            Kind::Error => {
                field(out, "errorType", event.error_type());
                field(out, "message", payload);
            }
            Kind::Raw => field(out, "content", payload),
            Kind::Header | Kind::Subheader | Kind::Detail => field(out, "text", payload),
            Kind::KeyValue => {
                field(out, "key", Payload::Text(label));
                field(out, "value", payload);
            }
            Kind::Data => {
                field(out, "name", Payload::Text(event.data_name()));
                field(out, "value", payload);
            }
            Kind::List | Kind::Table => {
                field(out, if kind == Kind::List { "items" } else { "data" }, payload);
                field(out, "options", Payload::Json(event.options()));
            }
            Kind::Section => {
                field(out, "title", Payload::Text(label));
                out.push_str(r#","content":"#);
                match payload {
                    Payload::Text(text) => array(out, text.split('\n').map(Payload::Text)),
                    Payload::Json(_) => array(out, payload.items()),
                }
            }
            Kind::Blank => {}
        }
    }
    if let Some(command) = entry.command {
        field(out, "command", Payload::Text(command));
    }
    out.push('}');
}

/// Appends a field that is not its object's first. `name` needs no escapes.
#[inline(always)]
pub fn field(out: &mut String, name: &str, value: Payload<'_>) {
    out.push_str(",\"");
    out.push_str(name);
    out.push_str("\":");
    value.write_json(out);
}

/// Appends the comma that a new item needs, unless it is the first of its array or object.
#[inline]
pub fn separate(out: &mut String) {
    if !matches!(out.as_bytes().last(), None | Some(b'[' | b'{')) {
        out.push(',');
    }
}

fn array<'a>(out: &mut String, items: impl IntoIterator<Item = Payload<'a>>) {
    out.push('[');
    for item in items {
        separate(out);
        item.write_json(out);
    }
    out.push(']');
}
