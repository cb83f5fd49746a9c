//! Reads the outer layers of a JSON value and edits them, leaving every other byte as it was.

use std::borrow::Cow;

use crate::error::Result;
use crate::json::{Event, MAX_DEPTH, Scanner, Str, write_string};

/// Which parts of a value to open. Whatever it does not name stays text, however large or deep.
#[derive(Clone, Copy)]
pub enum Shape {
    /// An object, and the members to open in turn.
    Object(&'static [(&'static str, Shape)]),
    /// An array, and how to open its elements.
    List(&'static Shape),
    /// Everything, down to the limit on depth.
    Open,
    /// Nothing.
    Closed,
}

impl Shape {
    /// An object whose members stay closed.
    pub const FLAT: Self = Self::Object(&[]);

    /// How to open the member `key`, or an element.
    fn within(self, key: &str) -> Self {
        match self {
            Self::Object(inner) => {
                inner.iter().find(|it| it.0 == key).map_or(Self::Closed, |it| it.1)
            }
            Self::List(&each) => each,
            Self::Open | Self::Closed => self,
        }
    }
}

/// A value, as a slice of the text that it was read from.
pub struct Node<'a> {
    pub text: &'a str,
    /// Its members or elements, if it was opened.
    pub children: Vec<Node<'a>>,
    key: Option<Str<'a>>,
    string: Option<Str<'a>>,
}

impl<'a> Node<'a> {
    /// Checks `json` and opens it as far as `shape` says, in one pass.
    pub fn parse(json: &'a str, shape: Shape) -> Result<Self> {
        let mut scanner = Scanner::framed(json);
        let first = scanner.next_event()?.unwrap_or(Event::Null);
        let node = Self::read(&mut scanner, json, first, shape)?;
        scanner.next_event()?;
        Ok(node)
    }

    /// An object with no members.
    pub fn empty() -> Self {
        Self { text: "{}", children: Vec::new(), key: None, string: None }
    }

    fn read(
        scanner: &mut Scanner<'a>,
        json: &'a str,
        first: Event<'a>,
        shape: Shape,
    ) -> Result<Self> {
        let start = scanner.span().start;
        let mut node = Self { text: "", children: Vec::new(), key: None, string: None };
        let shape = if scanner.depth() > MAX_DEPTH { Shape::Closed } else { shape };
        match (first, shape) {
            (Event::String(string), _) => node.string = Some(string),
            (Event::StartObject, Shape::Object(_) | Shape::Open) => {
                while let Some(Event::Key(key)) = scanner.next_event()? {
                    let first = scanner.next_event()?.unwrap_or(Event::Null);
                    let value = Self::read(scanner, json, first, shape.within(&key.decode()))?;
                    node.children.push(Self { key: Some(key), ..value });
                }
            }
            (Event::StartArray, Shape::List(_) | Shape::Open) => {
                while let Some(first) = scanner.next_event()?.filter(|it| *it != Event::EndArray) {
                    node.children.push(Self::read(scanner, json, first, shape.within(""))?);
                }
            }
            (Event::StartObject | Event::StartArray, _) => scanner.skip_rest()?,
            _ => {}
        }
        node.text = &json[start..scanner.span().end];
        Ok(node)
    }

    /// The member `key`, unless it is missing or null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.has_key(key)).filter(|child| child.text != "null")
    }

    /// The value at the end of a path of keys.
    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The member `key`, if it is a string.
    pub fn string_at(&self, key: &str) -> Option<Cow<'a, str>> {
        self.get(key)?.string()
    }

    pub fn string(&self) -> Option<Cow<'a, str>> {
        self.string.map(Str::decode)
    }

    pub fn is_string(&self) -> bool {
        self.string.is_some()
    }

    pub fn is_object(&self) -> bool {
        self.text.starts_with('{')
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.key.is_some_and(|own| own.decode() == key)
    }

    /// This opened object, with each of `changes` set, or removed if it has no value.
    pub fn with(&self, changes: &[(&str, Option<&str>)]) -> String {
        let mut members = Vec::new();
        for child in &self.children {
            let change = changes.iter().find(|(key, _)| child.has_key(key));
            if let Some((key, value)) = child.key.zip(change.map_or(Some(child.text), |it| it.1)) {
                members.push([key.raw(), ":", value].concat());
            }
        }
        for (key, value) in changes {
            if let Some(value) = value.filter(|_| !self.children.iter().any(|it| it.has_key(key))) {
                members.push([&quoted(key), ":", value].concat());
            }
        }
        ["{", &members.join(","), "}"].concat()
    }
}

/// `whole`, with new text in place of each of some nodes that were read from it and do not overlap.
pub fn splice(whole: &str, mut edits: Vec<(&Node, &str)>) -> String {
    let offset = |node: &Node| node.text.as_ptr().addr() - whole.as_ptr().addr();
    edits.sort_by_key(|(node, _)| offset(node));
    let (mut out, mut copied) = (String::new(), 0);
    for (node, text) in edits {
        out.extend([&whole[copied..offset(node)], text]);
        copied = offset(node) + node.text.len();
    }
    out + &whole[copied..]
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    let mut out = String::new();
    write_string(&mut out, text);
    out
}

/// JSON values as an array.
pub fn array<S: std::borrow::Borrow<str>>(values: &[S]) -> String {
    ["[", &values.join(","), "]"].concat()
}
