//! Regular expressions, with jq's flags. A pattern is compiled once, not once a record.

use std::cell::RefCell;
use std::rc::Rc;

use fancy_regex::{Captures, Match, Regex, RegexBuilder};
use foldhash::HashMap;
use jaq_core::native::bome;
use jaq_core::{Cv, ValX, ValXs};

use super::dialect::translate;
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

/// Runs a builtin whose one argument is a pattern, or an array of it and its flags.
pub fn alone(text: Value, pattern: Value, apply: fn(&Pattern, &str) -> Outcome) -> Outcome {
    let Value::Array(both) = &pattern else { return search(text, pattern, Value::Null, apply) };
    let part = |index: usize| both.items().get(index).cloned().unwrap_or_default();
    search(text, part(0), part(1), apply)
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
        if !flags.chars().all(|flag| "gixnpslm".contains(flag)) {
            return Err(Error::str(format_args!("{flags} is not a valid modifier string")));
        }
        let mut builder = RegexBuilder::new(&translate(source, ends_in_feed));
        builder.oniguruma_mode(true).backtrack_limit(usize::MAX);
        builder.case_insensitive(flags.contains('i')).ignore_whitespace(flags.contains('x'));
        builder.dot_matches_new_line(flags.contains(['p', 'm']));
        let invalid = |error| Error::str(format_args!("{source} is not a valid regex: {error}"));
        let regex = builder.build().map_err(invalid)?;
        Ok(Self { regex, global: flags.contains('g'), skip_empty: flags.contains('n') })
    }

    fn found<'t>(&self, text: &'t str) -> Outcome<Vec<(Match<'t>, Captures<'t, str>)>> {
        // Unlike `captures_iter`, jq finds an empty match right after another match.
        let (mut found, mut at) = (Vec::new(), 0);
        while at <= text.len()
            && let Some(groups) = self.regex.captures_from_pos(text, at).map_err(Error::str)?
            && let Some(whole) = groups.get(0)
        {
            let is_empty = whole.as_str().is_empty();
            let step = if is_empty {
                text[whole.end()..].chars().next().map_or(1, char::len_utf8)
            } else {
                0
            };
            at = whole.end() + step;
            if !(is_empty && self.skip_empty) {
                found.push((whole, groups));
            }
            if !self.global && !found.is_empty() {
                break;
            }
        }
        Ok(found)
    }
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

/// `_splice(f)` joins [`pieces`], with `f` in the place of each match. It gives an array of texts:
/// one of the first outputs of `f`, one of the second, and so on.
pub fn splice(mut cv: Cv<'_, Data>) -> ValX<'_, Value> {
    let (replace, context) = cv.0.pop_fun();
    let mut texts = Vec::new();
    let (pairs, tail) = cv.1.elements("is not an array")?.as_chunks();
    for [before, groups] in pairs {
        for (index, insert) in replace.run((context.clone(), groups.clone())).enumerate() {
            texts.resize(texts.len().max(index + 1), Value::Null);
            texts[index] = ((std::mem::take(&mut texts[index]) + before.clone())? + insert?)?;
        }
    }
    let tail = tail.first().cloned().unwrap_or_default();
    Ok(texts.into_iter().map(|text| text + tail.clone()).collect::<Outcome>()?)
}
