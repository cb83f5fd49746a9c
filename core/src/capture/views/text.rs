//! Events as a person reads them. The terminal and the text view share this one formatter.

use std::borrow::Cow;
use std::fmt::Write;

use jiff::tz::TimeZone;

use super::rows::Rows;
use crate::capture::event::Entry;
use crate::capture::{Event, Kind, Payload};
use crate::render::columns::{self, Cell};
use crate::render::display::{is_plain, one_line, width};
use crate::text::strip;

/// The columns that a source is padded to.
const SOURCE_COLUMNS: usize = 8;

/// The sequences that turn a style on and off.
#[derive(Clone, Copy)]
pub struct Style(&'static str, &'static str);

pub const BOLD: Style = Style("\x1b[1m", "\x1b[22m");
const HEADING: Style = Style("\x1b[1m\x1b[4m", "\x1b[24m\x1b[22m");
const GRAY: Style = color("\x1b[90m");
const CYAN: Style = color("\x1b[36m");

const fn color(on: &'static str) -> Style {
    Style(on, "\x1b[39m")
}

/// The prefix and the colour of a kind of message.
#[inline]
pub fn mark(kind: Kind) -> (&'static str, Style) {
    match kind {
        Kind::Success => ("✅ ", color("\x1b[32m")),
        Kind::Warning => ("⚠️ ", color("\x1b[33m")),
        Kind::Error => ("❌ ", color("\x1b[31m")),
        Kind::Debug => ("🐞 ", GRAY),
        _ => ("ℹ️ ", color("\x1b[34m")),
    }
}

/// How text is dressed.
#[derive(Clone, Copy)]
pub struct Look {
    pub color: bool,
    /// Leave the escape sequences and controls of users' text as they are.
    pub verbatim: bool,
}

impl Look {
    pub const PLAIN: Self = Self { color: false, verbatim: false };

    /// Users' text, unable to command a terminal. Its own colours stay where colour is on.
    #[inline]
    fn harmless(self, text: &str) -> Cow<'_, str> {
        if self.verbatim || is_plain(text) {
            text.into()
        } else if self.color {
            let pieces = text.split_inclusive(['\n', '\t']).flat_map(|piece| {
                let body = piece.trim_end_matches(['\r', '\n', '\t']);
                [one_line(body, true), piece[body.len()..].trim_start_matches('\r').into()]
            });
            pieces.collect::<String>().into()
        } else {
            strip(text)
        }
    }

    #[inline]
    fn write(self, out: &mut String, payload: Payload<'_>) {
        out.push_str(&self.harmless(&payload.to_text()));
    }

    /// Styles what `write` appends. The style ends with each line, and outlasts styles inside.
    #[inline]
    pub fn paint(self, out: &mut String, style: Style, write: impl FnOnce(&mut String)) {
        let start = out.len();
        write(out);
        if self.color && out.len() > start {
            let Style(on, off) = style;
            for piece in out.split_off(start).replace(off, &[off, on].concat()).split('\n') {
                let line = piece.strip_suffix('\r').unwrap_or(piece);
                out.extend([on, line, off, &piece[line.len()..], "\n"]);
            }
            out.pop();
        }
    }
}

/// Appends the lines of `entry`, each with its newline. An empty list or table has none.
#[inline]
pub fn write(out: &mut String, entry: &Entry<'_>, look: Look) {
    if entry.logged_in().is_some() {
        return write_logged(out, entry, look);
    }
    let event @ Event { kind, payload, label } = entry.event;
    match kind {
        Kind::Success | Kind::Info | Kind::Warning | Kind::Error | Kind::Debug => {
            let (prefix, style) = mark(kind);
            look.paint(out, style, |out| {
                out.push_str(prefix);
                look.write(out, payload);
            });
        }
        Kind::Raw => look.write(out, payload),
        Kind::Blank => {}
        Kind::Header => look.paint(out, HEADING, |out| look.write(out, payload)),
        Kind::Subheader => look.paint(out, BOLD, |out| look.write(out, payload)),
        Kind::Detail => {
            out.push_str("  ");
            look.write(out, payload);
        }
        Kind::KeyValue => {
            look.paint(out, BOLD, |out| look.write(out, Payload::Text(label)));
            out.push_str(" - ");
            look.write(out, payload);
        }
        Kind::Data => {
            if !label.is_empty() {
                write_title(out, label, look);
                out.push(' ');
            }
            look.write(out, Payload::Text(&super::indented(payload)));
        }
        Kind::Section => {
            write_title(out, label, look);
            out.push('\n');
            for line in if payload.is_set() { payload.items() } else { Vec::new() } {
                look.write(out, line);
                out.push('\n');
            }
        }
        Kind::List => return write_list(out, &event, look),
        Kind::Table => return write_table(out, &event, look),
    }
    out.push('\n');
}

fn write_title(out: &mut String, title: &str, look: Look) {
    look.paint(out, BOLD, |out| out.extend([&look.harmless(title), ":"]));
}

fn write_list(out: &mut String, list: &Event<'_>, look: Look) {
    let numbered = list.has_option("numbered");
    for (number, item) in (1..).zip(list.payload.items()) {
        if numbered {
            _ = write!(out, "{number}. ");
        } else {
            out.push_str("- ");
        }
        look.write(out, item);
        out.push('\n');
    }
}

fn write_table(out: &mut String, table: &Event<'_>, look: Look) {
    let Rows { rows, header, columns } = Rows::of(table);
    let cells = |row: Vec<_>| row.into_iter().map(|cell| Cell::new(cell, look.color)).collect();
    let rows: Vec<Vec<_>> = rows.into_iter().map(cells).collect();
    let mut widest = vec![0; columns];
    for row in &rows {
        row.iter().zip(&mut widest).for_each(|(cell, widest)| *widest = cell.width.max(*widest));
    }
    let widths = columns::widths(widest, rows.len());
    for (index, row) in rows.iter().enumerate() {
        let look = Look { color: look.color && header && index == 0, ..look };
        look.paint(out, BOLD, |out| columns::write_row(out, row, &widths));
        out.push('\n');
    }
}

/// Appends `entry` as a section's log has it: each line after its local time and its source.
pub fn write_logged(out: &mut String, entry: &Entry<'_>, look: Look) {
    let (Some(title), Event { kind, payload, label }) = (entry.section, entry.event) else {
        return write(out, entry, look);
    };
    let source = one_line(if label.is_empty() { title } else { label }, false);
    let time = TimeZone::system().to_datetime(super::timestamp(entry.time));
    let mut write_lines = |payload: Payload<'_>| {
        let text = payload.to_text();
        let text = look.harmless(&text);
        for line in text.lines().chain(text.is_empty().then_some("")) {
            look.paint(out, GRAY, |out| {
                for part in [time.hour(), time.minute(), time.second()].map(|part| part as u8) {
                    out.extend([b'0' + part / 10, b'0' + part % 10, b':'].map(char::from));
                }
                out.pop();
            });
            out.push(' ');
            look.paint(out, CYAN, |out| {
                out.extend(["[", &source]);
                out.extend(std::iter::repeat_n(' ', SOURCE_COLUMNS.saturating_sub(width(&source))));
                out.push(']');
            });
            out.push(' ');
            match kind {
                Kind::Info | Kind::Section => out.push_str(line),
                _ => look.paint(out, mark(kind).1, |out| out.push_str(line)),
            }
            out.push('\n');
        }
    };
    match kind {
        Kind::Section => payload.items().into_iter().for_each(write_lines),
        _ => write_lines(payload),
    }
}
