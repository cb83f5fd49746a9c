//! Aligned columns: bare off a terminal, and ruled and fitted to the width on one.

use anstyle::Style;

use super::{Formatter, NO_RESULTS};
use crate::error::{Error, Result};
use crate::forms::Forms;
use crate::render::FormatOptions;
use crate::render::columns::{self, Cell, pad, trim_end};
use crate::render::display::one_line;
use crate::render::layout::{self, Column, GAP};
use crate::render::look::Look;
use crate::render::rows::{self, Rows};
use crate::sys::stream::Stream;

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
        let widest = self.columns.iter().map(|it| it.header.max(it.widest));
        let widths = columns::widths(widest, self.rows().len());
        let mut out = String::with_capacity(self.cells.len() * 16);
        for row in (!self.quiet).then_some(&*self.headers).into_iter().chain(self.rows()) {
            columns::write_row(&mut out, row, &widths);
            out.push('\n');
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
            trim_end(out);
            out.push('\n');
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
