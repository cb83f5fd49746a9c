//! Finds what is unusual: values, types and fields that few records have.

use super::paths::Path;
use super::sample::{SampleId, shorten};

/// At most one in this many is rare.
const RARE_ONE_IN: u64 = 50;
/// The same, for something that sounds like a failure.
const ALARMING_ONE_IN: u64 = 4;

/// Starts of words that make a finding matter more than one that is merely rarer.
const ALARMS: [&str; 11] = [
    "error",
    "fail",
    "fatal",
    "panic",
    "crash",
    "critical",
    "exception",
    "timeout",
    "denied",
    "invalid",
    "warn",
];

/// Something that few records have.
pub(super) struct Finding {
    /// The index of its path.
    pub path: usize,
    /// Says what it is, and how often it occurs.
    pub label: String,
    /// The first record that has it.
    pub sample: Option<SampleId>,
    pub is_alarming: bool,
    share: f64,
}

/// The findings, most notable first.
pub(super) fn find(paths: &[Path]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let (stats, name) = (&path.stats, &path.name);
        let mut note = |what: String, count: u64, total: u64, sample, telling: &str| {
            let is_alarming = is_alarming(telling);
            if count * if is_alarming { ALARMING_ONE_IN } else { RARE_ONE_IN } <= total {
                let label = format!("{what} in {count} of {total}");
                let share = count as f64 / total as f64;
                findings.push(Finding { path: index, label, sample, is_alarming, share });
            }
        };
        for values in stats.counted().filter(|values| values.distinct() * 4 <= stats.count) {
            // Among many values, some are always seldom seen.
            let few = values.distinct() * RARE_ONE_IN <= stats.count;
            for tally in values.ranked().into_iter().filter(|tally| few || is_alarming(&tally.json))
            {
                let what = format!("{name} == {}", shorten(&tally.json, 40));
                note(what, tally.count, stats.count, tally.sample, &tally.json);
            }
        }
        let types = stats.types();
        for &kind in types.iter().skip(1) {
            let what = format!("{name} is {}", kind.name());
            let key = if kind.name() == "null" { "" } else { last_key(name) };
            note(what, stats.of(kind), stats.count, stats.sample_of(kind), key);
        }
        if let (Some(total), Some(&kind)) = (path.out_of, types.first()) {
            let what = format!("{name} is present");
            note(what, stats.count, total, stats.sample_of(kind), last_key(name));
        }
    }
    let rank = |finding: &Finding| (!finding.is_alarming, paths[finding.path].depth);
    findings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.share.total_cmp(&b.share)));
    findings
}

fn last_key(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// A status is a word or a few. In a longer text, such a word is more often about something else.
fn is_alarming(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let alarms = |word: &str| {
        ["err", "timed"].contains(&word)
            || word.ends_with("error")
            || ALARMS.iter().any(|alarm| word.starts_with(alarm))
    };
    words.clone().take(2).any(alarms) || (words.clone().count() <= 4 && words.clone().any(alarms))
}
