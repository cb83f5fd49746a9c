//! Aligned columns: bare off a terminal, and ruled and fitted to the width on one.

use std::borrow::Cow;

use anstyle::Style;

use super::{Formatter, NO_RESULTS};
use crate::error::{Error, Result};
use crate::forms::Forms;
use crate::render::FormatOptions;
use crate::render::display::{self, is_plain, one_line};
use crate::render::layout::{self, Column, GAP};
use crate::render::look::Look;
use crate::render::rows::{self, Rows};
use crate::sys::stream::Stream;

/// Off a terminal a column grows to this width, and further until padding every row would take
/// [`PADDING_BYTES`]. A wider cell overhangs, so that one huge cell is not paid for on every row.
const ALWAYS_ALIGNED: usize = 256;
const PADDING_BYTES: usize = 4 << 20;

const HEADER: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

pub(super) struct Table;

impl Formatter for Table {
    fn value(&self, json: &str, options: &FormatOptions) -> Result<String> {
        if let Some(rows) = Rows::from_value(json, &options.columns)? {
            return self.table(&rows, options);
        }
        let color = Look::of(Stream::Stdout, options).color;
        let text = rows::scalars(json).unwrap_or_default();
        let lines: Vec<_> = text.lines().map(|line| one_line(line, color)).collect();
        Ok(lines.join("\n") + "\n")
    }

    fn table(&self, rows: &Rows, options: &FormatOptions) -> Result<String> {
        if rows.is_empty() {
            return Ok(if options.quiet { "" } else { NO_RESULTS }.into());
        }
        let look = Look::of(Stream::Stdout, options);
        let grid = Grid::new(rows, look.color, options.quiet);
        Ok(match look.width {
            None => grid.bare(),
            Some(width) => grid.ruled(width, look, options.unicode),
        })
    }

    fn result(&self, result: &dyn Forms) -> Result<String> {
        Ok(result.to_text())
    }

    fn error(&self, error: &Error, options: &FormatOptions) -> Result<String> {
        Ok(error.text(Look::of(Stream::Stderr, options), options.quiet))
    }
}

/// Text that is ready for a terminal, and its width.
struct Cell<'a> {
    text: Cow<'a, str>,
    width: usize,
}

impl<'a> Cell<'a> {
    #[inline]
    fn new(mut text: Cow<'a, str>, color: bool) -> Self {
        if is_plain(&text) {
            return Self { width: text.len(), text };
        }
        if let Cow::Owned(harmless) = one_line(&text, color) {
            text = harmless.into();
        }
        Self { width: display::width(&text), text }
    }

    /// The cell in at most `width` columns, with `mark` where it was cut.
    fn cut(&self, width: usize, mark: &str) -> Cell<'_> {
        if self.width <= width {
            return Cell { text: Cow::Borrowed(&self.text), width: self.width };
        }
        let (mark, mark_width) = display::prefix(mark, width);
        let (start, used) = display::prefix(&self.text, width - mark_width);
        let reset = if start.contains('\x1b') { display::RESET } else { "" };
        Cell { text: [start, mark, reset].concat().into(), width: used + mark_width }
    }
}

struct Grid<'a> {
    headers: Vec<Cell<'a>>,
    /// Row after row.
    cells: Vec<Cell<'a>>,
    columns: Vec<Column>,
    quiet: bool,
}

impl<'a> Grid<'a> {
    fn new(rows: &'a Rows, color: bool, quiet: bool) -> Self {
        let headers: Vec<_> =
            rows.headers.iter().map(|it| Cell::new((**it).into(), color)).collect();
        let header = |cell: &Cell| if quiet { 0 } else { cell.width };
        let mut columns: Vec<_> =
            headers.iter().map(|it| Column { header: header(it), ..Column::default() }).collect();
        let mut cells = Vec::with_capacity(rows.len() * columns.len());
        for row in rows.iter() {
            for (json, column) in row.zip(&mut columns) {
                let cell = Cell::new(rows::text(json), color);
                column.widest = column.widest.max(cell.width);
                column.has_text |= cell.width > 0 && !rows::is_number(json);
                cells.push(cell);
            }
        }
        Self { headers, cells, columns, quiet }
    }

    fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell<'a>]> {
        self.cells.chunks(self.columns.len())
    }

    fn bare(&self) -> String {
        let cap = ALWAYS_ALIGNED.max(PADDING_BYTES / self.rows().len());
        let widths: Vec<_> =
            self.columns.iter().map(|it| it.header.max(it.widest).min(cap)).collect();
        let mut out = String::with_capacity(self.cells.len() * 16);
        for row in (!self.quiet).then_some(&*self.headers).into_iter().chain(self.rows()) {
            for (cell, width) in row.iter().zip(&widths) {
                out += &cell.text;
                pad(&mut out, width.saturating_sub(cell.width) + GAP);
            }
            end_line(&mut out);
        }
        out
    }

    fn ruled(&self, total: usize, look: Look, unicode: bool) -> String {
        let (rule, mark) = if unicode { ("─", "…") } else { ("-", "...") };
        let widths = layout::fit(&self.columns, total);
        let mut out = String::new();
        let push_row = |out: &mut String, row: &[Cell], style: Option<Style>| {
            for ((cell, &width), column) in row.iter().zip(&widths).zip(&self.columns) {
                let cell = cell.cut(width, mark);
                let spare = width.saturating_sub(cell.width);
                let before = if column.has_text { 0 } else { spare };
                pad(out, before);
                match style {
                    Some(style) => *out += &look.paint(style, &cell.text),
                    None => *out += &cell.text,
                }
                pad(out, spare - before + GAP);
            }
            end_line(out);
        };
        if !self.quiet {
            push_row(&mut out, &self.headers, Some(HEADER));
            let rules: Vec<_> = widths.iter().map(|&width| rule.repeat(width)).collect();
            out.extend([&look.paint(FAINT, &rules.join(&" ".repeat(GAP))), "\n"]);
        }
        self.rows().for_each(|row| push_row(&mut out, row, None));
        let hidden: Vec<_> = self.headers[widths.len()..].iter().map(|it| &*it.text).collect();
        if !hidden.is_empty() {
            let plural = if hidden.len() == 1 { "" } else { "s" };
            let note =
                format!("{mark} {} more column{plural}: {}", hidden.len(), hidden.join(", "));
            let note = Cell::new(note.into(), false);
            out.extend([&look.paint(FAINT, &note.cut(total, mark).text), "\n"]);
        }
        out
    }
}

#[inline]
fn pad(out: &mut String, mut count: usize) {
    const SPACES: &str = "                                ";
    while count > 0 {
        let step = count.min(SPACES.len());
        *out += &SPACES[..step];
        count -= step;
    }
}

fn end_line(out: &mut String) {
    out.truncate(out.len() - out.bytes().rev().take_while(|&byte| byte == b' ').count());
    out.push('\n');
}
