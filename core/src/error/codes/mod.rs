//! The catalogue of outcap's own errors: one constructor a code, one file an area.

use super::Template;

/// Declares codes. Each line makes a constructor whose arguments become the error's context.
macro_rules! codes {
    ($(
        $code:literal $name:ident($($value:ident),*) {
            message: $message:literal,
            guidance: $guidance:literal
            $(, recovery: $recovery:literal)? $(,)?
        }
    )*) => {
        $(
            #[doc = concat!("`", $code, "`: ", $guidance)]
            #[cold]
            pub fn $name($($value: impl Into<serde_json::Value>),*) -> $crate::Error {
                let context = [$((stringify!($value).to_owned(), $value.into())),*];
                codes!(@template $code, $message, $guidance $(, $recovery)?)
                    .fill(serde_json::Map::from_iter(context))
                    .expect("a test checks that templates name only their arguments")
            }
        )*

        pub(super) const ENTRIES: &[super::Entry] = &[$((
            codes!(@template $code, $message, $guidance $(, $recovery)?),
            &[$(stringify!($value)),*],
        )),*];
    };
    (@template $code:literal, $message:literal, $guidance:literal $(, $recovery:literal)?) => {
        $crate::error::Template {
            code: $code,
            message: $message,
            guidance: $guidance,
            recovery_command: concat!($($recovery)?),
        }
    };
}

macro_rules! areas {
    ($($area:ident),*) => {
        $(mod $area; pub use $area::*;)*
        const AREAS: &[&[Entry]] = &[$($area::ENTRIES),*];
    };
}

areas!(calls, capture, format, process, records, store, tools);

/// A template, and the names of the values that its constructor takes.
type Entry = (Template<'static>, &'static [&'static str]);

/// Every template of outcap's own. A code has more than one when it has more than one cause.
pub fn all() -> impl Iterator<Item = Template<'static>> {
    AREAS.iter().copied().flatten().map(|entry| entry.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn templates_name_only_their_arguments() {
        for (template, names) in super::AREAS.iter().copied().flatten() {
            let context = names.iter().map(|name| (name.to_string(), 1.into())).collect();
            assert_eq!(template.fill(context).err(), None, "{}", template.code);
        }
    }
}
