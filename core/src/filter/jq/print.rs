//! Writes values as JSON.

use std::fmt::{self, Write};

use super::Value;
use crate::json::write_string;

/// How much of a value a message quotes.
const QUOTED_BYTES: usize = 30;

struct Printer<'a> {
    out: &'a mut String,
    /// Whether a part that is still as it was read keeps its spelling.
    verbatim: bool,
    /// Writing may stop once the text is this long.
    enough: usize,
}

impl Value {
    /// Appends the value as compact JSON.
    pub fn write(&self, out: &mut String) {
        Printer { out, verbatim: true, enough: usize::MAX }.value(self);
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = String::new();
        self.write(&mut json);
        f.write_str(&json)
    }
}

/// The value as jq's `tojson` spells it.
pub fn canonical(value: &Value) -> String {
    let mut json = String::new();
    Printer { out: &mut json, verbatim: false, enough: usize::MAX }.value(value);
    json
}

/// The start of the value, for a message.
pub fn start(value: &Value) -> String {
    let mut json = String::new();
    Printer { out: &mut json, verbatim: true, enough: QUOTED_BYTES }.value(value);
    if json.len() > QUOTED_BYTES {
        json.truncate(json.floor_char_boundary(QUOTED_BYTES - 3));
        json.push_str("...");
    }
    json
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) {
        let text = match value {
            Value::Array(array) => array.text(),
            Value::Object(object) => object.text(),
            _ => None,
        };
        if let Some(text) = text.filter(|_| self.verbatim) {
            return self.out.push_str(self.needed(text));
        }
        match value {
            Value::Null => self.out.push_str("null"),
            Value::Bool(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Value::Number(number) => write_number(self.out, *number),
            Value::Big(digits) => self.out.push_str(digits),
            Value::String(text) => write_string(self.out, self.needed(text)),
            Value::Array(array) if array.is_source() => {
                self.list(['[', ']'], array.clone().into_items(), |this, item| this.value(&item));
            }
            Value::Array(array) => self.list(['[', ']'], array.items(), Self::value),
            Value::Object(object) => {
                self.list(['{', '}'], object.members(), |this, (key, value)| {
                    write_string(this.out, key);
                    this.out.push(':');
                    this.value(value);
                })
            }
        }
    }

    fn needed<'t>(&self, text: &'t str) -> &'t str {
        &text[..text.ceil_char_boundary(self.enough.saturating_add(1).min(text.len()))]
    }

    fn list<T>(
        &mut self,
        ends: [char; 2],
        items: impl IntoIterator<Item = T>,
        write: fn(&mut Self, T),
    ) {
        self.out.push(ends[0]);
        for (index, item) in items.into_iter().enumerate() {
            if self.out.len() > self.enough {
                break;
            }
            if index > 0 {
                self.out.push(',');
            }
            write(self, item);
        }
        self.out.push(ends[1]);
    }
}

/// The shortest digits that give the number back, with an exponent where jq uses one.
fn write_number(out: &mut String, number: f64) {
    if number.is_nan() {
        return out.push_str("null");
    }
    let number = number.clamp(f64::MIN, f64::MAX);
    if number != 0.0 && !(1e-4..1e15).contains(&number.abs()) {
        let text = format!("{number:e}");
        let (digits, exponent) = text.split_once('e').expect("this notation has an exponent");
        let exponent: i32 = exponent.parse().expect("an exponent is an integer");
        if exponent < 0 || exponent >= 15 + digits.bytes().filter(u8::is_ascii_digit).count() as i32
        {
            let _ = write!(out, "{digits}e{exponent:+03}");
            return;
        }
    }
    let _ = write!(out, "{number}");
}
