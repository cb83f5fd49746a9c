//! Inputs with a known result.

use std::borrow::Cow;

use outcap::text::{Changes, CleanOptions, Cleaner, clean, clean_text, strip};

use super::{cleaned, cleaned_at_random, cleaned_with, document, shown};

fn replaced(replaced_bytes: u64) -> Changes {
    Changes { replaced_bytes, ..Changes::default() }
}

fn encoded(label: &str) -> CleanOptions {
    CleanOptions { encoding: Some(label.into()), ..CleanOptions::default() }
}

#[test]
fn shared_cases_pass_when_cut_at_any_byte() {
    let cases = include_str!("../../../../tests/cases/terminal.jsonl");
    assert!(cases.lines().count() > 50);
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (text, _) = cleaned(case["input"].as_str().unwrap());
        assert_eq!(shown(&text), shown(case["text"].as_str().unwrap()), "{}", case["name"]);
    }
}

#[test]
fn styling_and_line_endings_are_no_change() {
    for (input, text) in [
        ("  a  \n\n\tb £ \u{fffd} 語\n\n", "  a  \n\n\tb £ \u{fffd} 語\n\n"),
        ("p\x1b]2;job\x1b\\q\x1b[35mr", "pqr"),
        ("\x1b]8;;file:///n(1).txt\x1b\\notes\x1b]8;;\x1b\\!", "notes!"),
        ("all:\n\t\x1b[1mcc\x1b[0m\tmain.c\n", "all:\n\tcc\tmain.c\n"),
        ("a \r\nb\t\r\r\n\x1b[0Kc\r\x1b[0m\n", "a \nb\t\nc\n"),
        ("N\x08NAME\x07", "NAME"),
        ("\u{feff}marked", "marked"),
        ("a\u{9d}0;title\u{9c}b", "ab"),
    ] {
        assert_eq!(cleaned(input), (text.into(), Changes::default()));
    }
}

#[test]
fn lost_text_is_counted() {
    for (input, text, overwritten_bytes) in [
        ("fetching index\r\x1b[Kok\r\r\nnext", "ok\nnext", 13),
        ("10%\r20%", "20%", 1),
        ("waiting\r       \rok\n", "ok\n", 7),
        ("日本\rx", "x 本", 3),
        ("keep\nlive 1\nlive 2\n\x1b[2A\x1b[Jfinal\n", "keep\nfinal\n", 10),
        ("a\x1b]0;title\nb", "a\nb", 7),
        ("a\x1b_cut", "a", 3),
    ] {
        let changes = Changes { overwritten_bytes, ..Changes::default() };
        assert_eq!(cleaned(input), (text.into(), changes));
    }
}

#[test]
fn a_progress_bar_leaves_its_last_frame() {
    let frames: String = (0..=5000).map(|done| format!("\r{done:4}/5000")).collect();
    let text = clean((frames + "\n").as_bytes(), &CleanOptions::default()).unwrap();
    assert_eq!(text, "5000/5000\n");
}

#[test]
fn a_broken_sequence_takes_no_text_with_it() {
    assert_eq!(cleaned("a\x1b[3\nerror").0, "a\nerror");
    assert_eq!(cleaned("a\x1b語").0, "a語");
    assert_eq!(cleaned("said â€\u{9d} twice"), ("said â€ twice".into(), replaced(2)));
}

#[test]
fn jumps_destroy_no_earlier_line() {
    let status_bar = "Unpacking a\n\x1b7\x1b[24;0fProgress: 10% [#.....]\x1b8Done\n";
    assert_eq!(cleaned(status_bar).0, "Unpacking a\nProgress: 10% [#.....]\nDone\n");
    assert_eq!(cleaned("log\n\x1b[5;1H10%\x1b[5;1H20%\x1b[5;6Hok").0, "log\n20%  ok");
    assert_eq!(cleaned("\x1b[Hone\n\x1b[Htwo\n").0, "one\ntwo\n");
}

