//! The grouped view: events sorted by kind, and each command's children after it.

use foldhash::HashMap;

use super::json::{field, separate};
use super::text::{self, Look};
use crate::capture::event::Entry;
use crate::capture::{CommandId, Event, Kind, Log, Payload};
use crate::json::write_string;
use crate::sys::memory::reserve_text;

/// The kinds that have a group of their own, in order. `data` and `raw` follow.
pub const MESSAGES: [Kind; 5] =
    [Kind::Success, Kind::Info, Kind::Warning, Kind::Error, Kind::Debug];

/// A group grows this far before its final size is guessed.
const SAMPLE_BYTES: usize = 16 << 10;
/// About what the keys and brackets of an object take.
const FRAME_BYTES: usize = 128;

/// The items of each group so far, as JSON without the brackets.
#[derive(Default)]
struct Groups {
    messages: [String; 5],
    data: Vec<(Box<str>, String)>,
    positions: HashMap<Box<str>, usize>,
    raw: String,
    /// About how long all the items will be, and how much of that has been seen.
    size: usize,
    seen: usize,
}

impl Groups {
    /// A group of messages, with room for `payload`.
    #[inline]
    fn messages(&mut self, kind: Kind, payload: Payload<'_>) -> &mut String {
        let (items, len) = (&mut self.messages[kind as usize], payload.as_str().len() + 3);
        self.seen += len;
        if items.capacity() - items.len() < len {
            // Once a group is long, its share of what has been seen tells how long it will get.
            let share = items.len() as f64 / self.seen as f64;
            let expected = share * self.size.saturating_sub(self.seen) as f64;
            let first = self.size.min(SAMPLE_BYTES);
            let additional = if items.len() < SAMPLE_BYTES / 2 { first } else { expected as usize };
            reserve_text(items, additional + len + FRAME_BYTES);
        }
        items
    }

    fn data(&mut self, title: &str) -> &mut String {
        let position = self.positions.get(title).copied().unwrap_or_else(|| {
            self.positions.insert(title.into(), self.data.len());
            self.data.push((title.into(), String::new()));
            self.data.len() - 1
        });
        &mut self.data[position].1
    }

    #[inline]
    fn add(&mut self, entry: &Entry<'_>) {
        let event @ Event { kind, payload, label } = entry.event;
        if let Some(title) = entry.logged_in() {
            return push(self.data(title), payload);
        }
        match kind {
            Kind::Success | Kind::Info | Kind::Warning | Kind::Debug => {
                push(self.messages(kind, payload), payload);
            }
            Kind::Error => {
                let errors = self.messages(kind, payload);
                push_object(errors, "message", payload, "type", event.error_type());
            }
            Kind::Raw => push(&mut self.raw, payload),
            Kind::Header | Kind::Subheader | Kind::KeyValue | Kind::Detail => {
                let mut line = String::new();
                text::write(&mut line, entry, Look { color: false, verbatim: true });
                push(&mut self.raw, Payload::Text(&line[..line.len() - 1]));
            }
            Kind::Data => push(self.data(event.data_name()), payload),
            Kind::List | Kind::Table if matches!(payload, Payload::Json("[]" | "null")) => {}
            Kind::Section | Kind::List => {
                let items = self.data(if kind == Kind::List { "list" } else { label });
                payload.items().into_iter().for_each(|item| push(items, item));
            }
            Kind::Table => {
                let options = Payload::Json(event.options());
                push_object(self.data("table"), "data", payload, "options", options);
            }
            Kind::Blank => {}
        }
    }

    /// Appends the object without its closing brace.
    fn write_open(self, out: &mut String) {
        out.reserve(FRAME_BYTES);
        out.push('{');
        for (kind, items) in MESSAGES.iter().zip(self.messages) {
            out.push('"');
            out.push_str(kind.name());
            out.push_str("\":[");
            append(out, items);
            out.push_str("],");
        }
        out.push_str(r#""data":{"#);
        for (title, items) in self.data {
            separate(out);
            write_string(out, &title);
            out.push_str(":[");
            append(out, items);
            out.push(']');
        }
        out.push_str(r#"},"raw":["#);
        append(out, self.raw);
        out.push(']');
    }
}

/// The longer of the two stays where it is, since new memory costs more than a move.
fn append(out: &mut String, mut items: String) {
    if items.len() > out.len() {
        items.insert_str(0, out);
        *out = items;
    } else {
        out.push_str(&items);
    }
}

#[inline]
fn push(items: &mut String, item: Payload<'_>) {
    if !items.is_empty() {
        items.push(',');
    }
    item.write_json(items);
}

fn push_object(items: &mut String, name: &str, a: Payload<'_>, second: &str, b: Payload<'_>) {
    separate(items);
    items.extend(["{\"", name, "\":"]);
    a.write_json(items);
    field(items, second, b);
    items.push('}');
}

/// What one object of the view holds. `N` names the output of a child.
pub struct Node<'a, N> {
    pub commands: Vec<CommandId>,
    /// The place of the last event to include.
    pub until: u64,
    /// A child without an output is written as null.
    pub children: Vec<(&'a str, Option<N>)>,
}

impl Log {
    /// All that `commands` said, as one object without children.
    pub(in crate::capture) fn grouped(&self, commands: &[CommandId]) -> String {
        let mut out = String::new();
        self.write_groups(&mut out, commands, u64::MAX);
        out + "}"
    }

    /// What `commands` themselves said, as one object, and under it the commands inside them.
    pub(in crate::capture) fn grouped_with_children(&self, commands: Vec<CommandId>) -> String {
        let node = |commands: Vec<CommandId>| {
            let inside = commands.iter().flat_map(|id| &self.commands[id].children);
            let children = inside
                .filter(|id| commands.binary_search(id).is_err())
                .map(|id| (&*self.commands[id].name, Some(*id)));
            Node { children: children.collect(), commands, until: u64::MAX }
        };
        self.grouped_tree(node(commands), |child| node(vec![child]))
    }

    /// Walks with a stack of its own, since commands may nest to any depth.
    pub(in crate::capture) fn grouped_tree<'a, N>(
        &self,
        top: Node<'a, N>,
        expand: impl Fn(N) -> Node<'a, N>,
    ) -> String {
        let (mut out, mut open, mut next) = (String::new(), Vec::new(), Some(top));
        loop {
            if let Some(node) = next.take() {
                self.write_groups(&mut out, &node.commands, node.until);
                out += r#","children":["#;
                open.push(node.children.into_iter());
            }
            let Some(children) = open.last_mut() else { return out };
            if let Some((name, output)) = children.next() {
                separate(&mut out);
                out += r#"{"name":"#;
                write_string(&mut out, name);
                out += if output.is_some() { r#","output":"# } else { r#","output":null}"# };
                next = output.map(&expand);
            } else {
                open.pop();
                out += if open.is_empty() { "]}" } else { "]}}" };
            }
        }
    }

    fn write_groups(&self, out: &mut String, commands: &[CommandId], until: u64) {
        let mut groups = Groups { size: self.view_size(commands, 1), ..Groups::default() };
        self.read(commands, until, |entry| groups.add(entry));
        groups.write_open(out);
    }
}
