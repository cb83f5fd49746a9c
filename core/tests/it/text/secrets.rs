//! No secret survives, however it is printed.

use std::borrow::Cow;

use outcap::text::{CleanOptions, Cleaner, Masker};

use super::{cleaned_with, in_pieces};

fn hiding(secrets: &[&str]) -> CleanOptions {
    CleanOptions { secrets: secrets.iter().map(|s| s.to_string()).collect(), ..Default::default() }
}

#[track_caller]
fn check(secrets: &[&str], input: &str, expected: &str, count: u64) {
    let (text, changes) = cleaned_with(input, &hiding(secrets));
    assert_eq!((text.as_str(), changes.masked_secrets), (expected, count));
}

#[test]
fn a_secret_is_masked_across_colours() {
    check(&["hunter2"], "a hunter2 b hunter\n", "a *** b hunter\n", 1);
    check(&["hunter2"], "hu\x1b[01;31m\x1b[Knt\x1b[m\x1b[Ker2!", "***!", 1);
    check(&["pä語🍋"], "<pä\x1b]0;t\x07語🍋>", "<***>", 1);
    check(&["", "\n"], "as it was\n", "as it was\n", 0);
}

#[test]
fn overlapping_secrets_leave_nothing() {
    check(&["abcd", "cdef"], "<abcdef>", "<***>", 1);
    check(&["abc", "abcdef", "cd"], "<abcdef abcde>", "<*** ***e>", 2);
    check(&["abab"], "<ababab>", "<***>", 1);
}

#[test]
fn any_number_of_secrets_is_masked() {
    let secrets: Vec<_> = (1000..1300).map(|number| format!("key{number}")).collect();
    let text = Masker::new(&secrets).mask("key1000 key12\x1b[m99 key1300").into_owned();
    assert_eq!(text, "*** ***\x1b[m key1300");
}

#[test]
fn a_redraw_neither_reveals_nor_builds_a_secret() {
    check(&["hunter2"], "hunter2 left\rok", "ok*** left", 1);
    check(&["hunter2"], "hunter2\n\x1b[A\x1b[3Gx", "***x***\n", 1);
    check(&["hunter2"], "hunter2 10%\r\x1b[8C20%", "*** 20%", 1);
    check(&["hunter2"], "hu\x08unter2", "***", 1);
    check(&["hunter2"], "\x1b(0hunter2", "***", 1);
}

#[test]
fn a_secret_of_several_lines_is_masked_with_any_line_ending() {
    for secret in ["{\nfirst line\nend", "{\r\nfirst line\r\nend\r\n"] {
        check(&[secret], "k={\r\nfirst line\r\nend.", "k=***\n***\n***.", 1);
        check(&[secret], "k={\nfirst line\nend.", "k=***\n***\n***.", 1);
        check(&[secret], "> {\n> first line\n", "> {\n> ***\n", 1);
        let options = CleanOptions { terminal: Some(false), ..hiding(&[secret]) };
        assert_eq!(cleaned_with("{\r\nfirst line\r\nend", &options).0, "***\r\n***\r\n***");
    }
}

#[test]
fn a_secret_is_masked_in_json_and_in_other_encodings() {
    check(&["a\"b\\c"], r#"{"key":"a\"b\\c"}"#, r#"{"key":"***"}"#, 1);
    let utf16 = b"\xff\xfek\0e\0y\0!\0";
    assert_eq!(cleaned_with(utf16, &hiding(&["key"])).0, "***!");
}

#[test]
fn progress_and_settled_lines_show_no_part_of_a_secret() {
    let mut cleaner = Cleaner::new(&hiding(&["hunter2"]), true).unwrap();
    let mut out = String::new();
    cleaner.feed(b"hunter2 one\nkey hunt", &mut out);
    cleaner.settle(&mut out);
    assert_eq!((out.as_str(), cleaner.latest_line().as_str()), ("*** one\n", "key"));
    cleaner.feed(b"er2 10%", &mut out);
    assert_eq!(cleaner.latest_line(), "key *** 10%");
}

#[test]
fn endless_styling_inside_a_secret_is_not_held_and_hides_nothing() {
    let input = format!("hun{}ter2", "\x1b[0m".repeat(5000));
    assert_eq!(in_pieces(input.as_bytes().chunks(100), &hiding(&["hunter2"])).0, "***");
    let mut out = String::new();
    Masker::new(&["hunter2".into()]).feed(&input, &mut out);
    assert_eq!(out.len(), input.len());
}

#[test]
fn a_masker_keeps_styling() {
    let mut masker = Masker::new(&["hunter2".into()]);
    assert!(matches!(masker.mask("\x1b[1mhunter\x1b[0m"), Cow::Borrowed(_)));
    let input = "\x1b[1mhun\x1b[0mter2 \x1b]8;;http://h/?k=hunter2\x07link hun";
    let expected = "\x1b[1m***\x1b[0m \x1b]8;;http://h/?k=***\x07link hun";
    assert_eq!(masker.mask(input), expected);
    let mut out = String::new();
    input.split_inclusive(|_| true).for_each(|piece| masker.feed(piece, &mut out));
    masker.finish(&mut out);
    assert_eq!((out.as_str(), masker.masked()), (expected, 4));
}

#[test]
fn a_secret_is_masked_as_each_common_encoder_escapes_it() {
    let options = CleanOptions { secrets: vec!["pä🍋&/+=".into()], ..CleanOptions::default() };
    for escaped in [
        r"p\u00e4\ud83c\udf4b&/+=",
        r"pä🍋\u0026/+=",
        r"p\u00e4\ud83c\udf4b&\/+=",
        r"pä🍋\u0026/+\u003d",
        r"p\u00E4\uD83C\uDF4B\u0026/\u002B=",
    ] {
        assert_eq!(cleaned_with(format!("key: \"{escaped}\""), &options).0, "key: \"***\"");
    }
}
