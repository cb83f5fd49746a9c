//! The builtins that depend on the type of value, and those that must be quick.

use jaq_core::box_iter::box_once;
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::{Bind, Cv, RunPtr, ValT, ValX};

use super::{Data, Error, Outcome, Value, formats, patterns, print};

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
    "env" / 0: |_, _| Value::from_map([]),
    "not" / 0: |value, _| Ok((!value.as_bool()).into()),
    "isnan" / 0: |value, _| Ok(value.as_number().is_some_and(f64::is_nan).into()),
    "type" / 0: |value, _| Ok(value.kind().into()),
    "length" / 0: |value, _| length(&value),
    "has" / 1: has,
    "contains" / 1: checked_contains,
    "indices" / 1: indices,
    "startswith" / 1: |a, b| Ok(text(&a)?.starts_with(text(&b)?).into()),
    "endswith" / 1: |a, b| Ok(text(&a)?.ends_with(text(&b)?).into()),
    "ascii_downcase" / 0: |value, _| Ok(text(&value)?.to_ascii_lowercase().into()),
    "test" / 1: patterns::test_alone,
    "tostring" / 0: |value, _| Ok(value.into_string()),
    "tojson" / 0: |value, _| Ok(print::canonical(&value).into()),
    "fromjson" / 0: |value, _| from_json(&value),
    "tonumber" / 0: |value, _| to_number(value),
    "to_entries" / 0: |value, _| to_entries(value),
    "from_entries" / 0: |value, _| from_entries(value),
    "join" / 1: formats::join,
    "@csv" / 0: |value, _| formats::csv(&value),
    "@tsv" / 0: |value, _| formats::tsv(&value),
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
        ("setpath", v(2), |mut cv| {
            let (new, path) = (cv.0.pop_var(), cv.0.pop_var());
            bome(path.elements(PATH).and_then(|path| cv.1.with(path, &new)))
        }),
        ("delpaths", v(1), |cv| unary(cv, |value, paths| value.without(&path_list(&paths)?))),
        ("_update", [Bind::Var(()), Bind::Fun(())].into(), |cv| box_once(update(cv))),
        ("_test", v(2), |cv| patterns::call(cv, patterns::test)),
        ("_match", v(2), |cv| patterns::call(cv, patterns::matches)),
        ("_pieces", v(2), |cv| patterns::call(cv, patterns::pieces)),
    ];
    plain_natives().into_iter().chain(list).map(native::run::<Data>)
}

/// The outputs of a builtin's only argument.
fn outputs(mut cv: Cv<'_, Data>) -> jaq_core::ValXs<'_, Value> {
    let (filter, context) = cv.0.pop_fun();
    filter.run((context, cv.1))
}

fn length(value: &Value) -> Outcome {
    Ok(match value {
        Value::Null => 0_usize.into(),
        Value::String(text) => text.chars().count().into(),
        Value::Array(array) => array.len().into(),
        Value::Object(object) => object.members().len().into(),
        _ => value.as_number().ok_or_else(|| value.error("has no length"))?.abs().into(),
    })
}

fn has(value: Value, key: Value) -> Outcome {
    match (&value, &key) {
        (Value::Object(object), Value::String(key)) => Ok(object.get(key).is_some().into()),
        (Value::Array(array), Value::Number(at)) => {
            Ok((0.0..array.len() as f64).contains(at).into())
        }
        (Value::Null, _) => Ok(false.into()),
        _ => Err(Error::str(format_args!(
            "Cannot check whether {} has a {} key",
            value.kind(),
            key.kind()
        ))),
    }
}

fn text(value: &Value) -> Outcome<&str> {
    value.as_str().ok_or_else(|| value.error("is not a string"))
}

fn checked_contains(whole: Value, part: Value) -> Outcome {
    if whole.kind() != part.kind() {
        return Err(
            whole.error(&format!("and {} cannot have their containment checked", part.brief()))
        );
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
    Value::parse(text(value)?).map_err(|error| value.error(&format!("cannot be parsed: {error}")))
}

fn to_number(value: Value) -> Outcome {
    let is_numeral = |text: &&str| !text.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    match value.as_str() {
        Some(text) => Some(text.trim()).filter(is_numeral).and_then(Value::number),
        None => value.as_number().map(|_| value.clone()),
    }
    .ok_or_else(|| value.error("cannot be parsed as a number"))
}

fn to_entries(container: Value) -> Outcome {
    let names = ["key", "value"].map(super::value::Text::from);
    let entry = |(key, value)| Value::object(names.clone().into_iter().zip([key, value]));
    container.key_values().map(|member| member.map(entry)).collect()
}

fn from_entries(entries: Value) -> Outcome {
    let members = entries.values().map(|entry| {
        let entry = entry?;
        let Value::Object(object) = &entry else { return Err(entry.error("is not an entry")) };
        let keys = ["key", "k", "name", "Name", "K", "Key"].into_iter();
        let key = keys.filter_map(|name| object.get(name)).find(Value::as_bool);
        let value = ["value", "v", "Value"].into_iter().find_map(|name| object.get(name));
        Ok((key.unwrap_or_default().into_string(), value.unwrap_or_default()))
    });
    Value::from_map(members.collect::<Outcome<Vec<_>>>()?)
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
