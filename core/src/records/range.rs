//! The least and the greatest of the numbers or times at one path.

/// Longer numbers are shown as the nearest double.
const MAX_TEXT_BYTES: usize = 48;

/// Two extremes, each with the JSON text that it was written as.
#[derive(Clone)]
pub(super) struct Range<K> {
    least: (K, String),
    greatest: (K, String),
}

impl<K: PartialOrd + Copy> Range<K> {
    /// Widens `range` to hold `key`.
    #[inline]
    pub fn widen(range: &mut Option<Box<Self>>, key: K, text: &str) {
        let Some(range) = range else {
            let end = (key, text.to_owned());
            *range = Some(Box::new(Self { least: end.clone(), greatest: end }));
            return;
        };
        let end = if key > range.greatest.0 {
            &mut range.greatest
        } else if key < range.least.0 {
            &mut range.least
        } else {
            return;
        };
        end.0 = key;
        text.clone_into(&mut end.1);
    }

    pub fn merge(range: &mut Option<Box<Self>>, other: Option<&Self>) {
        for (key, text) in other.into_iter().flat_map(|other| [&other.least, &other.greatest]) {
            Self::widen(range, *key, text);
        }
    }

    pub fn ends(&self) -> (&str, &str) {
        (&self.least.1, &self.greatest.1)
    }
}

/// Orders numbers. The second part tells apart integers that round to the same double.
pub(super) type NumberKey = (f64, i128);

/// Widens `range` to hold a checked JSON number.
#[inline]
pub(super) fn add_number(range: &mut Option<Box<Range<NumberKey>>>, text: &str) {
    if let Some(value) = short_decimal(text.as_bytes()) {
        return Range::widen(range, (value, 0), text);
    }
    let key = (text.parse().unwrap_or(0.0), text.parse().unwrap_or(0));
    if text.len() <= MAX_TEXT_BYTES {
        Range::widen(range, key, text);
    } else {
        Range::widen(range, key, &format!("{:e}", key.0.clamp(f64::MIN, f64::MAX)));
    }
}

/// Reads the usual number, whose digits and scale are both exact in a double.
#[inline]
fn short_decimal(text: &[u8]) -> Option<f64> {
    const SCALES: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    if text.len() > SCALES.len() {
        return None;
    }
    let (mut digits, mut scale, mut sign) = (0_i64, 0, 1);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' => scale = text.len() - at - 1,
            b'-' => sign = -1,
            _ => return None,
        }
    }
    Some((sign * digits) as f64 / SCALES[scale])
}

/// Orders instants: seconds, then nanoseconds.
pub(super) type TimeKey = (i64, u32);

/// Reads an ISO 8601 date, or date and time, from a JSON string. No offset means UTC.
///
/// A general parser would take longer than all the other work on a record.
#[inline]
pub(super) fn time_key(raw: &str) -> Option<TimeKey> {
    let pair = |tens: u8, ones: u8| {
        let (tens, ones) = (tens.wrapping_sub(b'0'), ones.wrapping_sub(b'0'));
        (tens < 10 && ones < 10).then(|| tens as i8 * 10 + ones as i8)
    };
    let [_, a, b, c, d, b'-', e, f, b'-', g, h, ref rest @ .., _] = *raw.as_bytes() else {
        return None;
    };
    let year = i64::from(pair(a, b)?) * 100 + i64::from(pair(c, d)?);
    let (month, day) = (i64::from(pair(e, f)?), i64::from(pair(g, h)?));
    // Counting years from March puts the leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let clock = |a, b, c, d| Some(i64::from(pair(a, b)?) * 3600 + i64::from(pair(c, d)?) * 60);
    let (time, mut rest) = match *rest {
        [] => (0, rest),
        [b'T' | b' ', a, b, b':', c, d, b':', e, f, ref rest @ ..] => {
            (clock(a, b, c, d)? + i64::from(pair(e, f)?), rest)
        }
        [b'T' | b' ', a, b, b':', c, d, ref rest @ ..] => (clock(a, b, c, d)?, rest),
        _ => return None,
    };
    let mut nanos = 0;
    if let [b'.' | b',', fraction @ ..] = rest {
        let len = fraction.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count();
        nanos = fraction[..len].iter().fold(0, |sum, byte| sum * 10 + u32::from(byte - b'0'));
        nanos *= 10_u32.pow(9 - len as u32);
        rest = &fraction[len..];
    }
    let offset = match *rest {
        [] | [b'Z'] => 0,
        [b'+', a, b, b':', c, d] | [b'+', a, b, c, d] => clock(a, b, c, d)?,
        [b'-', a, b, b':', c, d] | [b'-', a, b, c, d] => -clock(a, b, c, d)?,
        _ => return None,
    };
    Some((days * 86_400 + time - offset, nanos))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_as_far_apart_as_jiff_says() {
        let mut rng = fastrand::Rng::with_seed(1);
        let epoch = time_key("\"1970-01-01\"").unwrap().0;
        for _ in 0..5000 {
            let time = jiff::Timestamp::new(rng.i64(0..9_000_000_000), rng.i32(0..1_000_000_000));
            let time = time.unwrap();
            let offset = jiff::tz::Offset::from_seconds(rng.i32(-48..48) * 900).unwrap();
            let key = time_key(&format!("\"{}\"", time.display_with_offset(offset)));
            assert_eq!(key, Some((epoch + time.as_second(), time.subsec_nanosecond() as u32)));
        }
        assert_eq!(time_key("\"2024-01-01 is a date\""), None);
    }
}
