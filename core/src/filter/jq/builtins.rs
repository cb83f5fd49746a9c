//! The builtins that depend on the type of value, and those that must be quick.

use std::cmp::Ordering;

use jaq_core::box_iter::{box_once, then};
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::path::Opt;
use jaq_core::{Bind, Cv, RunPtr, ValT, ValX, ValXs};

use super::{Data, Error, Outcome, Value, formats, number, patterns, print, sorting, time};

const PATH: &str = "is not a path, which is an array";

/// A builtin that has one output for its input and, if it takes one, the value of its argument.
pub type Plain = fn(Value, Value) -> Outcome;

/// jaq takes bare function pointers, so each builtin needs a wrapper of its own.
macro_rules! plain {
    ($($name:literal / $arity:literal: $run:expr,)*) => {
        pub fn plain(name: &str, arity: usize) -> Option<Plain> {
            match (name, arity) {
                $(($name, $arity) => Some($run),)*
                _ => None,
            }
        }

        fn plain_natives() -> Vec<native::Filter<RunPtr<Data>>> {
            vec![$(($name, v($arity), |mut cv| {
                let argument = if $arity == 0 { Value::Null } else { cv.0.pop_var() };
                bome(($run as Plain)(cv.1, argument))
            })),*]
        }
    };
}

plain! {
    "null" / 0: |_, _| Ok(Value::Null),
    "true" / 0: |_, _| Ok(true.into()),
    "false" / 0: |_, _| Ok(false.into()),
    "nan" / 0: |_, _| Ok(f64::NAN.into()),
    "infinite" / 0: |_, _| Ok(f64::INFINITY.into()),
    "env" / 0: |_, _| Ok(Value::Object(Default::default())),
    "not" / 0: |value, _| Ok((!value.as_bool()).into()),
    "isnan" / 0: |value, _| Ok(value.as_number().is_some_and(f64::is_nan).into()),
    "type" / 0: |value, _| Ok(value.kind().into()),
    "length" / 0: |value, _| length(&value),
    "has" / 1: has,
    "contains" / 1: checked_contains,
    "indices" / 1: indices,
    "keys" / 0: |value, _| sorting::sort(keys(&value)?),
    "keys_unsorted" / 0: |value, _| keys(&value),
    "sort" / 0: |value, _| sorting::sort(value),
    "reverse" / 0: |value, _| reverse(value),
    "floor" / 0: |value, _| math(&value, f64::floor),
    "ceil" / 0: |value, _| math(&value, f64::ceil),
    "round" / 0: |value, _| math(&value, f64::round),
    "startswith" / 1: |a, b| Ok(a.text()?.starts_with(b.text()?).into()),
    "endswith" / 1: |a, b| Ok(a.text()?.ends_with(b.text()?).into()),
    "ltrimstr" / 1: |a, b| Ok(strip(a, &b, |text, start| text.strip_prefix(start))),
    "rtrimstr" / 1: |a, b| Ok(strip(a, &b, |text, end| text.strip_suffix(end))),
    "ascii_downcase" / 0: |value, _| Ok(value.text()?.to_ascii_lowercase().into()),
    "ascii_upcase" / 0: |value, _| Ok(value.text()?.to_ascii_uppercase().into()),
    "test" / 1: |text, pattern| patterns::alone(text, pattern, patterns::test),
    "_match" / 1: |text, pattern| patterns::alone(text, pattern, patterns::matches),
    "_pieces" / 1: |text, pattern| patterns::alone(text, pattern, patterns::pieces),
    "tostring" / 0: |value, _| Ok(value.into_string()),
    "tojson" / 0: |value, _| Ok(print::canonical(&value).into()),
    "fromjson" / 0: |value, _| from_json(&value),
    "tonumber" / 0: |value, _| to_number(value),
    "to_entries" / 0: |value, _| to_entries(value),
    "from_entries" / 0: |value, _| from_entries(value),
    "join" / 1: formats::join,
    "@csv" / 0: |value, _| formats::csv(&value),
    "@tsv" / 0: |value, _| formats::tsv(&value),
    "@html" / 0: |value, _| formats::html(value),
    "@base64d" / 0: |value, _| formats::from_base64(value),
    "mktime" / 0: |value, _| time::mktime(&value),
    "strftime" / 1: time::strftime,
    "strptime" / 1: time::strptime,
}

