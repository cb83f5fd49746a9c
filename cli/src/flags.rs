//! Makes flags from the core's declarations of options, and options from the flags.

use clap::{Arg, ArgAction, ArgMatches};
use outcap::Result;
use outcap::options::{Kind, OptionSet, Spec, Spelling};
use outcap::render::FormatOptions;
use serde_json::{Map, Value};

/// How the help names a value of these kinds.
pub const INTEGER: &str = "N";
pub const NUMBER: &str = "NUMBER";

/// The options of [`FormatOptions`] that the standard flags set.
const STANDARD: [&str; 2] = ["no_color", "quiet"];

/// One flag for each option of `T`.
pub fn of<T: OptionSet>() -> impl Iterator<Item = Arg> {
    T::specs().into_iter().map(flag)
}

/// The flags of a subcommand that prints a table.
pub fn of_layout() -> impl Iterator<Item = Arg> {
    let own = FormatOptions::specs().into_iter().filter(|spec| !STANDARD.contains(&spec.name));
    own.map(|spec| flag(spec).value_delimiter((spec.kind == Kind::List).then_some(',')))
}

fn flag(spec: Spec) -> Arg {
    let flag = Arg::new(spec.name)
        .long(Spelling::Kebab.spell(spec.name))
        .help(spec.help.trim_end_matches('.'));
    match spec.kind {
        // `--terminal=false` turns off what is on by default.
        Kind::Flag => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        Kind::Integer => flag.value_name(INTEGER).allow_negative_numbers(true),
        Kind::Number => flag.value_name(NUMBER).allow_negative_numbers(true),
        Kind::Text => flag.value_name("TEXT"),
        Kind::Choice(names) => {
            flag.value_name("NAME").value_parser(names.to_vec()).ignore_case(true)
        }
        Kind::List => flag.value_name("TEXT").action(ArgAction::Append),
        Kind::Map => flag.value_name("NAME=VALUE").action(ArgAction::Append),
    }
}

/// The options that the flags give. The core checks them, as it does for every language.
pub fn read<T: OptionSet>(matches: &ArgMatches) -> Result<T> {
    T::from_map(&given::<T>(matches), Spelling::Kebab)
}

/// The values of the flags that were given, by their names.
pub fn given<T: OptionSet>(matches: &ArgMatches) -> Map<String, Value> {
    let given = T::specs().into_iter().filter_map(|spec| {
        let words = matches.try_get_many::<String>(spec.name).ok()??.map(String::as_str);
        Some((Spelling::Kebab.spell(spec.name), value(spec.kind, words)?))
    });
    given.collect()
}

fn value<'a>(kind: Kind, mut words: impl Iterator<Item = &'a str>) -> Option<Value> {
    Some(match kind {
        Kind::Flag | Kind::Integer | Kind::Number => {
            let word = words.next()?;
            serde_json::from_str(word).unwrap_or_else(|_| word.into())
        }
        Kind::Text | Kind::Choice(_) => words.next()?.into(),
        Kind::List => words.collect(),
        // A name with no value removes it.
        Kind::Map => Map::from_iter(words.map(|word| match word.split_once('=') {
            Some((name, value)) => (name.to_owned(), value.into()),
            None => (word.to_owned(), Value::Null),
        }))
        .into(),
    })
}
