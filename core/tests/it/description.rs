//! What the first reply says of JSON of many shapes.

use outcap::fit::Input;
use serde_json::{Value, json};

use crate::json::random_value;
use crate::stored::{Store, digest};

fn described(value: &Value) -> String {
    let store = Store::new();
    let options = store.options(json!({"output_mode": "file_ref"}));
    let reply = outcap::fit::fit(Input::Json, value.to_string().as_bytes(), &options);
    digest(&reply.unwrap()).to_owned()
}

#[track_caller]
fn assert_says(value: Value, pieces: &[&str], absent: &[&str]) {
    let digest = described(&value);
    pieces.iter().for_each(|piece| assert!(digest.contains(piece), "no {piece} in\n{digest}"));
    absent.iter().for_each(|piece| assert!(!digest.contains(piece), "{piece} in\n{digest}"));
}

fn list(count: usize, item: impl FnMut(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

fn map(count: usize, mut member: impl FnMut(usize) -> Value) -> Value {
    (0..count).map(|n| (format!("id-{n}"), member(n))).collect()
}

fn status(has_failed: bool) -> &'static str {
    if has_failed { "failed" } else { "ok" }
}

#[test]
fn a_rare_record_shows_the_rare_value_however_deep_and_large() {
    for steps in [12, 900] {
        let records = list(20, |n| {
            let step =
                |s| json!({"step": s, "result": {"state": status((n, s) == (9, steps - 2))}});
            json!({"id": n, "steps": list(steps, step)})
        });
        let step = format!(r#""…",{{"step":{},"result":{{"state":"failed"}}}},"…"]}}"#, steps - 2);
        assert_says(json!({"runs": records}), &[r#".runs[9]: {"id":9,"#, &step], &[]);
        assert_says(records, &[r#"line 10: {"id":9,"#, &step], &[]);
    }
}

#[test]
fn a_failure_is_found_among_values_that_all_differ() {
    let message = |n| if n % 3000 == 100 { format!("job {n} failed") } else { format!("job {n}") };
    let found = r#"msg sounds like a failure, as "job 100 failed", in 3 of 9000"#;
    assert_says(list(9000, |n| json!({"msg": message(n)})), &[found, "line 101"], &[]);
    assert_says(map(9000, |n| json!({"msg": message(n)})), &[found, r#"."id-100": {"#], &[]);
    assert_says(list(9000, |n| json!({"title": message(n)})), &[], &["Rare"]);
    let rows = list(900, |n| json!([format!("row {n}"), status(n == 800)]));
    assert_says(rows, &[r#"line 801: ["row 800","failed"]"#], &[]);
}

#[test]
fn flags_and_exit_codes_report_failures() {
    let record =
        |n| json!({"ok": n % 10 != 3, "exitCode": u8::from(n % 20 == 7), "hot": n % 9 > 0});
    let found = [".ok == false in 50 of 500, line 4", ".exitCode == 1 in 25 of 500, line 8"];
    assert_says(list(500, record), &found, &["Rare: .hot"]);
}

#[test]
fn names_in_lists_are_no_findings() {
    let imports = |n| list(100, |i| json!(["errors", "fmt", "error-context"][(i / 99) * (n % 3)]));
    let line = r#".imports array: length 100; each string: "errors" ×"#;
    assert_says(list(30, |n| json!({"imports": imports(n)})), &[line], &["Rare"]);
}

#[test]
fn a_map_is_treated_as_records_and_its_keys_are_counted() {
    let jobs = map(2000, |n| json!({"n": n, "state": status(n == 1500), "logs": [{"a": 1}]}));
    let pieces = [
        "largest map is .jobs[] (2000)",
        ".jobs map: 2000 keys",
        r#"Sample, .jobs."id-0": {"n":0,"#,
        r#"in 1 of 2000, .jobs."id-1500": {"n":1500,"state":"failed""#,
    ];
    assert_says(json!({"jobs": jobs}), &pieces, &[]);
    let states = map(5000, |n| json!(status(n == 4000)));
    assert_says(json!({"states": states}), &[r#".states."id-4000": "failed""#], &[]);
}

#[test]
fn a_map_of_wide_members_has_exact_counts() {
    let member = |n| {
        let mut member: Value = (0..60).map(|i| (format!("c{i}"), json!(1))).collect();
        member["state"] = json!(status(n == 650));
        member
    };
    let pieces = [".jobs[].c0 number: 1 ×700", r#".jobs[].state == "failed" in 1 of 700"#];
    assert_says(json!({"jobs": map(700, member)}), &pieces, &["not all counted"]);
}

#[test]
fn counts_that_there_was_no_room_for_are_marked() {
    let wide = |_| (0..500).map(|i| (format!("c{i}"), json!(1))).collect();
    let groups = map(2, |_| list(1, |_| json!({"a": 1})));
    let crowd: Value = (0..40).map(|n| (format!("part{n}"), list(1, wide))).collect();
    let records = [json!({"groups": {"of": groups}}), json!({"crowd": crowd})];
    let late = json!({"groups": {"of": map(200, |_| list(1, |_| json!({"a": 1})))}});
    let mut profile = outcap::records::Profile::default();
    records.iter().chain([&late]).for_each(|record| profile.add(&record.to_string()).unwrap());
    let stats: Value = profile.to_json().parse().unwrap();
    let field = |path: &str| {
        stats["fields"].as_array().unwrap().iter().find(|field| field["path"] == path).unwrap()
    };
    assert_eq!(field(".groups.of")["partial"], Value::Null);
    assert_eq!(field(".groups.of[][].a")["partial"], true);
    assert!(profile.digest(1 << 20).contains("of 202 (not all counted)"));
}

#[test]
fn records_that_are_keyed_by_id_are_described_together() {
    let records = list(600, |n| json!({format!("id-{n}"): {"size": n}}));
    assert_says(records, &[". map: 600 keys", ".[].size number: 0 to 599"], &["Rare"]);
}

#[test]
fn a_tree_is_described_once_with_what_is_new_below() {
    let mut tree = json!({"version": "1", "missing": true});
    for _ in 0..6 {
        tree = json!({"version": "1", "children": [tree, {"version": "2"}]});
    }
    let again = ".children[].children array in 1 of 2: recursive, like .children, up to 6 levels";
    assert_says(
        tree,
        &[".children[].version", again, ".missing"],
        &["children[].children[].version"],
    );
}

#[test]
fn with_little_room_the_records_come_before_what_is_beside_them() {
    let mut profile = outcap::records::Document::default();
    let settings: Value = (0..40).map(|n| (format!("setting_{n}"), json!(n.to_string()))).collect();
    let items = list(200, |n| json!({"label": n}));
    let text = json!({"environment": settings, "result": {"items": items}}).to_string();
    let mut scanner = outcap::json::Scanner::new(&text);
    std::iter::from_fn(|| scanner.next_event().unwrap()).for_each(|event| profile.event(event));
    assert!(profile.finish().digest(500).contains(".result.items[].label"));
}

#[test]
fn long_keys_within_each_other_end_in_unlisted_paths() {
    let nested = (0..100).fold(json!(1), |inner, n| json!({format!("{n:0400}"): inner}));
    let mut profile = outcap::records::Profile::default();
    profile.add(&nested.to_string()).unwrap();
    let stats = profile.to_json();
    assert!(stats.len() < 20_000 && stats.contains("more_fields"));
}

#[test]
fn a_long_string_gives_its_size() {
    assert_says(json!({"log": "x".repeat(70_000)}), &["up to 70000 bytes"], &[]);
}

#[test]
fn any_sample_of_a_document_is_json_and_its_path_leads_to_it() {
    let (mut rng, mut checked) = (fastrand::Rng::with_seed(6), 0);
    let steps = regex::Regex::new(r#"\.(\w+)|\."([^"]*)"|\[(\d+)\]"#).unwrap();
    for _ in 0..100 {
        let failed = rng.usize(..60);
        let mut item =
            |n| json!({"x": random_value(&mut rng, 3), "n": n, "s": status(n == failed)});
        let items = if failed % 2 == 0 { list(60, &mut item) } else { map(120, &mut item) };
        let document = json!({"before": [[1], {}], "inner": {"items": items}});
        let digest = described(&document);
        let line = digest.lines().find(|line| line.contains(r#".s == "failed""#)).unwrap();
        let (place, sample) = line.split_once(", ").unwrap().1.split_once(": ").unwrap();
        let pointer = steps.replace_all(place, "/$1$2$3");
        assert_eq!(document.pointer(&pointer).unwrap()["n"], failed);
        checked += usize::from(sample.parse::<Value>().unwrap()["s"] == "failed");
    }
    assert_eq!(checked, 100);
}
