//! Writes chosen lines with their numbers, and a mark at every gap and cut.

use std::fmt::Write;

use super::lines::{Line, Lines};
use super::traits::{FRAME, LOCATION, LOUD};
use crate::json::escaped_len;

/// About what the mark of a gap takes.
pub const GAP_BYTES: usize = 15;
/// About what the mark of a cut takes. A line is not cut to save less than twice this.
const CUT_BYTES: usize = 16;

const STAMP_NOTE: &str = "(timestamps left out)\n";

/// A line to quote.
#[derive(Clone, Copy, Debug)]
pub struct Quote {
    /// Its index among the kept lines.
    pub index: usize,
    /// How many characters of it to show, after its indentation.
    pub width: usize,
}

/// The start of `line` that is shown at `width`.
fn shown<'a>(line: &Line<'a>, width: usize) -> &'a str {
    let text = line.text;
    if text.len() <= width + 2 * CUT_BYTES {
        return text;
    }
    let indent = (text.len() - text.trim_ascii_start().len()).min(width);
    // A long path at the start leaves the message its room.
    let place = text[indent..].find(' ').filter(|_| line.is(LOCATION) && !line.is(FRAME));
    let width = width.max(place.unwrap_or(0).min(width) + width * 3 / 4).max(line.reach);
    let end = text[indent..].char_indices().nth(width).map_or(text.len(), |(at, _)| indent + at);
    let end = text.floor_char_boundary(end.min(indent + 2 * width));
    if text.len() - end <= 2 * CUT_BYTES { text } else { &text[..end] }
}

/// About how many bytes `line` takes at `width`.
pub fn cost(line: &Line, width: usize) -> usize {
    let text = shown(line, width);
    let cuts = usize::from(line.before > 0) + usize::from(line.after > 0 || text != line.text);
    line.number.ilog10() as usize + 5 + escaped_len(text) + cuts * CUT_BYTES
}

/// Writes `quotes`, which are in order.
pub fn write(lines: &Lines, quotes: &[Quote]) -> String {
    let mut out = String::new();
    if quotes.iter().any(|quote| lines[quote.index].stamped) {
        out.push_str(STAMP_NOTE);
    }
    // For each shape, how many of its lines are quoted; a shape's count goes on the first.
    let mut quoted = vec![0_u32; lines.len()];
    for quote in quotes {
        quoted[lines.shapes[quote.index].first as usize] += 1;
    }
    let mut last = 0;
    for &Quote { index, width } in quotes {
        let line = &lines[index];
        match line.number.saturating_sub(last + 1) {
            // One empty line is shorter than its mark.
            1 if lines.follows(index) && lines[index - 1].text.is_empty() => {
                let _ = writeln!(out, "{}:", last + 1);
            }
            gap => write_gap(&mut out, gap),
        }
        last = line.number;
        write_line(&mut out, line, width);
        let quoted = std::mem::take(&mut quoted[lines.shapes[index].first as usize]);
        if quoted > 0 && (line.is_message() || line.is(LOUD) && line.words == 1) {
            let others = lines.similar(index).saturating_sub(quoted.into());
            if others > 1 {
                let _ = write!(out, " [+{others} similar]");
            }
        }
        out.push('\n');
    }
    write_gap(&mut out, lines.total() - last);
    out
}

fn write_gap(out: &mut String, lines: u64) {
    match lines {
        0 => {}
        1 => out.push_str("… 1 line\n"),
        _ => out.extend(["… ", itoa::Buffer::new().format(lines), " lines\n"]),
    }
}

fn write_line(out: &mut String, line: &Line, width: usize) {
    let text = shown(line, width);
    out.extend([itoa::Buffer::new().format(line.number), if text.is_empty() { ":" } else { ": " }]);
    if line.before > 0 {
        let _ = write!(out, "[{} bytes]…", line.before);
    }
    out.push_str(text);
    let after = line.after + (line.text.len() - text.len()) as u64;
    if after > 0 {
        let _ = write!(out, "…[{after} bytes]");
    }
}
