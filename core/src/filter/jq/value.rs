//! The values that filters work on.

use std::borrow::Borrow;
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;

use super::lazy::{Array, Object, Span};
use super::{Error, Outcome};
use crate::json;

/// 2^53, from which a double no longer holds every integer.
const INEXACT: f64 = 9_007_199_254_740_992.0;

/// A JSON value. Cloning one is cheap.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// The digits of an integer that a double would round. Arithmetic rounds it, as in jq.
    Big(Text),
    String(Text),
    Array(Rc<Array>),
    Object(Rc<Object>),
}

/// A shared string, which grows in place while it has one owner.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(pub Rc<String>);

pub type Members = IndexMap<Text, Value, foldhash::fast::RandomState>;

impl Value {
    /// Checks JSON text, and leaves the rest of the work until it is needed.
    pub fn parse(text: &str) -> crate::Result<Self> {
        Ok(Span::value_of(json::compact(text)?.into_owned()))
    }

    /// A number in JSON's or a filter's notation.
    pub fn number(text: &str) -> Option<Self> {
        let number: f64 = text.parse().ok()?;
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_integer = || !digits.starts_with('0') && digits.bytes().all(|b| b.is_ascii_digit());
        Some(match number.abs() >= INEXACT && is_integer() {
            true => Self::Big(text.into()),
            false => Self::Number(number.clamp(f64::MIN, f64::MAX)),
        })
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
            Self::Number(_) | Self::Big(_) => "number",
            Self::String(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Big(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The elements of an array, or an error that ends in `complaint`.
    pub fn elements(&self, complaint: &str) -> Outcome<&[Self]> {
        if let Self::Array(array) = self { Ok(array.items()) } else { Err(self.error(complaint)) }
    }

    /// The type and the start of the value, as jq's messages give them.
    pub fn brief(&self) -> String {
        format!("{} ({})", self.kind(), super::print::start(self))
    }

    /// An error that says what this value is, then `complaint`.
    pub fn error(&self, complaint: &str) -> Error {
        Error::str(format_args!("{} {complaint}", self.brief()))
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

impl<S: Into<String>> From<S> for Text {
    fn from(text: S) -> Self {
        Self(Rc::new(text.into()))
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
        if number.abs() < INEXACT { number.into() } else { Self::Big(integer.to_string().into()) }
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
        Self::String(String::from_utf8_lossy(part).into())
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::String(String::from_utf8_lossy(bytes.as_ref()).into())
    }
}
