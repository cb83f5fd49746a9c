//! The builtins that depend on the type of value, and those that must be quick.

use jaq_core::box_iter::box_once;
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::{Bind, Cv, RunPtr, ValT, ValX};

use super::{Data, Error, Outcome, Value, formats, patterns, print};

const PATH: &str = "is not a path, which is an array";

/// Names that start with `_` serve the prelude and the rewriting of filters.
pub fn all() -> impl Iterator<Item = Fun<Data>> {
    let filters = |count| vec![Bind::Fun(()); count].into_boxed_slice();
    let list: Vec<native::Filter<RunPtr<Data>>> = vec![
        ("null", v(0), |_| bome(Ok(Value::Null))),
        ("true", v(0), |_| bome(Ok(true.into()))),
        ("false", v(0), |_| bome(Ok(false.into()))),
        ("nan", v(0), |_| bome(Ok(f64::NAN.into()))),
        ("infinite", v(0), |_| bome(Ok(f64::INFINITY.into()))),
        ("isnan", v(0), |cv| bome(Ok(cv.1.as_number().is_some_and(f64::is_nan).into()))),
        ("env", v(0), |_| bome(Value::from_map([]))),
        ("type", v(0), |cv| bome(Ok(cv.1.kind().into()))),
        ("length", v(0), |cv| bome(length(&cv.1))),
        ("has", v(1), |cv| unary(cv, has)),
        ("contains", v(1), |cv| {
            unary(cv, |a, b| match a.kind() == b.kind() {
                true => Ok(contains(&a, &b).into()),
                false => {
                    Err(a
                        .error(&format!("and {} cannot have their containment checked", b.brief())))
                }
            })
        }),
        ("indices", v(1), |cv| unary(cv, indices)),
        ("tojson", v(0), |cv| bome(Ok(print::canonical(&cv.1).into()))),
        ("fromjson", v(0), |cv| bome(from_json(&cv.1))),
        ("tonumber", v(0), |cv| bome(to_number(cv.1))),
        ("from_entries", v(0), |cv| bome(from_entries(cv.1))),
        ("join", v(1), |cv| unary(cv, formats::join)),
        ("@csv", v(0), |cv| bome(formats::csv(&cv.1))),
        ("@tsv", v(0), |cv| bome(formats::tsv(&cv.1))),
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
    list.into_iter().map(native::run::<Data>)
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
    let text =
        value.as_str().ok_or_else(|| value.error("is not a string, so it cannot be parsed"))?;
    Value::parse(text).map_err(|error| value.error(&format!("cannot be parsed: {error}")))
}

fn to_number(value: Value) -> Outcome {
    let is_numeral = |text: &&str| !text.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    match value.as_str() {
        Some(text) => Some(text.trim()).filter(is_numeral).and_then(Value::number),
        None => value.as_number().map(|_| value.clone()),
    }
    .ok_or_else(|| value.error("cannot be parsed as a number"))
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
