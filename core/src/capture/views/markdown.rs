//! The Markdown view: one block an event, in the order in which things were said.

use std::fmt::Write;

use super::rows::Rows;
use super::text::{self, Look, mark};
use crate::capture::event::Entry;
use crate::capture::{Event, Kind, Payload};
use crate::render::markdown::{escape, escape_cell, fence};

/// The view is passed on in pieces of this size.
const PIECE: usize = 16 << 10;

/// Builds the view.
#[derive(Default)]
pub struct Markdown {
    /// Blocks, each with the blank line that follows it.
    out: String,
    /// Raw and logged lines in a row, which share one fence.
    literal: String,
}

impl Markdown {
    #[inline]
    pub fn add(&mut self, entry: &Entry<'_>, take: &mut impl FnMut(&str)) {
        let event @ Event { kind, payload, label } = entry.event;
        let in_fence = kind == Kind::Blank && !self.literal.is_empty();
        if kind == Kind::Raw || in_fence || entry.logged_in().is_some() {
            return text::write(&mut self.literal, entry, Look::PLAIN);
        }
        self.end_fence();
        let (start, out) = (self.out.len(), &mut self.out);
        match kind {
            Kind::Success | Kind::Info | Kind::Warning | Kind::Error | Kind::Debug => {
                // After the prefix, nothing can open a block.
                out.push_str(mark(kind).0);
                out.push_str(&escape_cell(&payload.to_text()));
                out.push('\n');
            }
            Kind::Header => line(out, "## ", payload),
            Kind::Subheader => line(out, "### ", payload),
            Kind::Detail => line(out, "", payload),
            Kind::KeyValue => line(out, &format!("**{}** - ", escape_cell(label)), payload),
            Kind::Data => {
                if !label.is_empty() {
                    out.extend(["**", &escape_cell(label), "**\n\n"]);
                }
                out.push_str(&fence(&super::indented(payload), "json"));
            }
            Kind::Section => write_section(out, label, payload),
            Kind::List => write_list(out, &event),
            Kind::Table => write_table(out, &event),
            Kind::Raw | Kind::Blank => {}
        }
        if out.len() > start {
            if out.len() > PIECE {
                take(out);
                out.clear();
            }
            out.push('\n');
        }
    }

    #[inline]
    fn end_fence(&mut self) {
        if !self.literal.is_empty() {
            self.out.extend([&fence(&std::mem::take(&mut self.literal), ""), "\n"]);
        }
    }

    pub fn finish(mut self, mut take: impl FnMut(&str)) {
        self.end_fence();
        self.out.pop();
        take(&self.out);
    }
}

fn line(out: &mut String, prefix: &str, payload: Payload<'_>) {
    out.extend([prefix, &escape(&payload.to_text()), "\n"]);
}

fn write_section(out: &mut String, title: &str, content: Payload<'_>) {
    line(out, "## ", Payload::Text(title));
    // Two spaces end a line without ending its paragraph.
    let mut before = "\n";
    for item in content.items() {
        for text in item.to_text().lines() {
            out.extend([before, &escape(text)]);
            before = "  \n";
        }
    }
    if before != "\n" {
        out.push('\n');
    }
}

fn write_list(out: &mut String, list: &Event<'_>) {
    let numbered = list.has_option("numbered");
    for (number, item) in (1..).zip(list.payload.items()) {
        if numbered {
            _ = write!(out, "{number}. ");
        }
        line(out, if numbered { "" } else { "- " }, item);
    }
}

fn write_table(out: &mut String, table: &Event<'_>) {
    let Rows { mut rows, header, columns } = Rows::of(table);
    if columns == 0 {
        return;
    }
    // A table must have a header, and a parser drops the cells that lie beyond it.
    if !header {
        rows.insert(0, Vec::new());
    }
    rows[0].resize(columns, "".into());
    for (index, row) in rows.iter().enumerate() {
        for cell in row {
            out.extend(["| ", &escape_cell(cell), " "]);
        }
        out.push_str(if row.is_empty() { "| |\n" } else { "|\n" });
        if index == 0 {
            out.extend([&"| --- ".repeat(columns), "|\n"]);
        }
    }
}
