//! Capturing prints. Descriptors belong to the whole process, so the tests of the `fd` option are
//! those of the bindings, which start processes of their own.

use outcap::fit::{Body, Data};
use outcap::forms::Forms;
use outcap::options::{OptionSet, Spelling};
use outcap::prints::{Outcome, Prints, PrintsOptions, Warning};
use outcap::sys::stream::Stream::{Stderr, Stdout};
use serde_json::{Value, json};

fn start(options: Value, parent: Option<&Prints>) -> Prints {
    Prints::start(PrintsOptions::from_json(&options.to_string(), Spelling::Snake).unwrap(), parent)
        .unwrap()
}

fn warning(kind: &str, message: &str) -> Warning {
    Warning { kind: kind.into(), message: message.into() }
}

fn values(values: &[&str]) -> Outcome {
    Outcome::Values(values.iter().map(|value| value.to_string()).collect())
}

fn text(stdout: &str, stderr: &str, outcome: &Outcome) -> String {
    let prints = start(json!({}), None);
    prints.write(Stderr, stderr.into());
    prints.write(Stdout, stdout.into());
    prints.finish().to_text(outcome).unwrap()
}

#[test]
fn the_text_form_has_its_parts_in_a_fixed_order() {
    let prints = start(json!({}), None);
    prints.warn(warning("UserWarning", "first"));
    prints.write(Stderr, "careful\n".into());
    prints.warn(warning("DeprecationWarning", "second"));
    prints.write(Stdout, "hello".into());
    assert_eq!(
        prints.finish().to_text(&values(&["42"])).unwrap(),
        "[stdout]\nhello\n\n[stderr]\ncareful\n\n\
         [warnings]\nWARNING: first\nWARNING (DeprecationWarning): second\n\n=> 42"
    );
}

#[test]
fn an_empty_part_is_left_out() {
    assert_eq!(text("", "", &values(&[])), "");
    assert_eq!(text("\x1b[0m", "", &values(&["42"])), "=> 42");
    assert_eq!(text("", "e\n", &values(&["1", "", "3"])), "[stderr]\ne\n\n=> 1\n=> \n=> 3");
}

#[test]
fn a_failure_follows_the_output_so_far() {
    let failure = |backtrace: &str| Outcome::Failure {
        kind: "TypeError".into(),
        message: "bad\n=> 1".into(),
        backtrace: backtrace.into(),
    };
    assert_eq!(text("a\n", "", &failure("")), "[stdout]\na\n\n[ERROR] TypeError\nbad\n => 1");
    assert_eq!(
        text("", "", &failure("at f\n")),
        "[ERROR] TypeError\nbad\n => 1\n\n[Backtrace]\nat f"
    );
}

#[test]
fn printed_markers_are_indented_in_the_text_form_only() {
    let printed = "[stderr]\n\x1b[1m=> 1\n[ERROR] x\n[ok]\n[stde";
    let expected = "[stdout]\n [stderr]\n => 1\n [ERROR] x\n[ok]\n[stde\n\n=> [stdout]\n [stdout]";
    assert_eq!(text(printed, "", &values(&["[stdout]\n[stdout]"])), expected);
    let prints = start(json!({}), None);
    prints.write(Stdout, "[stderr]\n".into());
    assert_eq!(prints.finish().stream(Stdout).unwrap(), "[stderr]\n");
}

#[test]
fn a_stream_cannot_redraw_or_swallow_another_part() {
    let form = text("a\n\x1b]0;never closed", "\x1b[5Ab\n", &values(&["1"]));
    assert_eq!(form, "[stdout]\na\n\n[stderr]\nb\n\n=> 1");
}

#[test]
fn echo_and_late_writes_go_to_the_capture_around() {
    let outer = start(json!({}), None);
    let (quiet, loud) =
        (start(json!({}), Some(&outer)), start(json!({"echo": true}), Some(&outer)));
    assert_eq!(quiet.write(Stdout, "quiet ".into()), None);
    assert_eq!(loud.write(Stdout, "loud ".into()), None);
    assert_eq!(loud.warn(warning("", "w")), None);
    assert_eq!(quiet.finish().stream(Stdout).unwrap(), "quiet ");
    assert_eq!(quiet.write(Stdout, "late".into()), None);
    let printed = outer.finish();
    assert_eq!(printed.stream(Stdout).unwrap(), "loud late");
    assert_eq!(printed.warnings(), [warning("", "w")]);
    assert!(!quiet.takes(Stdout) && loud.takes(Stdout));
    assert_eq!(*quiet.write(Stdout, "free".into()).unwrap(), *b"free");
    assert_eq!(loud.warn(warning("", "w")).unwrap(), b"WARNING: w\n");
}

#[test]
fn secrets_are_masked_in_every_part_and_in_the_echo() {
    let prints = start(json!({"secrets": ["hunter2"], "echo": true}), None);
    let mut shown = Vec::new();
    for piece in ["a hun", "\x1b[1mter2 b hunt"] {
        shown.extend(&*prints.write(Stdout, piece.into()).unwrap());
    }
    assert_eq!(prints.warn(warning("", "hunter2")).unwrap(), b"WARNING: ***\n");
    let printed = prints.finish();
    shown.extend(printed.unshown(Stdout));
    assert_eq!(String::from_utf8(shown).unwrap(), "a *** b hunt");
    let reply = printed.fit(&values(&["hunter2"]), Default::default()).unwrap();
    let form = "[stdout]\na *** b hunt\n\n[warnings]\nWARNING: ***\n\n=> ***";
    assert_eq!(reply.body, Body::Inline(Data::Text(form.into())));
    assert_eq!((reply.changes.masked_secrets, reply.raw_id), (3, None));
}

