//! Chooses the lines of a long text that matter most.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;
use std::ops::RangeInclusive;

use crate::json::escaped_len;

/// How the program that wrote the text ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It exited with code 0.
    Success,
    /// It exited with another code.
    Failure,
    /// A signal or a timeout stopped it.
    Interrupted,
    /// Nobody said, or no program wrote the text.
    Unknown,
}

/// What a program said of its own lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The lines report an error.
    Error,
    /// The lines report a warning.
    Warning,
}

/// Reads a text once, in bounded memory, and quotes the lines that matter most.
#[derive(Debug, Default)]
pub struct Digester {
    words: Vec<String>,
    declared: VecDeque<RangeInclusive<u64>>,
    open: String,
    lines: u64,
    after: u8,
    errors: Vec<(u64, String)>,
    tail: VecDeque<(u64, String)>,
}

impl Digester {
    /// Starts a digest. `focus` is a few words; lines that match them are favoured.
    pub fn new(focus: Option<&str>) -> Self {
        let words = "error fail panic".split(' ').chain(focus.unwrap_or("").split_whitespace());
        Self { words: words.map(str::to_lowercase).collect(), ..Self::default() }
    }

    /// Marks `lines`, which have not been pushed yet, as the program itself did.
    pub fn declare(&mut self, lines: RangeInclusive<u64>, _severity: Severity) {
        self.declared.push_back(lines);
    }

    /// Takes the next piece of cleaned text. It may be cut anywhere.
    pub fn push(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            let room = 200_usize.saturating_sub(self.open.chars().count());
            self.open.extend(piece.trim_end_matches('\n').chars().take(room));
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        self.lines += 1;
        let line = std::mem::take(&mut self.open);
        let lower = line.to_lowercase();
        self.declared.retain(|range| *range.end() >= self.lines);
        let declared = self.declared.iter().any(|range| range.contains(&self.lines));
        if declared || self.words.iter().any(|word| lower.contains(word)) {
            self.after = 4;
        }
        if self.after > 0 && self.errors.len() < 200 {
            self.after -= 1;
            self.errors.push((self.lines, line.clone()));
        }
        self.tail.push_back((self.lines, line));
        if self.tail.len() > 10 {
            self.tail.pop_front();
        }
    }

    /// The numbered lines and gap marks, taking at most `budget` bytes inside a JSON string.
    pub fn finish(mut self, _outcome: Outcome, budget: usize) -> String {
        if !self.open.is_empty() {
            self.end_line();
        }
        let mut left = budget.saturating_sub(40);
        let mut shown = BTreeMap::new();
        for (number, line) in self.tail.iter().rev().chain(&self.errors) {
            if let Some(rest) = left.checked_sub(escaped_len(line) + 50) {
                left = rest;
                shown.insert(*number, line);
            }
        }
        let (mut out, mut next) = (String::new(), 1);
        for (number, line) in shown {
            if number > next {
                let _ = writeln!(out, "… {} lines", number - next);
            }
            let _ = writeln!(out, "{number} {line}");
            next = number + 1;
        }
        out
    }
}
