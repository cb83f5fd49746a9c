//! Digests of made-up output in the forms that many tools share.

use super::*;

#[test]
fn diagnostics_with_no_label_fold_by_kind() {
    let unused = |n| format!("U1 `{}` imported but unused\n --> a.py:{n}:8\n  |\n", word(n));
    let text = lines(40, unused) + "U2 Undefined name `x`\n --> m.py:2:12\n\n" + &lines(40, unused);
    let arrows = digest(&text, Failure);
    assert_shows(&arrows, &["Undefined name `x`", "m.py:2:12", "similar]"]);
    assert!(arrows.matches("but unused").count() < 8, "{arrows}");

    let flood = lines(60, |n| format!("a.go:{n}:3: format has arg \"{}\" of wrong type", word(n)));
    let places = digest(&format!("{flood}b.go:4:2: lock passed by value\n{flood}"), Failure);
    assert!(places.contains("passed by value") && places.len() < 1000, "{places}");
}

#[test]
fn routine_lines_do_not_fill_the_budget() {
    let copies = lines(200, |n| format!("'{0}.png' -> 'out/{0}.png'", word(n)));
    let cause = "cp: 'key.pem' を stat できません: そのようなファイルはありません";
    let digest = digest(&format!("{copies}{cause}\n{copies}"), Failure);
    assert!(digest.contains(cause) && digest.len() < 1500, "{digest}");
    let merges = lines(80, |n| format!("Auto-merging {}.txt", word(n)));
    let digest = self::digest(&format!("{merges}CONFLICT in a.txt\n{merges}"), Failure);
    assert!(digest.contains("CONFLICT") && digest.len() < 1500, "{digest}");
}

#[test]
fn an_error_in_another_language_stands_out_from_warnings() {
    for (warning, error) in [("Warnung", "Fehler"), ("警告", "エラー")] {
        let warnings = lines(80, |n| format!("a.c:{n}:3: {warning}: Variable »v{n}« ist frei"));
        let cause = format!("m.c:1:27: {error}: »summe« fehlt hier");
        assert_shows(&digest(&format!("{warnings}{cause}\n{warnings}"), Failure), &[&cause]);
    }
}

#[test]
fn a_diff_inside_a_failed_run_is_a_failure_at_any_depth() {
    let (filler, diff) =
        (routine(9000), "--- wanted\n+++ got\n@@ -1 +1 @@\n-total 42\n+total 41\n");
    let text = format!("{filler}{diff}{filler}a.c:1:2: error: no tax\n");
    assert_shows(&digest(&text, Failure), &["-total 42", "+total 41", "no tax"]);
}

#[test]
fn a_traced_command_and_a_count_on_its_own_line_show() {
    let trace = lines(300, |n| format!("+ rm -f {}.tmp", word(n)));
    let text = format!("{trace}+ tar xf a.tar\ntar: a.tar: No such file or directory\n{trace}");
    assert_shows(&digest(&text, Failure), &["+ tar xf a.tar", "No such file"]);
    let text = format!("not ok 1 - sums\n{0}# fail 1\n{0}", routine(100));
    assert_shows(&digest(&text, Failure), &["# fail 1"]);
}

#[test]
fn a_warning_inside_a_failed_test_is_its_cause() {
    let passing = lines(200, |n| format!("=== RUN   T{n}\n--- PASS: T{n} (0.00s)"));
    let race = "=== RUN   TestCount\n==========\nWARNING: DATA RACE\nRead at 0x7f by goroutine 7:\n  \
                shop.Count()\n      /src/shop.go:6 +0x46\n--- FAIL: TestCount (0.05s)\n";
    let digest = digest(&format!("{race}{passing}FAIL\n"), Failure);
    assert_shows(&digest, &["DATA RACE", "shop.go:6", "--- FAIL: TestCount"]);
}

#[test]
fn messages_come_before_announcements_whatever_prefix_the_lines_have() {
    let names = lines(16, |n| format!("shop.py::test_{} FAILED {:>50}", word(n), "[ 50%]"));
    let details = lines(16, |n| {
        let (name, log) = (word(n), routine(10));
        format!("{0} test_{name} {0}\n\nE   KeyError: no {name} here\n\n{log}", "_".repeat(30))
    });
    for prefix in ["", "web:test: ", "#8 1.25 "] {
        let text: String =
            names.lines().chain(details.lines()).map(|line| format!("{prefix}{line}\n")).collect();
        let digest = digest(&text, Failure);
        assert_eq!(digest.matches("KeyError").count(), 16, "{digest}");
    }
}

#[test]
fn logfmt_messages_differ_and_show_after_their_long_fields() {
    let fields = "caller=server/handler.go trace=4bf92f3577b34da6 ".repeat(3);
    let entry = |level, message| format!("time=3 {fields}level={level} msg=\"{message}\"");
    let refused = lines(300, |_| entry("error", "connection refused"));
    let slow = lines(40, |n| entry("info", "slow query") + &format!(" table={}", word(n)));
    let text = format!("{refused}{}\n{refused}{slow}", entry("error", "disk full"));
    assert_shows(&digest(&text, Failure), &["disk full", "connection refused"]);
    let digest = focused(&text, Failure, Some("slow"));
    assert!(digest.contains("slow query") && !digest.contains("bytes]"), "{digest}");
}

#[test]
fn focus_on_a_test_shows_why_it_failed() {
    let test = |n| {
        let setup = lines(12, |step| format!("    step {step}"));
        format!("____ test_{}_case ____\n{setup}E   KeyError: {n} is absent", word(n))
    };
    let digest = focused(&lines(80, test), Failure, Some(&format!("test_{}_case", word(50))));
    assert_shows(&digest, &["KeyError: 50 is absent"]);
}

#[test]
fn tables_settings_and_code_that_speak_of_errors_are_no_logs() {
    let table = format!("id,item,status\n{}", lines(900, |n| format!("{n},{},ok", word(n))));
    let settings = lines(200, |n| format!("{}:\n  log:\n    level: error", word(n)));
    let code = lines(200, |n| {
        format!("def {}():\n    try:\n        run()\n    except KeyError:", word(n))
    });
    for text in [table, settings, code] {
        let digest = digest(&text, Success);
        assert!(digest.starts_with("1: ") && digest.contains("\n2: "), "{digest}");
    }
}

#[test]
fn a_crash_shows_its_first_own_frame_and_in_a_ci_step_what_came_before() {
    let library = lines(30, |n| format!("  File \"/usr/lib/python3/{n}.py\", line 5 in call"));
    let stack = format!("  File \"/src/shop.py\", line 3 in read\n{library}");
    let text =
        routine(200) + "Fatal Python error: Aborted\n\nCurrent thread (latest first):\n" + &stack;
    assert_shows(&digest(&text, Failure), &["shop.py\", line 3"]);
    let end = "Segmentation fault\n##[error]Process completed with exit code 139.\n";
    let text = lines(700, |n| format!("indexing shard {n}")) + end;
    assert_shows(&digest(&text, Failure), &["indexing shard 699"]);
}
