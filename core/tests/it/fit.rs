use outcap::fit::{Body, Data, FitOptions, Fitter, Input, Output, Status, fit};
use outcap::forms::Forms;
use outcap::sys::stream::Stream::{Stderr, Stdout};
use serde_json::json;

use crate::stored::{Store, awkward_text, digest, json_of, seq, size};

#[test]
fn the_threshold_counts_cleaned_text_as_json() {
    let store = Store::new();
    let is_inline = |text: String| store.fit(text, json!({})).file_ref().is_none();
    assert!(is_inline("x".repeat(8192)));
    assert!(!is_inline("x".repeat(8193)));
    assert!(is_inline("\"".repeat(4096)));
    assert!(!is_inline("\"".repeat(4097)));
    assert!(is_inline("\x1b[31mx\x1b[0m".repeat(8192)));
}

#[test]
fn styling_alone_leaves_nothing_in_the_store() {
    let store = Store::new();
    let reply = store.fit("\x1b[0m".repeat(500_000) + "done\r\n", json!({"exit_code": 0}));
    assert_eq!(json_of(&reply)["data"], "done\n");
    assert_eq!((reply.raw_id, store.names()), (None, vec![]));
}

#[test]
fn a_progress_bar_is_one_inline_line_whose_frames_stay_reachable() {
    let store = Store::new();
    let frames: String = (0..=500_000).map(|step| format!("\r{step:6}/500000")).collect();
    let reply = store.fit(&frames, json!({"exit_code": 0}));
    assert_eq!(reply.body, Body::Inline(Data::Text("500000/500000".into())));
    assert!(reply.changes.overwritten_bytes > 0);
    assert!(store.whole(&reply.raw_id.unwrap(), json!({})).unwrap() == frames.as_bytes());
}

#[test]
fn no_cap_cuts_a_character() {
    let (store, text) = (Store::new(), "aé語🍋".repeat(2000));
    for cap in 1024..=1624 {
        let reply = store.fit(&text, json!({"max_output_bytes": cap}));
        assert!(size(&reply) <= cap && !digest(&reply).is_empty());
    }
}

#[test]
fn no_reply_exceeds_its_cap() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(2));
    for _ in 0..400 {
        let lines = rng.choice([1, 3, 10, 60]).unwrap();
        let mut bytes = awkward_text(&mut rng, lines).into_bytes();
        for _ in 0..rng.choice([0, 0, 2, 500]).unwrap() {
            bytes.insert(rng.usize(..=bytes.len()), *rng.choice(b"\0\r\x1b\x08\xff[").unwrap());
        }
        let cap = rng.usize(1024..3000);
        let options = json!({
            "max_output_bytes": cap, "max_file_bytes": rng.choice([1024, 1 << 30]),
            "prefix": "p".repeat(rng.usize(..60)), "hints": rng.choice(["cli", "mcp"]),
        });
        let mut output = Output::new(&store.options(options)).unwrap();
        for piece in bytes.chunks(rng.usize(1..2000)) {
            output.push(if rng.bool() { Stdout } else { Stderr }, piece);
        }
        let status = Status { pipe_held: true, duration_ms: Some(12_345), ..Status::exited(1) };
        let reply = output.finish(status).unwrap();
        assert!(size(&reply) <= cap, "{}", reply.to_json());
        assert_eq!(json_of(&reply)["status"]["exit_code"], 1);
    }
}

#[test]
fn chunking_changes_nothing_that_is_stored_or_said() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(3));
    for round in 0..40 {
        let mut text = awkward_text(&mut rng, 500);
        if round % 2 == 0 {
            text.insert_str(text.floor_char_boundary(rng.usize(..text.len())), "\x1b[1m\r");
        }
        let max_file_bytes = rng.choice([20_000, 1 << 30]).unwrap();
        let options: FitOptions =
            store.options(json!({"exit_code": 1, "max_file_bytes": max_file_bytes}));
        let [whole, pieces] = [text.len(), rng.usize(1..5000)].map(|length| {
            let mut fitter = Fitter::new(Input::Text, &options).unwrap();
            text.as_bytes().chunks(length).for_each(|piece| fitter.push(piece).unwrap());
            let reply = fitter.finish().unwrap();
            let id = &reply.file_ref().unwrap().id;
            if max_file_bytes > text.len() {
                assert!(store.whole(id, json!({"raw": true})).unwrap() == text.as_bytes());
            }
            (reply.to_text().replace(id, ""), store.whole(id, json!({})).unwrap())
        });
        assert!(whole == pieces, "round {round}");
    }
}

