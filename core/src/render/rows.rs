//! JSON values as headers and rows.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use crate::error::{Result, codes};
use crate::json::{self, Event, Scanner};

/// A table may have this many cells, and beyond that must fill one in [`SPARSEST`]. Otherwise rows
/// that share no keys would take space by the square of their number.
const ALWAYS_ALLOWED_CELLS: usize = 1 << 20;
const SPARSEST: usize = 32;

/// Whether a table of so many `cells` has too few that are `filled` to be laid out.
pub(crate) fn is_too_sparse(cells: usize, filled: usize) -> bool {
    cells > ALWAYS_ALLOWED_CELLS.max(filled * SPARSEST)
}

/// The headers for data that has none.
const KEY: &str = "KEY";
const VALUE: &str = "VALUE";

/// Headers, and rows of cells that are still JSON text. A missing cell is empty text.
#[derive(Default)]
pub(super) struct Rows<'a> {
    pub headers: Vec<Cow<'a, str>>,
    cells: Vec<&'a str>,
    /// Where each row ends in `cells`. A row stops at its last cell.
    ends: Vec<usize>,
}

impl<'a> Rows<'a> {
    /// Reads a list of headers and a list of rows.
    pub fn from_lists(headers: &'a str, rows: &'a str) -> Result<Self> {
        let open = |name, json| {
            let mut scanner = Scanner::framed(json);
            match scanner.next_event()? {
                Some(Event::StartArray) => Ok(scanner),
                _ => Err(codes::invalid_argument(name, "a list")),
            }
        };
        let (mut table, mut scanner) = (Self::default(), open("headers", headers)?);
        while let Some(header) = scanner.next_value()? {
            table.headers.push(text(header));
        }
        scanner.next_event()?;
        scanner = open("rows", rows)?;
        while let Some(event) = scanner.next_event()?.filter(|_| scanner.depth() > 0) {
            let (number, start) = (table.ends.len() + 1, table.cells.len());
            if event != Event::StartArray {
                return Err(codes::row_not_a_list(number));
            }
            while let Some(cell) = scanner.next_value()? {
                table.cells.push(cell);
            }
            if table.cells.len() - start != table.headers.len() {
                return Err(codes::row_width(
                    number,
                    table.cells.len() - start,
                    table.headers.len(),
                ));
            }
            table.ends.push(table.cells.len());
        }
        scanner.next_event()?;
        Ok(table)
    }

    /// Reads a list, with a row for each item, or an object, with a row for each key. A scalar has
    /// no rows and gives `None`. `columns` come first among a list's columns.
    pub fn from_value(json: &'a str, columns: &'a [String]) -> Result<Option<Self>> {
        let mut scanner = Scanner::framed(json);
        let table = match scanner.next_event()? {
            Some(Event::StartArray) => Some(Self::from_items(json, &mut scanner, columns)?),
            Some(Event::StartObject) => {
                let mut table = Self { headers: vec![KEY.into(), VALUE.into()], ..Self::default() };
                while let Some(Event::Key(key)) = scanner.next_event()? {
                    table.cells.extend([key.raw(), scanner.next_value()?.unwrap_or_default()]);
                    table.ends.push(table.cells.len());
                }
                Some(table)
            }
            _ => None,
        };
        scanner.next_event()?;
        Ok(table)
    }

    fn from_items(json: &'a str, scanner: &mut Scanner<'a>, columns: &'a [String]) -> Result<Self> {
        let (mut table, mut places, mut filled) = (Self::default(), HashMap::default(), 0);
        for name in columns {
            table.place(name.into(), 0, &mut places);
        }
        while let Some(event) = scanner.next_event()?.filter(|_| scanner.depth() > 0) {
            let (start, mut next) = (table.cells.len(), 0);
            let mut put = |key, cell| {
                let column = table.place(key, next, &mut places);
                table.cells.resize(table.cells.len().max(start + column + 1), "");
                table.cells[start + column] = cell;
                (next, filled) = (column + 1, filled + 1);
            };
            if event == Event::StartObject {
                while let Some(Event::Key(key)) = scanner.next_event()? {
                    put(key.decode(), scanner.next_value()?.unwrap_or_default());
                }
            } else {
                put(VALUE.into(), rest_of_item(json, scanner)?);
            }
            table.ends.push(table.cells.len());
            let (rows, found) =
                (table.ends.len(), table.headers.len().saturating_sub(columns.len()));
            if is_too_sparse(rows * found, filled) {
                return Err(codes::table_too_large(rows, found));
            }
        }
        if table.headers.is_empty() {
            // Objects without keys are still rows.
            let count = table.len();
            let (cells, ends) = (vec!["{}"; count], (1..=count).collect());
            table = Self { headers: vec![VALUE.into()], cells, ends };
        }
        Ok(table)
    }

