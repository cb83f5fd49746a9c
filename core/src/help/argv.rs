//! A tool call as the arguments of a command, in which a value is only ever a value.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::tool::Property;
use super::{Command, Parameter, Type};
use crate::error::{Error, Result, codes};
use crate::options::nearest;

/// How often a counted flag may be given.
pub(super) const MAX_COUNT: u8 = u8::MAX;

impl Command {
    /// The words that follow the program's name to run `tool`, one of [`tools`](Self::tools), with
    /// the JSON object `arguments`. They are for `exec`, not for a shell.
    ///
    /// A value that the command would read as an option, or in another argument's place, is refused.
    pub fn argv(&self, tool: &str, arguments: &str) -> Result<Vec<String>> {
        let tools = self.leaves();
        let Some(tool) = tools.iter().find(|it| it.name == tool) else {
            let names = tools.iter().map(|it| &*it.name);
            return Err(codes::unknown_command_tool(tool, nearest(tool, names)));
        };
        let properties = tool.properties();
        let given = read_arguments(arguments, &properties)?;
        let reserved = tool.path.iter().map(|command| &*command.reserved_prefixes).collect();
        let mut line = Line { words: Vec::new(), reserved, last: false, open: false };
        for (level, command) in tool.path.iter().enumerate() {
            line.words.extend((level > 0).then(|| command.name.clone()));
            line.last = level + 1 == tool.path.len();
            let own = properties.iter().filter(|property| property.level == level);
            let (arguments, flags): (Vec<_>, Vec<_>) = own.partition(|it| it.positional);
            for flag in flags {
                given.get(&flag.key).map_or(Ok(()), |value| line.flag(flag, value))?;
            }
            line.arguments(&arguments, &given)?;
        }
        Ok(line.words)
    }
}

impl Parameter {
    /// Whether the flag is given once for each of a list of values.
    pub(super) fn repeats(&self) -> bool {
        self.repeatable && !matches!(self.kind, Type::Boolean | Type::Count)
    }
}

/// Values stay JSON text, so that an integer of any size reaches the command as it was sent.
type Given<'a> = BTreeMap<String, &'a RawValue>;

fn read_arguments<'a>(json: &'a str, properties: &[Property]) -> Result<Given<'a>> {
    let given: Option<Given> = serde_json::from_str(if json.is_empty() { "null" } else { json })
        .map_err(|_| codes::invalid_argument("arguments", "an object"))?;
    let mut given = given.unwrap_or_default();
    if let Some(key) = given.keys().find(|key| properties.iter().all(|it| it.key != **key)) {
        let keys = properties.iter().map(|it| &*it.key);
        return Err(codes::unknown_option(&**key, nearest(key, keys)));
    }
    given.retain(|_, value| value.get() != "null");
    match properties.iter().find(|it| it.parameter.required && !given.contains_key(&it.key)) {
        Some(missing) => Err(missing.must_be("given")),
        None => Ok(given),
    }
}

impl Property<'_> {
    fn must_be(&self, expected: impl Into<String>) -> Error {
        codes::invalid_argument(&*self.key, expected.into())
    }

    fn items<'v>(&self, value: &'v RawValue) -> Result<Vec<&'v RawValue>> {
        let items: Vec<_> =
            serde_json::from_str(value.get()).map_err(|_| self.must_be("a list"))?;
        if items.is_empty() && self.parameter.required {
            return Err(self.must_be("a list of at least one value"));
        }
        Ok(items)
    }

    /// The words of one use of the parameter.
    fn words(&self, value: &RawValue) -> Result<Vec<String>> {
        let Parameter { arity, variadic, .. } = *self.parameter;
        let items = if variadic || arity.is_some() { self.items(value)? } else { vec![value] };
        match arity {
            Some(arity) if arity != items.len() => {
                Err(self.must_be(format!("a list of {arity} values")))
            }
            _ => items.into_iter().map(|item| self.word(item.get())).collect(),
        }
    }

    fn word(&self, json: &str) -> Result<String> {
        let Parameter { kind, choices, .. } = self.parameter;
        let is_number = json.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        let whole = json.strip_suffix(".0").unwrap_or(json);
        let word = match kind {
            Type::Integer if is_number && !whole.contains(['.', 'e', 'E']) => whole.to_owned(),
            Type::Integer => return Err(self.must_be("a whole number")),
            _ if is_number => json.to_owned(),
            Type::Number => return Err(self.must_be("a number")),
            _ => serde_json::from_str(json).map_err(|_| self.must_be("a string"))?,
        };
        // argparse drops a `--` wherever it stands, even in `--name=--`.
        if word.contains('\0') || word == "--" {
            return Err(self.must_be("text other than '--', without NUL characters"));
        }
        if !choices.is_empty() && !choices.contains(&word) {
            return Err(self.must_be(format!("one of {}", choices.join(", "))));
        }
        Ok(word)
    }
}

