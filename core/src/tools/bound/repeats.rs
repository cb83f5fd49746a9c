//! Tells whether a result's `structuredContent` only repeats its `content`, as SDKs make it do.

use crate::error::Result;
use crate::json::{Event, Scanner};
use crate::tools::node::Node;

/// Whether `structured` says nothing that `content` does not. `texts` are the strings of its text
/// blocks. A wrong no costs only a second file.
pub fn repeats(structured: &Node, content: &Node, texts: &[&Node]) -> bool {
    let value_repeats = |value: &Node| match texts {
        [text] if says(text, value.text) => true,
        _ => each_says(texts, value.text).unwrap_or(false) || is_same(content.text, value.text),
    };
    // SDKs put a value that is not an object under one key, such as `result`.
    matches!(&structured.children[..], [only] if value_repeats(only)) || value_repeats(structured)
}

/// Whether the string `text` is the value `json`, or holds it as JSON.
fn says(text: &Node, json: &str) -> bool {
    if json.starts_with('"') {
        return is_same(text.text, json);
    }
    text.string().is_some_and(|text| is_same(&text, json))
}

/// Python SDKs give a block for each element of a list.
fn each_says(texts: &[&Node], list: &str) -> Result<bool> {
    if !list.starts_with('[') {
        return Ok(false);
    }
    let mut elements = Scanner::framed(list);
    elements.next_event()?;
    for text in texts {
        if !elements.next_value()?.is_some_and(|element| says(text, element)) {
            return Ok(false);
        }
    }
    Ok(elements.next_value()?.is_none())
}

/// Whether two texts are the same JSON value, apart from white space and escapes.
fn is_same(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    let (mut a, mut b) = (Scanner::framed(a), Scanner::framed(b));
    loop {
        match (a.next_event(), b.next_event()) {
            (Ok(None), Ok(None)) => return true,
            (Ok(a), Ok(b)) if a == b => {}
            (Ok(Some(Event::Key(a))), Ok(Some(Event::Key(b))))
            | (Ok(Some(Event::String(a))), Ok(Some(Event::String(b))))
                if a.decode() == b.decode() => {}
            _ => return false,
        }
    }
}