    /// The column of `key`, added if it is new. Rows mostly agree on order, so `guess` is tried first.
    fn place(
        &mut self,
        key: Cow<'a, str>,
        guess: usize,
        places: &mut HashMap<Cow<'a, str>, usize>,
    ) -> usize {
        if self.headers.get(guess) == Some(&key) {
            return guess;
        }
        *places.entry(key).or_insert_with_key(|key| {
            self.headers.push(key.clone());
            self.headers.len() - 1
        })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty() || self.headers.is_empty()
    }

    /// Each row, with a cell for every header.
    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = &'a str>> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| {
            let cells = self.cells[start..end].iter().copied();
            cells.chain(std::iter::repeat("")).take(self.headers.len())
        })
    }

    /// The rows as a JSON list of objects, with keys in the order of the headers.
    pub fn to_objects(&self) -> Result<String> {
        let mut seen = HashSet::default();
        if let Some(header) = self.headers.iter().find(|header| !seen.insert(*header)) {
            return Err(codes::repeated_header(&**header));
        }
        let keys: Vec<_> = self.headers.iter().map(|header| json_key(header)).collect();
        let mut out = String::from("[");
        for row in self.iter() {
            push_object(&mut out, keys.iter().zip(row));
            out.push(',');
        }
        close(&mut out, ']');
        Ok(out)
    }
}

/// The text of the list item whose first event `scanner` has just given.
fn rest_of_item<'a>(json: &'a str, scanner: &mut Scanner<'a>) -> Result<&'a str> {
    let start = scanner.span().start;
    while scanner.depth() > 1 {
        scanner.next_event()?;
    }
    Ok(&json[start..scanner.span().end])
}

fn json_key(name: &str) -> String {
    let mut key = String::new();
    json::write_string(&mut key, name);
    key + ":"
}

fn push_object<'a>(out: &mut String, members: impl Iterator<Item = (&'a String, &'a str)>) {
    out.push('{');
    for (key, value) in members.filter(|(_, value)| !value.is_empty()) {
        out.extend([key, value, ","]);
    }
    close(out, '}');
}

fn close(out: &mut String, bracket: char) {
    out.truncate(out.strip_suffix(',').unwrap_or(out).len());
    out.push(bracket);
}

/// `json` with only these keys, in this order, in its object or in each object of its list.
pub(super) fn select<'a>(json: &'a str, columns: &[String]) -> Result<Cow<'a, str>> {
    if columns.is_empty() {
        return Ok(json.into());
    }
    let keys: Vec<_> = columns.iter().map(|name| json_key(name)).collect();
    let places: HashMap<_, _> =
        columns.iter().map(|name| &**name).zip(0..columns.len()).rev().collect();
    let mut values = vec![""; keys.len()];
    let mut object = |out: &mut String, scanner: &mut Scanner<'a>| -> Result<()> {
        values.fill("");
        while let Some(Event::Key(key)) = scanner.next_event()? {
            let value = scanner.next_value()?.unwrap_or_default();
            if let Some(&place) = places.get(&*key.decode()) {
                values[place] = value;
            }
        }
        push_object(out, keys.iter().zip(values.iter().copied()));
        Ok(())
    };
    let (mut scanner, mut out) = (Scanner::framed(json), String::new());
    match scanner.next_event()? {
        Some(Event::StartObject) => object(&mut out, &mut scanner)?,
        Some(Event::StartArray) => {
            out.push('[');
            while let Some(event) = scanner.next_event()?.filter(|_| scanner.depth() > 0) {
                match event {
                    Event::StartObject => object(&mut out, &mut scanner)?,
                    _ => out += rest_of_item(json, &mut scanner)?,
                }
                out.push(',');
            }
            close(&mut out, ']');
        }
        _ => return Ok(json.into()),
    }
    scanner.next_event()?;
    Ok(out.into())
}

/// Whether a cell holds a number.
pub(super) fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c == '-' || c.is_ascii_digit())
}

/// A cell as a person reads it: null is blank, a list of scalars is `a, b`, and anything deeper is
/// compact JSON.
pub(super) fn text(cell: &str) -> Cow<'_, str> {
    match cell.as_bytes() {
        b"null" => "".into(),
        [b'"', inside @ .., _] if !inside.contains(&b'\\') => cell[1..cell.len() - 1].into(),
        [b'"' | b'[' | b'{', ..] => {
            scalars(cell).map_or_else(|| json::compact(cell).unwrap_or(cell.into()), Cow::from)
        }
        _ => cell.into(),
    }
}

/// A scalar, or the scalars of a list that is not empty, as text.
pub(super) fn scalars(json: &str) -> Option<String> {
    let (mut scanner, mut items) = (Scanner::framed(json), Vec::new());
    while let Some(event) = scanner.next_event().ok()? {
        match event {
            Event::StartArray if scanner.depth() == 1 => {}
            Event::EndArray => {}
            Event::StartArray | Event::StartObject => return None,
            Event::String(string) => items.push(string.decode()),
            _ => items.push(json[scanner.span()].into()),
        }
    }
    (!items.is_empty()).then(|| items.join(", "))
}
