//! The JSON scanner, its writers, and the record splitter.

use outcap::json::{self, Event, Scanner};
use outcap::records::{Layout, Splitter};
use serde_json::{Value, json};

pub fn random_value(rng: &mut fastrand::Rng, depth: usize) -> Value {
    let text = |rng: &mut fastrand::Rng| -> String {
        let alphabet: Vec<char> = "ab \"\\\n\0/é語🍋{],".chars().collect();
        (0..rng.usize(..24)).map(|_| rng.choice(&alphabet).unwrap()).collect()
    };
    match rng.usize(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.i64(-999..999).into(),
        3 => (f64::from(rng.i16(..)) / 8.0).into(),
        4 => text(rng).into(),
        5 => (0..rng.usize(..4)).map(|_| random_value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..4)).map(|_| (text(rng), random_value(rng, depth - 1))).collect(),
    }
}

fn split(input: &[u8], chunk: usize) -> outcap::Result<Vec<String>> {
    let mut records = Vec::new();
    let mut keep = |record: &str| {
        records.push(record.to_owned());
        Ok(())
    };
    let mut splitter = Splitter::new(Layout::Detect);
    input.chunks(chunk).try_for_each(|bytes| splitter.push(bytes, &mut keep))?;
    splitter.finish(&mut keep)?;
    Ok(records)
}

#[test]
fn compact_and_pretty_agree_with_serde_json() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let value = random_value(&mut rng, 4);
        let (compact, pretty) = (value.to_string(), format!("{value:#}"));
        assert_eq!(json::compact(&pretty).unwrap(), compact);
        assert_eq!(json::pretty(&compact).unwrap(), pretty);
        if let Some(Event::String(string)) = Scanner::new(&compact).next_event().unwrap() {
            assert_eq!(value, *string.decode());
        }
    }
}

#[test]
fn accepts_what_serde_json_accepts() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..30_000 {
        let mut text: Vec<char> = random_value(&mut rng, 2).to_string().chars().collect();
        let (at, c) = (rng.usize(..text.len()), rng.choice(b"{}[]\",:\\01e.-+ ut\n").unwrap());
        match rng.usize(..3) {
            0 => text[at] = char::from(*c),
            1 => text.insert(at, char::from(*c)),
            _ => text.truncate(at),
        }
        let text = String::from_iter(text);
        let expected = serde_json::from_str::<&serde_json::value::RawValue>(&text).is_ok();
        assert_eq!(json::validate(&text).is_ok(), expected, "{text}");
    }
}

#[test]
fn errors_say_where() {
    let error = json::validate("{\n  \"a\": 1,\n}").unwrap_err();
    assert_eq!(error.message, "Invalid JSON at line 3, column 1: a comma cannot end an object");
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(json::validate(&nested(128)).is_ok());
    assert_eq!(json::validate(&nested(129)).unwrap_err().code, "NESTING_TOO_DEEP");
    assert_eq!(split(nested(129).as_bytes(), 7).unwrap(), [nested(128)]);
}

#[test]
fn lone_surrogates_become_replacement_characters() {
    let (given, mended) =
        (r#""\ud83c\udf4b\\ud83c\ud83c!\udf4b""#, r#""\ud83c\udf4b\\ud83c\ufffd!\ufffd""#);
    assert_eq!(json::compact(given).unwrap(), mended);
    assert_eq!(json::pretty(given).unwrap(), mended);
    assert_eq!(split(given.as_bytes(), 1).unwrap(), [mended]);
    let Some(Event::String(string)) = Scanner::new(given).next_event().unwrap() else { panic!() };
    assert_eq!(string.decode(), "🍋\\ud83c\u{fffd}!\u{fffd}");
}

#[test]
fn only_unsafe_integers_are_quoted() {
    let quoted =
        json::quote_unsafe_integers("[9007199254740991,-9007199254740992,0.12345678901234567]");
    assert_eq!(quoted.unwrap(), r#"[9007199254740991,"-9007199254740992",0.12345678901234567]"#);
}

#[test]
fn layout_and_chunking_never_change_the_records() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let mut values = vec![json!({"first": true})];
        values.extend((0..rng.usize(1..6)).map(|_| random_value(&mut rng, 3)));
        values.rotate_left(rng.usize(..2));
        let lines: Vec<String> = values.iter().map(Value::to_string).collect();
        for input in [
            lines.join("\n") + "\n",
            format!("\u{feff}\r\n{}", lines.join("\r\n\r\n")),
            values.iter().map(|value| format!("{value:#}\n")).collect(),
            format!("\u{feff}{:#}\r\n", json!(values)),
        ] {
            assert_eq!(split(input.as_bytes(), rng.usize(1..40)).unwrap(), lines, "{input}");
        }
    }
    assert!(split(b" \n", 1).unwrap().is_empty());
}

#[test]
fn long_tokens_and_long_arrays_cross_pieces() {
    let records = vec![json!({"text": "é語".repeat(100_000)}); 5];
    let lines: Vec<String> = records.iter().map(Value::to_string).collect();
    for chunk in [1000, usize::MAX] {
        assert_eq!(split(json!(records).to_string().as_bytes(), chunk).unwrap(), lines);
        assert_eq!(split(lines.join("\n").as_bytes(), chunk).unwrap(), lines);
    }
}

#[test]
fn a_bad_line_is_an_error_with_its_number() {
    for bad in [&b"{\"a\":"[..], b"{\"a\":1", b"{\"a", b"oops", b"1-2", b"\"\xff\"", b"{},"] {
        let input = [b"{}\r\n\r\n", bad, b"\r\n{}\r\n{}"].concat();
        for chunk in [1, 100] {
            let error = split(&input, chunk).unwrap_err();
            assert_eq!(
                (&*error.code, &error.context["line"]),
                ("INVALID_JSON", &json!(3)),
                "{error}"
            );
        }
    }
}

#[test]
fn a_record_past_the_limit_is_refused() {
    let input = format!("{{}}\n\"{}\"", "x".repeat(json::MAX_RECORD_BYTES));
    let error = split(input.as_bytes(), 1 << 16).unwrap_err();
    assert_eq!((&*error.code, &error.context["line"]), ("RECORD_TOO_LARGE", &json!(2)));
}

#[test]
fn an_error_names_the_habits_of_other_languages() {
    let cases = [("[1,]", "comma"), ("[1 // one\n]", "comments"), (r#"{"a":NaN}"#, "no NaN")];
    for (text, cause) in cases {
        assert!(json::validate(text).unwrap_err().message.contains(cause), "{text}");
    }
}
