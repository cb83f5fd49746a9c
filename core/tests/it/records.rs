//! Records and documents in `fit`, and their description. Filters need the `outcap` command, so
//! tests/test_query.py has those.

use outcap::fit::{FitOptions, Fitter, Input, Output, RecordWriter, Status, fit};
use outcap::forms::Forms;
use outcap::json::escaped_len;
use outcap::records::Profile;
use outcap::sys::stream::Stream;
use serde_json::{Value, json};

use crate::json::random_value;
use crate::stored::{Store, json_of};

impl Store {
    /// The JSON of the reply, or of the error.
    fn reply(&self, input: Input, data: impl AsRef<[u8]>, options: Value) -> Value {
        match fit(input, data.as_ref(), &self.options(options)) {
            Ok(reply) => json_of(&reply),
            Err(error) => json!(error),
        }
    }

    fn text_of(&self, reply: &Value, options: Value) -> String {
        let id = reply["file_ref"]["id"].as_str().unwrap();
        String::from_utf8(self.whole(id, options).unwrap()).unwrap()
    }

    fn outputs(&self) -> usize {
        self.names().iter().filter(|name| !name.starts_with('.')).count()
    }
}

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

fn events(count: usize) -> String {
    lines((0..count).map(|n| {
        let status = if n % 16_001 == 4711 { "error" } else { "ok" };
        let time = format!("2026-03-{:02}T10:00:00Z", 1 + n % 28);
        json!({"id": n, "status": status, "time": time, "user": {"name": format!("u{n}")}})
    }))
}

fn profile(records: &str) -> Profile {
    let mut profile = Profile::default();
    records.lines().for_each(|record| profile.add(record).unwrap());
    profile
}

#[track_caller]
fn assert_has(reply: &Value, pieces: &[&str]) {
    let digest = reply["digest"].as_str().unwrap_or_else(|| panic!("{reply}"));
    pieces.iter().for_each(|piece| assert!(digest.contains(piece), "no {piece} in\n{digest}"));
}

