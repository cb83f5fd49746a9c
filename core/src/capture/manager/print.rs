//! What outputManager.js prints, where that differs from what a capture shows.

use super::Manager;
use crate::capture::views::rows::Rows;
use crate::capture::views::text::{BOLD, Look};
use crate::capture::views::{json, text};
use crate::capture::{Display, Event, Kind, Log, Payload};
use crate::sys::stream::Stream;

/// The UTF-16 units that a table's cells are padded to.
const CELL_UNITS: usize = 20;

/// The argument of each call to the console that one event makes.
pub type Prints = Vec<String>;

impl Manager {
    /// What showing `event` prints. `spoken` is the host's own text for a payload that is not a
    /// string, which people see in its place.
    pub fn prints(log: &mut Log, event: &Event<'_>, spoken: Option<&str>) -> Prints {
        let mut event = *event;
        let as_json = log.display.json && event.kind != Kind::Raw;
        if let Some(spoken) = spoken.filter(|_| !as_json) {
            event.payload = Payload::Text(spoken);
        }
        let masked = log.secrets.mask_event(&event);
        let event = masked.event();
        if as_json {
            let mut line = String::new();
            json::write(&mut line, &event.into());
            vec![line]
        } else if event.kind == Kind::Table {
            table(&event, look(&mut log.display))
        } else {
            styled(&mut log.display, &event).into_iter().collect()
        }
    }

    /// `event` as text, without the newline that the console adds. An empty list has none.
    pub fn format(log: &mut Log, event: &Event<'_>) -> Option<String> {
        styled(&mut log.display, &log.secrets.mask_event(event).event())
    }
}

fn styled(display: &mut Display, event: &Event<'_>) -> Option<String> {
    let mut out = String::new();
    if event.kind == Kind::Header && display.no_color {
        return Some(event.payload.to_text().to_uppercase());
    }
    text::write(&mut out, &(*event).into(), look(display));
    out.pop().map(|_| out)
}

/// Stdout decides the colour of both streams.
fn look(display: &mut Display) -> Look {
    Look { color: display.color(Stream::Stdout), verbatim: true }
}

fn table(table: &Event<'_>, look: Look) -> Prints {
    let Rows { rows, header, .. } = Rows::of(table);
    let print = |(index, row): (usize, &Vec<_>)| {
        let mut line = String::new();
        let look = Look { color: look.color && header && index == 0, ..look };
        look.paint(&mut line, BOLD, |line| {
            for cell in row.iter().map(AsRef::<str>::as_ref) {
                let padding = CELL_UNITS.saturating_sub(cell.encode_utf16().count());
                line.extend([cell, &" ".repeat(padding + 1)]);
            }
            line.pop();
        });
        line
    };
    rows.iter().enumerate().map(print).collect()
}