/// Names that start with `_` serve the prelude and the rewriting of filters.
pub fn all() -> impl Iterator<Item = Fun<Data>> {
    let filters = |count| vec![Bind::Fun(()); count].into_boxed_slice();
    let list: Vec<native::Filter<RunPtr<Data>>> = vec![
        ("_direct", v(1), |mut cv| {
            let index = cv.0.pop_var().as_number().unwrap_or_default() as usize;
            let output = cv.0.data().direct(index).and_then(|part| part.run(&cv.1).transpose());
            Box::new(output.map(|output| output.map_err(Into::into)).into_iter())
        }),
        ("add", filters(1), |cv| {
            box_once(outputs(cv).try_fold(Value::Null, |sum, value| Ok((sum + value?)?)))
        }),
        ("_count", filters(1), |cv| {
            box_once(outputs(cv).try_fold(0_usize, |count, v| v.map(|_| count + 1)).map(Into::into))
        }),
        ("_last_or_null", filters(1), |cv| box_once(outputs(cv).try_fold(Value::Null, |_, v| v))),
        ("_any", filters(1), |cv| {
            let found = outputs(cv).find(|output| output.as_ref().map_or(true, Value::as_bool));
            box_once(found.transpose().map(|found| found.is_some().into()))
        }),
        ("walk", filters(1), |mut cv| {
            let (change, context) = cv.0.pop_fun();
            walk(cv.1, &|value| change.run((context.clone(), value)))
        }),
        ("builtins", v(0), |cv| box_once(Ok(cv.0.data().builtins()))),
        ("sort_by", filters(1), |cv| box_once(sorting::sort_by(cv))),
        ("group_by", filters(1), |cv| box_once(sorting::group_by(cv))),
        ("unique_by", filters(1), |cv| box_once(sorting::unique_by(cv))),
        ("min_by", filters(1), |cv| box_once(sorting::best_by(cv, Ordering::is_lt))),
        ("max_by", filters(1), |cv| box_once(sorting::best_by(cv, Ordering::is_ge))),
        ("setpath", v(2), |mut cv| {
            let (new, path) = (cv.0.pop_var(), cv.0.pop_var());
            bome(path.elements(PATH).and_then(|path| cv.1.with(path, &new)))
        }),
        ("delpaths", v(1), |cv| unary(cv, |value, paths| value.without(&path_list(&paths)?))),
        ("_update", [Bind::Var(()), Bind::Fun(())].into(), |cv| box_once(update(cv))),
        ("test", v(2), |cv| patterns::call(cv, patterns::test)),
        ("_match", v(2), |cv| patterns::call(cv, patterns::matches)),
        ("_pieces", v(2), |cv| patterns::call(cv, patterns::pieces)),
        ("_splice", filters(1), |cv| box_once(patterns::splice(cv))),
    ];
    plain_natives().into_iter().chain(list).map(native::run::<Data>)
}

/// The outputs of a builtin's only argument.
fn outputs(mut cv: Cv<'_, Data>) -> ValXs<'_, Value> {
    let (filter, context) = cv.0.pop_fun();
    filter.run((context, cv.1))
}

fn length(value: &Value) -> Outcome {
    Ok(match value {
        Value::Null => 0_usize.into(),
        Value::String(text) => text.chars().count().into(),
        Value::Array(array) => array.len().into(),
        Value::Object(object) => object.members().list().len().into(),
        Value::Literal(literal) if literal.value.is_sign_negative() => literal.negated(),
        Value::Literal(_) => value.clone(),
        Value::Number(number) => number.abs().into(),
        Value::Bool(_) => return Err(value.error("has no length")),
    })
}

fn has(value: Value, key: Value) -> Outcome {
    match (&value, &key) {
        (Value::Object(object), Value::String(key)) => Ok(object.get(key).is_some().into()),
        (Value::Array(array), Value::Number(_) | Value::Literal(_)) => {
            Ok(key.as_number().is_some_and(|at| (0.0..array.len() as f64).contains(&at)).into())
        }
        (Value::Null, _) => Ok(false.into()),
        _ => Err(Error::str(format_args!(
            "Cannot check whether {} has a {} key",
            value.kind(),
            key.kind()
        ))),
    }
}

fn keys(value: &Value) -> Outcome {
    match value {
        Value::Array(array) => Ok((0..array.len()).map(Value::from).collect()),
        Value::Object(object) => {
            Ok(object.members().list().iter().map(|(key, _)| Value::String(key.clone())).collect())
        }
        _ => Err(value.error("has no keys")),
    }
}

fn reverse(value: Value) -> Outcome {
    match &value {
        Value::Null => Ok(Value::from_iter([])),
        Value::String(text) => Ok(String::from_iter(text.chars().rev()).into()),
        _ => Ok(value.elements("cannot be reversed")?.iter().rev().cloned().collect()),
    }
}

fn math(value: &Value, apply: fn(f64) -> f64) -> Outcome {
    Ok(apply(value.as_number().ok_or_else(|| value.error("is not a number"))?).into())
}

/// Like jq 1.7, this passes on what is not a string.
fn strip(value: Value, edge: &Value, rest: for<'t> fn(&'t str, &str) -> Option<&'t str>) -> Value {
    let rest = value.as_str().zip(edge.as_str()).and_then(|(text, edge)| rest(text, edge));
    rest.map(Value::from).unwrap_or(value)
}

