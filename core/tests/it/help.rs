//! The help model. Real parsers read its argument lists in the Node and Python tests.

use outcap::help::{Command, standard_flags};
use serde_json::{Value, json};

fn program() -> Command {
    let add = json!({
        "name": "add", "description": "Add one.\n\nAt length.", "usage": "my.app add NAME",
        "flags": [
            { "name": "port", "shorthand": "p", "type": "int", "default": 80 },
            { "name": "mode", "choices": ["a", "b"] },
            { "name": "tag", "repeatable": true },
            { "name": "ids", "variadic": true },
            { "name": "n", "shorthand": "n", "switch": "-n" },
            { "name": "cache", "type": "boolean", "negation": "--no-cache", "default": true },
            { "name": "help-json", "type": "boolean", "default": false },
        ],
        "arguments": [{ "name": "name", "required": true }, { "name": "url" }, { "name": "rest", "variadic": true }],
    });
    let flags = json!([{ "name": "verbose", "type": "count" }, { "name": "name" }]);
    let root =
        json!({ "name": "my.app", "flags": flags, "subcommands": [add], "reserved_prefixes": "@" });
    Command::from_json(&root.to_string()).unwrap()
}

#[test]
fn help_leaves_out_what_is_empty() {
    let help: Value = serde_json::from_str(&program().to_json()).unwrap();
    assert_eq!(help["subcommands"], json!([{ "name": "add", "description": "Add one." }]));
    assert_eq!(help["flags"][1], json!({ "name": "name", "type": "string", "description": "" }));
    assert_eq!(help.get("examples"), None);

    let add = &program().subcommands[0];
    assert_eq!(add.flags[0].default, "80");
    assert_eq!(&Command::from_json(&add.to_json()).unwrap(), add);
}

#[test]
fn faults_in_a_model_are_refused() {
    let faulty = [
        json!({}),
        json!({ "name": "a", "flags": [{ "name": "--x" }] }),
        json!({ "name": "a", "flags": [{ "name": "x", "shorthand": "xy" }] }),
        json!({ "name": "a", "subcommands": [{ "name": "b", "flags": [{ "name": "x" }, { "name": "x" }] }] }),
        json!({ "name": "a", "arguments": [{ "name": "x", "type": "boolean" }] }),
    ];
    for model in faulty {
        assert_eq!(
            Command::from_json(&model.to_string()).unwrap_err().code,
            "INVALID_HELP",
            "{model}"
        );
    }
}

#[test]
fn a_command_is_a_tool() {
    let [tool] = &program().tools()[..] else { panic!("one command has no subcommands") };
    assert_eq!(tool["name"], "add");
    assert_eq!(tool["inputSchema"]["required"], json!(["name"]));
    let properties = tool["inputSchema"]["properties"].as_object().unwrap();
    let keys: Vec<_> = properties.keys().map(String::as_str).collect();
    assert_eq!(keys.join(" "), "name url rest port mode tag ids n cache verbose name_2");
    assert_eq!(properties["port"], json!({ "type": "integer", "default": 80 }));
    assert_eq!(properties["mode"], json!({ "type": "string", "enum": ["a", "b"] }));
    assert_eq!(properties["tag"], json!({ "type": "array", "items": { "type": "string" } }));
}

#[test]
fn a_call_is_an_argv() {
    let cases = [
        (
            r#"{"name":"a","url":null,"verbose":2,"name_2":"-r"}"#,
            "--verbose --verbose --name=-r add a",
        ),
        (r#"{"name":"--help","tag":["-x","y"],"n":"-1"}"#, "add --tag=-x --tag=y -n-1 -- --help"),
        (r#"{"name":"a","ids":["1","2"]}"#, "add --ids 1 2 -- a"),
        (
            r#"{"name":"a","cache":false,"port":18446744073709551617}"#,
            "add --port=18446744073709551617 --no-cache a",
        ),
    ];
    for (arguments, argv) in cases {
        assert_eq!(program().argv("add", arguments).unwrap().join(" "), argv);
    }
}

#[test]
fn a_value_cannot_change_its_place() {
    let refused = [
        json!({}),
        json!({ "name": ["a", "b"] }),
        json!({ "name": "--" }),
        json!({ "name": "@file" }),
        json!({ "name": "a\0" }),
        json!({ "name": "a", "rest": ["takes the place of url"] }),
        json!({ "name": "a", "ids": ["1", "--help"] }),
        json!({ "name": "a", "port": 1.5 }),
        json!({ "name": "a", "mode": "c" }),
        json!({ "name": "a", "cache": "yes" }),
        json!({ "name": "a", "verbose": 1_000_000 }),
    ];
    for arguments in refused {
        let error = program().argv("add", &arguments.to_string()).unwrap_err();
        assert_eq!(error.code, "INVALID_ARGUMENT", "{arguments}");
    }
    assert_eq!(program().argv("add", r#"{"help-json":true}"#).unwrap_err().code, "UNKNOWN_OPTION");
    assert_eq!(program().argv("remove", "").unwrap_err().code, "UNKNOWN_TOOL");
}

#[test]
fn an_argument_cannot_swallow_a_subcommand() {
    let model =
        json!({ "name": "a", "arguments": [{ "name": "x" }], "subcommands": [{ "name": "b" }] });
    let command = Command::from_json(&model.to_string()).unwrap();
    assert_eq!(command.argv("b", r#"{"x":"1"}"#).unwrap(), ["1", "b"]);
    assert_eq!(command.argv("b", "{}").unwrap_err().code, "INVALID_ARGUMENT");
}

#[test]
fn standard_flags_give_way_to_the_host() {
    let flags = standard_flags(&["--output", "-q", "--json"]);
    let names: Vec<_> = flags.iter().map(|it| (&*it.flag.name, &*it.flag.shorthand)).collect();
    assert_eq!(names, [("output-format", "o"), ("quiet", ""), ("no-color", ""), ("help-json", "")]);
}

#[test]
fn examples_and_usage_are_read_from_help_text() {
    let examples =
        "Try\n  $ a one\n\nExamples:\n  # Two\n  a two\n\n  a three\nSee the manual.\n  a four";
    let model =
        json!({ "name": "a", "usage": "usage: \x1b[1ma\x1b[0m\n  [-x]\n", "examples": examples });
    let command = Command::from_json(&model.to_string()).unwrap();
    assert_eq!(command.usage, "a [-x]");
    assert_eq!(command.examples, ["a one", "a two", "a three"]);
}
