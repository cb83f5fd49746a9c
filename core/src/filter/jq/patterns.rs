//! Regular expressions, with jq's flags. A pattern is compiled once, not once a record.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use fancy_regex::{Captures, Match, Regex, RegexBuilder};
use jaq_core::native::bome;
use jaq_core::{Cv, ValXs};

use super::value::Text;
use super::{Data, Error, Outcome, Value};

/// Patterns that come from the data are forgotten once there are this many.
const MAX_COMPILED: usize = 256;

/// The pattern, its flags, and whether the text ends in a line feed.
type Key = (Text, Option<Text>, bool);

thread_local! {
    static COMPILED: RefCell<HashMap<Key, Rc<Pattern>>> = RefCell::default();
}

pub struct Pattern {
    regex: Regex,
    global: bool,
    skip_empty: bool,
}

/// Runs a builtin whose arguments are a pattern and its flags.
pub fn call(mut cv: Cv<'_, Data>, apply: fn(&Pattern, &str) -> Outcome) -> ValXs<'_, Value> {
    let (flags, pattern) = (cv.0.pop_var(), cv.0.pop_var());
    bome(search(cv.1, pattern, flags, apply))
}

/// `test($re)`, where `$re` may be an array of the pattern and its flags.
pub fn test_alone(text: Value, pattern: Value) -> Outcome {
    let Value::Array(both) = &pattern else { return search(text, pattern, Value::Null, test) };
    let part = |index: usize| both.items().get(index).cloned().unwrap_or_default();
    search(text, part(0), part(1), test)
}

fn search(
    text: Value,
    pattern: Value,
    flags: Value,
    apply: fn(&Pattern, &str) -> Outcome,
) -> Outcome {
    let string = |value: Value| match value {
        Value::String(text) => Ok(text),
        _ => Err(value.error("cannot be matched, as it is not a string")),
    };
    let text = string(text)?;
    let flags = Some(flags).filter(|flags| *flags != Value::Null).map(string).transpose()?;
    apply(&*compiled((string(pattern)?, flags, text.ends_with('\n')))?, &text)
}

fn compiled(key: Key) -> Outcome<Rc<Pattern>> {
    COMPILED.with_borrow_mut(|known| {
        if let Some(pattern) = known.get(&key) {
            return Ok(pattern.clone());
        }
        if known.len() == MAX_COMPILED {
            known.clear();
        }
        let pattern = Rc::new(Pattern::new(&key.0, key.1.as_deref().unwrap_or(""), key.2)?);
        known.insert(key, pattern.clone());
        Ok(pattern)
    })
}

impl Pattern {
    fn new(source: &str, flags: &str, ends_in_feed: bool) -> Outcome<Self> {
        if !flags.chars().all(|flag| "gixnpsl".contains(flag)) {
            return Err(Error::str(format_args!("{flags} is not a valid modifier string")));
        }
        let mut builder =
            RegexBuilder::new(&if ends_in_feed { widen_ends(source) } else { source.into() });
        builder.oniguruma_mode(true).backtrack_limit(usize::MAX);
        builder.case_insensitive(flags.contains('i')).ignore_whitespace(flags.contains('x'));
        builder.dot_matches_new_line(flags.contains('p'));
        let invalid = |error| Error::str(format_args!("{source} is not a valid regex: {error}"));
        let regex = builder.build().map_err(invalid)?;
        Ok(Self { regex, global: flags.contains('g'), skip_empty: flags.contains('n') })
    }

    fn found<'t>(&self, text: &'t str) -> Outcome<Vec<(Match<'t>, Captures<'t, str>)>> {
        let mut found = Vec::new();
        for groups in self.regex.captures_iter(text) {
            let groups = groups.map_err(Error::str)?;
            let whole =
                groups.get(0).filter(|whole| !(self.skip_empty && whole.as_str().is_empty()));
            found.extend(whole.map(|whole| (whole, groups)));
            if !self.global && !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }
}

/// In jq, `$` also matches before a final line feed. That is slower, so only such texts pay for it.
fn widen_ends(source: &str) -> String {
    let (mut out, mut escaped, mut classes) = (String::new(), false, 0_usize);
    for c in source.chars() {
        match c {
            '$' if !escaped && classes == 0 => out.push_str(r"(?:$|(?=\n\z))"),
            _ => out.push(c),
        }
        if !escaped {
            classes = (classes + usize::from(c == '[')).saturating_sub(usize::from(c == ']'));
        }
        escaped = !escaped && c == '\\';
    }
    out
}

pub fn test(pattern: &Pattern, text: &str) -> Outcome {
    if pattern.skip_empty {
        return Ok((!pattern.found(text)?.is_empty()).into());
    }
    pattern.regex.is_match(text).map(Value::Bool).map_err(Error::str)
}

/// The array of jq's match objects.
pub fn matches(pattern: &Pattern, text: &str) -> Outcome {
    // Offsets count characters. Counting on from the last one keeps that linear.
    let (mut bytes, mut chars) = (0, 0);
    let mut fields = |found: Option<Match>| {
        let Some(found) = found else {
            return vec![
                ("offset", (-1.0).into()),
                ("string", Value::Null),
                ("length", 0.0.into()),
            ];
        };
        let between = text[bytes.min(found.start())..bytes.max(found.start())].chars().count();
        chars = if found.start() < bytes { chars - between } else { chars + between };
        bytes = found.start();
        let length = found.as_str().chars().count();
        vec![("offset", chars.into()), ("length", length.into()), ("string", found.as_str().into())]
    };
    let objects = pattern.found(text)?.into_iter().map(|(whole, groups)| {
        let mut object = fields(Some(whole));
        let named = groups.iter().zip(pattern.regex.capture_names()).skip(1);
        let captures = named.map(|(group, name)| {
            Value::object(
                fields(group).into_iter().chain([("name", name.map_or(Value::Null, Value::from))]),
            )
        });
        object.push(("captures", captures.collect()));
        Value::object(object)
    });
    Ok(objects.collect())
}

/// The text between the matches, and in place of each match, an object of its named groups.
pub fn pieces(pattern: &Pattern, text: &str) -> Outcome {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (whole, groups) in pattern.found(text)? {
        let named = groups.iter().zip(pattern.regex.capture_names()).filter_map(|(group, name)| {
            Some((name?, group.map_or(Value::Null, |group| group.as_str().into())))
        });
        pieces.extend([text[start..whole.start()].into(), Value::object(named)]);
        start = whole.end();
    }
    Ok(pieces.into_iter().chain([text[start..].into()]).collect())
}
