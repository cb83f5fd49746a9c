//! Cells in aligned columns, for the table format and for a capture's tables.

use std::borrow::Cow;

use super::display::{self, is_plain, one_line};
use super::layout::GAP;

/// Without a terminal's width to fit, a column grows to this width, and further until padding every
/// row would take [`PADDING_BYTES`]. A wider cell overhangs, so that one huge cell is not paid for
/// on every row.
const ALWAYS_ALIGNED: usize = 256;
const PADDING_BYTES: usize = 4 << 20;

/// Text that is ready for a terminal, and its width.
pub(crate) struct Cell<'a> {
    pub text: Cow<'a, str>,
    pub width: usize,
}

impl<'a> Cell<'a> {
    /// `text` on one line, with its own colours only if `color` is set.
    #[inline]
    pub fn new(mut text: Cow<'a, str>, color: bool) -> Self {
        if is_plain(&text) {
            return Self { width: text.len(), text };
        }
        if let Cow::Owned(harmless) = one_line(&text, color) {
            text = harmless.into();
        }
        Self { width: display::width(&text), text }
    }

    /// The cell in at most `width` columns, with `mark` where it was cut.
    pub(super) fn cut(&self, width: usize, mark: &str) -> Cell<'_> {
        if self.width <= width {
            return Cell { text: Cow::Borrowed(&self.text), width: self.width };
        }
        let (mark, mark_width) = display::prefix(mark, width);
        let (start, used) = display::prefix(&self.text, width - mark_width);
        let reset = if start.contains('\x1b') { display::RESET } else { "" };
        Cell { text: [start, mark, reset].concat().into(), width: used + mark_width }
    }
}

/// The width of each column of `rows` rows, given that of its widest cell.
pub(crate) fn widths(widest: impl IntoIterator<Item = usize>, rows: usize) -> Vec<usize> {
    let cap = ALWAYS_ALIGNED.max(PADDING_BYTES / rows.max(1));
    widest.into_iter().map(|width| width.min(cap)).collect()
}

/// Appends `row` at the start of a line, with nothing cut and no trailing spaces.
#[inline]
pub(crate) fn write_row(out: &mut String, row: &[Cell<'_>], widths: &[usize]) {
    for (cell, width) in row.iter().zip(widths) {
        *out += &cell.text;
        pad(out, width.saturating_sub(cell.width) + GAP);
    }
    trim_end(out);
}

#[inline]
pub(super) fn pad(out: &mut String, mut count: usize) {
    const SPACES: &str = "                                ";
    while count > 0 {
        let step = count.min(SPACES.len());
        *out += &SPACES[..step];
        count -= step;
    }
}

pub(super) fn trim_end(out: &mut String) {
    out.truncate(out.len() - out.bytes().rev().take_while(|&byte| byte == b' ').count());
}
