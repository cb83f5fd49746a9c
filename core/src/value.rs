//! How values that JSON lacks are spelled, so that every language gives the same text.
//!
//! | Value | JSON |
//! |---|---|
//! | An integer of any size | Its digits |
//! | A float | As ECMAScript prints it, and `-0` keeps its sign |
//! | NaN and the infinities | `"NaN"`, `"Infinity"`, `"-Infinity"` |
//! | Half a surrogate pair | U+FFFD |
//! | A date | `"2024-05-01T12:00:00.000Z"` |
//! | Bytes | `{"type":"bytes","base64":"aGk="}` |
//! | A set; a map | An array; an object, where a key that is not a string is its own JSON |
//! | An error | [`ERROR_KEYS`], then its own properties, [`ERRORS_KEY`] and [`CAUSE_KEY`] |
//! | A function | `"[Function name]"` |
//! | A container inside itself, or too deep to log | [`CIRCULAR`], [`TOO_DEEP`] |
//! | A value that throws when it is read | `"[Unreadable: reason]"` |

use std::fmt::Write;

/// Stands for a container that is inside itself.
pub const CIRCULAR: &str = "[Circular]";
/// Stands for a logged container past [`MAX_DEPTH`](crate::json::MAX_DEPTH).
pub const TOO_DEEP: &str = "[Too deep]";
/// The first keys of an error. The stack may be null.
pub const ERROR_KEYS: [&str; 3] = ["type", "message", "stack"];
/// The key of the errors that an error groups.
pub const ERRORS_KEY: &str = "errors";
/// The key of an error's cause.
pub const CAUSE_KEY: &str = "cause";

/// The string that stands for a function.
pub fn function(name: &str) -> String {
    format!("[Function {}]", if name.is_empty() { "anonymous" } else { name })
}

/// The string that stands for a value whose reading failed with `reason`.
pub fn unreadable(reason: &str) -> String {
    format!("[Unreadable: {reason}]")
}

/// Appends a float.
#[inline]
pub fn write_float(out: &mut String, float: f64) {
    if !float.is_finite() {
        let infinity = if float > 0.0 { r#""Infinity""# } else { r#""-Infinity""# };
        return out.push_str(if float.is_nan() { r#""NaN""# } else { infinity });
    }
    let mut buffer = zmij::Buffer::new();
    let size = float.abs();
    // Between these bounds both notations are positional.
    if size == 0.0 || (1e-4..1e15).contains(&size) {
        let text = buffer.format_finite(float);
        let is_whole = matches!(text.as_bytes(), [.., b'.', b'0']);
        out.push_str(&text[..text.len() - 2 * usize::from(is_whole)]);
    } else {
        write_extreme(out, float);
    }
}

#[cold]
fn write_extreme(out: &mut String, float: f64) {
    match float.abs() {
        ..1e-6 => _ = write!(out, "{float:e}"),
        1e21.. => out.push_str(&format!("{float:e}").replace('e', "e+")),
        _ => _ = write!(out, "{float}"),
    }
}

/// Appends bytes.
pub fn write_bytes(out: &mut String, bytes: &[u8]) {
    use base64::Engine;
    out.push_str(r#"{"type":"bytes","base64":""#);
    base64::engine::general_purpose::STANDARD.encode_string(bytes, out);
    out.push_str(r#""}"#);
}

/// Appends a date and time that is given as ISO 8601, with no fraction or one of six digits.
///
/// The fraction gets three digits unless it needs six, and UTC is `Z`. Another offset stays, and
/// so does the lack of one.
pub fn write_datetime(out: &mut String, iso: &str) {
    let Some((seconds, rest)) = iso.split_at_checked(19) else {
        return crate::json::write_string(out, iso);
    };
    let (fraction, offset) = match rest.split_at_checked(7) {
        Some((fraction, offset)) if rest.starts_with('.') => (fraction, offset),
        _ => (".000000", rest),
    };
    let fraction = fraction.strip_suffix("000").unwrap_or(fraction);
    let offset = if offset == "+00:00" { "Z" } else { offset };
    crate::json::write_string(out, &[seconds, fraction, offset].concat());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written<T>(write: fn(&mut String, T), value: T) -> String {
        let mut out = String::new();
        write(&mut out, value);
        out
    }

    #[test]
    fn floats_are_spelled_as_in_ecmascript() {
        let texts = "1 -0 0.1 0.0001 0.00001 0.000001 1e-7 -1.5e-9 5e-324 999999999999999.9 \
                     10000000000000000 123456789012345680000 1e+21 -1.7976931348623157e+308";
        for text in texts.split(' ') {
            assert_eq!(written(write_float, text.parse().unwrap()), text);
        }
        assert_eq!(written(write_float, f64::NEG_INFINITY), r#""-Infinity""#);
    }

    #[test]
    fn dates_keep_their_precision_and_offset() {
        for (iso, spelled) in [
            ("2024-05-01T12:00:00+00:00", "2024-05-01T12:00:00.000Z"),
            ("2024-05-01T12:00:00.250000", "2024-05-01T12:00:00.250"),
            ("2024-05-01T12:00:00.000001-03:30", "2024-05-01T12:00:00.000001-03:30"),
        ] {
            assert_eq!(written(write_datetime, iso), format!("\"{spelled}\""));
        }
    }
}
