//! The retrieval tools, and the rewriting of lists and results.

use outcap::capture::{Capture, CaptureOptions, CommandId, Line};
use outcap::options::{OptionSet, Spelling};
use outcap::tools::{Route, Tools, ToolsOptions};
use serde_json::{Value, json};
use tempfile::TempDir;

pub fn options(dir: &TempDir, mut given: Value) -> ToolsOptions {
    given["dir"] = json!(dir.path());
    ToolsOptions::from_json(&given.to_string(), Spelling::Snake).unwrap()
}

fn tools(given: Value) -> (Tools, TempDir) {
    let dir = TempDir::new().unwrap();
    (Tools::new(options(&dir, given)).unwrap(), dir)
}

pub fn parse(json: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(json.as_ref()).unwrap()
}

pub fn numbered(count: usize) -> String {
    (1..=count).map(|n| format!("line {n}\n")).collect()
}

pub fn text(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

/// All the text of a result.
pub fn said(result: &Value) -> String {
    result["content"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|block| block["text"].as_str())
        .collect()
}

pub fn id_in(said: &str) -> &str {
    said.split("_output(id=").nth(1).expect(said).split([',', ')']).next().unwrap()
}

fn call(tools: &Tools, name: &str, arguments: Value) -> Value {
    parse(tools.call(name, &arguments.to_string(), None, None).unwrap())
}

fn bound(tools: &Tools, tool: &str, result: &Value) -> Option<Value> {
    tools.bound(tool, "", &result.to_string(), "").unwrap().map(parse)
}

/// Lists the tool `t`, with this `outputSchema` or none, and gives the schema that a client sees.
fn list(tools: &Tools, schema: Value) -> Value {
    let page = json!({ "tools": [{ "name": "t", "inputSchema": {}, "outputSchema": schema }] });
    parse(tools.list(&page.to_string(), None).unwrap())["tools"][0]["outputSchema"].take()
}

fn stored(tools: &Tools, content: &str) -> String {
    id_in(&said(&bound(tools, "t", &json!({ "content": [text(content)] })).unwrap())).to_owned()
}

#[test]
fn the_five_definitions_are_small_and_true() {
    let definitions = tools(json!({ "tool_prefix": "devtui_" })).0.definitions(None);
    assert!(definitions.len() < 3000, "{}", definitions.len());
    let all = parse(definitions);
    assert_eq!(all[4]["name"], "devtui_get_section_logs");
    let is_read_only = |it: &Value| it["annotations"]["readOnlyHint"] == true;
    assert_eq!(
        all.as_array().unwrap().iter().map(is_read_only).collect::<Vec<_>>(),
        [true, true, true, false, true]
    );
}

#[test]
fn a_large_text_is_reached_by_its_id_alone() {
    let (tools, _dir) = tools(json!({}));
    let id = stored(&tools, &numbered(50_000));
    let page = said(&call(&tools, "read_output", json!({ "id": id, "line": 25_000, "limit": 3 })));
    assert!(page.starts_with("line 25000\nline 25001\nline 25002\n"), "{page}");
    let found = said(&call(
        &tools,
        "grep_output",
        json!({ "id": id, "pattern": "^line 49999$", "context": null }),
    ));
    assert!(found.starts_with("49999:line 49999\n"), "{found}");
    let greedy = call(&tools, "read_output", json!({ "id": id, "max_output_bytes": 1 << 30 }));
    assert!(greedy.to_string().len() <= 64 << 10);
}

#[test]
fn the_tools_reach_nothing_but_the_store() {
    let (tools, _dir) = tools(json!({}));
    let id = stored(&tools, &numbered(5000));
    for (arguments, code) in [
        (json!({ "id": "../../etc/passwd" }), "INVALID_OUTPUT_ID"),
        (json!({ "id": id, "dir": "/tmp" }), "UNKNOWN_OPTION"),
        (json!({ "id": id, "all": true }), "UNKNOWN_OPTION"),
        (json!({ "id": id, "line": "one" }), "INVALID_ARGUMENT"),
        (json!({ "x".repeat(100_000): 1 }), "UNKNOWN_OPTION"),
        (json!([]), "INVALID_ARGUMENT"),
    ] {
        let result = call(&tools, "read_output", arguments);
        assert_eq!(
            (&result["isError"], &result["_meta"]["outcap/code"]),
            (&json!(true), &json!(code))
        );
        assert!(!said(&result).contains("outcap ") && result.to_string().len() < 1024);
    }
    assert_eq!(tools.call("read", "{}", None, None).unwrap_err().code, "UNKNOWN_TOOL");
}

#[test]
fn a_cleanup_under_a_day_spares_other_servers() {
    let (ours, dir) = tools(json!({}));
    let theirs = Tools::new(options(&dir, json!({ "session": "another" }))).unwrap();
    let ids = [&ours, &theirs].map(|tools| stored(tools, &numbered(5000)));
    assert_eq!(
        parse(said(&call(&ours, "cleanup_temp_files", json!({ "max_age_days": 0 }))))["removed_count"],
        1
    );
    let failed = ids.map(|id| call(&ours, "read_output", json!({ "id": id }))["isError"] == true);
    assert_eq!(failed, [true, false]);
}

#[test]
fn section_logs_follow_the_sections_of_now() {
    let (tools, _dir) = tools(json!({}));
    let capture = Capture::new(
        &CaptureOptions::from_json(r#"{"suppress_console":true}"#, Spelling::Snake).unwrap(),
    );
    let ask = |arguments: Value| {
        said(&parse(
            tools.call("get_section_logs", &arguments.to_string(), Some(&capture), None).unwrap(),
        ))
    };
    capture.lock().open_section("BUILD", Some("compiler"));
    capture.lock().open_section("DEPLOY", None);
    assert_eq!(
        parse(tools.definitions(Some(&capture)))[4]["inputSchema"]["properties"]["section"]["enum"],
        json!(["BUILD", "DEPLOY"])
    );
    assert_eq!(ask(json!({ "section": "" })), "Available sections:\n- BUILD: compiler\n- DEPLOY\n");
    assert_eq!(ask(json!({ "section": "BUILD" })), "Section 'BUILD' has no logs yet.");
    assert!(ask(json!({ "section": "X" })).contains("BUILD, DEPLOY"));

    capture.log(CommandId::ROOT, "BUILD", &Line::new("first"));
    let first = ask(json!({ "section": "BUILD", "cursor": 0 }));
    let cursor: u64 =
        first.split("[cursor=").nth(1).unwrap().trim_end_matches(']').parse().unwrap();
    capture.log(CommandId::ROOT, "BUILD", &Line::new("second"));
    let next = ask(json!({ "section": "BUILD", "cursor": cursor }));
    assert!(next.contains("second") && !next.contains("first"));
    (0..2000).for_each(|_| capture.log(CommandId::ROOT, "BUILD", &Line::new("again")));
    assert!(ask(json!({ "section": "BUILD" })).contains("grep_output(id="));
}

#[test]
fn only_what_is_past_the_threshold_is_touched() {
    let (tools, _dir) = tools(json!({ "exempt": ["whole"], "thresholds": { "roomy": 20_000 } }));
    let of = |bytes| json!({ "content": [text(&"x".repeat(bytes))] });
    assert_eq!([8192, 8193].map(|bytes| bound(&tools, "t", &of(bytes)).is_some()), [false, true]);
    assert_eq!(
        [20_000, 20_001].map(|bytes| bound(&tools, "roomy", &of(bytes)).is_some()),
        [false, true]
    );
    assert_eq!(bound(&tools, "whole", &of(500_000)), None);
    let image = json!({ "type": "image", "mimeType": "image/png", "data": "A".repeat(90_000) });
    assert_eq!(bound(&tools, "t", &json!({ "content": [text("a cat"), image] })), None);
    let mut asking = of(90_000);
    asking["resultType"] = "input_required".into();
    assert_eq!(bound(&tools, "t", &asking), None);
}

#[test]
fn what_is_not_replaced_keeps_its_bytes() {
    let (tools, _dir) = tools(json!({}));
    let (image, meta) =
        (r#"{ "type":"image", "data":"\u0041A==" }"#, r#"{"inode": 9007199254740997, "f":1.50}"#);
    let result = format!(
        r#"{{"content":[{image},{}],"_meta":{meta},"isError":true}}"#,
        text(&numbered(9000))
    );
    let bounded = tools.bound("t", "", &result, "").unwrap().unwrap();
    assert!(bounded.starts_with(&format!(r#"{{"content":[{image},"#)), "{bounded}");
    assert!(bounded.ends_with(&format!(r#""_meta":{meta},"isError":true}}"#)));
}

#[test]
fn a_repeat_in_structured_content_is_stored_once() {
    let records: Vec<_> = (0..900).map(|n| json!({ "n": n, "name": "é" })).collect();
    let (pretty, long) = (format!("{:#}", json!({ "all": records })), numbered(5000));
    let each: Vec<_> = records.iter().map(|record| text(&format!("{record:#}"))).collect();
    for result in [
        json!({ "content": [text(&long)], "structuredContent": { "result": long } }),
        json!({ "content": [text(&pretty)], "structuredContent": { "all": records } }),
        json!({ "content": each, "structuredContent": { "result": records } }),
    ] {
        let (tools, _dir) = tools(json!({}));
        list(&tools, Value::Null);
        let bounded = bound(&tools, "t", &result).unwrap();
        assert_eq!(bounded.as_object().unwrap().keys().collect::<Vec<_>>(), ["content"]);
        assert_eq!(outcap::store::list(&tools.options().fit.store.place).unwrap().len(), 1);
    }
    let (tools, _dir) = tools(json!({}));
    list(&tools, Value::Null);
    let half = "x".repeat(6000);
    let twice = json!({ "content": [text(&half)], "structuredContent": { "result": half } });
    assert_eq!(bound(&tools, "t", &twice), Some(json!({ "content": [text(&half)] })));
}

#[test]
fn structured_content_that_says_more_is_kept() {
    let (tools, _dir) = tools(json!({}));
    let small = json!({ "content": [text(&numbered(5000))], "structuredContent": { "pages": 3 } });
    assert!(said(&bound(&tools, "t", &small).unwrap()).ends_with(r#"{"pages":3}"#));
    let large = json!({ "content": [text("Found them")], "structuredContent": { "all": Vec::from_iter(0..9000) } });
    let answer = said(&bound(&tools, "t", &large).unwrap());
    assert!(
        answer.starts_with("Found themStructured content: ") && answer.contains("query_output"),
        "{answer}"
    );
}

#[test]
fn with_a_schema_each_field_says_everything() {
    let (tools, _dir) = tools(json!({ "exempt": ["whole"] }));
    list(&tools, json!({ "type": "object" }));
    let of =
        |own: &str, structured| json!({ "content": [text(own)], "structuredContent": structured });
    let printing = |tool, result: &Value| {
        parse(tools.bound(tool, "", &result.to_string(), "hi").unwrap().unwrap())
    };
    let long = numbered(5000);
    let replaced = printing("t", &of(&long, json!({ "result": long })));
    let digest = replaced["content"][0]["text"].as_str().unwrap();
    assert_eq!(
        replaced["structuredContent"],
        json!({ "outcap": { "text": format!("{digest}\nhi") } })
    );

    let kept = bound(&tools, "t", &of(&long, json!({ "pages": 3 }))).unwrap();
    let digest = &kept["content"][0]["text"];
    assert_eq!(kept["structuredContent"], json!({ "pages": 3, "outcap": { "text": digest } }));

    let small = of("3", json!({ "n": 3 }));
    assert_eq!(
        printing("t", &small)["structuredContent"],
        json!({ "n": 3, "outcap": { "prints": "hi" } })
    );
    assert_eq!(printing("whole", &small)["structuredContent"], json!({ "n": 3 }));

    let mut failed = of(&long, json!({ "result": long }));
    failed["isError"] = true.into();
    assert_eq!(bound(&tools, "t", &failed).unwrap().get("structuredContent"), None);
}

#[test]
fn references_follow_a_schema_that_is_widened() {
    let (tools, _dir) = tools(json!({}));
    let properties = |own: &str, root: &str| {
        json!({
            "$ref": { "$ref": own },
            "enum": { "items": [{ "$ref": root }, { "$ref": "#/$defs/a" }, { "$ref": "#name" }] },
            "data": { "default": { "$ref": "#" } },
            "apart": { "$id": "urn:apart", "$ref": "#/x" },
        })
    };
    let own = properties("#/properties/enum", "#");
    let widened = list(
        &tools,
        json!({ "type": "object", "properties": own, "$defs": { "a": { "$ref": "#" } } }),
    );
    assert_eq!(
        widened["anyOf"][0]["properties"],
        properties("#/anyOf/0/properties/enum", "#/anyOf/0")
    );
    assert_eq!(
        (&widened["type"], &widened["$defs"]["a"]["$ref"]),
        (&json!("object"), &json!("#/anyOf/0"))
    );
}

#[test]
fn a_text_that_is_passed_apart_gives_the_same_result() {
    let (tools, _dir) = tools(json!({ "exempt": ["whole"] }));
    let masked =
        |bounded: Option<String>| bounded.map(|it| it.split("More: ").next().unwrap().to_owned());
    for (tool, long, key) in
        [("t", 9000, "a"), ("t", 9000, "b"), ("t", 600, "a"), ("t", 9, "a"), ("whole", 9000, "a")]
    {
        let long = numbered(long);
        let of = |own: &str| {
            let mut result = json!({ "content": [text(own)], "structuredContent": { "a": own } });
            result["structuredContent"][key] = own.into();
            result.to_string()
        };
        let apart = tools.bound_apart(tool, "", &of(outcap::tools::STAND_IN), "hi", &long).unwrap();
        assert_eq!(masked(apart), masked(tools.bound(tool, "", &of(&long), "hi").unwrap()));
    }
}

#[test]
fn text_that_only_looks_like_json_is_stored_as_text() {
    let (tools, _dir) = tools(json!({}));
    let id = stored(&tools, &"[INFO] working\n".repeat(2000));
    assert!(
        said(&call(&tools, "read_output", json!({ "id": id }))).starts_with("[INFO] working\n")
    );
}

#[test]
fn secrets_are_masked_in_small_results_too() {
    let (tools, _dir) = tools(json!({ "secrets": ["hunter2"] }));
    assert!(!tools.passes("t", 10));
    let result =
        json!({ "content": [text("it is hunter2")], "structuredContent": { "key": "hunter2" } });
    assert!(!bound(&tools, "t", &result).unwrap().to_string().contains("hunter2"));
}

#[test]
fn no_result_passes_its_cap() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..300 {
        let cap = if rng.bool() { rng.usize(1024..1200) } else { rng.usize(1024..6000) };
        let (tools, _dir) = tools(json!({ "max_output_bytes": cap }));
        list(&tools, if rng.bool() { json!({}) } else { Value::Null });
        let mut some = || "aé語🍋\"\n".repeat(rng.choice([0, 3, 40, 150, 3000]).unwrap());
        let resource =
            json!({ "type": "resource", "resource": { "uri": "file:///a", "text": some() } });
        let result = json!({ "content": [text(&some()), resource, text(&some())], "structuredContent": { "s": some() } });
        let result = result.to_string();
        let bounded = tools.bound("t", "", &result, &some()).unwrap().unwrap_or(result);
        assert!(bounded.len() <= cap, "{} > {cap}: {bounded}", bounded.len());
        parse(bounded);
    }
}

#[test]
fn a_list_gains_our_tools_on_its_last_page_without_a_clash() {
    let (tools, _dir) = tools(json!({ "exempt": ["whole"], "record_tools": ["rows"] }));
    assert_eq!(tools.route("read_output"), Route::Unknown);
    let whole = r#"{"name":"whole", "outputSchema":{"maximum":18446744073709551616}}"#;
    let first = format!(r#"{{"tools":[{whole},{{"name":"read_output"}}],"nextCursor":"2"}}"#);
    assert_eq!(tools.list(&first, None).unwrap(), first);

    let rows = json!({ "name": "rows", "inputSchema": { "type": "object", "properties": { "limit": { "type": "string" } } } });
    let last = parse(tools.list(&json!({ "tools": [rows] }).to_string(), None).unwrap());
    assert_eq!(last["tools"][1]["name"], "outcap_read_output");
    let properties = &last["tools"][0]["inputSchema"]["properties"];
    assert!(properties["limit"]["type"] == "string" && properties["jq_filter"].is_object());
    assert_eq!(tools.forwarded("rows", r#"{"limit":"all","offset":3}"#), r#"{"limit":"all"}"#);
    assert_eq!(
        ["read_output", "outcap_read_output", "grep_output"].map(|it| tools.route(it)),
        [Route::Server, Route::Own, Route::Own]
    );
    let digest = said(&bound(&tools, "t", &json!({ "content": [text(&numbered(5000))] })).unwrap());
    assert!(digest.contains(" outcap_read_output(id="), "{digest}");
}

#[test]
fn inline_records_stay_within_the_cap_once_they_are_a_string() {
    for (cap, has_schema) in [1024, 1500, 4000].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let (tools, _dir) = tools(json!({ "max_output_bytes": cap, "record_tools": ["t"] }));
        list(&tools, if has_schema { json!({}) } else { Value::Null });
        let records = json!(vec![json!({ "a": "\"", "b": "\\" }); 300]).to_string();
        let result = json!({ "content": [text(&records)], "structuredContent": parse(&records) })
            .to_string();
        for limit in (10..250).step_by(3) {
            let arguments = json!({ "limit": limit }).to_string();
            let bounded = tools.bound("t", &arguments, &result, "").unwrap().unwrap();
            assert!(bounded.len() <= cap, "{} > {cap}: {bounded}", bounded.len());
        }
    }
}

#[test]
fn a_resource_beside_selected_records_is_bounded() {
    let (tools, _dir) = tools(json!({ "record_tools": ["t"] }));
    list(&tools, Value::Null);
    let resource =
        json!({ "type": "resource", "resource": { "uri": "a:b", "text": numbered(9000) } });
    let result = json!({ "content": [text("[1,2,3]"), resource] }).to_string();
    let answer = said(&parse(tools.bound("t", r#"{"limit":1}"#, &result, "").unwrap().unwrap()));
    assert!(answer.starts_with("1\nResource a:b: 9000 lines") && answer.len() < 1024, "{answer}");
}
