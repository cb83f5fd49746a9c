use std::thread;

use outcap::capture::{Capture, CaptureOptions, CommandId, Event, Kind, Line, Log, Payload, View};
use outcap::options::{OptionSet, Spelling};
use serde_json::{Value, json};

const ROOT: CommandId = CommandId::ROOT;

fn options(options: Value) -> CaptureOptions {
    CaptureOptions::from_json(&options.to_string(), Spelling::Snake).unwrap()
}

fn silent() -> Log {
    Log::new(&options(json!({"suppress_console": true})))
}

fn raw(log: &mut Log, command: CommandId, text: &str) {
    log.say(command, &Event::text(Kind::Raw, text), &mut String::new());
}

fn shown(log: &mut Log, event: &Event) -> String {
    let mut lines = String::new();
    log.say(ROOT, event, &mut lines);
    lines
}

fn text(log: &Log, command: CommandId) -> String {
    log.render(command, View::Text).unwrap()
}

fn messages(log: &mut Log, title: &str, cursor: u64) -> (Vec<String>, u64) {
    let page = log.read_section(title, cursor, false).unwrap();
    (page.text.lines().map(|line| line[9..].to_owned()).collect(), page.cursor)
}

#[test]
fn interleaved_commands_read_back_in_order_from_memory_and_disk() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut log = silent();
    let mut commands: Vec<_> =
        (0..300).map(|n| (log.begin(ROOT, &n.to_string()), vec![])).collect();
    for n in 0..60_000 {
        let repeat = if n % 9000 == 0 { 40_000 } else { rng.usize(..90) };
        let line = format!("{n} {}\n", "é語".repeat(repeat));
        let pick = if rng.bool() { 0 } else { rng.usize(..commands.len()) };
        raw(&mut log, commands[pick].0, line.trim_end_matches('\n'));
        commands[pick].1.push((n, line));
        if n % 1000 == 999 {
            log.release(commands.swap_remove(rng.usize(1..commands.len())).0);
        }
    }
    for (id, lines) in &commands {
        assert!(text(&log, *id) == lines.iter().map(|line| &*line.1).collect::<String>());
    }
    let mut all: Vec<_> = commands.into_iter().flat_map(|command| command.1).collect();
    all.sort();
    assert!(text(&log, ROOT) == all.into_iter().map(|line| line.1).collect::<String>());
}

#[test]
fn past_the_cap_the_start_and_end_stay_and_the_gap_is_counted() {
    for cap in [1024, 1 << 20] {
        let mut log = Log::new(&options(json!({"suppress_console": true, "max_file_bytes": cap})));
        (0..200_000).for_each(|n| raw(&mut log, ROOT, &format!("{n:060}")));
        let (text, mut next, mut gaps) = (text(&log, ROOT), 0, 0);
        for line in text.lines() {
            if let Some(note) = line.strip_prefix("⚠️ [outcap: ") {
                next += note.split(' ').next().unwrap().parse::<u64>().unwrap();
                gaps += 1;
            } else {
                assert_eq!(line.parse(), Ok(next));
                next += 1;
            }
        }
        assert_eq!((next, gaps), (200_000, 1));
        assert!(text.ends_with("199999\n") && text.len() < (4 << 20) + cap + (128 << 10));
    }
}

#[test]
fn released_commands_make_room_on_disk() {
    let mut log = Log::new(&options(json!({"suppress_console": true, "max_file_bytes": 16 << 20})));
    let line = "x".repeat(1000);
    for _ in 0..100 {
        let command = log.begin(ROOT, "request");
        (0..100).for_each(|_| raw(&mut log, ROOT, &line));
        (0..500).for_each(|_| raw(&mut log, command, &line));
        log.release(command);
    }
    assert!(text(&log, ROOT) == format!("{line}\n").repeat(10_000));
}

#[test]
fn a_released_command_is_gone_and_its_late_events_are_kept() {
    let mut log = silent();
    let first = log.begin(ROOT, "build");
    let second = log.begin(ROOT, "build");
    let child = log.begin(second, "link");
    log.log(child, "BUILD", &Line { key: "k", ..Line::new("linking") }, &mut String::new());
    assert_eq!(log.find("build"), Ok(second));
    log.release(second);
    log.release(second);
    assert_eq!(log.find("build"), Ok(first));
    assert_eq!(log.find("link").unwrap_err().code, "UNKNOWN_COMMAND");
    assert_eq!(log.render(child, View::Text).unwrap_err().code, "UNKNOWN_COMMAND");
    raw(&mut log, child, "late");
    assert_eq!(text(&log, ROOT), "late\n");
    assert!(messages(&mut log, "BUILD", 0).0.is_empty());
}

#[test]
fn commands_nest_deeper_than_the_stack_could() {
    let mut log = silent();
    let top = log.begin(ROOT, "c");
    let bottom = (0..50_000).fold(top, |parent, _| log.begin(parent, "c"));
    raw(&mut log, bottom, "deep");
    assert_eq!(log.render(top, View::Grouped).unwrap().matches("\"output\":{").count(), 50_000);
    assert_eq!(text(&log, top), "deep\n");
    log.release(top);
    assert_eq!(text(&log, ROOT), "");
}

