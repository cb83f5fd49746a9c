//! Digests of output that is made up to be hard.

use outcap::digest::Severity;

use super::*;

#[test]
fn every_different_failure_shows_before_any_at_length() {
    let failure = |n| {
        let frames = lines(25, |depth| {
            format!("      at step{} (src/{}.js:{depth}:1)", word(depth), word(n))
        });
        format!("  {n}) checks {0}:\n     TypeError: {0} is not a function\n{frames}", word(n + 50))
    };
    let digest = digest(&(routine(300) + &lines(14, failure)), Failure);
    assert_eq!(digest.matches(") checks ").count(), 14, "{digest}");
    assert_eq!(digest.matches("is not a function").count(), 14, "{digest}");
}

#[test]
fn messages_that_come_before_a_test_s_verdict_show_with_its_name() {
    let test = |n| {
        format!(
            "=== RUN   Test{0}\n    a_test.go:{n}: using {0}\n--- PASS: Test{0} (0.00s)",
            word(n)
        )
    };
    let failure = "=== RUN   TestSum\n    sum_test.go:9: the sum is 3\n--- FAIL: TestSum (0.00s)\n";
    let digest = digest(&format!("{0}{failure}{0}FAIL\n", lines(300, test)), Failure);
    assert_shows(&digest, &["902:     sum_test.go:9: the sum is 3", "--- FAIL: TestSum"]);
}

#[test]
fn passing_tests_and_zero_counts_raise_no_alarm() {
    let passing = lines(500, |n| format!("test handles_error_{} ... ok", word(n)));
    let totals = "test result: ok. 500 passed; 0 failed\nFound 0 errors\nErrors: 0\n";
    for outcome in [Success, Unknown] {
        let digest = digest(&format!("{passing}{totals}"), outcome);
        assert!(digest.len() < 400 && digest.contains("500 passed"), "{digest}");
    }
    let digest = digest(&format!("{passing}test adds ... FAILED\n{passing}"), Failure);
    assert!(
        digest.contains("501: test adds ... FAILED") && digest.lines().count() < 16,
        "{digest}"
    );
}

#[test]
fn an_error_is_found_at_any_depth() {
    let filler = routine(10_000);
    for before in [0, 1, 4] {
        let text =
            filler.repeat(before) + "db.c:9: error: disk is full\n" + &filler.repeat(4 - before);
        for outcome in [Failure, Unknown, Success] {
            assert_shows(&digest(&text, outcome), &["error: disk is full"]);
        }
    }
}

#[test]
fn a_rare_error_survives_a_flood_of_another() {
    let flood = lines(20_000, |n| format!("ERROR request {n} was refused"));
    let digest = digest(&format!("{flood}FATAL the journal is corrupt\n{flood}"), Failure);
    assert_shows(&digest, &["20001: FATAL the journal is corrupt", "was refused [+399"]);
    assert!(digest.len() < 1000, "{digest}");
}

#[test]
fn repeats_are_counted_exactly_and_a_verdict_is_found_among_errors_that_all_differ() {
    let copies = digest(&"error: no route\n".repeat(100_000), Failure);
    let others = 100_000 - copies.matches("no route").count();
    assert_shows(&copies, &[&format!("no route [+{others} similar]")]);
    let errors = lines(20_000, |n| format!("ERROR {}", word(n)));
    assert_shows(&digest(&format!("{errors}FATAL gave up\n{errors}"), Failure), &["FATAL gave up"]);
}

#[test]
fn a_failed_test_shows_among_the_errors_that_passing_tests_log() {
    let test = |n| match n % 50 {
        0 => format!("12:00 ERROR retrying {0} after failure\n  at send (lib/{0}.js:3:1)", word(n)),
        _ => format!("test {} ... ok", word(n)),
    };
    let noise = lines(50_000, test);
    let text = format!("{noise}test pay ... FAILED\n{}", noise.replace("retrying ", "retrying x"));
    assert_shows(&digest(&text, Failure), &["test pay ... FAILED"]);
}

#[test]
fn an_error_is_found_inside_a_long_line() {
    // The sizes put the word on both sides of the edge between two pages, and across it.
    for size in (409_590..409_604).chain([900, 5_000_000]) {
        let text =
            format!("{} error: symbol missing {}\ndone\n", "w".repeat(size), "w".repeat(size));
        assert_shows(&digest(&text, Failure), &["error: symbol missing"]);
    }
}

