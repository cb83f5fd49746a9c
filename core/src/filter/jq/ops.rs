//! Arithmetic and order, as jq has them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};
use std::rc::Rc;

use super::lazy::Object;
use super::value::Text;
use super::{Outcome, Value};

impl Value {
    fn arithmetic(&self, other: &Self, verb: &str, apply: fn(f64, f64) -> Option<f64>) -> Outcome {
        let fail = |why: &str| self.error(&format!("and {other} cannot be {verb}{why}"));
        let (a, b) = self.as_number().zip(other.as_number()).ok_or_else(|| fail(""))?;
        apply(a, b).map(Self::Number).ok_or_else(|| fail(" because the divisor is zero"))
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(value) => 1 + u8::from(*value),
            Self::Number(_) | Self::Literal(_) => 3,
            Self::String(_) => 4,
            Self::Array(_) => 5,
            Self::Object(_) => 6,
        }
    }
}

impl Add for Value {
    type Output = Outcome;

    fn add(mut self, other: Self) -> Outcome {
        match (&mut self, other) {
            (Self::Null, other) => return Ok(other),
            (_, Self::Null) => {}
            (Self::String(a), Self::String(b)) => Rc::make_mut(&mut a.0).push_str(&b),
            (Self::Array(a), Self::Array(b)) => a.items_mut().extend(b.into_items()),
            (Self::Object(a), Self::Object(b)) => a.members_mut().extend(b.into_members()),
            (_, other) => return self.arithmetic(&other, "added", |a, b| Some(a + b)),
        }
        Ok(self)
    }
}

impl Sub for Value {
    type Output = Outcome;

    #[expect(clippy::mutable_key_type, reason = "parsing a value does not change its order")]
    fn sub(self, other: Self) -> Outcome {
        if let (Self::Array(a), Self::Array(b)) = (&self, &other) {
            let removed = BTreeSet::from_iter(b.items());
            return Ok(a.items().iter().filter(|item| !removed.contains(item)).cloned().collect());
        }
        self.arithmetic(&other, "subtracted", |a, b| Some(a - b))
    }
}

impl Mul for Value {
    type Output = Outcome;

    fn mul(self, other: Self) -> Outcome {
        match (self, other) {
            (Self::String(text), times @ (Self::Number(_) | Self::Literal(_)))
            | (times @ (Self::Number(_) | Self::Literal(_)), Self::String(text)) => {
                let Some(times) = times.as_number().filter(|times| *times >= 0.0) else {
                    return Ok(Self::Null);
                };
                if text.len() as f64 * times >= f64::from(i32::MAX) {
                    return Err(super::Error::str("Repeat string result too long"));
                }
                Ok(text.repeat(times as usize).into())
            }
            (Self::Object(mut a), Self::Object(b)) => {
                merge(&mut a, b);
                Ok(Self::Object(a))
            }
            (a, b) => a.arithmetic(&b, "multiplied", |a, b| Some(a * b)),
        }
    }
}

fn merge(into: &mut Rc<Object>, from: Rc<Object>) {
    let members = into.members_mut();
    for (key, value) in from.into_members() {
        match (members.entry(key), value) {
            (Value::Object(a), Value::Object(b)) => merge(a, b),
            (old, new) => *old = new,
        }
    }
}

impl Div for Value {
    type Output = Outcome;

    fn div(self, other: Self) -> Outcome {
        match (self.as_str(), other.as_str()) {
            (Some(""), Some(_)) => Ok(Self::from_iter([])),
            (Some(text), Some("")) => Ok(text.chars().map(|c| String::from(c).into()).collect()),
            (Some(text), Some(separator)) => Ok(text.split(separator).map(Self::from).collect()),
            _ => self.arithmetic(&other, "divided", |a, b| (b != 0.0).then_some(a / b)),
        }
    }
}

impl Rem for Value {
    type Output = Outcome;

    fn rem(self, other: Self) -> Outcome {
        self.arithmetic(&other, "divided", |a, b| {
            (a as i64).checked_rem((b as i64).saturating_abs()).map(|rest| rest as f64)
        })
    }
}

impl Neg for Value {
    type Output = Outcome;

    fn neg(self) -> Outcome {
        match &self {
            Self::Number(number) => Ok(Self::Number(-number)),
            Self::Literal(literal) => Ok(literal.negated()),
            _ => Err(self.error("cannot be negated")),
        }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => order_numbers(*a, *b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Array(a), Self::Array(b)) => a.items().cmp(b.items()),
            (Self::Object(a), Self::Object(b)) => {
                order_objects(a.members().list(), b.members().list())
            }
            (Self::Literal(a), Self::Literal(b)) => {
                order_numbers(a.value, b.value).then_with(|| a.break_tie(b))
            }
            _ => match self.as_number().zip(other.as_number()) {
                Some((a, b)) => order_numbers(a, b),
                None => self.rank().cmp(&other.rank()),
            },
        }
    }
}

/// NaN comes before every number.
fn order_numbers(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
}

/// By their sorted keys, then by the values of those.
fn order_objects(a: &[(Text, Value)], b: &[(Text, Value)]) -> Ordering {
    // Records mostly have the same keys in the same order. Then the least key that differs decides.
    if a.iter().map(|member| &member.0).eq(b.iter().map(|member| &member.0)) {
        let mut decided = (None, Ordering::Equal);
        for ((key, a), (_, b)) in a.iter().zip(b) {
            if decided.0.is_none_or(|least| key < least)
                && let order = a.cmp(b)
                && order.is_ne()
            {
                decided = (Some(key), order);
            }
        }
        return decided.1;
    }
    let [a, b] = [a, b].map(|members| {
        let mut members = Vec::from_iter(members);
        members.sort_unstable_by_key(|member| &member.0);
        members
    });
    let keys = a.iter().map(|member| &member.0).cmp(b.iter().map(|member| &member.0));
    keys.then_with(|| a.cmp(&b))
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a.len() == b.len() && a.items() == b.items(),
            (Self::Object(a), Self::Object(b)) => {
                let (a, b) = (a.members().list(), b.members());
                a.len() == b.list().len() && a.iter().all(|(key, value)| b.get(key) == Some(value))
            }
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}
