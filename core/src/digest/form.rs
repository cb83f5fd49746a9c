//! The traits that come from the form of a line: the marks and phrases that tools have in common.

use super::traits::*;

/// The traits that come from how a line starts and ends. `words` are those of its words.
pub fn form(text: &str, words: Traits) -> Traits {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let has = |parts: &[&str]| parts.iter().any(|part| text.contains(part));
    let bytes = text.as_bytes();
    let mut traits = match bytes[bytes.len() - 1] {
        b':' => OPENS,
        b'.' | b'?' | b'!' if !text.ends_with("..") => SENTENCE,
        _ => 0,
    };
    traits |= match bytes[0] {
        b'=' | b'-' | b'_' | b'*' | b'#' | b'!' if bytes.starts_with(&[bytes[0]; 4]) => RULE,
        b'-' if starts(&["--> "]) => SOURCE,
        b'+' | b'-' | b'@' | b'<' => DIFF,
        b'$' if starts(&["$ "]) => COMMAND,
        b'>' if starts(&[">  "]) || has(&[" | "]) => SOURCE,
        b'>' => COMMAND,
        b'|' | b'^' | b'~' => SOURCE,
        b'*' if starts(&["** ("]) || starts(&["** ", "*** "]) && words & ALARMS != 0 => LOUD,
        b'*' => ITEM,
        b'[' if starts(&["[+] ", "[PASS]", "[ OK ]", "[       OK ]"]) => PASS | PASSED,
        b'[' if starts(&["[-] "]) => FAIL | LOUD,
        b'E' if starts(&["E  "]) && has(&[" assert "]) => ERROR | ASSERT | LOUD,
        b'E' if starts(&["E  "]) => ERROR | COMPARE,
        b'#' if bytes.get(1).is_some_and(u8::is_ascii_digit) && has(&[" 0x"]) => FRAME,
        b'a' | b'b' | b'f' | b'F' if starts(&["at ", "by 0x", "from /", "File \""]) => FRAME,
        b'{' if has(&["\"level\":50", "\"level\":60"]) => ERROR | LOUD,
        b'0'..=b'9' => match text.trim_start_matches(|c: char| c.is_ascii_digit()).as_bytes() {
            [b')' | b'.', b' ', ..] | [b')'] => ITEM,
            [b' ', b'|', ..] | [b'|', ..] => SOURCE,
            [b':', b' ', ..] if has(&["::"]) => FRAME,
            [b':', b'0'..=b'9', rest @ ..] if !rest.iter().take(3).any(|&b| b == b':') => LOCATION,
            _ => 0,
        },
        0x80.. if starts(&["✓", "✔", "√", "✅"]) => PASS | PASSED,
        0x80.. if text == "● Console" => CHATTER,
        0x80.. if starts(&["×", "●", "⨯"]) => FAIL | LOUD,
        0x80.. if starts(&["❯ "]) && words & LOCATION != 0 => FRAME,
        0x80.. if starts(&["⚠"]) => WARNING | CAUTION,
        0x80.. if starts(&["──", "━━", "⎯⎯", "├─", "┌─", "└─"]) => RULE,
        _ => 0,
    };
    if words & LOUD == 0 && is_call(text) {
        traits |= FRAME;
    }
    if !text.is_ascii() && traits & PASSED == 0 {
        traits |= beyond_ascii(text, words);
    }
    if (traits | words) & (FRAME | LOCATION) != 0 && has(&RUNTIMES) {
        traits |= LIBRARY;
    }
    if words & (PROBLEM | FATAL) != 0 && words & WARNING == 0 && has(&UNLABELLED) {
        traits |= ERROR | LOUD;
    }
    if words & (ALARMS | ADVICE) != 0 && has(&RELAYS) {
        traits |= RELAY;
    }
    traits
}

/// The traits that come from a cross or a tick anywhere in a line, or from a label in another script.
fn beyond_ascii(text: &str, words: Traits) -> Traits {
    let labels = |labels: &[&str]| {
        let mut rests = labels.iter().filter_map(|label| text.split_once(label));
        rests.any(|(_, rest)| rest.starts_with([':', '：']))
    };
    if text.contains(['✗', '✘', '✕', '✖', '❌']) {
        FAIL | LOUD
    } else if text.contains(['✓', '✔', '✅']) && words & LOUD == 0 {
        PASS | PASSED
    } else if !text.contains([':', '：']) {
        0
    } else if labels(&["错误", "錯誤", "エラー", "오류", "ошибка"]) {
        ERROR | LOUD
    } else if labels(&["警告", "경고", "предупреждение"]) {
        WARNING | CAUTION
    } else {
        0
    }
}

/// Whether `text` starts with a file, a line and a column.
pub fn starts_with_place(text: &str) -> bool {
    let place = text.split(' ').next().unwrap_or(text);
    let parts = place.trim_end_matches([':', ')']).rsplit([':', '(', ',']);
    parts.take_while(|part| part.parse::<u32>().is_ok()).count() == 2
        && !text.ends_with(" from here")
}

/// Whether `text` is a function and then its place in brackets, or a place and then its function.
fn is_call(text: &str) -> bool {
    match text.as_bytes() {
        [.., b'\''] => text.contains(":in ") && !text.contains("': "),
        [.., b'0'..=b'9', b')'] => {
            text[..text.len() - 1].split_once(" (").is_some_and(|(name, place)| {
                let is_number = |part: &str| part.parse::<u32>().is_ok();
                let mut parts = place.rsplitn(3, ':');
                name.split(' ').count() <= 2
                    && parts.by_ref().take(2).all(is_number)
                    && parts.next().is_some_and(|file| !is_number(file) && !file.contains(' '))
            })
        }
        _ => false,
    }
}

/// What linkers and shells say in place of a label.
const UNLABELLED: [&str; 8] = [
    "undefined reference to",
    "Undefined symbols",
    "command not found",
    ": not found",
    ": No such file",
    ": Permission denied",
    "Segmentation fault",
    "(core dumped)",
];

/// Where the frames of language runtimes and test runners point.
const RUNTIMES: [&str; 14] = [
    "(node:",
    "__libc_",
    "internal/",
    "at java.",
    "at jdk.",
    "at sun.",
    "at scala.",
    "junit.",
    "/rustc/",
    "/gems/",
    "/lib/python",
    "/src/runtime/",
    "/src/testing/",
    "/usr/",
];

/// What build tools and package managers say after any failure.
const RELAYS: [&str; 13] = [
    "logging output",
    "/_logs/",
    "--stacktrace",
    "stacktraces are turned on",
    "] Error ",
    "ELIFECYCLE",
    "complete log",
    "[Help 1]",
    "e-run Maven",
    "full stack trace",
    "ore information about",
    "not a problem with",
    "Failed at the",
];
