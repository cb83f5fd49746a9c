//! The builtins that join values into a line of text.

use jaq_core::ValT;

use super::{Outcome, Value};

pub fn join(items: Value, separator: Value) -> Outcome {
    let complaint = || separator.error("cannot be a separator");
    row(items, separator.as_str().ok_or_else(complaint)?, "cannot be joined", String::push_str)
}

pub fn csv(cells: &Value) -> Outcome {
    cells.elements("cannot be csv-formatted, only an array can be")?;
    row(cells.clone(), ",", "is not valid in a csv row", |out, text| {
        out.extend(["\"", &text.replace('"', "\"\""), "\""]);
    })
}

pub fn tsv(cells: &Value) -> Outcome {
    cells.elements("cannot be tsv-formatted, only an array can be")?;
    row(cells.clone(), "\t", "is not valid in a tsv row", |out, text| {
        for c in text.chars() {
            match c {
                '\\' | '\t' | '\n' | '\r' => out.extend(c.escape_default()),
                _ => out.push(c),
            }
        }
    })
}

fn row(cells: Value, separator: &str, complaint: &str, string: fn(&mut String, &str)) -> Outcome {
    let mut out = String::new();
    for (index, cell) in cells.values().enumerate() {
        out.push_str(if index == 0 { "" } else { separator });
        match cell? {
            Value::Null => {}
            Value::String(text) => string(&mut out, &text),
            cell @ (Value::Array(_) | Value::Object(_)) => return Err(cell.error(complaint)),
            scalar => scalar.write(&mut out),
        }
    }
    Ok(out.into())
}
