//! Formatters. Real YAML and Markdown parsers read their output in the Python tests.

use outcap::json::{compact, pretty};
use outcap::options::{OptionSet, Spelling};
use outcap::render::display::{one_line, width};
use outcap::render::{Converter, Format, FormatFlags, FormatOptions, format, format_error};
use outcap::render::{format_table, markdown};
use outcap::{Error, Result};
use serde_json::{Value, json};

/// The same on a terminal as off one.
fn plain() -> FormatOptions {
    FormatOptions { no_color: true, condensed: true, ..FormatOptions::default() }
}

fn run(step: &Value) -> Option<Result<String>> {
    let args = step["args"].as_array()?;
    let json = |at: usize| args[at]["json"].to_string();
    let given = step["options"].as_object().cloned().unwrap_or_default();
    let mut options = FormatOptions::from_map(&given, Spelling::Snake).unwrap();
    options.no_color = true;
    options.condensed |= options.width.is_none();
    Some(args.last()?.as_str()?.parse().and_then(|chosen| match step["call"].as_str() {
        Some("format_error") => format_error(&Error::from_json(&json(0))?, chosen, &options),
        Some("format_table") => format_table(&json(0), &json(1), chosen, &options),
        _ => format(&json(0), chosen, &options),
    }))
}

#[test]
fn vectors() {
    let cases: Value =
        serde_json::from_str(include_str!("../../../tests/vectors/format.json")).unwrap();
    for (name, steps) in cases.as_object().unwrap() {
        match run(&steps[0]) {
            Some(Ok(text)) => assert_eq!(text, steps[0]["forms"][0], "{name}"),
            Some(Err(error)) => assert_eq!(error.code, steps[0]["error"], "{name}: {error}"),
            None => assert!(!steps[0]["call"].as_str().unwrap().starts_with("format"), "{name}"),
        }
    }
}

#[test]
fn every_format_keeps_big_integers_and_refuses_bad_json() {
    let digits = "9".repeat(60);
    for &chosen in Format::ALL {
        assert!(
            format(&format!(r#"[{{"n":{digits}}}]"#), chosen, &plain()).unwrap().contains(&digits)
        );
        for bad in ["", "[1] 2", "[{]", r#"{"a":1} x"#, "1 2", "[[1]"] {
            assert_eq!(format(bad, chosen, &plain()).unwrap_err().code, "INVALID_JSON", "{bad}");
            assert!(format_table("[1]", bad, chosen, &plain()).is_err(), "{bad}");
        }
    }
}

#[test]
fn a_row_of_the_wrong_width_is_named() {
    let error = format_table("[1,2]", "[[1,2],[3]]", Format::Table, &plain()).unwrap_err();
    assert_eq!(error.message, "Row 2 has the wrong number of cells: 1 instead of 2");
}

#[test]
fn tables_fit_any_width() {
    let pieces =
        ["a", "word ", "語", "👋🏽", "e\u{301}", "🇯🇵", "\n", "\t", "\x1b[31m", "\x1b[2J", "\u{9b}"];
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..500 {
        let (columns, total) = (rng.usize(1..8), rng.u64(1..100));
        let options =
            FormatOptions { width: Some(total), condensed: false, unicode: rng.bool(), ..plain() };
        let mut cell = || (0..rng.usize(..14)).map(|_| rng.choice(pieces).unwrap()).collect();
        let rows: Vec<Vec<String>> =
            (0..4).map(|_| (0..columns).map(|_| cell()).collect()).collect();
        let (headers, rows) = (json!(rows[0]).to_string(), json!(rows[1..]).to_string());
        let text = format_table(&headers, &rows, Format::Table, &options).unwrap();
        assert!((5..=6).contains(&text.lines().count()), "{text}");
        for line in text.lines() {
            assert!(
                width(line) as u64 <= total && !line.contains(char::is_control),
                "{total}: {line:?}"
            );
        }
    }
}

#[test]
fn a_cell_keeps_its_colour_to_itself() {
    assert_eq!(one_line("\x1b[31mred\x1b[K", true), "\x1b[31mred\x1b[0m");
    assert_eq!(width("\x1b[38;5;1m語\x1b[0m"), 2);
}

#[test]
fn output_stays_in_proportion_to_input() {
    let mut rows = vec![json!({ "a": "x", "b": 1 }); 20_000];
    rows[0]["a"] = "x".repeat(100_000).into();
    assert!(format(&json!(rows).to_string(), Format::Table, &plain()).unwrap().len() < 6 << 20);

    let rows: Value = (0..20_000).map(|n| json!({ n.to_string(): 1 })).collect();
    assert_eq!(
        format(&rows.to_string(), Format::Table, &plain()).unwrap_err().code,
        "TABLE_TOO_LARGE"
    );
}

#[test]
fn a_stream_gives_what_the_whole_list_gives() {
    let records: Vec<_> =
        (0..30_000).map(|n| format!(r#"{{"id":{n},"tags":["a","b"],"name":"x"}}"#)).collect();
    let list = format!("[{}]", records.join(","));
    let lines = format!("\u{feff}{}\r\n\r\n", records.join("\r\n"));
    for &chosen in Format::ALL {
        let whole = format(&list, chosen, &plain()).unwrap();
        for (input, step) in [(&list, 50_001), (&lines, 70_001), (&lines, usize::MAX)] {
            let mut converter = Converter::new(chosen, plain());
            let parts: String =
                input.as_bytes().chunks(step).map(|it| converter.push(it).unwrap()).collect();
            assert!(parts + &converter.finish().unwrap() == whole, "{chosen:?} by {step}");
        }
    }
}

#[test]
fn a_stream_of_one_value_is_that_value() {
    for (input, value) in
        [("{\n\"a\": 1}", r#"{"a":1}"#), ("[1]", "[1]"), ("", "[]"), ("1\n2", "[1,2]")]
    {
        let mut converter = Converter::new(Format::Json, plain());
        let text = converter.push(input.as_bytes()).unwrap() + &converter.finish().unwrap();
        assert_eq!(text, pretty(&compact(value).unwrap()).unwrap() + "\n");
    }
}

#[test]
fn json_wins_over_output_which_wins_over_the_environment() {
    // Cargo sets this variable to "outcap", which is no format.
    let mut flags = FormatFlags { env: "CARGO_PKG_NAME".into(), ..FormatFlags::default() };
    assert_eq!(Format::resolve(&flags).unwrap_err().recovery_command, "unset CARGO_PKG_NAME");
    flags.output = Some("YAML".into());
    assert_eq!(Format::resolve(&flags), Ok(Format::Yaml));
    flags.json = true;
    assert_eq!(Format::resolve(&flags), Ok(Format::Json));
}

#[test]
fn a_fence_outgrows_its_text() {
    assert_eq!(markdown::fence("```\r\n\x1b[1ma", "sh"), "````sh\n```\na\n````\n");
}
