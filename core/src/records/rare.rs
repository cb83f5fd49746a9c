//! Finds what is unusual: values, types and fields that few records have.

use super::alarm::{is_alarming_flag, is_alarming_key, is_descriptive_key};
use super::paths::Path;
use super::sample::SightingId;
use super::sketch::shorten;
use super::stats::Type;
use super::values::Tally;

/// At most one in this many is rare.
const RARE_ONE_IN: u64 = 50;
/// The same, for something that sounds like a failure.
const ALARMING_ONE_IN: u64 = 4;

/// Something that few records have.
pub(super) struct Finding {
    /// The index of its path.
    pub path: usize,
    /// Says what it is, and how often it occurs.
    pub label: String,
    /// Where it was first seen.
    pub sighting: Option<SightingId>,
    pub is_alarming: bool,
    share: f64,
}

/// The findings, most notable first. What is no failure must also be rare among all the `records`.
pub(super) fn find(paths: &[Path], records: u64) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let stats = &*path.stats;
        let key = if path.key.is_empty() { paths[path.parent].key } else { path.key };
        let mut note =
            |what: &dyn Fn() -> String, count: u64, total: u64, sighting, is_alarming| {
                let is_rare = match is_alarming {
                    true => count * ALARMING_ONE_IN <= total,
                    false => count * RARE_ONE_IN <= total.min(records),
                };
                if is_rare {
                    let label = format!("{} {} in {count} of {total}", path.name, what());
                    let share = count as f64 / total as f64;
                    findings.push(Finding { path: index, label, sighting, is_alarming, share });
                }
            };
        // A list holds names, such as "error-context", more often than statuses.
        let is_name =
            |json: &str| path.key.is_empty() && json.contains(['-', '_']) && !json.contains(' ');
        let is_failure = |tally: &Tally| match tally.json.starts_with('"') {
            true => tally.is_alarming && !is_name(&tally.json),
            false => is_alarming_flag(key, &tally.json),
        };
        for values in [&stats.strings, &stats.others] {
            let (distinct, is_complete) = (values.counted_distinct(), values.is_complete());
            if is_complete && distinct * ALARMING_ONE_IN <= values.total() {
                // Among many values, some are always seldom seen.
                let few = distinct * RARE_ONE_IN <= values.total();
                for tally in values.ranked() {
                    let alarms = is_failure(tally);
                    let what = || format!("== {}", shorten(&tally.json, 40));
                    if few || alarms {
                        note(&what, tally.count, stats.count, tally.sighting, alarms);
                    }
                }
            } else if let Some(alarms) =
                values.alarms().filter(|first| is_failure(first) && !is_descriptive_key(key))
            {
                let what = || format!("sounds like a failure, as {},", shorten(&alarms.json, 40));
                note(&what, alarms.count, stats.count, alarms.sighting, true);
            }
        }
        let types = stats.types();
        for &kind in types.iter().skip(1) {
            let alarms = types[0] == Type::Null && is_alarming_key(path.key);
            let what = || format!("is {}", kind.name());
            note(&what, stats.of(kind), stats.count, stats.first(kind), alarms);
        }
        if let Some(total) = path.out_of.filter(|&total| total > stats.count && !path.is_partial) {
            let (what, first) = (|| "is present".to_owned(), stats.first(types[0]));
            note(&what, stats.count, total, first, is_alarming_key(key));
        }
    }
    let rank = |finding: &Finding| (!finding.is_alarming, paths[finding.path].depth);
    findings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.share.total_cmp(&b.share)));
    findings
}