#[test]
fn an_error_shows_among_a_few_long_lines() {
    let long = lines(3, |_| "w".repeat(4000));
    for text in [
        format!("{long}{long}error: symbol missing\n"),
        format!("{long}error: symbol missing\n{long}"),
    ] {
        assert_shows(&digest(&text, Failure), &["error: symbol missing"]);
    }
}

#[test]
fn a_silent_end_shows_what_came_last() {
    assert_shows(
        &digest(&(routine(5000) + "waiting for lock"), Interrupted),
        &["module_4999", "5001: waiting for lock"],
    );
    assert_shows(
        &digest(&(routine(5000) + "12 checks passed\ntoolchain absent\n"), Failure),
        &["toolchain absent"],
    );
    for outcome in [Success, Failure, Unknown] {
        assert_shows(
            &digest(&lines(500_000, |n| (n + 1).to_string()), outcome),
            &["500000: 500000\n"],
        );
    }
}

#[test]
fn a_ci_job_shows_the_failed_step_and_not_the_clean_up() {
    let steps = format!(
        "##[group]Run make deps\n##[endgroup]\nerror: no cache, going on\n{}##[group]Run make check\n##[endgroup]\n\
         docs/index.md is out of date\n##[error]Process completed with exit code 2.\nPost job cleanup.\n{}",
        routine(300),
        lines(300, |n| format!("[command]/usr/bin/git config --unset key{n}")),
    );
    let text: String =
        steps.lines().map(|line| format!("2026-01-02T03:04:05.1234567Z {line}\n")).collect();
    let digest = digest(&text, Failure);
    assert_shows(
        &digest,
        &["304: ##[group]Run make check", "306: docs/index.md is out of date", "exit code 2"],
    );
    assert!(!digest.contains("git config"), "{digest}");
}

#[test]
fn a_script_s_own_group_and_a_retry_hide_nothing() {
    let cause = "a.c:1:2: error: expected ';'";
    let group = format!(
        "##[group]Run tests\n{cause}\n##[endgroup]\n##[error]Process completed with exit code 1.\n"
    );
    let retry = format!(
        "The command \"make\" failed. Retrying.\n{cause}\nThe command \"make\" exited with 2.\n"
    );
    for end in [group, retry] {
        assert_shows(&digest(&(routine(500) + &end), Failure), &[cause]);
    }
}

#[test]
fn a_diff_and_a_document_show_their_start_and_their_shape() {
    let body = lines(60, |n| format!("+    return Err(\"error: case {n} failed\");"));
    let diff = lines(12, |n| format!("diff --git a/{0}.rs b/{0}.rs\n@@ -1 +1 @@\n{body}", word(n)));
    let prose = lines(40, |n| format!("Error: paragraph {n} explains a failure."));
    let document = lines(12, |n| format!("## Part {}\n\n{prose}", word(n)));
    for outcome in [Success, Unknown] {
        assert_eq!(digest(&diff, outcome).matches("diff --git").count(), 12);
        assert_eq!(digest(&document, outcome).matches("## Part").count(), 12);
    }
    let listing = digest(&lines(90_000, |n| format!("src/{}/{n}.rs", word(n / 1000))), Success);
    assert_shows(&listing, &["1: src/k/0.rs\n2: ", "90000: src/st/89999.rs"]);
    assert!(listing.matches('…').count() >= 3, "{listing}");
}

#[test]
fn a_large_diff_shows_its_files_and_source_code_is_no_log() {
    let body = lines(3000, |n| format!("+    let case{n} = {n};"));
    let diff = lines(12, |n| format!("diff --git a/{0}.rs b/{0}.rs\n{body}", word(n)));
    assert_eq!(digest(&diff, Success).matches("diff --git").count(), 12);
    let code =
        lines(300, |n| format!("fn case{n}() {{\n    // error: it may fail\n    call();\n}}"));
    let code = digest(&code, Unknown);
    assert!(code.starts_with("1: fn case0() {") && code.len() < 1000, "{code}");
}