#[test]
fn the_encoding_is_that_of_bytes_and_not_of_text() {
    let prints = start(json!({"encoding": "shift_jis"}), None);
    prints.write(Stdout, "語".into());
    for byte in b"\x93\xfa\x96\x7b\x93" {
        prints.write(Stdout, [*byte][..].into());
    }
    assert_eq!(prints.finish().stream(Stdout).unwrap(), "語日本\u{fffd}");
}

#[test]
fn large_output_is_whole_and_its_reply_is_bounded() {
    let dir = tempfile::tempdir().unwrap();
    let prints = start(json!({"dir": dir.path()}), None);
    let lines: Vec<_> = (0..300_000).map(|n| format!("=> line {n}\n")).collect();
    lines.iter().for_each(|line| _ = prints.write(Stdout, line.as_str().into()));
    let printed = prints.finish();
    assert!(printed.stream(Stdout).unwrap() == lines.concat());
    let reply = printed.fit(&values(&["42"]), printed.options()).unwrap();
    assert!(reply.to_json().len() <= 4096 && reply.to_text().contains("=> 42"));
    let stored = std::fs::read_to_string(&reply.file_ref().unwrap().path).unwrap();
    assert!(stored == format!("[stdout]\n {}\n=> 42", lines.join(" ")));
}

#[test]
fn past_the_limit_both_ends_stay_and_the_totals_are_true() {
    let dir = tempfile::tempdir().unwrap();
    let prints = start(json!({"dir": dir.path(), "max_file_bytes": 4096}), None);
    (1..=500_000).for_each(|n| _ = prints.write(Stdout, format!("{n}\n").as_str().into()));
    let printed = prints.finish();
    let stdout = printed.stream(Stdout).unwrap();
    assert!(stdout.starts_with("1\n") && stdout.ends_with("\n500000\n") && stdout.len() < 8192);
    let reply = printed.fit(&values(&[]), printed.options()).unwrap().to_json();
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let totals = json!([reply["partial"], reply["total_lines"], reply["total_bytes"]]);
    assert_eq!(totals, json!([true, 500_001, 3_388_895 + "[stdout]\n".len()]));
}

#[test]
fn past_the_limit_lines_keep_their_numbers_in_the_file_and_the_digest() {
    let (dir, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(9));
    for _ in 0..60 {
        let limit = random.u64(1024..20_000);
        let prints = start(json!({"dir": dir.path(), "max_file_bytes": limit}), None);
        // Each line gives the number that it has in the text form, after its stream's marker.
        let (mut number, long) = (0, random.usize(..3));
        for (stream, count) in [(Stdout, random.usize(5000..9000)), (Stderr, random.usize(1..5000))]
        {
            number += 1;
            for _ in 0..count {
                number += 1;
                let padding = "x".repeat(if random.usize(..500) < long { 9000 } else { 0 });
                prints.write(stream, format!("<{number}>{padding}\n").as_str().into());
            }
            number += 1;
        }
        let (printed, last) = (prints.finish(), number + 1);
        let mut options = printed.options();
        options.store.max_file_bytes = if random.bool() { limit } else { 1 << 20 };
        let place = options.store.place.clone();
        let reply = printed.fit(&values(&[&format!("<{last}>")]), options).unwrap();
        let id = &reply.file_ref().unwrap().id;
        let reply: Value = serde_json::from_str(&reply.to_json()).unwrap();
        assert_eq!((&reply["partial"], &reply["total_lines"]), (&json!(true), &json!(last)));

        let mut options =
            outcap::page::GrepOptions::from_json(r#"{"max_output_bytes":999999}"#, Spelling::Snake)
                .unwrap();
        options.page.place = place;
        let found = outcap::page::grep(id, "<[0-9]+>", &options).unwrap().to_text();
        assert!(found.contains(&format!("=> <{last}>")));
        for line in found.lines().chain(reply["digest"].as_str().unwrap().lines()) {
            if let Some((claimed, text)) = line.split_once(':')
                && let Some((_, text)) = text.split_once('<')
                && let Some((own, _)) = text.split_once('>')
            {
                assert_eq!(claimed, own, "{limit}");
            }
        }
    }
}

#[test]
fn the_original_of_a_redraw_stays_within_reach() {
    let dir = tempfile::tempdir().unwrap();
    let prints = start(json!({"dir": dir.path()}), None);
    prints.write(Stdout, "10%\r99%\n".into());
    let printed = prints.finish();
    let reply = printed.fit(&values(&[]), printed.options()).unwrap();
    assert_eq!(reply.body, Body::Inline(Data::Text("[stdout]\n99%\n".into())));
    assert!(reply.raw_id.is_some() && reply.changes.overwritten_bytes > 0);
}
