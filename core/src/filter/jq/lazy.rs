//! Arrays and objects that stay as text, or in the input file, until a filter looks inside.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use wide::u8x16;

use super::members::Members;
use super::number;
use super::source::Source;
use super::value::Value;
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
            b'"' => (&*decode(json)).into(),
            b't' => Value::Bool(true),
            b'f' => Value::Bool(false),
            b'n' => Value::Null,
            _ => number::from_json(json),
        }
    }

    /// The text of each element, or of each key and value by turns. It was checked when it was
    /// read, so this looks only for where each ends.
    fn pieces(&self) -> impl Iterator<Item = &str> {
        let (text, mut at) = (self.text(), 1);
        std::iter::from_fn(move || {
            let start = Some(at).filter(|start| start + 1 < text.len())?;
            at = value_end(text.as_bytes(), start) + 1;
            Some(&text[start..at - 1])
        })
    }

    fn members(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut pieces = self.pieces();
        std::iter::from_fn(move || Some((pieces.next()?, pieces.next()?)))
    }
}

/// The offset of the comma, colon or bracket after the value that starts at `at`.
#[inline]
fn value_end(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 0_usize;
    loop {
        match bytes[at] {
            b'"' => at = closing_quote(bytes, at + 1),
            b',' | b':' | b']' | b'}' if depth == 0 => return at,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

#[inline]
fn closing_quote(bytes: &[u8], mut at: usize) -> usize {
    loop {
        if let Some(&block) = bytes[at..].first_chunk() {
            let (block, all) = (u8x16::from_array(block), u8x16::splat);
            let found = (block.simd_eq(all(b'"')) | block.simd_eq(all(b'\\'))).to_bitmask();
            at += found.trailing_zeros().min(15) as usize;
        }
        match bytes[at] {
            b'"' => return at,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The text of a checked JSON string.
#[inline]
fn decode(json: &str) -> Cow<'_, str> {
    if json.as_bytes().contains(&b'\\')
        && let Ok(Some(Event::String(string))) = Scanner::new(json).next_event()
    {
        return string.decode();
    }
    json[1..json.len() - 1].into()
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
            (Some(span), _) => span.pieces().map(|json| span.part(json)).collect(),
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

#[derive(Clone, Default)]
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
            let Some(span) = &self.text else { return Box::default() };
            let members =
                span.members().map(|(key, json)| ((&*decode(key)).into(), span.part(json)));
            Box::new(members.collect())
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
                let may_be = |name: &str| name.len() >= key.len() + 2;
                let found = span.members().filter(|(name, _)| may_be(name) && decode(name) == key);
                found.last().map(|(_, json)| span.part(json))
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