#[test]
fn the_digest_counts_ranges_and_shows_the_rare_record() {
    let (store, records) = (Store::new(), events(50_000));
    for cap in [1024, 4096] {
        let reply = store.reply(Input::Records, &records, json!({"max_output_bytes": cap}));
        assert_has(
            &reply,
            &[r#""ok" ×49997, "error" ×3"#, r#"== "error" in 3 of 50000, line 4712: {"id":4711"#],
        );
    }
    let reply = store.reply(Input::Records, &records, json!({}));
    assert_has(
        &reply,
        &[".id number: 0 to 49999", r#"to "2026-03-28T10:00:00Z""#, ".user.name string: ~"],
    );
    assert_eq!(reply["file_ref"]["fields"], json!(["id", "status", "time", "user"]));
    assert_eq!(reply["file_ref"]["summary"], json!({"record_count": 50_000}));
    assert_eq!(store.text_of(&reply, json!({})), records);
}

#[test]
fn a_late_rare_value_shows_among_hundreds_of_fields() {
    let records = lines((0..400).map(|n| {
        let mut record: Value = (0..300).map(|i| (format!("column{i}"), json!(n * i))).collect();
        record["state"] = json!(if n == 399 { "FAILED" } else { "done" });
        record
    }));
    let reply = Store::new().reply(Input::Records, records, json!({}));
    assert_has(&reply, &[r#"Rare: .state == "FAILED" in 1 of 400, line 400"#, "more paths"]);
    let file = &reply["file_ref"];
    let listed = file["fields"].as_array().unwrap().len();
    assert_eq!(file["summary"]["omitted_fields"], 301 - listed);
    assert!(file.to_string().len() < 500);
}

#[test]
fn rare_fields_and_types_are_found() {
    let records = lines((0..5000).map(|n| match n {
        4000 => json!({"n": n, "size": null}),
        4500 => json!({"n": n, "size": n, "note": "x"}),
        _ => json!({"n": n, "size": n}),
    }));
    let reply = Store::new().reply(Input::Records, records, json!({}));
    assert_has(
        &reply,
        &[".size is null in 1 of 5000, line 4001", ".note is present in 1 of 5000, line 4501"],
    );
}

#[test]
fn endless_keys_and_values_are_estimated() {
    let profile =
        profile(&lines((0..100_000).map(|n| json!({format!("k{n}"): 1, "v": format!("v{n}")}))));
    let fields = profile.fields();
    assert!(fields.is_estimate && fields.count.abs_diff(100_000) < 15_000);
    assert_eq!(fields.names[..5], ["k0", "k1", "k10", "k100", "k1000"]);
    assert_eq!(fields.names[5], "k10000");
    let stats: Value = serde_json::from_str(&profile.to_json()).unwrap();
    assert_eq!(stats["more_fields"], true);
    assert!(stats["fields"][1]["distinct_estimate"].as_u64().unwrap().abs_diff(100_000) < 15_000);
}

#[test]
fn any_digest_keeps_to_its_budget_and_counts_what_is_there() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let values: Vec<_> = (0..rng.usize(..80)).map(|_| random_value(&mut rng, 4)).collect();
        let profile = profile(&lines(values.clone()));
        let budget = rng.usize(..3000);
        assert!(escaped_len(&profile.digest(budget)) <= budget);
        let stats: Value = serde_json::from_str(&profile.to_json()).unwrap();
        let nulls = values.iter().filter(|value| value.is_null()).count() as u64;
        assert_eq!(stats["record_count"], values.len());
        let root = stats["fields"].as_array().unwrap().iter().find(|field| field["path"] == ".");
        assert_eq!(root.and_then(|root| root["types"]["null"].as_u64()).unwrap_or(0), nulls);
    }
}

#[test]
fn any_value_reads_back_the_same_however_it_is_cut() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(5));
    for _ in 0..150 {
        let value = json!({"items": (0..rng.usize(..40)).map(|_| random_value(&mut rng, 4)).collect::<Value>()});
        let options =
            json!({"inline_threshold_bytes": rng.usize(..2000), "max_output_bytes": 1024});
        let text = format!("\u{feff}{value:#}").replace('\n', "\r\n");
        let mut fitter = Fitter::new(Input::Json, &store.options(options)).unwrap();
        text.as_bytes().chunks(rng.usize(1..200)).for_each(|piece| fitter.push(piece).unwrap());
        let reply = fitter.finish().unwrap();
        assert!(reply.to_json().len().max(reply.to_text().len()) <= 1024);
        match json_of(&reply) {
            reply if reply["mode"] == "inline" => assert_eq!(reply["data"], value),
            reply => assert_eq!(store.text_of(&reply, json!({})), format!("{value:#}\n")),
        }
    }
}

#[test]
fn a_document_is_described_by_its_paths_and_its_largest_array() {
    let items = (0..900).map(|n| json!({"n": n, "state": if n == 700 { "failed" } else { "ok" }}));
    let modules: Value = (0..40).map(|n| (format!("pkg-{n}"), json!({"version": "1.0"}))).collect();
    let document =
        json!({"few": [1, 2], "result": {"items": items.collect::<Value>()}, "modules": modules});
    let reply = Store::new().reply(Input::Json, document.to_string(), json!({}));
    let rare = r#"in 1 of 900, .result.items[700]: {"n":700,"state":"failed"}"#;
    assert_has(
        &reply,
        &[
            "largest array is .result.items[] (900)",
            ".modules map: 40 keys",
            ".modules[].version",
            rare,
        ],
    );
    assert_eq!(reply["file_ref"]["fields"], json!(["few", "modules", "result"]));
}

#[test]
fn text_that_is_json_is_treated_so_and_keeps_its_original() {
    let records = events(3000);
    let array: Value = records.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    let untidy = format!("\u{feff}\r\n{}", records.trim_end().replace('\n', "\r\n\r\n"));
    let coloured = records.replace("\"ok\"", "\x1b[32m\"ok\"\x1b[0m");
    for text in [records.clone(), format!("{array:#}"), untidy, coloured] {
        let store = Store::new();
        let mut fitter = Fitter::new(Input::Text, &store.options(json!({}))).unwrap();
        text.as_bytes().chunks(999).for_each(|piece| fitter.push(piece).unwrap());
        for reply in
            [json_of(&fitter.finish().unwrap()), store.reply(Input::Text, &text, json!({}))]
        {
            assert_eq!(reply["digest"], store.reply(Input::Records, &records, json!({}))["digest"]);
            assert_eq!(store.text_of(&reply, json!({})), records);
            assert_eq!(store.text_of(&reply, json!({"raw": true})), text);
        }
        assert_eq!(store.outputs(), 4);
    }
}