#[test]
fn the_alternate_screen_leaves_its_last_frame() {
    let frames = "\x1b[?1049h\x1b[Hone\nload 1\nold\x1b[H\x1b[2Jtwo\x1b[2;1Hload 2\x1b[?1049l";
    assert_eq!(cleaned(format!("before\n{frames}after\n")).0, "before\ntwo\nload 2\nafter\n");
}

#[test]
fn a_document_keeps_all_its_text() {
    let text = "a,b\r\nold\rmac\x0cpage\x1fN\x08N \u{85} â€\u{9d}\n";
    assert_eq!(cleaned_with(text, &document()), (text.into(), Changes::default()));
    let styled = "one\r\n\x1b[1A\x1b[2K\x1b[1mtwo\x1b(B\x1b[m\x0f\0";
    assert_eq!(cleaned_with(styled, &document()), ("one\r\ntwo␀".into(), replaced(1)));
}

#[test]
fn bytes_that_are_not_text_are_marked_and_counted() {
    assert_eq!(cleaned(b"left\0right\n"), ("left␀right\n".into(), replaced(1)));
    assert_eq!(cleaned(b"na\xefve\n"), ("na\u{fffd}ve\n".into(), replaced(1)));
    assert_eq!(cleaned(b"cut \xf0\x9f\x8d"), ("cut \u{fffd}".into(), replaced(3)));
    assert_eq!(cleaned(b"\xef\xbb"), ("\u{fffd}".into(), replaced(2)));
    assert_eq!(cleaned(b"a\x1fb"), ("ab".into(), replaced(1)));
}

#[test]
fn an_encoding_is_stated_or_marked_and_never_guessed() {
    let shift_jis = b"ok\n\x93\xfa\x96\x7b\n";
    assert_eq!(cleaned_with(shift_jis, &encoded(" Shift_JIS")), ("ok\n日本\n".into(), replaced(0)));
    assert_eq!(cleaned(shift_jis).1, replaced(3));
    assert_eq!(cleaned_with(b"a\x93", &encoded("sjis")), ("a\u{fffd}".into(), replaced(1)));
    assert_eq!(cleaned_with(b"\xff\xfea\0\r\0\n\0\x9e\x8a", &encoded("latin1")).0, "a\n語");
    assert_eq!(cleaned(b"\xfe\xff\0a").0, "a");
    assert_eq!(cleaned_with("\u{feff}é", &encoded("latin1")).0, "é");
    assert_eq!(cleaned_with(b"\xff", &encoded("latin1")).0, "ÿ");
    for label in ["utf-9", "", "iso-2022-kr"] {
        assert_eq!(clean(b"", &encoded(label)).unwrap_err().code, "INVALID_OPTION");
    }
}

#[test]
fn text_is_not_decoded_again() {
    let text = "é🍋\u{feff}\x1b[1m\r\n".repeat(9000);
    let (marked, expected) = (format!("\u{feff}{text}"), "é🍋\u{feff}\n".repeat(9000));
    assert!(clean_text(&marked, &encoded("latin1")).unwrap() == expected);
}

#[test]
fn only_mostly_undecodable_input_is_binary() {
    let is_binary = |input: &[u8]| {
        let mut cleaner = Cleaner::new(&document(), false).unwrap();
        cleaner.feed(input, &mut String::new());
        cleaner.is_binary()
    };
    let mut noise = [0; 4096];
    assert!(is_binary(&noise));
    fastrand::Rng::with_seed(1).fill(&mut noise);
    assert!(is_binary(&noise));
    assert!(!is_binary(&b"d\xe9j\xe0 vu, na\xefve\n".repeat(100)));
    assert!(!is_binary(&b"./src/a.c\0".repeat(100)));
    assert!(!is_binary(b"\xff"));
}