/// A command line as it grows.
struct Line {
    words: Vec<String>,
    reserved: String,
    /// Whether no subcommand follows.
    last: bool,
    /// Whether a variadic flag would take the next word for its own.
    open: bool,
}

impl Line {
    fn flag(&mut self, flag: &Property, value: &RawValue) -> Result<()> {
        let (parameter, typed) = (flag.parameter, flag.parameter.typed());
        match parameter.kind {
            Type::Boolean => match value.get() {
                "true" => self.words.push(typed),
                "false" if parameter.negation.is_empty() => {}
                "false" => self.words.push(parameter.negation.clone()),
                _ => return Err(flag.must_be("true or false")),
            },
            Type::Count => {
                let expected = |_| flag.must_be(format!("a whole number from 0 to {MAX_COUNT}"));
                let count: u8 = value.get().parse().map_err(expected)?;
                self.words.extend(std::iter::repeat_n(typed, count.into()));
            }
            _ => {
                for value in if parameter.repeats() { flag.items(value)? } else { vec![value] } {
                    self.values(flag, &typed, flag.words(value)?)?;
                }
            }
        }
        Ok(())
    }

    fn values(&mut self, flag: &Property, typed: &str, words: Vec<String>) -> Result<()> {
        let short = typed.chars().count() == 2;
        match &words[..] {
            [] => {}
            // A value in the same word as its flag cannot be taken for anything else.
            [word] if !short => self.words.push(format!("{typed}={word}")),
            [word] if !word.is_empty() && !word.starts_with('=') => {
                self.words.push(format!("{typed}{word}"));
            }
            _ if flag.parameter.variadic && !self.last => {
                return Err(flag.must_be("one value, since more would swallow the subcommand"));
            }
            _ => {
                words.iter().try_for_each(|word| self.check_start(flag, word, false))?;
                self.words.push(typed.to_owned());
                self.words.extend(words);
                self.open |= flag.parameter.variadic;
            }
        }
        Ok(())
    }

    fn arguments(&mut self, arguments: &[&Property], given: &Given) -> Result<()> {
        let (mut words, mut gap) = (Vec::new(), None);
        for argument in arguments {
            let own = given.get(&argument.key).map(|value| argument.words(value)).transpose()?;
            let own = own.unwrap_or_default();
            if !self.last && (own.is_empty() || argument.parameter.variadic) {
                return Err(argument.must_be("one value, or it would swallow the subcommand"));
            }
            // A parser fills required arguments first, then optional ones from the left.
            if own.is_empty() {
                gap.get_or_insert(argument);
            } else if let (Some(gap), false) = (gap, argument.parameter.required) {
                return Err(gap.must_be(format!("given when '{}' is", argument.key)));
            }
            own.iter().try_for_each(|word| self.check_start(argument, word, self.last))?;
            words.extend(own);
        }
        if words.iter().any(|word| self.open || word.starts_with('-')) {
            self.words.push("--".into());
        }
        self.words.extend(words);
        Ok(())
    }

    /// Refuses a word of its own that the parser would act on.
    fn check_start(&self, property: &Property, word: &str, after_dashes: bool) -> Result<()> {
        match word.chars().next() {
            Some(c) if self.reserved.contains(c) || (c == '-' && !after_dashes) => {
                Err(property.must_be(format!("a value that does not start with '{c}'")))
            }
            _ => Ok(()),
        }
    }
}
