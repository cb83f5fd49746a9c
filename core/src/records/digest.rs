//! Writes a profile as text for a reader with little room.

use std::ops::Range;

use super::line::lines;
use super::nesting::{self, Nesting};
use super::outline::outline;
use super::paths::Path;
use super::profile::Profile;
use super::rare::{self, Finding};
use super::sample::{Sighted, SightingId};
use super::sketch::abridge;
use super::stats::Type;
use crate::json::{escaped_len, prefix_within};

/// How many rare records are shown.
const MAX_RARE: usize = 3;

impl Profile {
    /// One line a path, then samples, in at most `budget` bytes of a JSON string.
    pub fn digest(&self, budget: usize) -> String {
        let paths = self.paths();
        let (main, nesting) = (self.main_paths(&paths), nesting::find(&paths));
        let records = paths[main.clone()].first();
        let mut findings = rare::find(&paths, records.map_or(0, |path| path.stats.count));
        findings.retain(|finding| {
            let path = finding.path;
            finding.is_alarming || (main.contains(&path) && nesting[path] == Nesting::New)
        });

        let (heading, lines) = (self.heading(&paths, records), lines(&paths, &nesting));
        let room = budget.saturating_sub(cost(&heading));
        let all_lines: usize = lines.iter().flatten().map(|line| cost(line)).sum();
        // The shape matters more than a sample, unless the sample shows that something failed.
        let least = if findings.iter().any(|finding| finding.is_alarming) { 3 } else { 7 };
        let sample_room = room.saturating_sub(all_lines).clamp(room / least, room * 2 / 3);
        let usual = records.and_then(|path| {
            let is_container = |kind: &Type| matches!(kind, Type::Object | Type::Array);
            path.stats.first(path.stats.types().into_iter().find(is_container)?)
        });
        let (samples, notable) = self.samples(&findings, usual, sample_room);
        let room = room - escaped_len(&samples);
        let lines = outline(&paths, &lines, &main, &notable, self.has_unlisted_paths(&paths), room);
        prefix_within(format!("{heading}\n{lines}{samples}").trim_end(), budget).to_owned()
    }

    /// The paths of the records, or of the items of the document's largest array or map.
    fn main_paths(&self, paths: &[Path]) -> Range<usize> {
        if !self.is_document {
            return 0..paths.len();
        }
        let is_items = |path: &Path| path.key.is_empty() && paths[path.parent].stats.count == 1;
        let all = paths.iter().enumerate().skip(1).filter(|(_, path)| is_items(path));
        let Some((start, items)) = all.rev().max_by_key(|(_, path)| path.weight) else {
            return 0..0;
        };
        let below = paths[start + 1..].iter().take_while(|path| path.depth > items.depth).count();
        start..start + 1 + below
    }

    fn heading(&self, paths: &[Path], records: Option<&Path>) -> String {
        match records {
            _ if !self.is_document => {
                format!("Records: {}. Paths in each of .[], with counts:", self.record_count())
            }
            Some(items) => format!(
                "One JSON document; its largest {} is {} ({}). Paths, with counts:",
                if paths[items.parent].keys.is_some() { "map" } else { "array" },
                prefix_within(&items.name, 120),
                items.stats.count,
            ),
            None => "One JSON document. Paths, with counts:".to_owned(),
        }
    }

    /// The sample lines, and the paths that they speak of.
    fn samples(
        &self,
        findings: &[Finding],
        usual: Option<SightingId>,
        mut room: usize,
    ) -> (String, Vec<usize>) {
        let sample_of = |sighting: Option<SightingId>| self.shared.samples.get(sighting?);
        let same = |a: Option<Sighted>, b: Option<Sighted>| {
            a.zip(b).is_some_and(|(a, b)| a.0.place == b.0.place)
        };
        let mut wanted: Vec<(Option<&Finding>, Option<Sighted>)> = Vec::new();
        for finding in findings {
            let sample = sample_of(finding.sighting);
            let repeats = wanted.iter().any(|&(other, its)| {
                same(sample, its)
                    || (!finding.is_alarming && other.is_some_and(|o| o.path == finding.path))
            });
            if wanted.len() < MAX_RARE && !repeats {
                wanted.push((Some(finding), sample));
            }
        }
        let usual = sample_of(usual).filter(|(sample, _)| sample.json.is_some());
        if usual.is_some() && !wanted.iter().any(|&(_, its)| same(usual, its)) {
            // With little room, a record that failed matters more than a usual one.
            let urgent = findings.first().is_some_and(|finding| finding.is_alarming);
            wanted.insert(usize::from(urgent), (None, usual));
        }

        let (mut lines, mut notable) = (Vec::new(), Vec::new());
        for (index, &(finding, sample)) in wanted.iter().enumerate() {
            let mut line = finding.map_or("Sample".to_owned(), |f| format!("Rare: {}", f.label));
            if let Some((sample, _)) = sample {
                line.extend([", ", &sample.place]);
            }
            let least = if index == 0 && finding.is_some() { 700 } else { 420 };
            let share = (room / (wanted.len() - index)).max(room.min(least)).min(700);
            let json = sample.and_then(|(sample, focus)| {
                abridge(sample.json.as_deref()?, focus, share.checked_sub(cost(&line) + 2)?)
            });
            match json.filter(|json| finding.is_some() || !is_hollow(json)) {
                Some(json) => line.extend([": ", &json]),
                None if finding.is_some() && cost(&line) <= room => {}
                None => continue,
            }
            room -= cost(&line);
            lines.push(line + "\n");
            notable.extend(finding.map(|finding| finding.path));
        }
        lines.sort_by_key(|line| line.starts_with("Rare"));
        (lines.concat(), notable)
    }
}

/// Whether a sketch is so cut that it shows nothing.
fn is_hollow(json: &str) -> bool {
    json.len() < 48 && json.contains("\"…\"")
}

/// What a line takes in a JSON string, with its newline.
pub(super) fn cost(line: &str) -> usize {
    escaped_len(line) + 2
}