#[test]
fn utf_16_is_decoded() {
    let bytes: Vec<u8> =
        "\u{feff}[{\"a\":\"é\"}]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Store::new().reply(Input::Records, bytes, json!({}))["data"], json!([{"a": "é"}]));
}

#[test]
fn text_that_only_looks_like_json_stays_text() {
    let records = events(3000);
    let numbers: String = (0..9000).map(|n| format!("{n}\n")).collect();
    for text in
        [records.clone() + "Done.\n", records[..99_999].into(), "[INFO] up\n".repeat(999), numbers]
    {
        let store = Store::new();
        let reply = store.reply(Input::Text, &text, json!({}));
        assert!(reply["file_ref"]["path"].as_str().unwrap().ends_with(".log"));
        assert_eq!((store.text_of(&reply, json!({})), store.outputs()), (text, 1));
    }
}

#[test]
fn stderr_stays_apart_from_a_programs_json() {
    let (store, records) = (Store::new(), events(3000));
    let run = |options| {
        let mut output = Output::new(&store.options(options)).unwrap();
        output.push(Stream::Stdout, &records.as_bytes()[..5000]);
        output.push(Stream::Stderr, b"error: token expired\n");
        output.push(Stream::Stdout, &records.as_bytes()[5000..]);
        json_of(&output.finish(Status::exited(2)).unwrap())
    };
    let reply = run(json!({}));
    assert_eq!(reply["status"]["exit_code"], 2);
    assert_has(&reply, &[".id number", "[stderr]\n1: error: token expired"]);
    assert_eq!(store.text_of(&reply, json!({"raw": true})), records);
    assert_eq!(store.text_of(&reply, json!({"stream": "stderr"})), "error: token expired\n");
    let expected = json!({"stdout": events(1), "stderr": "error: token expired\n"});
    assert_eq!(run(json!({"limit": 1}))["data"], expected);
}

#[test]
fn stderr_in_the_middle_of_a_long_line_does_not_break_it() {
    let (store, document) = (Store::new(), json!({"text": "x".repeat(3 << 20)}).to_string());
    let mut output = Output::new(&store.options(json!({}))).unwrap();
    for piece in document.as_bytes().chunks(1 << 19) {
        output.push(Stream::Stdout, piece);
        output.push(Stream::Stderr, b"working\n");
    }
    let reply = json_of(&output.finish(Status::exited(0)).unwrap());
    assert!(store.text_of(&reply, json!({"raw": true})) == document);
}

#[test]
fn the_window_comes_before_the_statistics_and_the_size() {
    let (store, records) = (Store::new(), events(9000));
    let reply = store.reply(
        Input::Records,
        &records,
        json!({"offset": 8998, "limit": 5, "output_mode": "legacy"}),
    );
    assert_eq!(
        [&reply[0]["id"], &reply[1]["id"], &reply[2]],
        [&json!(8998), &json!(8999), &Value::Null]
    );
    assert_eq!(store.reply(Input::Records, &records, json!({"limit": 0}))["data"], json!([]));
    let stats = store.reply(
        Input::Text,
        &records,
        json!({"offset": 4000, "limit": 1000, "stats_only": true}),
    );
    let values = json!([{"value": "ok", "count": 999}, {"value": "error", "count": 1}]);
    assert_eq!(stats["data"]["record_count"], 1000);
    assert_eq!(stats["data"]["fields"][0]["min"], 4000);
    assert_eq!(stats["data"]["fields"][1]["values"], values);
    assert_eq!(store.outputs(), 0);
    assert_has(
        &store.reply(Input::Records, &records, json!({"offset": 4700})),
        &["in 1 of 4300, line 12:"],
    );
}

#[test]
fn an_option_that_cannot_apply_is_refused() {
    let store = Store::new();
    assert_eq!(store.reply(Input::Text, "plain\n", json!({"limit": 1}))["code"], "INVALID_OPTION");
    assert_eq!(store.reply(Input::Json, "{}", json!({"offset": 1}))["code"], "INVALID_OPTION");
    let failed =
        store.reply(Input::Text, "not logged in\n", json!({"stats_only": true, "exit_code": 1}));
    assert_eq!(failed["error"]["code"], "INVALID_OPTION");
    assert_has(&failed, &["not logged in"]);
}