#[test]
fn a_keyed_message_replaces_itself_and_a_cursor_sees_only_what_is_new() {
    let mut log = silent();
    let say = |log: &mut Log, key, text: &str| {
        log.log(ROOT, "BUILD", &Line { key, source: "cc", ..Line::new(text) }, &mut String::new());
    };
    say(&mut log, "progress", "0%");
    say(&mut log, "", "started");
    let (lines, cursor) = messages(&mut log, "BUILD", 0);
    assert_eq!(lines, ["[cc      ] 0%", "[cc      ] started"]);
    assert!(messages(&mut log, "BUILD", cursor).0.is_empty());

    (0..=100_000).for_each(|n| say(&mut log, "progress", &format!("{n} done")));
    assert_eq!(messages(&mut log, "BUILD", cursor).0, ["[cc      ] 100000 done"]);
    assert_eq!(messages(&mut log, "BUILD", 0).0, ["[cc      ] started", "[cc      ] 100000 done"]);

    (0..100_000).for_each(|n| say(&mut log, "", &format!("{n:060}")));
    let cursor = messages(&mut log, "BUILD", u64::MAX).1;
    assert_eq!(messages(&mut log, "BUILD", cursor - 99_999).0.len(), 99_999);
    let error = log.read_section("build", 0, false).unwrap_err();
    assert_eq!(error.message, "Section 'build' not found. Available sections: BUILD");
}

#[test]
fn a_styled_section_line_is_the_plain_one_with_colour() {
    let mut log = silent();
    let text = "\x1b[1mno\x1b[0m\x1b]0;title\x07 such file\r\nsecond";
    let line = Line { kind: Kind::Error, source: "語", ..Line::new(text) };
    log.log(ROOT, "S", &line, &mut String::new());
    assert_eq!(messages(&mut log, "S", 0).0, ["[語      ] no such file", "[語      ] second"]);
    let [plain, styled] = [false, true].map(|color| log.read_section("S", 0, color).unwrap().text);
    assert!(styled.contains("\x1b[31m") && !styled.contains("title"));
    assert_eq!(outcap::text::strip(&styled), plain);
}

#[test]
fn secrets_reach_neither_the_screen_nor_the_log() {
    let mut log = Log::new(&options(json!({"secrets": ["hun\"ter2", "4321"], "json": true})));
    let secret = "hun\"ter2";
    let mut seen = shown(&mut log, &Event::text(Kind::Info, "a hun\x1b[1m\"ter2 b"));
    let payload = Payload::Json(r#"{"hun\"ter2":["x\\","hun\u0022ter2",4321,true]}"#);
    seen += &shown(&mut log, &Event { kind: Kind::Data, payload, label: secret });
    assert!(
        seen.ends_with("\"name\":\"***\",\"value\":{\"***\":[\"x\\\\\",\"***\",\"***\",true]}}\n")
    );
    let command = log.begin(ROOT, secret);
    log.open_section(secret, Some(secret));
    log.log(command, secret, &Line { source: secret, ..Line::new(secret) }, &mut seen);
    seen += &(log.render(ROOT, View::Json).unwrap() + &log.sections_json());
    seen += &log.read_section(secret, 0, false).unwrap().text;
    assert!(!seen.contains("ter2"), "{seen}");
}

#[test]
fn verbosity_decides_only_what_is_shown() {
    for (verbosity, lines) in [("quiet", 1), ("normal", 4), ("verbose", 4), ("debug", 5)] {
        let mut log = Log::new(&options(json!({"verbosity": verbosity})));
        let say = |&kind| shown(&mut log, &Event::text(kind, "m"));
        assert_eq!(Kind::ALL[..5].iter().map(say).collect::<String>().lines().count(), lines);
        assert_eq!(text(&log, ROOT), "✅ m\nℹ️ m\n⚠️ m\n❌ m\n🐞 m\n");
    }
}

#[test]
fn threads_share_a_capture() {
    let capture = Capture::from(silent());
    thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let capture = &capture;
            scope.spawn(move || {
                let command = capture.lock().begin(ROOT, name);
                (0..20_000).for_each(|_| capture.say(command, &Event::text(Kind::Raw, name)));
                assert!(text(&capture.lock(), command) == format!("{name}\n").repeat(20_000));
            });
        }
    });
    assert_eq!(text(&capture.lock(), ROOT).len(), 160_000);
}

#[test]
fn every_kind_takes_every_payload() {
    let payloads =
        ["null", "[]", "{}", "[[],null,{},[[1]]]", r#"[{"a":1},{"b":"\n"}]"#, "1e9", "[{}]"];
    let mut log = Log::new(&options(json!({"debug": true})));
    for &kind in Kind::ALL {
        for payload in
            payloads.map(Payload::Json).into_iter().chain(["", "[", "{"].map(Payload::Text))
        {
            shown(&mut log, &Event { kind, payload, label: "" });
        }
    }
    for view in [View::Grouped, View::Simple, View::Json] {
        serde_json::from_str::<Value>(&log.render(ROOT, view).unwrap()).unwrap();
    }
    for view in [View::Text, View::Markdown, View::Yaml] {
        assert!(log.render(ROOT, view).unwrap().ends_with('\n'));
    }
}
