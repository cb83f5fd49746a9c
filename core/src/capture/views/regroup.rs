//! The two forms that are made from grouped output: a flat list, and a Markdown summary.
//!
//! They read JSON and not the log, because the drop-in's callers pass objects of their own.

use std::borrow::Cow;

use super::grouped::MESSAGES;
use super::json::{field, separate};
use super::rows::Rows;
use super::text::mark;
use crate::capture::{Event, Kind, Payload};
use crate::render::markdown::fence;

type Fields<'a> = Vec<(Cow<'a, str>, Payload<'a>)>;

/// Grouped output, taken apart. A group that is missing is empty.
#[derive(Default)]
struct Parts<'a> {
    groups: Fields<'a>,
    sections: Fields<'a>,
    list: Vec<Payload<'a>>,
    /// The rows and the options of each table.
    tables: Vec<(Payload<'a>, Payload<'a>)>,
}

impl<'a> Parts<'a> {
    fn of(grouped: &'a str) -> Self {
        let groups = Payload::Json(grouped).fields().unwrap_or_default();
        let mut parts = Self { groups, ..Self::default() };
        let table = |item: Payload<'a>| {
            Some((item.field("data")?, item.field("options").unwrap_or(Payload::Json("{}"))))
        };
        for (title, content) in parts.group("data").fields().unwrap_or_default() {
            match &*title {
                "list" => parts.list = content.items(),
                "table" => {
                    // A section may have this title too.
                    let (tables, lines): (Vec<_>, Vec<_>) =
                        content.items().into_iter().partition(|item| table(*item).is_some());
                    parts.tables.extend(tables.into_iter().filter_map(table));
                    parts.sections.extend(lines.into_iter().map(|line| (title.clone(), line)));
                }
                _ => parts.sections.push((title, content)),
            }
        }
        parts
    }

    fn group(&self, name: &str) -> Payload<'a> {
        let found = self.groups.iter().find(|(key, _)| key == name);
        found.map_or(Payload::Json("null"), |(_, items)| *items)
    }

    fn messages(&self, kind: Kind) -> impl Iterator<Item = Event<'a>> + use<'a> {
        self.group(kind.name()).items().into_iter().map(move |payload| Event {
            kind,
            payload,
            label: "",
        })
    }
}

/// An item of the error group is `{"message", "type"}`, or a bare message.
fn message_of<'a>(item: &Event<'a>) -> Payload<'a> {
    (item.kind == Kind::Error)
        .then(|| item.payload.field("message"))
        .flatten()
        .unwrap_or(item.payload)
}

/// Grouped output as one JSON array of typed items.
pub fn simple(grouped: &str) -> String {
    let parts = Parts::of(grouped);
    let mut out = String::from("[");
    let mut item = |kind: Kind, fields: &[(&str, Payload<'_>)]| {
        separate(&mut out);
        out.extend([r#"{"type":""#, kind.name(), "\""]);
        fields.iter().for_each(|(name, value)| field(&mut out, name, *value));
        out.push('}');
    };
    for message in MESSAGES.into_iter().flat_map(|kind| parts.messages(kind)) {
        if message.kind == Kind::Error {
            let name = message.payload.field("type").unwrap_or(Payload::Text("Error"));
            item(Kind::Error, &[("message", message_of(&message)), ("errorType", name)]);
        } else {
            item(message.kind, &[("message", message.payload)]);
        }
    }
    for (title, content) in &parts.sections {
        item(Kind::Section, &[("title", Payload::Text(title)), ("content", *content)]);
    }
    if !parts.list.is_empty() {
        let items: Vec<_> = parts.list.iter().map(|item| item.as_str()).collect();
        item(Kind::List, &[("items", Payload::Json(&format!("[{}]", items.join(","))))]);
    }
    for (rows, options) in &parts.tables {
        item(Kind::Table, &[("data", *rows), ("options", *options)]);
    }
    parts.messages(Kind::Raw).for_each(|raw| item(Kind::Raw, &[("content", raw.payload)]));
    out + "]"
}

/// Grouped output as Markdown with a heading for each group. Debug messages are left out.
pub fn summary(grouped: &str) -> String {
    let parts = Parts::of(grouped);
    let mut out = crate::sys::memory::text_buffer(grouped.len() + grouped.len() / 8);
    for (title, content) in &parts.sections {
        out.extend(["## ", title, "\n\n"]);
        content.items().into_iter().for_each(|line| out.extend([&line.to_text(), "\n"]));
        out.push('\n');
    }
    let groups: [(_, &[_]); 3] = [
        ("Success", &[Kind::Success]),
        ("Info", &[Kind::Info]),
        ("Issues", &[Kind::Error, Kind::Warning]),
    ];
    for (title, kinds) in groups {
        under(&mut out, title, |out| {
            for message in kinds.iter().flat_map(|&kind| parts.messages(kind)) {
                out.push_str(mark(message.kind).0);
                out.push_str(&message_of(&message).to_text());
                out.push('\n');
            }
        });
    }
    under(&mut out, "Tables", |out| {
        for (index, (rows, options)) in parts.tables.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "\n" });
            write_table(out, &Event { kind: Kind::Table, payload: *rows, label: options.as_str() });
        }
    });
    under(&mut out, "List", |out| {
        parts.list.iter().for_each(|item| out.extend(["- ", &item.to_text(), "\n"]));
    });
    under(&mut out, "Output", |out| {
        let lines: Vec<_> = parts.messages(Kind::Raw).map(|raw| raw.payload.to_text()).collect();
        if !lines.is_empty() {
            out.push_str(&fence(&lines.join("\n"), ""));
        }
    });
    out.truncate(out.trim_end().len());
    out
}

/// Puts a heading over what `write` appends, if that is anything.
fn under(out: &mut String, title: &str, write: impl FnOnce(&mut String)) {
    let start = out.len();
    out.extend(["## ", title, "\n\n"]);
    let body = out.len();
    write(out);
    if out.len() == body { out.truncate(start) } else { out.push('\n') }
}

/// Markdown has no table without a header, so the first row is one whatever the options say.
fn write_table(out: &mut String, table: &Event<'_>) {
    let Rows { rows, columns, .. } = Rows::of(table);
    for (index, row) in rows.iter().enumerate() {
        for cell in row {
            out.push_str("| ");
            write_cell(out, cell);
            out.push(' ');
        }
        if index == 0 {
            out.extend([&"|  ".repeat(columns - row.len()), "|\n", &"| --- ".repeat(columns)]);
        }
        out.push_str("|\n");
    }
}

/// Escapes only what would break the table: callers rely on Markdown of their own in cells.
fn write_cell(out: &mut String, cell: &str) {
    for piece in cell.replace("\r\n", "\n").replace(['\r', '\n'], "<br>").split_inclusive('|') {
        let Some(before) = piece.strip_suffix('|') else { return out.push_str(piece) };
        let backslashes = &before[before.trim_end_matches('\\').len()..];
        out.extend([before, backslashes, r"\|"]);
    }
}
