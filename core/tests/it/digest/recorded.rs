//! Digests of what real tools printed.

use outcap::text::{CleanOptions, clean};

use super::*;

fn recorded(name: &str, outcome: Outcome) -> String {
    let path = format!("{}/tests/recordings/{name}.log", env!("CARGO_MANIFEST_DIR"));
    digest(&clean(&std::fs::read(path).unwrap(), &CleanOptions::default()).unwrap(), outcome)
}

#[test]
fn cargo_test_shows_each_failure_with_its_values_and_place() {
    let wanted = [
        "'test_display'",
        "tests/test_version.rs:177",
        "left: \"1.2.3_build.42\"",
        "right: \"1.2.3+build.42\"",
        "did not match 2.0.0",
        "did not match 1.0.0",
        "18 passed; 2 failed",
    ];
    assert_shows(&recorded("cargo-asserts-plain", Failure), &wanted);
}

#[test]
fn compilers_show_the_first_error_and_fold_its_cascade() {
    let cargo = recorded("cargo-cascade-pty", Failure);
    assert_shows(
        &cargo,
        &["error[E0432]: unresolved import", "src/eval.rs:1:13", "similar]", "17 previous errors"],
    );
    assert!(cargo.matches("error[E0425]").count() <= 3, "{cargo}");
    let gcc = recorded("gcc-cascade-plain", Failure);
    assert_shows(
        &gcc,
        &[
            "lz4frame.c:187:8: error: unknown type name",
            "static U32 LZ4F_readLE32",
            "liblz4.a] Error 1",
        ],
    );
    assert_shows(
        &recorded("tsc-cascade-plain", Failure),
        &["1: src/core/current.ts(3,2)", "error TS2307", "similar]"],
    );
}

#[test]
fn pytest_shows_each_different_failure() {
    let wanted = [
        "TestDict.test_valmap",
        "assert {1: 1, 2: 2} == {1: 2, 2: 3}",
        "test_dicttoolz.py:58",
        "_ test_isdistinct _",
        "NameError: name 'sett' is not defined",
        "_ test_take _",
        "9 failed, 90 passed",
    ];
    assert_shows(&recorded("pytest-asserts-plain", Failure), &wanted);
}

#[test]
fn a_chained_exception_shows_its_root_cause() {
    assert_shows(
        &recorded("pytest-script-plain", Failure),
        &["JSONDecodeError: Expecting value", "in load", "RuntimeError"],
    );
    let wanted = [
        "CartTest.addsUp:5 expected:<20> but was:<12>",
        "Caused by: java.lang.NumberFormatException",
        "Failures: 1, Errors: 1",
    ];
    assert_shows(&recorded("maven-asserts-plain", Failure), &wanted);
}

#[test]
fn a_linker_error_shows_after_pages_of_warnings() {
    assert_shows(&recorded("gcc-link-plain", Failure), &["undefined reference to `checksum'"]);
}

#[test]
fn jest_folds_one_cause_and_keeps_the_other() {
    let jest = recorded("jest-repeats-plain", Failure);
    assert_shows(
        &jest,
        &["adds up the items", "Expected: 25", "Received: 15", "cart.test.js:4", "31 failed"],
    );
    assert_shows(&jest, &["Math.rund is not a function [+2", "src/cart.js:4"]);
}

#[test]
fn other_tools_show_their_cause() {
    assert_shows(
        &recorded("go-timeout-verbose", Failure),
        &["test timed out", "TestWaitsForever (2s)"],
    );
    assert_shows(
        &recorded("eslint-syntax-plain", Failure),
        &["project/index.js", "Parsing error", "problems (1 error"],
    );
    assert_shows(
        &recorded("npm-conflict-verbose", Failure),
        &["Found: react@17.0.2", "peer react@\"^18.2.0\""],
    );
    assert_shows(&recorded("pip-build-verbose", Failure), &["fatal error: libfast.h"]);
}

#[test]
fn success_is_short_and_folds_warnings_by_kind() {
    let cargo = recorded("cargo-passes-plain", Success);
    assert_shows(
        &cargo,
        &["unused variable: `x` [+29 similar]", "is never used [+29 similar]", "test result: ok"],
    );
    assert!(cargo.len() < 750, "{cargo}");
    let end = "[INFO] Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS\n";
    let maven = digest(&(routine(500) + end + &routine(6)), Success);
    assert_shows(&maven, &["Tests run: 3", "BUILD SUCCESS"]);
}
