//! Finds secrets in bytes.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input, Match, MatchKind, packed};

use super::strip;

/// A line of a secret is a secret by itself from this length. Shorter ones, such as `}`, are not.
const MIN_LINE: usize = 8;

/// Every form in which the secrets are sought.
#[derive(Debug)]
pub struct Secrets {
    /// Sorted.
    forms: Vec<String>,
    longest: usize,
    first_bytes: [bool; 256],
    searcher: Searcher,
}

/// The automaton picks its own prefilter, often one that stops at every other letter of a log. So
/// the vector search is asked for by name, and the automaton takes the sets that it refuses.
#[derive(Debug)]
enum Searcher {
    Few(packed::Searcher),
    Many(AhoCorasick),
}

impl Searcher {
    fn new(forms: &[String]) -> Self {
        let mut few =
            packed::Config::new().match_kind(packed::MatchKind::LeftmostLongest).builder();
        few.extend(forms).build().map(Self::Few).unwrap_or_else(|| {
            let many = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                // A DFA for a private key takes megabytes.
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .build(forms);
            Self::Many(many.expect("secrets take less than a gigabyte"))
        })
    }

    fn find(&self, bytes: &[u8], from: usize) -> Option<Match> {
        match self {
            Self::Few(few) => few.find_in(bytes, (from..bytes.len()).into()),
            Self::Many(many) => many.find(Input::new(bytes).range(from..)),
        }
    }
}

impl Secrets {
    /// `None` if there is nothing to seek.
    pub fn new(secrets: &[String]) -> Option<Self> {
        let mut forms: Vec<String> = secrets.iter().flat_map(|secret| forms(secret)).collect();
        forms.retain(|form| !form.is_empty());
        forms.sort_unstable();
        forms.dedup();
        let longest = forms.iter().map(String::len).max()?;
        let mut first_bytes = [false; 256];
        for form in &forms {
            first_bytes[usize::from(form.as_bytes()[0])] = true;
        }
        let searcher = Searcher::new(&forms);
        Some(Self { forms, longest, first_bytes, searcher })
    }

    /// Whether `bytes` holds a secret.
    pub fn occur_in(&self, bytes: &[u8]) -> bool {
        self.searcher.find(bytes, 0).is_some()
    }

    /// Reports the longest secret at each place where one starts, overlaps included.
    ///
    /// Unless these are the `last` bytes, it stops where more bytes could complete a secret.
    /// Returns where it stopped.
    pub fn find(&self, bytes: &[u8], last: bool, mut report: impl FnMut(Range<usize>)) -> usize {
        let stop = if last { bytes.len() } else { self.undecided(bytes) };
        let mut from = 0;
        while from < stop
            && let Some(found) = self.searcher.find(bytes, from)
            && found.start() < stop
        {
            report(found.range());
            from = found.start() + 1;
        }
        stop
    }

    /// The first place from which the rest of `bytes` is the start of a longer secret.
    fn undecided(&self, bytes: &[u8]) -> usize {
        let starts_secret = |at: &usize| {
            let rest = &bytes[*at..];
            self.first_bytes[usize::from(rest[0])] && {
                let next = self.forms.partition_point(|form| form.as_bytes() <= rest);
                self.forms.get(next).is_some_and(|form| form.as_bytes().starts_with(rest))
            }
        };
        let first = bytes.len().saturating_sub(self.longest - 1);
        (first..bytes.len()).find(starts_secret).unwrap_or(bytes.len())
    }
}

/// The secret as given, as it shows, inside a JSON string, and line by line.
fn forms(secret: &str) -> Vec<String> {
    // A secret that was read from a file ends in a line break, which programs seldom print.
    let secret = secret.trim_matches(['\r', '\n']);
    let shown = strip(secret);
    let json = serde_json::Value::from(secret).to_string();
    let json = &json[1..json.len() - 1];
    let lines = shown.lines().map(str::trim).filter(|line| line.len() >= MIN_LINE);
    let forms = [secret, &shown, json].into_iter().chain(lines).map(String::from);
    forms.chain(dialects(json)).collect()
}

/// The inside of a JSON string, as the common encoders that escape more than they must write it.
fn dialects(json: &str) -> [String; 5] {
    let spell = |extra: &str, only_ascii: bool, upper: bool| {
        let mut out = String::with_capacity(json.len());
        for c in json.chars() {
            if !(extra.contains(c) || only_ascii && c > '~') {
                out.push(c);
                continue;
            }
            for unit in c.encode_utf16(&mut [0; 2]) {
                out += &if upper { format!("\\u{unit:04X}") } else { format!("\\u{unit:04x}") };
            }
        }
        out
    };
    let (python, go) = (spell("", true, false), spell("<>&", false, false));
    let (php, gson) = (python.replace('/', "\\/"), spell("<>&'=", false, false));
    let dotnet = spell("<>&'+`", true, true).replace("\\\"", "\\u0022");
    [python, go, php, gson, dotnet]
}
