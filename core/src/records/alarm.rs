//! Tells the values and keys that sound like a failure.

/// How much of a value is looked at. A message says early that something went wrong.
const HEAD_BYTES: usize = 64;

#[rustfmt::skip]
const WORDS: [&str; 20] = [
    "err", "error", "errored", "fail", "failed", "failing", "failure", "fatal", "panic", "panicked",
    "crash", "crashed", "critical", "exception", "timeout", "timed", "denied", "invalid", "warn",
    "warning",
];

/// Each of [`WORDS`] holds one of these.
const STEMS: [&[u8]; 12] = [
    b"err", b"fail", b"fata", b"pani", b"cras", b"crit", b"xcep", b"meou", b"imed", b"deni",
    b"inva", b"warn",
];

/// A shift-and automaton over [`STEMS`], with one bit for each of their letters.
struct Sieve {
    letters: [u64; 256],
    firsts: u64,
    lasts: u64,
}

static SIEVE: Sieve = {
    let mut sieve = Sieve { letters: [0; 256], firsts: 0, lasts: 0 };
    let (mut stem, mut bit) = (0, 1);
    while stem < STEMS.len() {
        sieve.firsts |= bit;
        let mut at = 0;
        while at < STEMS[stem].len() {
            sieve.letters[STEMS[stem][at] as usize] |= bit;
            sieve.letters[STEMS[stem][at].to_ascii_uppercase() as usize] |= bit;
            (at, bit) = (at + 1, bit << 1);
        }
        sieve.lasts |= bit >> 1;
        // The spare bit keeps a stem's end from carrying into the next stem.
        (stem, bit) = (stem + 1, bit << 1);
    }
    sieve
};

/// Whether a JSON string is a status such as `"TIMED_OUT"`, or a message such as `"build failed"`.
/// This is asked of every string, and nearly all stop at the sieve.
#[inline]
pub(super) fn is_alarming(json: &str) -> bool {
    let (mut state, mut seen) = (0, 0);
    for &byte in &json.as_bytes()[..json.len().min(HEAD_BYTES)] {
        state = (state * 2 + SIEVE.firsts) & SIEVE.letters[usize::from(byte)];
        seen |= state;
    }
    seen & SIEVE.lasts != 0 && has_alarming_word(json)
}

fn has_alarming_word(json: &str) -> bool {
    let head = &json[..json.floor_char_boundary(HEAD_BYTES)];
    // What follows a backslash is the letter of an escape.
    let mut words = head.split('\\').flat_map(|part| part.get(1..).unwrap_or(part).split(' '));
    let is_status = head.len() == json.len() && !head.contains([' ', '.', '/', '@']);
    let mut is_denied = false;
    words.any(|word| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let alarms = word.ends_with("Error")
            || word.ends_with("Exception")
            || word.split(|c| c == ':' || (is_status && !char::is_alphabetic(c))).any(is_word);
        let denies = ["0", "no", "No", "without"].contains(&word);
        !std::mem::replace(&mut is_denied, denies) && alarms
    })
}

fn is_word(word: &str) -> bool {
    WORDS.iter().any(|alarm| alarm.eq_ignore_ascii_case(word))
}

/// Whether a key, such as `"errors"` or `"lastFailure"`, names something that went wrong.
pub(super) fn is_alarming_key(key: &str) -> bool {
    let key = key.trim_matches('"').to_ascii_lowercase();
    let is_in = |word: &&str| key == *word || (word.len() > 3 && key.contains(word));
    WORDS.iter().filter(|word| !word.starts_with("time")).any(is_in)
}

/// Whether a boolean or a number under `key` reports a failure, as `"ok":false` does.
pub(super) fn is_alarming_flag(key: &str, json: &str) -> bool {
    let name = || key.replace(['"', '_', '-'], "").to_ascii_lowercase();
    match json {
        "true" => is_alarming_key(key) || name() == "timedout",
        "false" => ["ok", "success", "succeeded", "passed", "healthy", "valid"].contains(&&*name()),
        _ => json != "0" && ["exitcode", "exitstatus", "returncode"].contains(&&*name()),
    }
}

/// Whether the values under `key` say what a thing is, and not how it went.
pub(super) fn is_descriptive_key(key: &str) -> bool {
    let key = key.trim_matches('"').to_ascii_lowercase();
    ["name", "id", "title", "summary", "description", "doc", "keywords"].contains(&&*key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn statuses_and_messages_alarm_and_names_do_not() {
        let says = |text: &str| is_alarming(&serde_json::to_string(text).unwrap());
        let messages = "TIMED_OUT|TypeError: x|GET /a failed.|ok\n\tFAIL\n|[warn] é|error:full";
        for text in WORDS.into_iter().chain(messages.split('|')) {
            assert!(says(text), "{text}");
        }
        let names =
            "errors|src/error.rs|thiserror|TestErrors|MIT WITH LLVM-exception|0 failed|é\"é";
        for text in names.split('|') {
            assert!(!says(text), "{text}");
        }
    }
}
