//! The builtins that order an array by a key. Each holds only the elements that it gives.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use jaq_core::{Cv, Exn, ValX};

use super::{Data, Outcome, Value};

const NOT_ARRAY: &str = "cannot be sorted, as it is not an array";

/// The outputs of the key's filter, as the first and the rest. There is nearly always one.
type Key = (Option<Value>, Vec<Value>);

/// Hands `take` each element of the input, with its key.
fn each<'a>(mut cv: Cv<'a, Data>, mut take: impl FnMut(Key, Value)) -> Result<(), Exn<'a, Value>> {
    let (filter, context) = cv.0.pop_fun();
    let Value::Array(array) = cv.1 else { return Err(cv.1.error(NOT_ARRAY).into()) };
    for item in array.into_items() {
        let mut outputs = filter.run((context.clone(), item.clone()));
        let first = outputs.next().transpose()?;
        take((first, outputs.collect::<Result<_, _>>()?), item);
    }
    Ok(())
}

pub fn sort(array: Value) -> Outcome {
    let Value::Array(mut array) = array else { return Err(array.error(NOT_ARRAY)) };
    array.items_mut().sort();
    Ok(Value::Array(array))
}

pub fn sort_by(cv: Cv<'_, Data>) -> ValX<'_, Value> {
    let mut keyed = Vec::new();
    each(cv, |key, item| keyed.push((key, item)))?;
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}

#[expect(clippy::mutable_key_type, reason = "parsing a value does not change its order")]
pub fn group_by(cv: Cv<'_, Data>) -> ValX<'_, Value> {
    let mut groups = BTreeMap::<Key, Vec<Value>>::new();
    each(cv, |key, item| groups.entry(key).or_default().push(item))?;
    Ok(groups.into_values().map(Value::from_iter).collect())
}

#[expect(clippy::mutable_key_type, reason = "parsing a value does not change its order")]
pub fn unique_by(cv: Cv<'_, Data>) -> ValX<'_, Value> {
    let mut firsts = BTreeMap::new();
    each(cv, |key, item| _ = firsts.entry(key).or_insert(item))?;
    Ok(firsts.into_values().collect())
}

/// `min_by` and `max_by`. An element wins if the order of its key and the best so far `wins`.
pub fn best_by(cv: Cv<'_, Data>, wins: fn(Ordering) -> bool) -> ValX<'_, Value> {
    let mut best: Option<(Key, Value)> = None;
    each(cv, |key, item| {
        if best.as_ref().is_none_or(|best| wins(key.cmp(&best.0))) {
            best = Some((key, item));
        }
    })?;
    Ok(best.map(|(_, item)| item).unwrap_or_default())
}
