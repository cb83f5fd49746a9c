//! The values that filters work on.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Deref;
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::lazy::{Array, Object, Span};
use super::members::Members;
use super::number::{self, Literal};
use super::{Error, Outcome};
use crate::json;

/// 2^53, from which a double no longer holds every integer.
const INEXACT: f64 = 9_007_199_254_740_992.0;

/// Keys and other short strings repeat, so the latest of them are shared.
const SHARED_BYTES: usize = 32;
const SHARED_STRINGS: usize = 1024;

thread_local! {
    static SHARED: RefCell<Vec<Text>> = RefCell::new(vec![String::new().into(); SHARED_STRINGS]);
}

/// A JSON value. Cloning one is cheap.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Literal(Rc<Literal>),
    String(Text),
    Array(Rc<Array>),
    Object(Rc<Object>),
}

/// A shared string, which grows in place while it has one owner.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(pub Rc<String>);

impl Value {
    /// Checks JSON text, and leaves the rest of the work until it is needed.
    pub fn parse(text: &str) -> crate::Result<Self> {
        Ok(Span::value_of(json::compact(text)?.into_owned()))
    }

    pub fn object<K: Into<Text>>(members: impl IntoIterator<Item = (K, Self)>) -> Self {
        let members: Members =
            members.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self::Object(Rc::new(members.into()))
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Number(_) | Self::Literal(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Literal(literal) => Some(literal.value),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The text of a string, or an error.
    pub fn text(&self) -> Outcome<&str> {
        self.as_str().ok_or_else(|| self.error("is not a string"))
    }

    /// The elements of an array, or an error that ends in `complaint`.
    pub fn elements(&self, complaint: &str) -> Outcome<&[Self]> {
        if let Self::Array(array) = self { Ok(array.items()) } else { Err(self.error(complaint)) }
    }

    /// An error that says what this value is, then `complaint`.
    pub fn error(&self, complaint: &str) -> Error {
        Error::str(format_args!("{self} {complaint}"))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Rc::new(text))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.len() > SHARED_BYTES {
            return text.to_owned().into();
        }
        SHARED.with_borrow_mut(|shared| {
            let slot = &mut shared[FixedState::default().hash_one(text) as usize % SHARED_STRINGS];
            if **slot != *text {
                match Rc::get_mut(&mut slot.0) {
                    Some(unused) if unused.capacity() >= text.len() => text.clone_into(unused),
                    _ => *slot = text.to_owned().into(),
                }
            }
            slot.clone()
        })
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<isize> for Value {
    fn from(integer: isize) -> Self {
        let number = integer as f64;
        if number.abs() < INEXACT { number.into() } else { number::from_json(&integer.to_string()) }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<jaq_core::val::Range<Self>> for Value {
    fn from(range: jaq_core::val::Range<Self>) -> Self {
        Self::object(
            [("start", range.start), ("end", range.end)].map(|(k, v)| (k, v.unwrap_or_default())),
        )
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::Array(Rc::new(Vec::from_iter(items).into()))
    }
}

impl jaq_std::ValT for Value {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        if let Self::Array(array) = self { Ok(array.into_items().collect()) } else { Err(self) }
    }

    fn is_int(&self) -> bool {
        self.as_number().is_some_and(|number| number.fract() == 0.0)
    }

    fn as_isize(&self) -> Option<isize> {
        let fits = |number: &f64| number.fract() == 0.0 && number.abs() < INEXACT;
        self.as_number().filter(fits).map(|number| number as isize)
    }

    fn as_f64(&self) -> Option<f64> {
        self.as_number()
    }

    fn is_utf8_str(&self) -> bool {
        matches!(self, Self::String(_))
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        self.as_str().map(str::as_bytes)
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        (&*String::from_utf8_lossy(part)).into()
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        (&*String::from_utf8_lossy(bytes.as_ref())).into()
    }
}