#[test]
fn binary_data_harms_no_text_around_it() {
    let (mut random, mut noise) = (fastrand::Rng::with_seed(3), [0; 3000]);
    for _ in 0..300 {
        random.fill(&mut noise);
        let before = b"first\nsecond \xff\x01\r\x1bM\x1b(0\x1b]".as_slice();
        let after = "last é words 語, \x1b[31mred\x1b[0m\n10%\r20%\n".as_bytes();
        // Whole sequences are obeyed wherever they are.
        noise.iter_mut().filter(|byte| **byte == b'[').for_each(|byte| *byte = 0xff);
        let input = [before, &noise, after].concat();
        let (text, _) = cleaned_at_random(&input, 40, &CleanOptions::default(), &mut random);
        assert!(text.starts_with("first\nsecond \u{fffd}M(0]"), "{text}");
        assert!(text.ends_with("last é words 語, red\n20%\n"), "{text}");

        let is_shown = |c: &char| !c.is_control() || "\0\t\n".contains(*c);
        let shown: String = String::from_utf8_lossy(&noise).chars().filter(is_shown).collect();
        assert!(text.contains(&shown.replace('\0', "␀")));
    }
    assert_eq!(cleaned(b"\xff\0\x1b\x1b[1mok\xc2\x9b"), ("\u{fffd}␀ok".into(), replaced(3)));
    // Text in another encoding is not binary data.
    assert_eq!(cleaned(b"\x1b]0;\xe9\x07\xe9 1\r\xe9 2").0, "\u{fffd} 2");
}

#[test]
fn a_short_text_is_cleaned_as_a_stream_is() {
    let pieces = ["a", "é\n", "\x1b[1m", "\x1b[0K", "\r\n", "\r", "\0", "\u{feff}", "[\"\x7f"];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..6)).map(|_| pieces[random.usize(..9)]).collect();
        for options in [CleanOptions::default(), document()] {
            let (expected, _) = cleaned_with(&text, &options);
            assert_eq!(clean(text.as_bytes(), &options).unwrap(), expected, "{text:?}");
            assert_eq!(clean_text(&text, &options).unwrap(), expected, "{text:?}");
        }
    }
    assert!(matches!(clean_text("plain £\n", &document()), Ok(Cow::Borrowed(_))));
}

#[test]
fn held_lines_can_be_settled() {
    let mut cleaner = Cleaner::new(&CleanOptions::default(), true).unwrap();
    let mut out = String::new();
    cleaner.feed(b"one\ntwo\n10%\r20%", &mut out);
    assert_eq!((out.as_str(), cleaner.held_lines()), ("", 2));
    cleaner.settle(&mut out);
    assert_eq!((out.as_str(), cleaner.held_lines()), ("one\ntwo\n", 0));
    assert_eq!(cleaner.latest_line(), "20%");
    cleaner.feed(b"\x1b[A\r30%\n\n", &mut out);
    cleaner.settle(&mut out);
    assert_eq!((out.as_str(), cleaner.latest_line().as_str()), ("one\ntwo\n30%\n\n", "30%"));
}

#[test]
fn strip_keeps_only_text() {
    assert!(matches!(strip("plain\t£\n"), Cow::Borrowed(_)));
    assert_eq!(strip("\x1b[1ma\x1b[0m\r\nb\x08\x1b[2K\u{9b}1mc\0\x1b]0;t\nd"), "a\nbc␀\nd");
}

#[test]
fn controls_in_json_keep_their_value() {
    let json = " [1.5, null, {\"a\": \"\x7f\u{85}\u{9b}c \u{9d}1 \u{a0}\"}]\n";
    let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    for (options, bytes) in [(CleanOptions::default(), 7), (document(), 4)] {
        let (text, changes) = cleaned_with(json, &options);
        assert_eq!((value(&text), changes), (value(json), replaced(bytes)));
    }
    assert_eq!(cleaned("[INFO] \"\u{9b}1ma\"").0, "[INFO] \"a\"");
    let secret = CleanOptions { secrets: vec!["key\u{9d}key".into()], ..document() };
    assert_eq!(cleaned_with("[\"key\u{9d}key\"]", &secret).0, "[\"***\"]");
}
