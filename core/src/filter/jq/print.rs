//! Writes values as JSON.

use std::fmt;

use super::{Value, number};
use crate::json::write_string;

/// How much of a value a message quotes.
const QUOTED_BYTES: usize = 30;

struct Printer<'a> {
    out: &'a mut String,
    /// Whether a part that is still as it was read keeps its escapes.
    keep_escapes: bool,
    /// Writing may stop once the text is this long.
    enough: usize,
}

impl Value {
    /// Appends the value as compact JSON.
    pub fn write(&self, out: &mut String) {
        Printer { out, keep_escapes: true, enough: usize::MAX }.value(self);
    }
}

/// The type and the start of the value. Only messages use this, jaq's among them.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = String::new();
        Printer { out: &mut json, keep_escapes: true, enough: QUOTED_BYTES }.value(self);
        if json.len() > QUOTED_BYTES {
            json.truncate(json.floor_char_boundary(QUOTED_BYTES - 3));
            json.push_str("...");
        }
        write!(f, "{} ({json})", self.kind())
    }
}

/// The value as jq's `tojson` spells it.
pub fn canonical(value: &Value) -> String {
    let mut json = String::new();
    Printer { out: &mut json, keep_escapes: false, enough: usize::MAX }.value(value);
    json
}

impl Printer<'_> {
    fn value(&mut self, value: &Value) {
        let text = match value {
            Value::Array(array) => array.text(),
            Value::Object(object) => object.text(),
            _ => None,
        };
        if let Some(text) = text.filter(|text| self.keep_escapes || !text.contains('\\')) {
            return self.out.push_str(self.needed(text));
        }
        match value {
            Value::Null => self.out.push_str("null"),
            Value::Bool(value) => self.out.push_str(if *value { "true" } else { "false" }),
            Value::Number(value) => number::write(self.out, *value),
            Value::Literal(literal) => self.out.push_str(&literal.text),
            Value::String(text) => write_string(self.out, self.needed(text)),
            Value::Array(array) if array.is_source() => {
                self.list(['[', ']'], array.clone().into_items(), |this, item| this.value(&item));
            }
            Value::Array(array) => self.list(['[', ']'], array.items(), Self::value),
            Value::Object(object) => {
                self.list(['{', '}'], object.members().list(), |this, (key, value)| {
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
