//! Finds words of alarm in raw text at the speed of a vector scan, and judges each by its form.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, MatchKind, packed};

/// How much a word suggests that its line reports a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    /// A warning.
    Warning = 1,
    /// A word such as "failed" in running text.
    Mention,
    /// A word used as a label, such as `error:` or `ERROR`.
    Label,
    /// A failed test, a crash or a failed step.
    Verdict,
}

use Alarm::{Label, Mention, Verdict, Warning};

/// Starts of words, with the alarm that each raises in running text and as a label. The scan looks
/// for what follows a `|`; the letter before it is checked afterwards, in either case.
const STEMS: [(&str, Alarm, Alarm); 32] = [
    ("e|rror", Mention, Label),
    ("RROR", Label, Label),
    ("ERR!", Label, Label),
    ("fail", Mention, Label),
    ("Fail", Mention, Verdict),
    ("FAIL", Verdict, Verdict),
    ("f|atal", Mention, Verdict),
    ("FATAL", Verdict, Verdict),
    ("CRITICAL", Verdict, Verdict),
    ("panic", Label, Verdict),
    ("e|xception", Mention, Label),
    ("@@ -", Mention, Mention),
    ("t|imed out", Label, Label),
    ("warn", Warning, Warning),
    ("Warn", Warning, Warning),
    ("WARN", Warning, Warning),
    ("not ok", Verdict, Verdict),
    ("not found", Mention, Label),
    ("No such", Label, Label),
    ("denied", Label, Label),
    ("refused", Mention, Label),
    ("c|annot ", Mention, Mention),
    ("Segmentation", Verdict, Verdict),
    ("Killed", Verdict, Verdict),
    ("Abort", Label, Verdict),
    ("undefined ref", Verdict, Verdict),
    ("e|xited with", Label, Label),
    ("✗ ", Verdict, Verdict),
    ("✕ ", Verdict, Verdict),
    ("✖ ", Verdict, Verdict),
    ("● ", Label, Label),
    ("❌ ", Verdict, Verdict),
];

/// No stem is longer than this.
pub const LONGEST_STEM: usize = 16;

enum Search {
    Vector(packed::Searcher),
    /// For processors without the vector instructions.
    Plain(AhoCorasick),
}

/// A search for the stems that can raise some alarm or a louder one.
struct Scanner {
    search: Search,
    stems: Vec<&'static (&'static str, Alarm, Alarm)>,
}

static ANY: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(Warning));
static VERDICTS: LazyLock<Scanner> = LazyLock::new(|| Scanner::new(Verdict));

impl Scanner {
    fn new(least: Alarm) -> Self {
        let wanted = || STEMS.iter().filter(|&&(_, _, as_label)| as_label >= least);
        let stems =
            || wanted().map(|&(stem, ..)| stem.split_once('|').map_or(stem, |(_, rest)| rest));
        let search = packed::Searcher::new(stems()).map(Search::Vector).unwrap_or_else(|| {
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::DFA)).match_kind(MatchKind::LeftmostFirst);
            Search::Plain(builder.build(stems()).expect("a few short patterns fit"))
        });
        Self { search, stems: wanted().collect() }
    }
}

/// The first alarm that lies within `range` of `text`, and where its stem is.
pub fn find(text: &[u8], range: Range<usize>) -> Option<(Alarm, Range<usize>)> {
    scan(&ANY, text, range)
}

/// As [`find`], but passes over the words that are never a [`Verdict`].
pub fn find_verdict(text: &[u8], range: Range<usize>) -> Option<(Alarm, Range<usize>)> {
    scan(&VERDICTS, text, range)
}

fn scan(scanner: &Scanner, text: &[u8], mut range: Range<usize>) -> Option<(Alarm, Range<usize>)> {
    while range.start < range.end {
        let found = match &scanner.search {
            Search::Vector(search) => search.find_in(text, range.clone().into()),
            Search::Plain(search) => search.find(Input::new(text).range(range.clone())),
        }?;
        let &(stem, in_text, as_label) = scanner.stems[found.pattern().as_usize()];
        if let [letter, b'|', ..] = stem.as_bytes()
            && text[..found.start()].last().is_some_and(|byte| !byte.eq_ignore_ascii_case(letter))
        {
            range.start = found.end();
            continue;
        }
        let tail = text[found.end()..].iter().take(8).take_while(|b| b.is_ascii_alphabetic());
        let word = found.start()..found.end() + tail.count();
        let labels = matches!(text.get(word.end), Some(b':' | b'[' | b']' | b'!'));
        if labels && !text[word.end..].starts_with(b"::") || is_level(text, word.clone()) {
            return Some((as_label, found.range()));
        }
        // Glued to other text, only a word in capitals stands out.
        let shouts = in_text >= Label && text.get(word.end) != Some(&b'_');
        if shouts || (word.end - found.end() <= 4 && !is_in_name(text, word.clone())) {
            return Some((in_text, found.range()));
        }
        range.start = word.end;
    }
    None
}

/// Whether `word`, perhaps less its first letter, is the level of a JSON or logfmt line.
#[inline]
pub fn is_level(text: &[u8], word: Range<usize>) -> bool {
    let before = &text[..word.start];
    let before = before.strip_suffix(b"e").unwrap_or(before);
    let keys: [&[u8]; 4] = [b"level=", b"vel\":\"", b"vel\": \"", b"erity\":\""];
    matches!(before.last(), Some(b'=' | b'"')) && keys.iter().any(|key| before.ends_with(key))
}

/// Whether the `word` of `text` is a part of an identifier, a path or a flag.
#[inline]
pub fn is_in_name(text: &[u8], word: Range<usize>) -> bool {
    let joins = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let before = match text.get(word.start.wrapping_sub(1)) {
        Some(b'_' | b'/' | b'\\') => true,
        Some(b'-' | b'.') => joins(word.start.wrapping_sub(2)),
        _ => false,
    };
    before
        || match text.get(word.end) {
            Some(b'_' | b'/' | b'\\') => true,
            Some(b'-' | b'.') => joins(word.end + 1),
            Some(b':') => text.get(word.end + 1) == Some(&b':'),
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alarm(text: &str) -> Option<Alarm> {
        find(text.as_bytes(), 0..text.len()).map(|(alarm, _)| alarm)
    }

    #[test]
    fn the_form_of_a_word_sets_its_alarm() {
        assert_eq!(alarm("an error came"), Some(Mention));
        assert_eq!(alarm("error[E0308]: mismatched types"), Some(Label));
        assert_eq!(alarm("test handles_error_3 ... FAILED"), Some(Verdict));
        assert_eq!(alarm(r#"{"level":"error","error":null}"#), Some(Label));
        assert_eq!(alarm("test handles_error_3 ... ok"), None);
        assert_eq!(alarm("mirror: a, catalog: b"), None);
        assert_eq!(alarm("cc src/error.c std::error::Report"), None);
    }

    #[test]
    fn stems_fit_the_overlap_between_pages() {
        assert!(STEMS.iter().all(|(stem, ..)| (4..=LONGEST_STEM).contains(&stem.len())));
    }
}
