//! Options, declared once. A declaration gives the Rust struct, its defaults, the checked JSON form
//! that every binding passes, and the flags of the command line.

mod value;

use serde_json::{Map, Value};

use crate::error::{Result, codes};
pub(crate) use value::variables;
pub use value::{Kind, OptionValue};

/// How a caller spells the names of options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `max_output_bytes`: Rust, Python, C and JSON.
    Snake,
    /// `maxOutputBytes`: Node.
    Camel,
    /// `max-output-bytes`: the command line.
    Kebab,
}

impl Spelling {
    /// A snake-case name in this spelling.
    pub fn spell(self, name: &str) -> String {
        match self {
            Self::Snake => name.to_owned(),
            Self::Kebab => name.replace('_', "-"),
            Self::Camel => {
                let mut words = name.split('_');
                let first = words.next().unwrap_or_default().to_owned();
                words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
            }
        }
    }

    /// The snake-case form of `key`, if `key` is in this spelling.
    fn unspell(self, key: &str) -> Option<String> {
        let mut name = String::with_capacity(key.len() + 4);
        for c in key.chars() {
            match (self, c) {
                (Self::Camel | Self::Kebab, '_') => return None,
                (Self::Camel, 'A'..='Z') => name.extend(['_', c.to_ascii_lowercase()]),
                (Self::Kebab, '-') => name.push('_'),
                _ => name.push(c),
            }
        }
        Some(name)
    }
}

/// What a front end needs to know to offer one option.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The name, in snake case.
    pub name: &'static str,
    /// The kind of value.
    pub kind: Kind,
    /// The option's doc comment.
    pub help: &'static str,
}

/// An option whose value was refused.
#[derive(Debug)]
pub struct Invalid {
    /// The option's name, in snake case.
    pub name: &'static str,
    /// Completes "must be …".
    pub expected: String,
}

impl Invalid {
    fn into_error(self, spelling: Spelling) -> crate::Error {
        codes::invalid_option(spelling.spell(self.name), self.expected)
    }
}

/// The options of one call. [`option_set!`](crate::option_set) implements it.
pub trait OptionSet: Default {
    /// Every option of the set.
    fn specs() -> Vec<Spec>;

    /// Sets one option. `Ok(false)` means that the set has no option of that name.
    fn set(&mut self, name: &str, value: &Value) -> Result<bool, Invalid>;

    /// Checks each value against its range.
    fn check(&self) -> Result<(), Invalid>;

    /// Checks options that were built in Rust.
    fn validate(&self) -> Result<()> {
        self.check().map_err(|invalid| invalid.into_error(Spelling::Snake))
    }

    /// Reads a JSON object. Empty text gives the defaults, and so does null for one option.
    fn from_json(json: &str, spelling: Spelling) -> Result<Self> {
        Self::default().with_json(json, spelling)
    }

    /// Lays the options of a JSON object over these.
    fn with_json(self, json: &str, spelling: Spelling) -> Result<Self> {
        if json.is_empty() {
            return Ok(self);
        }
        let map = serde_json::from_str(json).map_err(|error| {
            codes::invalid_argument("options", format!("a JSON object ({error})"))
        })?;
        self.with_map(&map, spelling)
    }

    /// Reads options that are already parsed.
    fn from_map(map: &Map<String, Value>, spelling: Spelling) -> Result<Self> {
        Self::default().with_map(map, spelling)
    }

    /// Lays options that are already parsed over these.
    fn with_map(self, map: &Map<String, Value>, spelling: Spelling) -> Result<Self> {
        let mut options = self;
        for (key, value) in map {
            let known = spelling.unspell(key).map_or(Ok(false), |name| options.set(&name, value));
            if !known.map_err(|invalid| invalid.into_error(spelling))? {
                let names = Self::specs().into_iter().map(|spec| spelling.spell(spec.name));
                return Err(codes::unknown_option(key.as_str(), nearest(key, names)));
            }
        }
        options.check().map_err(|invalid| invalid.into_error(spelling))?;
        Ok(options)
    }
}

/// The one of `names` that `typed` most resembles.
pub fn nearest<S: AsRef<str> + Default>(typed: &str, names: impl Iterator<Item = S>) -> S {
    let typed: String = typed.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &S| strsim::jaro_winkler(&typed, &name.as_ref().to_lowercase());
    names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default()
}

/// Declares a set of options.
///
/// A field is `name: Type = default`, then `; min N` if it has a floor. Its doc comment is its help
/// text. Sets named in the `including` block lend their options, as if declared here.
#[macro_export]
macro_rules! option_set {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $set:ident {$(
            $(#[doc = $help:literal])+
            $name:ident: $type:ty = $default:expr $(; min $min:literal)?,
        )*}
        $(including {$(
            $(#[$part_meta:meta])*
            $part:ident: $part_type:ty,
        )*})?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        $visibility struct $set {
            $($(#[doc = $help])+ pub $name: $type,)*
            $($($(#[$part_meta])* pub $part: $part_type,)*)?
        }

        impl Default for $set {
            fn default() -> Self {
                Self { $($name: $default,)* $($($part: Default::default(),)*)? }
            }
        }

        impl $crate::options::OptionSet for $set {
            fn specs() -> Vec<$crate::options::Spec> {
                let own = vec![$($crate::options::Spec {
                    name: stringify!($name),
                    kind: <$type as $crate::options::OptionValue>::KIND,
                    help: concat!($($help),+).trim_ascii(),
                }),*];
                [own, $($(<$part_type as $crate::options::OptionSet>::specs()),*)?].concat()
            }

            fn set(
                &mut self,
                name: &str,
                value: &$crate::options::Json,
            ) -> ::std::result::Result<bool, $crate::options::Invalid> {
                $(if name == stringify!($name) {
                    if !value.is_null() {
                        self.$name = $crate::options::read(stringify!($name), value)?;
                    }
                    return Ok(true);
                })*
                Ok(false $($(|| $crate::options::OptionSet::set(&mut self.$part, name, value)?)*)?)
            }

            fn check(&self) -> ::std::result::Result<(), $crate::options::Invalid> {
                $($($crate::options::at_least(stringify!($name), self.$name, $min)?;)?)*
                $($($crate::options::OptionSet::check(&self.$part)?;)*)?
                Ok(())
            }
        }
    };
}

#[doc(hidden)]
pub type Json = Value;

#[doc(hidden)]
pub fn read<T: OptionValue>(name: &'static str, value: &Value) -> Result<T, Invalid> {
    T::from_value(value).ok_or_else(|| Invalid { name, expected: T::expected() })
}

#[doc(hidden)]
pub fn at_least(
    name: &'static str,
    value: impl Into<Option<u64>>,
    min: u64,
) -> Result<(), Invalid> {
    match value.into() {
        Some(value) if value < min => Err(Invalid { name, expected: format!("at least {min}") }),
        _ => Ok(()),
    }
}
