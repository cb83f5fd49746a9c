//! Reads and writes numbers. As in jq, one keeps its digits until arithmetic changes it.

use std::cmp::Ordering;
use std::fmt::Write;
use std::rc::Rc;

use super::Value;

/// A double gives back any decimal of this many digits.
const EXACT_DIGITS: usize = 15;

/// A number whose spelling a double would not give back, such as `1.50` or a 64-bit id.
pub struct Literal {
    pub value: f64,
    /// Valid JSON.
    pub text: Box<str>,
}

impl Literal {
    /// Orders two long integers that round to the same double.
    pub fn break_tie(&self, other: &Self) -> Ordering {
        let [a, b] = [self, other].map(|literal| literal.text.trim_start_matches('-'));
        if !a.bytes().chain(b.bytes()).all(|byte| byte.is_ascii_digit()) {
            return Ordering::Equal;
        }
        let order = (a.len(), a).cmp(&(b.len(), b));
        if self.value < 0.0 { order.reverse() } else { order }
    }

    pub fn negated(&self) -> Value {
        match self.text.strip_prefix('-') {
            Some(digits) => from_json(digits),
            None if self.value == 0.0 => from_json(&self.text),
            None => from_json(&format!("-{}", self.text)),
        }
    }
}

/// The value of a checked JSON number.
pub fn from_json(text: &str) -> Value {
    let value = text.parse().unwrap_or_default();
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let would_change = digits.len() > EXACT_DIGITS
        || digits.iter().any(|byte| matches!(byte, b'e' | b'E'))
        || digits.starts_with(b"0.0000")
        || (digits.ends_with(b"0") && digits.contains(&b'.'));
    match would_change {
        true => Value::Literal(Rc::new(Literal { value, text: text.into() })),
        false => Value::Number(value),
    }
}

/// A number in a filter or a string, which may also be like `+1`, `.5`, `007` or `nan`.
pub fn parse(text: &str) -> Option<Value> {
    let value = text.parse().ok()?;
    Some(if crate::json::validate(text).is_ok() { from_json(text) } else { Value::Number(value) })
}

/// Appends the shortest digits that give the number back, with an exponent where jq uses one.
pub fn write(out: &mut String, number: f64) {
    if number.is_nan() {
        return out.push_str("null");
    }
    let number = number.clamp(f64::MIN, f64::MAX);
    if (1e-4..1e15).contains(&number.abs()) {
        if number == number as i64 as f64 {
            return out.push_str(itoa::Buffer::new().format(number as i64));
        }
    } else if number != 0.0 {
        let text = format!("{number:e}");
        let (digits, exponent) = text.split_once('e').expect("this notation has an exponent");
        let exponent: i32 = exponent.parse().expect("an exponent is an integer");
        if exponent < 0 || exponent >= 15 + digits.bytes().filter(u8::is_ascii_digit).count() as i32
        {
            let _ = write!(out, "{digits}e{exponent:+03}");
            return;
        }
    }
    let _ = write!(out, "{number}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_comes_back_as_it_was_written() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut digits = |most: usize| -> String {
                let digit = |rng: &mut fastrand::Rng| if rng.bool() { '0' } else { rng.digit(10) };
                (0..rng.usize(1..=most)).map(|_| digit(&mut rng)).collect()
            };
            let (whole, fraction) = (digits(18).parse::<u64>().unwrap(), digits(12));
            let small = format!("0.{fraction}");
            for text in [format!("-{whole}"), format!("{whole}.{fraction}"), small] {
                let mut written = String::new();
                from_json(&text).write(&mut written);
                assert_eq!(written, text);
            }
        }
    }
}