fn checked_contains(whole: Value, part: Value) -> Outcome {
    if whole.kind() != part.kind() {
        return Err(whole.error(&format!("and {part} cannot have their containment checked")));
    }
    Ok(contains(&whole, &part).into())
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::String(whole), Value::String(part)) => whole.contains(&**part),
        (Value::Array(whole), Value::Array(part)) => {
            part.items().iter().all(|part| whole.items().iter().any(|whole| contains(whole, part)))
        }
        (Value::Object(whole), Value::Object(part)) => part
            .members()
            .list()
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|w| contains(&w, part))),
        _ => whole == part,
    }
}

fn indices(whole: Value, part: Value) -> Outcome {
    match (&whole, &part) {
        (Value::String(text), Value::String(part)) => {
            let starts = text.char_indices().enumerate();
            let found =
                starts.filter(|(_, (at, _))| !part.is_empty() && text[*at..].starts_with(&**part));
            Ok(found.map(|(index, _)| index.into()).collect())
        }
        (Value::Array(_), Value::Array(_)) => whole.index(&part),
        (Value::Array(_), _) => whole.index(&Value::from_iter([part])),
        _ => whole.index(&part),
    }
}

fn from_json(value: &Value) -> Outcome {
    Value::parse(value.text()?).map_err(|error| value.error(&format!("cannot be parsed: {error}")))
}

fn to_number(value: Value) -> Outcome {
    match value.as_str() {
        Some(text) => number::parse(text.trim()),
        None => value.as_number().map(|_| value.clone()),
    }
    .ok_or_else(|| value.error("cannot be parsed as a number"))
}

fn to_entries(container: Value) -> Outcome {
    let entry = |(key, value)| Value::object([("key", key), ("value", value)]);
    container.key_values().map(|member| member.map(entry)).collect()
}

fn from_entries(entries: Value) -> Outcome {
    let members = entries.values().map(|entry| {
        let entry = entry?;
        let Value::Object(object) = &entry else { return Err(entry.error("is not an entry")) };
        let keys = ["key", "Key", "name", "Name"].into_iter();
        let key = keys.filter_map(|name| object.get(name)).find(Value::as_bool);
        let value = ["value", "Value"].into_iter().find_map(|name| object.get(name));
        Ok((key.unwrap_or_default(), value.unwrap_or_default()))
    });
    Value::from_map(members.collect::<Outcome<Vec<_>>>()?)
}

fn walk<'a>(value: Value, change: &dyn Fn(Value) -> ValXs<'a, Value>) -> ValXs<'a, Value> {
    let inside = match value {
        Value::Array(array) => array.into_items().flat_map(|item| walk(item, change)).collect(),
        _ => value.map_values(Opt::Optional, |member| walk(member, change)),
    };
    then(inside, change)
}

fn path_list(paths: &Value) -> Outcome<Vec<&[Value]>> {
    paths.elements("is not an array of paths")?.iter().map(|path| path.elements(PATH)).collect()
}

/// `_update($paths; f)`: each path gets the first output of `f`, or is deleted if there is none.
fn update(mut cv: Cv<'_, Data>) -> ValX<'_, Value> {
    let ((change, context), paths, mut value) = (cv.0.pop_fun(), cv.0.pop_var(), cv.1);
    let mut deleted = Vec::new();
    for path in path_list(&paths)? {
        let new = change.run((context.clone(), value.clone().at(path)?)).next();
        match new {
            Some(new) => value = value.with(path, &new?)?,
            None => deleted.push(path),
        }
    }
    Ok(if deleted.is_empty() { value } else { value.without(&deleted)? })
}