#[test]
fn a_late_difference_in_a_large_text_keeps_all_of_the_original() {
    let store = Store::new();
    let raw = seq(400_000) + "\x1b[31mred\x1b[0m\n" + &seq(100_000);
    let id = store.keep(&raw, json!({"exit_code": 0}));
    assert!(store.whole(&id, json!({"raw": true})).unwrap() == raw.as_bytes());
}

#[test]
fn a_partial_file_gives_the_true_totals() {
    let store = Store::new();
    let options = json!({"max_file_bytes": 1 << 20, "max_output_bytes": 2000, "exit_code": 0});
    let reply = store.fit(seq(500_000), options);
    let json = json_of(&reply);
    assert_eq!(json["partial"], true);
    assert_eq!((&json["total_lines"], &json["total_bytes"]), (&json!(500_000), &json!(3_388_895)));
    assert!(reply.to_text().contains("500000 lines, 3388895 bytes, stored as a partial file"));
    assert!(digest(&reply).trim_end().ends_with(" 500000"));

    let file = reply.file_ref().unwrap();
    let stored = std::fs::read_to_string(&file.path).unwrap();
    assert!(stored.len() <= 1 << 20);
    assert_eq!(
        (stored.len() as u64, stored.lines().count() as u64),
        (file.size_bytes, file.line_count)
    );
    let kept: usize =
        stored.lines().filter(|line| !line.starts_with('…')).map(|l| l.len() + 1).sum();
    assert_eq!(json["changes"]["dropped_bytes"], 3_388_895 - kept);
}

#[test]
fn a_text_of_exactly_the_limit_is_whole() {
    let store = Store::new();
    for (extra, partial) in [(0, false), (1, true)] {
        let reply = store.fit("x".repeat(10_000 + extra), json!({"max_file_bytes": 10_000}));
        assert_eq!(json_of(&reply).get("partial").is_some(), partial);
    }
}

#[test]
fn two_streams_keep_their_own_text_and_their_order_of_arrival() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(4));
    for round in 0..60 {
        let terminal = round % 2 == 0;
        let options = json!({"output_mode": "file_ref", "terminal": terminal});
        let mut output = Output::new(&store.options(options)).unwrap();
        let (mut joined, mut own) = (String::new(), [String::new(), String::new()]);
        for turn in 0..rng.usize(1..60) {
            let stream = if rng.bool() { Stdout } else { Stderr };
            let count = rng.choice([1, 1, 1, 5, 300, 9000]).unwrap();
            let text: String =
                (0..count).map(|line| format!("{stream:?} {turn} {line}\n")).collect();
            text.as_bytes()
                .chunks(rng.usize(5..70_000))
                .for_each(|piece| output.push(stream, piece));
            joined += &text;
            own[stream as usize] += &text;
        }
        let reply = output.finish(Status::exited(0)).unwrap();
        let id = &reply.file_ref().unwrap().id;
        assert!(store.whole(id, json!({})).unwrap() == joined.as_bytes(), "round {round}");
        for stream in [Stdout, Stderr] {
            let text = store.whole(id, json!({"stream": stream})).unwrap();
            assert!(text == own[stream as usize].as_bytes());
            let page = store.read(id, json!({"stream": stream, "line": -1})).unwrap();
            assert_eq!(page.data.lines().last(), own[stream as usize].lines().last());
            assert!(page.data.lines().count() <= 1 && page.next.is_none());
        }
    }
}

