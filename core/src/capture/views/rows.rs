//! The cells of a table event, as text.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::capture::{Event, Payload};
use crate::render::is_too_sparse;

/// A table's rows, which may differ in length.
pub struct Rows<'a> {
    pub rows: Vec<Vec<Cow<'a, str>>>,
    /// Whether the first row is a header.
    pub header: bool,
    /// The length of the longest row.
    pub columns: usize,
}

impl<'a> Rows<'a> {
    /// Rows that are all objects get a header of their keys, in order of first appearance. If
    /// they share too few keys for that, each is one cell of JSON.
    pub fn of(table: &Event<'a>) -> Self {
        let items = table.payload.items();
        let objects: Option<Vec<_>> = items.iter().map(|row| row.fields()).collect();
        let (rows, header) = match objects.filter(|objects| !objects.is_empty()).and_then(keyed) {
            Some(rows) => (rows, true),
            None => {
                let cells = |row: Payload<'a>| row.items().into_iter().map(Payload::to_text);
                let rows = items.into_iter().map(|row| cells(row).collect());
                (rows.collect(), table.has_option("header"))
            }
        };
        Self { columns: rows.iter().map(Vec::len).max().unwrap_or(0), rows, header }
    }
}

fn keyed<'a>(objects: Vec<Vec<(Cow<'a, str>, Payload<'a>)>>) -> Option<Vec<Vec<Cow<'a, str>>>> {
    let (mut rows, mut columns, mut filled) = (vec![Vec::new()], HashMap::default(), 0);
    for fields in objects {
        filled += fields.len();
        let mut row = Vec::new();
        for (key, value) in fields {
            let column = *columns.entry(key).or_insert_with_key(|key: &Cow<'a, str>| {
                rows[0].push(key.clone());
                rows[0].len() - 1
            });
            row.resize(row.len().max(column + 1), Cow::Borrowed(""));
            row[column] = value.to_text();
        }
        rows.push(row);
        if is_too_sparse(rows.len() * columns.len(), filled) {
            return None;
        }
    }
    Some(rows)
}
