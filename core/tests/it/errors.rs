//! Hosts' errors and catalogues, and the documented list of outcap's own.

use std::process::Command;

use outcap::Error;
use outcap::error::{Catalogue, codes};
use outcap::render::{Format, FormatOptions, format_table};
use serde_json::{Value, json};

fn catalogue(recovery: &str) -> outcap::Result<Catalogue> {
    let entry = json!({ "message": "No {name}", "recovery_command": recovery });
    Catalogue::from_json(&json!({ "NOT_FOUND": entry }).to_string())
}

#[test]
fn a_value_reaches_a_real_shell_as_one_word() {
    let templates = ["--x={name}", "'--x={name}'", "\"--x={name}\"", "\"${UNSET}\"--x={name}"];
    let values = ["a", "", "a b; echo c", "$(echo d)`echo e`", "'\"\\", "a\necho f", "* ~ {name}"];
    for template in templates {
        let catalogue = catalogue(&format!("printf '<%s>' {template}")).unwrap();
        for value in values {
            let error =
                catalogue.error("NOT_FOUND", &json!({ "name": value }).to_string()).unwrap();
            let output = Command::new("sh").args(["-c", &error.recovery_command]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("<--x={value}>"));
        }
    }
}

#[test]
fn a_value_that_quoting_cannot_contain_is_refused() {
    for template in
        ["a # {name}", "a `b {name}`", "a \"$(b {name})\"", "a \\{name}", "a <<E\n{name}"]
    {
        assert_eq!(catalogue(template).unwrap_err().code, "INVALID_CATALOGUE", "{template}");
    }
}

#[test]
fn other_braces_stay() {
    let catalogue = catalogue("a '{{.Id}}' {{name}} {} {name}").unwrap();
    let error = catalogue.error("NOT_FOUND", r#"{"name":7}"#).unwrap();
    assert_eq!(error.recovery_command, "a '{{.Id}}' {name} {} 7");
}

#[test]
fn mistakes_are_errors_of_their_own() {
    let catalogue = catalogue("").unwrap();
    for context in ["", "{}", r#"{"name":null}"#] {
        assert_eq!(
            catalogue.error("NOT_FOUND", context).unwrap_err().code,
            "MISSING_TEMPLATE_VALUE"
        );
    }
    assert!(catalogue.error("NOT_FUND", "").unwrap_err().guidance.contains("NOT_FOUND"));
    assert_eq!(catalogue.error("NOT_FOUND", "[]").unwrap_err().code, "INVALID_ARGUMENT");
    for bad in [r#"{"a":{"message":"m"}}"#, r#"{"A":{"message":""}}"#, r#"{"A":{"mesage":"m"}}"#] {
        assert!(Catalogue::from_json(bad).is_err(), "{bad}");
    }
}

#[test]
fn a_context_keeps_every_digit() {
    let digits = "1".repeat(40);
    let error = catalogue("").unwrap().error("NOT_FOUND", &format!(r#"{{"name":{digits}}}"#));
    assert_eq!(error.unwrap().message, format!("No {digits}"));
}

#[test]
fn any_exception_converts() {
    let cases = [
        ("TypeError", "", "TYPE_ERROR"),
        ("JSONDecodeError", "not a code", "JSON_DECODE_ERROR"),
        ("Error", "ENOENT", "ENOENT"),
        ("語", "", "ERROR"),
    ];
    for (type_name, own, code) in cases {
        let error = Error::from_exception(type_name, "", own);
        assert_eq!((&*error.code, &*error.message), (code, type_name));
    }
}

#[test]
fn our_own_codes_keep_the_rules_of_a_catalogue() {
    for it in codes::all() {
        assert!(!it.guidance.is_empty(), "{}", it.code);
        let entry = json!({ "message": it.message, "recovery_command": it.recovery_command });
        Catalogue::from_json(&json!({ it.code: entry }).to_string()).unwrap();
    }
}

/// With `UPDATE=1` this rewrites the list instead of comparing it.
#[test]
fn the_docs_list_every_code() {
    const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/errors.md");
    const MARK: &str = "<!-- Generated from core/src/error/codes. -->\n\n";

    let mut templates: Vec<_> = codes::all().collect();
    templates.sort_by_key(|it| it.code);
    let rows: Value = templates
        .iter()
        .map(|it| json!([it.code, it.message, it.guidance, it.recovery_command]))
        .collect();
    let headers = r#"["Code", "Message", "Guidance", "Recovery command"]"#;
    let list =
        format_table(headers, &rows.to_string(), Format::Markdown, &FormatOptions::default());

    let page = std::fs::read_to_string(PATH).unwrap();
    let current = [page.split_once(MARK).unwrap().0, MARK, &list.unwrap()].concat();
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(PATH, current).unwrap();
    } else {
        assert!(page == current, "run: UPDATE=1 cargo test --release -p outcap --test it errors::");
    }
}