#[test]
fn secrets_are_masked_however_they_are_escaped() {
    let record = r#"{"p\u00e4ss\"1":"a p\u00e4ss\"1 b","pin":991234}"#;
    let masked = json!({"***": "a *** b", "pin": "99***"});
    let options = |mode| json!({"secrets": ["päss\"1", "1234"], "output_mode": mode});
    let store = Store::new();
    let reply = store.reply(Input::Json, record, options("auto"));
    assert_eq!((&reply["data"], &reply["changes"]), (&masked, &json!({"masked_secrets": 3})));
    for input in [Input::Json, Input::Records] {
        let reply = store.reply(input, record, options("file_ref"));
        assert_eq!(store.text_of(&reply, json!({})).parse::<Value>().unwrap(), masked);
        assert!(!reply["digest"].as_str().unwrap().contains("1234"));
    }
}

#[test]
fn json_past_the_file_limit_is_refused_and_leaves_nothing() {
    let store = Store::new();
    let reply = store.reply(Input::Records, events(9000), json!({"max_file_bytes": 400_000}));
    assert_eq!((&reply["code"], store.outputs()), (&json!("OUTPUT_TOO_LARGE"), 0));
}

#[test]
fn a_writer_never_skips_a_record() {
    for bad in ["{", "", "1 2"] {
        let mut writer = RecordWriter::new(&FitOptions::default()).unwrap();
        writer.write(b"[1]").unwrap();
        let error = writer.write(bad.as_bytes()).unwrap_err();
        assert_eq!(error.context["record"], 2);
        assert_eq!(writer.write(b"2").unwrap_err(), error);
        assert_eq!(writer.finish().unwrap_err(), error);
    }
}

#[test]
fn stderr_is_named_and_is_not_swept_by_its_own_json() {
    let store = Store::new();
    let mut output = Output::new(&store.options(json!({"max_total_bytes": 1000}))).unwrap();
    output.push(Stream::Stdout, events(3000).as_bytes());
    output.push(Stream::Stderr, b"warning: slow\n");
    let reply = json_of(&output.finish(Status::exited(0)).unwrap());
    assert_eq!(store.text_of(&reply, json!({"stream": "stderr"})), "warning: slow\n");
    let (_, id) = reply["digest"].as_str().unwrap().split_once("stderr: outcap read ").unwrap();
    assert_eq!(store.whole(&id[..12], json!({})).unwrap(), b"warning: slow\n");
}

#[test]
fn a_refusal_leaves_no_file_unless_it_gives_the_id() {
    let store = Store::new();
    assert_eq!(store.reply(Input::Text, "oops", json!({"limit": 1}))["code"], "INVALID_OPTION");
    assert_eq!(store.outputs(), 0);
    let options = json!({"limit": 1, "exit_code": 1, "output_mode": "legacy"});
    let error = store.reply(Input::Text, "oops", options);
    assert_eq!(store.whole(error["context"]["id"].as_str().unwrap(), json!({})).unwrap(), b"oops");
}

#[test]
fn arrays_that_a_second_thread_reads_keep_their_order_and_their_refusal() {
    let (store, records) = (Store::new(), events(40_000));
    let each: Vec<_> = records.lines().collect();
    let writer = || {
        let mut writer = RecordWriter::new(&store.options(json!({}))).unwrap();
        for (number, batch) in each.chunks(500).enumerate() {
            match number {
                40 => batch.iter().for_each(|record| writer.write(record.as_bytes()).unwrap()),
                _ => writer.write_all(format!("[{}]", batch.join(",")).into()).unwrap(),
            }
        }
        writer
    };
    let mut refused = writer();
    let _ = refused.write_all(b"[1,{]".into());
    let error = std::iter::repeat_with(|| refused.write_all(b"[2]".into())).find_map(Result::err);
    assert_eq!(error.as_ref().unwrap().context["record"], 40_002);
    assert_eq!(refused.finish().err(), error);
    drop(writer());
    assert_eq!(store.outputs(), 0);

    let reply = json_of(&writer().finish().unwrap());
    assert!(store.text_of(&reply, json!({})) == records);
    assert_eq!(reply["digest"], store.reply(Input::Records, &records, json!({}))["digest"]);
}
