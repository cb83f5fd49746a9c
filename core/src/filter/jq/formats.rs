//! The builtins that put values into another notation.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use jaq_core::ValT;

use super::{Outcome, Value};

pub fn join(items: Value, separator: Value) -> Outcome {
    let separator = if separator == Value::Null { "" } else { separator.text()? };
    row(items, separator, "cannot be joined", String::push_str)
}

pub fn csv(cells: &Value) -> Outcome {
    cells.elements("cannot be csv-formatted, only an array can be")?;
    row(cells.clone(), ",", "is not valid in a csv row", |out, text| {
        out.extend(["\"", &text.replace('"', "\"\"").replace('\0', "\\0"), "\""]);
    })
}

pub fn tsv(cells: &Value) -> Outcome {
    cells.elements("cannot be tsv-formatted, only an array can be")?;
    row(cells.clone(), "\t", "is not valid in a tsv row", |out, text| {
        for c in text.chars() {
            match c {
                '\\' | '\t' | '\n' | '\r' => out.extend(c.escape_default()),
                '\0' => out.push_str("\\0"),
                _ => out.push(c),
            }
        }
    })
}

pub fn html(value: Value) -> Outcome {
    let mut out = String::new();
    for c in value.into_string().text()?.chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '\'' => out.push_str("&apos;"),
            '"' => out.push_str("&quot;"),
            _ => out.push(c),
        }
    }
    Ok(out.into())
}

pub fn from_base64(value: Value) -> Outcome {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::RequireNone),
    );
    let value = value.into_string();
    // jq reads up to the padding, however much there is of it.
    let digits = value.text()?.split('=').next().unwrap_or_default();
    let bytes = LENIENT.decode(digits).map_err(|_| value.error("is not valid base64 data"))?;
    Ok((&*String::from_utf8_lossy(&bytes)).into())
}

fn row(cells: Value, separator: &str, complaint: &str, string: fn(&mut String, &str)) -> Outcome {
    let mut out = String::new();
    for (index, cell) in cells.values().enumerate() {
        out.push_str(if index == 0 { "" } else { separator });
        match cell? {
            Value::Null => {}
            Value::Number(number) if number.is_nan() => {}
            Value::String(text) => string(&mut out, &text),
            cell @ (Value::Array(_) | Value::Object(_)) => return Err(cell.error(complaint)),
            scalar => scalar.write(&mut out),
        }
    }
    Ok(out.into())
}
