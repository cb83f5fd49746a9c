//! Arrays and objects that stay as text, or in the input file, until a filter looks inside.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::source::Source;
use super::value::{Members, Text, Value};
use crate::json::{Event, Scanner};

/// An object up to this size is scanned for each key that is asked for, and never parsed. That
/// is quicker for a few keys, and leaves a kept record no larger than its text.
const SCANNED_BYTES: usize = 1024;

/// The compact, checked text of an array or object.
#[derive(Clone)]
pub struct Span {
    whole: Rc<String>,
    range: Range<usize>,
}

impl Span {
    /// The value of compact, checked JSON.
    pub fn value_of(json: String) -> Value {
        let span = Self { range: 0..json.len(), whole: Rc::new(json) };
        span.part(span.text())
    }

    pub fn text(&self) -> &str {
        &self.whole[self.range.clone()]
    }

    /// The value of `json`, which is a slice of this text.
    fn part(&self, json: &str) -> Value {
        let start = json.as_ptr().addr() - self.whole.as_ptr().addr();
        let span = || Some(Self { whole: self.whole.clone(), range: start..start + json.len() });
        match json.as_bytes()[0] {
            b'[' => Value::Array(Rc::new(Array { text: span(), ..Array::default() })),
            b'{' => Value::Object(Rc::new(Object { text: span(), members: OnceCell::new() })),
            b'"' => match Scanner::new(json).next_event() {
                Ok(Some(Event::String(string))) => Value::String(string.decode().into()),
                _ => Value::Null,
            },
            b't' => Value::Bool(true),
            b'f' => Value::Bool(false),
            _ => Value::number(json).unwrap_or_default(),
        }
    }

    /// A scanner that has passed the opening bracket.
    fn inside(&self) -> Scanner<'_> {
        let mut scanner = Scanner::framed(self.text());
        let _ = scanner.next_event();
        scanner
    }

    fn each_member<'a>(&'a self, mut visit: impl FnMut(&str, &'a str)) {
        let mut scanner = self.inside();
        while let Ok(Some(Event::Key(key))) = scanner.next_event()
            && let Ok(Some(value)) = scanner.next_value()
        {
            visit(&key.decode(), value);
        }
    }
}

#[derive(Clone, Default)]
pub struct Array {
    text: Option<Span>,
    source: Option<Rc<Source>>,
    items: OnceCell<Vec<Value>>,
}

impl Array {
    pub fn of_source(source: Source) -> Self {
        Self { source: Some(Rc::new(source)), ..Self::default() }
    }

    pub fn text(&self) -> Option<&str> {
        self.text.as_ref().map(Span::text)
    }

    /// Whether this is the input file.
    pub fn is_source(&self) -> bool {
        self.source.is_some()
    }

    pub fn items(&self) -> &Vec<Value> {
        self.items.get_or_init(|| self.load())
    }

    fn load(&self) -> Vec<Value> {
        match (&self.text, &self.source) {
            (Some(span), _) => {
                let mut scanner = span.inside();
                std::iter::from_fn(|| Some(span.part(scanner.next_value().ok()??))).collect()
            }
            (_, Some(source)) => source.clone().values().collect(),
            _ => Vec::new(),
        }
    }

    pub fn items_mut(self: &mut Rc<Self>) -> &mut Vec<Value> {
        self.items();
        let array = Rc::make_mut(self);
        (array.text, array.source) = (None, None);
        array.items.get_mut().expect("the items were just loaded")
    }

    /// Reads through the input file without holding it, unless the filter keeps coming back.
    fn stream(&self) -> Option<impl Iterator<Item = Value> + use<>> {
        let source = self.source.as_ref().filter(|_| self.items.get().is_none())?;
        source.may_stream().then(|| source.clone().values())
    }

    pub fn into_items(self: Rc<Self>) -> Box<dyn Iterator<Item = Value>> {
        if let Some(stream) = self.stream() {
            return Box::new(stream);
        }
        if self.text.is_some() && self.items.get().is_none() {
            return Box::new(self.load().into_iter());
        }
        self.items();
        match Rc::try_unwrap(self) {
            Ok(array) => Box::new(array.items.into_inner().unwrap_or_default().into_iter()),
            Err(array) => Box::new((0..array.len()).map(move |at| array.items()[at].clone())),
        }
    }

    pub fn len(&self) -> usize {
        self.source.as_ref().map_or_else(|| self.items().len(), |source| source.len())
    }

    /// The items in `range`, which must end within the array.
    pub fn slice(&self, range: Range<usize>) -> Vec<Value> {
        match self.stream() {
            Some(stream) => stream.skip(range.start).take(range.len()).collect(),
            None => self.items()[range].to_vec(),
        }
    }
}

impl From<Vec<Value>> for Array {
    fn from(items: Vec<Value>) -> Self {
        Self { items: items.into(), ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Object {
    text: Option<Span>,
    /// Boxed, so that an object that is never parsed stays small.
    members: OnceCell<Box<Members>>,
}

impl Object {
    pub fn text(&self) -> Option<&str> {
        self.text.as_ref().map(Span::text)
    }

    pub fn members(&self) -> &Members {
        self.members.get_or_init(|| {
            let mut members = Box::<Members>::default();
            if let Some(span) = &self.text {
                span.each_member(|key, json| {
                    drop(members.insert(Text::from(key), span.part(json)))
                });
            }
            members
        })
    }

    pub fn members_mut(self: &mut Rc<Self>) -> &mut Members {
        let object = Rc::make_mut(self);
        object.members();
        object.text = None;
        object.members.get_mut().expect("the members were just loaded")
    }

    pub fn into_members(mut self: Rc<Self>) -> Members {
        std::mem::take(self.members_mut())
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        match &self.text {
            Some(span) if span.range.len() <= SCANNED_BYTES && self.members.get().is_none() => {
                // Of two members with one key, the last counts.
                let mut found = None;
                span.each_member(|name, json| found = (name == key).then_some(json).or(found));
                found.map(|json| span.part(json))
            }
            _ => self.members().get(key).cloned(),
        }
    }
}

impl From<Members> for Object {
    fn from(members: Members) -> Self {
        Self { text: None, members: Box::new(members).into() }
    }
}
