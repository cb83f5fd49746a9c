//! Favours the lines that match a few words from the caller.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::lines::Lines;

const MAX_WORDS: usize = 12;
const MAX_WORD_BYTES: usize = 100;
const FILLER: [&str; 14] =
    ["a", "an", "and", "did", "does", "for", "in", "is", "of", "or", "the", "to", "what", "why"];

/// The worth that the matching lines share. The lines of a failure share about 1.
const WORTH: f32 = 2.0;

/// The words to look for, in any letter case.
#[derive(Debug)]
pub struct Focus {
    words: Vec<Word>,
}

#[derive(Debug)]
struct Word {
    pattern: Regex,
    /// How many sifted pages held it.
    pages: u64,
}

impl Focus {
    /// Splits `text` into words. Gives nothing if there are none.
    pub fn new(text: &str) -> Option<Self> {
        let words =
            text.split_whitespace().map(|word| word.trim_matches([',', '?', '"', '\'', '`']));
        let words =
            words.filter(|word| !word.is_empty() && !FILLER.contains(&&*word.to_lowercase()));
        let words = words.take(MAX_WORDS).filter_map(|word| {
            let word = &word[..word.floor_char_boundary(MAX_WORD_BYTES)];
            let mut builder = RegexBuilder::new(&regex::escape(word));
            let pattern = builder.case_insensitive(true).unicode(!word.is_ascii()).build().ok()?;
            Some(Word { pattern, pages: 0 })
        });
        let words: Vec<_> = words.collect();
        (!words.is_empty()).then_some(Self { words })
    }

    /// How well the page in `range` of `text` matches, from 0 to 96. A word that has been on many
    /// pages stops counting, so that it cannot crowd out the errors.
    pub fn rank(&mut self, text: &str, range: Range<usize>) -> Option<u8> {
        let page = &text[range.start..text.floor_char_boundary(range.end + MAX_WORD_BYTES)];
        let (mut matched, mut fresh) = (0, false);
        for word in self.words.iter_mut().filter(|word| word.pattern.is_match(page)) {
            word.pages += 1;
            matched += 1;
            fresh |= word.pages <= 8;
        }
        let all = matched > 1 && matched == self.words.len();
        (fresh || all && self.words.iter().any(|word| word.pages <= 64))
            .then_some(8 * matched as u8)
    }

    /// Where the first match in `text` starts.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.words.iter().filter_map(|word| Some(word.pattern.find(text)?.start())).min()
    }

    /// Adds to the `worth` of matching lines and their neighbours; rare words count for more.
    /// Returns whether any line matched.
    pub fn favour(&self, lines: &Lines, worth: &mut [f32]) -> bool {
        let mut scores = vec![0.0_f32; lines.len()];
        for word in &self.words {
            let holds = |&index: &usize| word.pattern.is_match(lines[index].text);
            let matches: Vec<_> = (0..lines.len()).filter(holds).collect();
            for &index in &matches {
                scores[index] = 3.0 * scores[index] + 1.0 / (matches.len() as f32).sqrt();
            }
        }
        for (index, score) in scores.iter_mut().enumerate() {
            // Among many matches, those that already mattered and those that say something new win.
            let earlier = lines.shapes[index].earlier.max(lines.patterns[index].earlier / 2);
            let novelty = 1.0 / (1.0 + earlier as f32).powi(2);
            *score = score.powi(2) * (novelty + 100.0 * worth[index].min(0.05));
        }
        let total: f32 = scores.iter().sum();
        for (index, score) in scores.iter().enumerate().filter(|(_, score)| **score > 0.0) {
            let share = WORTH * score / total;
            worth[index] += share;
            for (distance, below) in lines.below(index).take(6).enumerate() {
                let belongs = lines[below].indent > lines[index].indent;
                worth[below] += share * if belongs { 0.1 } else { 0.005 } / (1 << distance) as f32;
            }
        }
        // Whoever asks for a failed test wants to know why it failed.
        for report in lines.reports.iter().filter(|report| scores[report.lines.start] > 0.0) {
            let share = 0.2 * WORTH * scores[report.lines.start] / total;
            report.essentials(lines).into_iter().for_each(|index| worth[index] += share);
        }
        total > 0.0
    }
}
