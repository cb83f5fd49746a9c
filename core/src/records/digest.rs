//! Writes a profile as text for a reader with little room.

use super::line::describe;
use super::outline::outline;
use super::paths::Path;
use super::profile::{Profile, ROOT};
use super::rare::{self, Finding};
use super::sample::{SampleId, abridge};
use crate::json::{escaped_len, prefix_within};

/// How many rare records are shown.
const MAX_RARE: usize = 3;

impl Profile {
    /// One line a path, then samples, in at most `budget` bytes of a JSON string.
    pub fn digest(&self, budget: usize) -> String {
        let paths = self.paths();
        let (main, sampled) = self.main_array(&paths);
        let mut findings = rare::find(&paths);
        let in_main = |finding: &Finding| main.contains(&finding.path);
        findings.retain(|finding| finding.is_alarming || in_main(finding));

        let heading = self.heading(&paths, &main);
        let room = budget.saturating_sub(cost(&heading));
        let all_lines: usize = paths.iter().map(|path| cost(&describe(path))).sum();
        // The shape matters more than a sample, unless the sample shows that something failed.
        let least = if findings.iter().any(|finding| finding.is_alarming) { 3 } else { 7 };
        let sample_room = room.saturating_sub(all_lines).clamp(room / least, room * 2 / 3);
        let (samples, notable) = self.samples(&findings, sampled, sample_room);
        let room = room - escaped_len(&samples);
        let lines = outline(&paths, &main, &notable, self.has_unlisted_paths(), room);
        prefix_within(format!("{heading}\n{lines}{samples}").trim_end(), budget).to_owned()
    }

    /// The paths of the records, or of the document's largest array, and the node of its samples.
    fn main_array(&self, paths: &[Path]) -> (std::ops::Range<usize>, Option<u32>) {
        if !self.is_document {
            return (0..paths.len(), Some(ROOT));
        }
        let is_elements = |path: &Path| {
            let parent = self.node(self.node(path.nodes[0]).parent);
            path.depth > 0 && parent.elements == path.nodes[0] && parent.stats.count == 1
        };
        let arrays = paths.iter().enumerate().filter(|(_, path)| is_elements(path));
        let Some((start, array)) = arrays.rev().max_by_key(|(_, path)| path.weight) else {
            return (0..0, None);
        };
        let below = paths[start + 1..].iter().take_while(|path| path.depth > array.depth).count();
        (start..start + 1 + below, Some(array.nodes[0]))
    }

    fn heading(&self, paths: &[Path], main: &std::ops::Range<usize>) -> String {
        match paths[main.clone()].first() {
            _ if !self.is_document => {
                format!("Records: {}. Paths in each, with counts:", self.record_count())
            }
            Some(array) => format!(
                "One JSON document; its largest array is {} ({}). Paths, with counts:",
                prefix_within(&array.name, 120),
                array.stats.count,
            ),
            None => "One JSON document. Paths, with counts:".to_owned(),
        }
    }

    /// The sample lines, and the paths that they speak of.
    fn samples(&self, all: &[Finding], node: Option<u32>, mut room: usize) -> (String, Vec<usize>) {
        let mut chosen: Vec<&Finding> = Vec::new();
        for finding in all {
            let repeats = |other: &&Finding| {
                other.sample == finding.sample
                    || (other.path == finding.path && !finding.is_alarming)
            };
            if chosen.len() < MAX_RARE && !chosen.iter().any(repeats) {
                chosen.push(finding);
            }
        }
        let mut wanted: Vec<(Option<SampleId>, String)> = chosen
            .iter()
            .map(|finding| (finding.sample, format!("Rare: {}", finding.label)))
            .collect();
        let first = node.and_then(|node| self.shared.samples.first_of(node));
        if first.is_some() && chosen.iter().all(|finding| finding.sample != first) {
            // With little room, a record that failed matters more than a usual one.
            let urgent = chosen.first().is_some_and(|finding| finding.is_alarming);
            wanted.insert(usize::from(urgent), (first, "Sample".to_owned()));
        }

        let mut lines = Vec::new();
        for (index, (sample, label)) in wanted.iter().enumerate() {
            let sample = sample.map(|id| self.shared.samples.get(id));
            let label = match sample {
                None => label.clone(),
                Some(sample) if sample.node == ROOT => {
                    format!("{label}, line {}", sample.index + 1)
                }
                Some(sample) => {
                    let array = self.name_of(sample.node);
                    format!("{label}, {}{}]", array.trim_end_matches(']'), sample.index)
                }
            };
            let share = (room / (wanted.len() - index)).max(room.min(360)).min(700);
            let json = sample.and_then(|s| abridge(&s.json, share.checked_sub(cost(&label) + 2)?));
            let line = match json {
                Some(json) => format!("{label}: {json}"),
                None if label.starts_with("Rare") && cost(&label) <= room => label,
                None => continue,
            };
            room -= cost(&line);
            lines.push(line + "\n");
        }
        lines.sort_by_key(|line| line.starts_with("Rare"));
        (lines.concat(), chosen.iter().map(|finding| finding.path).collect())
    }
}

/// What a line takes in a JSON string, with its newline.
pub(super) fn cost(line: &str) -> usize {
    escaped_len(line) + 2
}
