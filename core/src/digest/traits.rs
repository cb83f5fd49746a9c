//! Describes one line by the classes of its words and by its form.

use super::alarm::{is_in_name, is_level};
use super::form::{form, starts_with_place};
use super::lexicon::{self, ends_with, key};

/// A set of the constants of this module.
pub type Traits = u64;

macro_rules! traits {
    ($($name:ident $doc:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $(#[doc = $doc] pub const $name: Traits = 1 << Bit::$name as u32;)*
        /// How many traits there are.
        pub const COUNT: usize = [$($name),*].len();
    };
}

traits! {
    ERROR "Has a word for an error."
    FAIL "Has a word for a failure."
    FATAL "Has a word for a crash."
    EXCEPTION "Names an exception."
    ASSERT "Speaks of an assertion or an expectation."
    COMPARE "Compares values."
    PROBLEM "Says that something is missing or wrong."
    NEGATION "Has a negation."
    TIMEOUT "Speaks of a timeout."
    WARNING "Speaks of a warning."
    PASS "Speaks of success."
    PROGRESS "Reports routine work."
    ADVICE "Asks for something."
    NOTE "Is a note or a hint."
    TEST "Speaks of tests."
    CHATTER "Has a low log level, or reports a skip."
    CAUSE "Gives a cause."
    LOUD "Uses a word of failure as a label, as `error:` and `FAILED` do."
    CAUTION "Uses a word of warning as a label."
    PASSED "Reports one test or step as passed or skipped."
    DIAGNOSTIC "Says something of a place in a file, in the form that compilers and linters use."
    ASIDE "Is labelled as a note or a hint, and so goes with the message above it."
    LOCATION "Has a file and a line number."
    FRAME "Is a stack frame."
    LIBRARY "Points into a dependency or a runtime."
    EXIT "Reports an exit code other than 0."
    TOTALS "Counts tests, errors or warnings."
    DIFF "Starts as a line of a diff does."
    COMMAND "Echoes a command."
    SOURCE "Quotes source code, or points at it."
    RULE "Starts with a row of one sign."
    ITEM "Starts with a number or a bullet."
    BLANK "Is empty."
    URL "Has a web address."
    PATH "Has a path."
    OPENS "Ends in a colon."
    SENTENCE "Ends as a sentence does."
    RELAY "Only passes on the failure of another program, or gives stock advice."
    STEP_START "Starts a step of a CI job."
    STEP_PASSED "Shows that the step above it passed."
    STEP_FAILED "Ends a step that failed."
    SETUP "Is the CI runner's own text."
    IN_REPORT "Is the headline or a detail of a report."
    IN_FAILED_STEP "Is in a step that failed. A text without steps is one such step."
}

/// The classes of words that speak of a failure.
pub const ALARMS: Traits = ERROR | FAIL | FATAL | EXCEPTION;

/// What a line is like.
#[derive(Clone, Copy, Debug, Default)]
pub struct Description {
    /// Its traits.
    pub traits: Traits,
    /// A hash of its letters.
    pub wording: u64,
    /// A hash of its first word and its punctuation, which one format string tends to fix.
    pub pattern: u64,
    /// How many plain words it has, outside names and paths.
    pub words: u8,
}

/// Describes `text`, a line without its indentation and its time stamp.
pub fn describe(text: &str) -> Description {
    if text.is_empty() {
        return Description { traits: BLANK, ..Description::default() };
    }
    let mut line = read_words(text.as_bytes());
    line.traits |= form(text, line.traits);
    if line.traits & (SOURCE | FRAME | ASIDE) != 0 {
        line.traits &= !(LOUD | CAUTION | TOTALS);
    } else if line.traits & LOCATION != 0 && line.words > 1 && starts_with_place(text) {
        line.traits |= DIAGNOSTIC;
    } else if text.starts_with("E  ") && line.traits & (CAUTION | PROBLEM) != 0 {
        line.traits = line.traits & !CAUTION | LOUD;
    }
    if line.traits & PASSED != 0 && line.traits & TOTALS == 0 {
        // The name of a test that passed can hold any word.
        line.traits &= !(ALARMS | LOUD | CAUTION | WARNING | ASSERT | COMPARE | PROBLEM | TIMEOUT);
    }
    line
}

fn read_words(text: &[u8]) -> Description {
    let mut line = Description::default();
    let (mut at, mut previous, mut is_worded) = (0, 0, false);
    while at < text.len() {
        if !text[at].is_ascii_alphabetic() {
            line.traits |= sign(text, at);
            if !matches!(text[at], b'0'..=b'9' | b'_' | b'-' | b'.' | b'/' | b' ' | 0x80..) {
                line.pattern = line.pattern.rotate_left(7) ^ u64::from(text[at]);
            }
            at += 1;
            continue;
        }
        let (start, mut word) = (at, 0);
        while at < text.len() && text[at].is_ascii_alphabetic() {
            word = lexicon::extend(word, text[at]);
            at += 1;
        }
        line.wording = (line.wording ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        let class = lexicon::class(word);
        let in_name = is_in_name(text, start..at);
        if !is_worded && (!in_name || start == 0 && text.contains(&b' ')) {
            is_worded = true;
            line.pattern = line.pattern.rotate_left(7) ^ word;
        }
        line.words += u8::from(!in_name);
        if class == NOTE && at - start == 4 && text.get(at) == Some(&b':') && line.words <= 2 {
            line.traits |= if line.traits & (LOUD | CAUTION) == 0 { ASIDE } else { 0 };
        }
        let shown = match class {
            0 => unlisted_word(text, at, word, previous),
            _ if in_name => 0,
            _ => listed_word(text, start, at, class),
        };
        // A failure stays one if its message is a warning's.
        line.traits |= if line.traits & LOUD == 0 { shown } else { shown & !CAUTION };
        previous = word;
    }
    line
}

/// What the byte at `at`, which is no letter, shows.
fn sign(text: &[u8], at: usize) -> Traits {
    match text[at] {
        b'/' if text[at..].starts_with(b"//") && text[..at].ends_with(b":") => URL,
        b'/' | b'\\' => PATH,
        b':' | b'(' => {
            let after = text[at + 1..].strip_prefix(b"[").unwrap_or(&text[at + 1..]);
            let numbered = after.first().is_some_and(u8::is_ascii_digit);
            let letters = text[..at].iter().rev().take(7).take_while(|b| b.is_ascii_alphabetic());
            let dot = || {
                let letters = letters.clone().count();
                letters > 0 && text[..at - letters].ends_with(b".")
            };
            if numbered && dot() { LOCATION } else { 0 }
        }
        _ => 0,
    }
}

/// What a word that is not in the lexicon and ends at `end` shows, alone or with the one before.
fn unlisted_word(text: &[u8], end: usize, word: u64, previous: u64) -> Traits {
    let after = &text[end..];
    let number = || after.iter().take(3).find(|b| b.is_ascii_digit());
    let label =
        |label| if after.starts_with(b":") && !after.starts_with(b"::") { label } else { 0 };
    let ends_name = || matches!(after.first(), None | Some(b':' | b' ' | b')' | b']'));
    if ends_with(word, const { key("error") }) && text[end - 5] == b'E'
        || ends_with(word, const { key("exception") })
    {
        let is_code = previous == const { key("except") };
        return if ends_name() && !is_code { EXCEPTION | label(LOUD) } else { 0 };
    }
    if ends_with(word, const { key("warning") }) {
        return label(WARNING | CAUTION);
    }
    const LINE: u64 = key("line");
    const CODE: u64 = key("code");
    const STATUS: u64 = key("status");
    const WITH: u64 = key("with");
    const FOUND: u64 = key("found");
    const SUCH: u64 = key("such");
    const MODULES: u64 = key("modules");
    const PACKAGES: u64 = key("packages");
    let after_any = |words: &[u64]| words.contains(&previous);
    match word {
        LINE if number().is_some() => LOCATION,
        CODE | STATUS | WITH
            if after_any(&const { [key("exit"), key("exited"), key("with"), key("error")] })
                && number().is_some_and(|&digit| digit != b'0') =>
        {
            EXIT
        }
        FOUND | SUCH if after_any(&const { [key("not"), key("no")] }) => PROBLEM,
        MODULES | PACKAGES if after_any(&const { [key("node"), key("site"), key("dist")] }) => {
            LIBRARY
        }
        _ => 0,
    }
}

/// What the word of `class` from `start` to `end` shows, given what stands around it.
fn listed_word(text: &[u8], start: usize, end: usize, class: Traits) -> Traits {
    let (before, word, after) = (&text[..start], &text[start..end], &text[end..]);
    if class & (ALARMS | WARNING | PASS | TEST | PROBLEM) == 0 {
        let is_skipped =
            matches!(word, b"SKIPPED" | b"SKIP") || word == b"skipped" && before.ends_with(b".. ");
        return if is_skipped { class | PASSED } else { class };
    }
    if let Some(is_zero) = count_beside(before, word, after) {
        return if is_zero { TOTALS | PASS } else { TOTALS | class };
    }
    let capitals = word.iter().all(u8::is_ascii_uppercase);
    let bare = |text: &[u8]| !text.iter().any(u8::is_ascii_alphabetic);
    if class == PASS {
        let dotted = before.ends_with(b".. ") || before.ends_with(b"..");
        let dotted = dotted || capitals && (before.ends_with(b"  ") || after.starts_with(b"  "));
        let stands_alone = (capitals || word == b"ok") && (bare(before) || bare(after));
        let is_verdict = (dotted || stands_alone) && !before.ends_with(b"not ");
        return if is_verdict {
            PASS | PASSED
        } else if before == b"not " {
            FAIL | LOUD
        } else {
            PASS
        };
    }
    let is_label = capitals
        || matches!(after.first(), Some(b':' | b'[' | b']' | b'!'))
        || after.starts_with(b" at ") && word[0].is_ascii_uppercase()
        || before.ends_with(b": ") && class & (ERROR | WARNING) != 0
        || before.ends_with(b"  ") && after.starts_with(b"  ")
        || before.ends_with(b"..")
        || start == 0 && after.starts_with(b" ") && word.len() > 3
        || word == b"panicked"
        || is_level(text, start..end);
    match class {
        WARNING if is_label => class | CAUTION,
        _ if is_label && class & ALARMS != 0 => class | LOUD,
        _ => class,
    }
}

/// If a word is counted, as in `3 failed` or `Failures: 3`, whether the count is zero.
fn count_beside(before: &[u8], word: &[u8], after: &[u8]) -> Option<bool> {
    let digits =
        |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|b| b.is_ascii_digit()).count();
    let plural = word.ends_with(b"s") || word.ends_with(b"ed");
    if let Some(after) = after.strip_prefix(b": ").or(after.strip_prefix(b"=")).filter(|_| plural) {
        let after = after.trim_ascii_start();
        let (number, rest) = after.split_at(digits(&mut after.iter()));
        if !number.is_empty() && matches!(rest.first(), None | Some(b',' | b')' | b' ')) {
            return Some(number == b"0");
        }
    }
    // A summary may give each count a line, as in `# fail 2`.
    let number = after.strip_prefix(b":").unwrap_or(after).trim_ascii_start();
    if matches!(word, b"fail" | b"pass")
        && (1..after.len()).contains(&number.len())
        && number.iter().all(u8::is_ascii_digit)
        && !before.iter().any(u8::is_ascii_alphanumeric)
    {
        return Some(number == b"0");
    }
    let before = before.strip_suffix(b" ")?;
    if before.ends_with(b"no") || before.ends_with(b"No") {
        return (plural && !word.starts_with(b"test")).then_some(true);
    }
    let (rest, number) = before.split_at(before.len() - digits(&mut before.iter().rev()));
    let counts =
        word[1..].iter().all(u8::is_ascii_lowercase) && (plural || !after.starts_with(b":"));
    let stands_alone = matches!(rest.last(), None | Some(b' ' | b'(' | b'['));
    (counts && stands_alone && !number.is_empty()).then_some(number == b"0")
}
