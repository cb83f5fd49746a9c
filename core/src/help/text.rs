//! Reads the loose values that parsers hold into the model's plain text.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// The command lines in free help text: those that start with `$ `, and those under `Examples:`.
pub fn examples_in(help: &str) -> Vec<String> {
    let (mut examples, mut heading) = (Vec::new(), None);
    for line in crate::text::strip(help).lines() {
        let text = line.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        let indent = line.len() - line.trim_start().len();
        if let Some(command) = text.strip_prefix("$ ") {
            examples.push(command.to_owned());
        } else if ["example:", "examples:"].iter().any(|it| text.eq_ignore_ascii_case(it)) {
            heading = Some(indent);
        } else if !text.is_empty() {
            heading = heading.filter(|&heading| indent > heading);
            if heading.is_some() && !text.starts_with('#') && !text.ends_with(':') {
                examples.push(text.to_owned());
            }
        }
    }
    examples
}

/// A synopsis on one line, without a parser's label or styling.
pub fn synopsis(usage: &str) -> String {
    let usage = crate::text::strip(usage);
    let mut words = usage.split_whitespace().peekable();
    words.next_if(|word| word.eq_ignore_ascii_case("usage:"));
    words.collect::<Vec<_>>().join(" ")
}

pub(super) fn usage<'de, D: Deserializer<'de>>(given: D) -> Result<String, D::Error> {
    Ok(synopsis(&String::deserialize(given)?))
}

pub(super) fn examples<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    Ok(match Value::deserialize(given)? {
        Value::String(help) => examples_in(&help),
        list => texts(list),
    })
}

pub(super) fn default<'de, D: Deserializer<'de>>(given: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(given)? {
        Value::Bool(false) => String::new(),
        value => texts(value).join(","),
    })
}

pub(super) fn choices<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    Value::deserialize(given).map(texts)
}

fn texts(value: Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => vec![text],
        Value::Array(items) => items.into_iter().flat_map(texts).collect(),
        other => vec![other.to_string()],
    }
}