#[test]
fn the_level_of_a_json_line_is_a_label() {
    let entry = |level, message| format!(r#"{{"level":"{level}","msg":"{message}","error":null}}"#);
    let routine = lines(20_000, |_| entry("info", "served"));
    let text = format!("{routine}{}\n{routine}", entry("error", "unwritable"));
    for outcome in [Success, Failure, Unknown] {
        assert_shows(&digest(&text, outcome), &["unwritable"]);
    }
}

#[test]
fn a_failed_test_is_found_among_many_different_names_that_speak_of_errors() {
    let passing = lines(30_000, |n| format!("  ✓ reports an error {}", word(n)));
    assert_shows(&digest(&format!("{passing}  ✕ adds up\n{passing}"), Failure), &["✕ adds up"]);
}

#[test]
fn focus_favours_matching_lines_at_any_depth() {
    let filler = routine(10_000);
    let text = format!("{filler}Größe of the Cache is 12 MB\n{filler}error: it broke\n");
    assert!(!digest(&text, Failure).contains("Cache"));
    for focus in ["the cache", "GRÖßE", "module cache"] {
        assert_shows(&focused(&text, Failure, Some(focus)), &["10001: Größe", "error: it broke"]);
        assert_shows(&focused(&text, Success, Some(focus)), &["10001: Größe"]);
    }
    assert_eq!(focused(&text, Failure, Some("absent (")), digest(&text, Failure));
}

#[test]
fn declared_lines_count_without_any_word_of_alarm() {
    for outcome in [Failure, Unknown, Success] {
        let mut digester = Digester::new(None);
        digester.declare(10_001..=10_002, Severity::Error);
        digester.push(&format!("{0}the moon is full\n  and bright\n{0}", routine(10_000)));
        assert_shows(
            &digester.finish(outcome, BUDGET),
            &["10001: the moon is full\n10002:   and bright"],
        );
    }
}

#[test]
fn nothing_gives_nothing() {
    for outcome in [Success, Failure, Interrupted, Unknown] {
        assert_eq!(digest("", outcome), "");
        assert_eq!(digest("\n\n\n", outcome), "… 3 lines\n");
    }
}

#[test]
fn a_text_that_is_only_a_prefix_is_shown() {
    for outcome in [Success, Failure, Interrupted, Unknown] {
        assert_eq!(digest("[1]\n", outcome), "1: [1]\n");
    }
}

#[test]
fn a_diff_that_fails_by_being_one_shows_its_files() {
    let body = lines(60, |n| format!("+    return Err(\"error: case {n} failed\");"));
    let diff = lines(12, |n| format!("diff --git a/{0}.rs b/{0}.rs\n@@ -1 +1 @@\n{body}", word(n)));
    assert_eq!(digest(&diff, Failure).matches("diff --git").count(), 12);
    let then_a_build = format!("{diff}error: no linker\n{}", routine(20));
    assert_shows(&digest(&then_a_build, Failure), &["error: no linker"]);
}

#[test]
fn commits_show_their_subjects_and_code_its_definitions() {
    for files in [20, 2000] {
        let stat = lines(files, |n| format!(" src/{n}.rs | 2 +-"));
        let commit = |n| format!("commit {n:040}\nAuthor: A\n\n    Add {}\n\n{stat}", word(n));
        let history = digest(&lines(25, commit), Success);
        assert!(history.matches("    Add ").count() >= 24, "{history}");
    }
    let body = lines(30, |n| format!("    total += {n}"));
    let code = digest(&lines(15, |n| format!("def {}():\n{body}", word(n))), Success);
    assert_eq!(code.matches("def ").count(), 15, "{code}");
}

#[test]
fn a_log_with_times_shows_its_end() {
    let log = lines(3000, |n| format!("12:30:45 [Server  ] GET /{}", word(n)));
    let digest = digest(&log, Unknown);
    assert!(digest.contains("\n2997: ") && !digest.contains("\n5: "), "{digest}");
}

#[test]
fn a_refusal_with_no_label_is_found_far_from_the_end() {
    let copies = lines(9000, |n| format!("'in/{n}.png' -> 'out/{n}.png'"));
    for cause in ["cp: key.pem: Permission denied", "psql: connection refused", "mv: cannot stat x"]
    {
        assert_shows(&digest(&format!("{copies}{cause}\n{copies}"), Failure), &[cause]);
    }
}