#[test]
fn a_line_is_never_split_by_the_other_stream() {
    let store = Store::new();
    for terminal in [true, false] {
        let say = |mode: &str| {
            let options = json!({"output_mode": mode, "terminal": terminal});
            let mut output = Output::new(&store.options(options)).unwrap();
            for (stream, text) in
                [(Stdout, "one "), (Stderr, "e1\n"), (Stdout, "two\nend"), (Stderr, "e2")]
            {
                output.push(stream, text.as_bytes());
            }
            output.finish(Status::exited(0)).unwrap()
        };
        assert_eq!(
            json_of(&say("auto"))["data"],
            json!({"stdout": "one two\nend", "stderr": "e1\ne2"})
        );
        let stored = std::fs::read_to_string(&say("file_ref").file_ref().unwrap().path).unwrap();
        let mut lines: Vec<_> = stored.lines().collect();
        lines.sort();
        assert_eq!(lines, ["e1", "e2", "end", "one two"]);
    }
}

#[test]
fn a_printed_marker_cannot_pose_as_one() {
    let mut output = Output::new(&Store::new().options(json!({}))).unwrap();
    output.push(Stdout, b"[stderr]\n");
    output.push(Stderr, b"toolchain absent");
    let text = output.finish(Status::exited(3)).unwrap().to_text();
    assert_eq!(text, "Failed: exit code 3\n[stdout]\n [stderr]\n\n[stderr]\ntoolchain absent\n");
}

#[test]
fn binary_output_is_described_and_its_stderr_shown() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(5));
    let bytes: Vec<u8> = (0..3000).map(|_| rng.u8(..)).collect();
    let mut output = Output::new(&store.options(json!({}))).unwrap();
    output.push(Stdout, &bytes);
    output.push(Stderr, b"tar: disk error\n");
    let reply = output.finish(Status::exited(2)).unwrap();
    assert!(digest(&reply).starts_with("Not shown: 3000 bytes of binary data"));
    assert!(digest(&reply).ends_with("[stderr]\ntar: disk error\n"));
    assert!(store.whole(&reply.raw_id.unwrap(), json!({})).unwrap().starts_with(&bytes));
}

#[test]
fn secrets_reach_no_file() {
    let store = Store::new();
    let reply = store.fit("key hun\x1b[1mter2\n".repeat(5000), json!({"secrets": ["hunter2"]}));
    assert_eq!((reply.changes.masked_secrets, &reply.raw_id), (5000, &None));
    for name in store.names() {
        let bytes = std::fs::read(store.0.path().join(name)).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("ter2"));
    }
    let raw = store.whole(&reply.file_ref().unwrap().id, json!({"raw": true}));
    assert_eq!(raw.unwrap_err().code, "RAW_NOT_KEPT");
}

#[test]
fn without_a_store_the_status_and_a_digest_still_arrive() {
    let mut options = FitOptions { exit_code: Some(1), ..FitOptions::default() };
    options.store.place.dir = Some("/dev/null/store".into());
    let text = seq(200_000) + "error: symbol missing\n" + &seq(200_000);
    let reply = fit(Input::Text, text.as_bytes(), &options).unwrap();
    let json = json_of(&reply);
    assert_eq!((&json["mode"], &json["total_lines"]), (&json!("digest"), &json!(400_001)));
    assert_eq!(json["error"]["code"], "STORE_UNAVAILABLE");
    assert!(digest(&reply).contains("error: symbol missing") && size(&reply) <= 4096);
    assert!(reply.to_text().contains("Nothing was stored"));

    let small = json_of(&fit(Input::Text, b"na\xefve", &options).unwrap());
    assert_eq!((&small["data"], small.get("raw_id")), (&json!("na\u{fffd}ve"), None));
    assert_eq!(small["error"]["code"], "STORE_UNAVAILABLE");
}

#[test]
fn data_refused_for_its_size_is_not_lost() {
    let (store, text) = (Store::new(), seq(5000));
    for mode in ["inline", "legacy"] {
        let options = json!({"output_mode": mode, "max_output_bytes": 2000, "exit_code": 7});
        let error = fit(Input::Text, text.as_bytes(), &store.options(options)).unwrap_err();
        assert_eq!(error.code, "OUTPUT_TOO_LARGE");
        assert_eq!(error.context["status"]["exit_code"], 7);
        let kept = store.whole(error.context["id"].as_str().unwrap(), json!({})).unwrap();
        assert_eq!(kept, text.as_bytes());
    }
    assert_eq!(json_of(&store.fit(&text, json!({"output_mode": "legacy"}))), text);
}
