//! The types that an option can have.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use serde_json::Value;

/// The JSON shape of an option's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// True or false.
    Flag,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// A string.
    Text,
    /// One of these strings.
    Choice(&'static [&'static str]),
    /// A list of strings.
    List,
    /// An object of strings.
    Map,
}

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// Its JSON shape.
    const KIND: Kind;

    /// Reads it, or refuses.
    fn from_value(value: &Value) -> Option<Self>;

    /// Completes "must be …".
    fn expected() -> String {
        match Self::KIND {
            Kind::Flag => "true or false".into(),
            Kind::Integer => "a whole number".into(),
            Kind::Number => "a number, 0 or more".into(),
            Kind::Text => "a string".into(),
            Kind::Choice(names) => format!("one of {}", names.join(", ")),
            Kind::List => "a list of strings".into(),
            Kind::Map => "an object whose values are strings or null".into(),
        }
    }
}

macro_rules! values {
    ($($type:ty, $kind:ident, $read:expr $(, $expected:literal)?;)*) => {$(
        impl OptionValue for $type {
            const KIND: Kind = Kind::$kind;

            fn from_value(value: &Value) -> Option<Self> {
                $read(value)
            }

            $(fn expected() -> String {
                $expected.into()
            })?
        }
    )*};
}

values! {
    bool, Flag, Value::as_bool;
    i64, Integer, Value::as_i64;
    u64, Integer, Value::as_u64, "a whole number, 0 or more";
    f64, Number, |value: &Value| value.as_f64().filter(|number| *number >= 0.0);
    String, Text, deserialize;
    PathBuf, Text, deserialize;
    Vec<String>, List, deserialize;
    BTreeMap<OsString, Option<OsString>>, Map, |value| deserialize(value).map(variables);
}

/// Changes to an environment, from text.
pub(crate) fn variables(
    changes: BTreeMap<String, Option<String>>,
) -> BTreeMap<OsString, Option<OsString>> {
    changes.into_iter().map(|(name, value)| (name.into(), value.map(Into::into))).collect()
}

fn deserialize<T: serde::de::DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

impl<T: OptionValue> OptionValue for Option<T> {
    const KIND: Kind = T::KIND;

    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Some)
    }

    fn expected() -> String {
        T::expected()
    }
}

/// Declares an enum that is an option's value, written as one of its names in any letter case.
#[macro_export]
macro_rules! option_choice {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $choice:ident {$(
            $(#[$variant_meta:meta])*
            $variant:ident = $name:literal,
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $choice {$($(#[$variant_meta])* $variant,)*}

        impl $choice {
            /// The name that an option gives it by.
            #[allow(dead_code)]
            pub fn name(self) -> &'static str {
                match self {$(Self::$variant => $name,)*}
            }
        }

        impl $crate::options::OptionValue for $choice {
            const KIND: $crate::options::Kind = $crate::options::Kind::Choice(&[$($name),*]);

            fn from_value(value: &$crate::options::Json) -> Option<Self> {
                let text = value.as_str()?;
                $(if text.eq_ignore_ascii_case($name) {
                    return Some(Self::$variant);
                })*
                None
            }
        }
    };
}
