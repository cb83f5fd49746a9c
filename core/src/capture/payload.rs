//! The value that an event carries.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::json;

/// A string, or any other value as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload<'a> {
    /// A string.
    Text(&'a str),
    /// Valid, compact JSON. Text from outside goes through [`json::compact`] first.
    Json(&'a str),
}

impl<'a> Payload<'a> {
    /// The text as it is stored.
    #[inline]
    pub fn as_str(self) -> &'a str {
        let (Self::Text(text) | Self::Json(text)) = self;
        text
    }

    /// Appends the value as JSON.
    #[inline(always)]
    pub(super) fn write_json(self, out: &mut String) {
        match self {
            Self::Text(text) => json::write_string(out, text),
            Self::Json(json) => out.push_str(json),
        }
    }

    /// The value as a person reads it: a string bare, an error with its causes, the rest as JSON.
    #[inline]
    pub fn to_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Json(json) => self.string().or_else(|| self.error_text()).unwrap_or(json.into()),
        }
    }

    /// The value, if it is a string.
    pub(super) fn string(self) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(text) => Some(text.into()),
            Self::Json(json) => {
                let inside = json.strip_prefix('"')?.strip_suffix('"')?;
                match memchr::memchr(b'\\', inside.as_bytes()) {
                    None => Some(inside.into()),
                    Some(_) => serde_json::from_str(json).ok().map(Cow::Owned),
                }
            }
        }
    }

    /// Whether the value is other than null, false, zero and the empty string.
    pub(super) fn is_set(self) -> bool {
        !matches!(self, Self::Text("") | Self::Json("null" | "false" | "0" | r#""""#))
    }

    /// Whether the value is an array.
    pub(super) fn is_array(self) -> bool {
        matches!(self, Self::Json(json) if json.starts_with('['))
    }

    /// The items of an array. Null has none, and any other value is its own only item.
    pub(super) fn items(self) -> Vec<Self> {
        match self {
            Self::Json("null") => Vec::new(),
            Self::Json(json) if self.is_array() => {
                match serde_json::from_str::<Vec<&RawValue>>(json) {
                    Ok(items) => items.into_iter().map(|item| Self::Json(item.get())).collect(),
                    Err(_) => vec![self],
                }
            }
            _ => vec![self],
        }
    }

    /// The keys and values of an object, in order.
    pub(super) fn fields(self) -> Option<Vec<(Cow<'a, str>, Self)>> {
        match self {
            Self::Json(json) if json.starts_with('{') => {
                serde_json::Deserializer::from_str(json).deserialize_map(Fields).ok()
            }
            _ => None,
        }
    }

    /// One value of an object.
    pub(super) fn field(self, name: &str) -> Option<Self> {
        self.fields()?.into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// One field of an error, as [`crate::value`] spells errors.
    pub(super) fn error_field(self, name: &str) -> Option<Self> {
        let fields = self.as_str().starts_with(r#"{"type":""#).then(|| self.fields())??;
        let is_error = fields.iter().map(|(key, _)| key).take(3).eq(&crate::value::ERROR_KEYS);
        fields.into_iter().find(|(key, _)| is_error && key == name).map(|(_, value)| value)
    }

    #[cold]
    fn error_text(self) -> Option<Cow<'a, str>> {
        let (name, message) = (self.error_field("type")?, self.error_field("message")?);
        let mut text = name.to_text().into_owned();
        if message.is_set() {
            text.extend([": ", &message.to_text()]);
        }
        if let Some(cause) = self.error_field("cause") {
            text.extend(["\n  caused by ", &cause.to_text()]);
        }
        Some(text.into())
    }
}

struct Fields;

impl<'a> Visitor<'a> for Fields {
    type Value = Vec<(Cow<'a, str>, Payload<'a>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            fields.push((Payload::Json(key.get()).to_text(), Payload::Json(value.get())));
        }
        Ok(fields)
    }
}
