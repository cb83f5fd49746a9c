//! Chooses the lines of a long text that matter most.
//!
//! While the text streams by, the `sieve` keeps its start, its end and the pages around each new
//! kind of alarm. At the end those pages become `lines`, each line gets a worth (from `failure`,
//! `overview` or `outline`), `choose` spends the budget, and `quote` writes the result.

mod alarm;
mod breadth;
mod choose;
mod failure;
mod features;
mod focus;
mod form;
mod lexicon;
mod lines;
mod model;
mod outline;
mod overview;
mod prefix;
mod quote;
mod repeats;
mod reports;
mod samples;
mod sieve;
mod steps;
mod tally;
#[doc(hidden)]
pub mod training;
mod traits;

use std::ops::RangeInclusive;

use focus::Focus;
use lines::Lines;
use model::Model;
use sieve::{Kept, Sieve};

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
///
/// ```
/// use outcap::digest::{Digester, Outcome};
///
/// let mut digester = Digester::new(None);
/// digester.push(&"Compiling a module\n".repeat(5000));
/// digester.push("main.c:7:3: error: unknown type name 'strng'\n");
/// let digest = digester.finish(Outcome::Failure, 1000);
/// assert!(digest.ends_with("5001: main.c:7:3: error: unknown type name 'strng'\n"));
/// ```
#[derive(Debug, Default)]
pub struct Digester {
    sieve: Sieve,
    skipped: Vec<(u64, u64)>,
}

impl Digester {
    /// Starts a digest. `focus` is a few words; lines that match them are favoured.
    pub fn new(focus: Option<&str>) -> Self {
        Self { sieve: Sieve::new(focus.and_then(Focus::new)), skipped: Vec::new() }
    }

    /// Marks `lines`, which have not been pushed yet, as the program itself did. Lines count from
    /// 1, and calls come in the order of their lines.
    pub fn declare(&mut self, lines: RangeInclusive<u64>, severity: Severity) {
        self.sieve.declare(lines, severity);
    }

    /// Takes the next piece of cleaned text. It may be cut anywhere.
    pub fn push(&mut self, text: &str) {
        self.sieve.push(text);
    }

    /// Passes over a stretch with `count` line feeds, which starts after `feeds` of them in the
    /// whole text, and perhaps inside a line.
    pub fn skip(&mut self, feeds: u64, is_inside_line: bool, count: u64) {
        let ends_line = u64::from(is_inside_line && count > 0);
        if is_inside_line {
            self.push(if count > 0 { "…\n" } else { "…" });
        }
        self.skipped.push((feeds + ends_line, count - ends_line));
    }

    /// The numbered lines and gap marks, taking at most `budget` bytes inside a JSON string.
    pub fn finish(self, outcome: Outcome, budget: usize) -> String {
        let kept = Kept { skipped: self.skipped, ..self.sieve.finish() };
        digest(&kept, Model::BUILT_IN, outcome, budget)
    }
}

fn digest(kept: &Kept, model: Model, outcome: Outcome, budget: usize) -> String {
    let mut lines = Lines::new(kept);
    let (mut worth, usual) = match outcome {
        // A program that compares exits with a failure when it finds a difference.
        Outcome::Failure | Outcome::Interrupted if !outline::is_diff(&lines) => {
            (failure::worth(&lines, model, outcome), budget)
        }
        _ if outline::is_diff(&lines) || !overview::is_log(&lines) => {
            lines.detach();
            outline::worth(&lines)
        }
        Outcome::Unknown if overview::has_errors(&lines) => {
            (failure::worth(&lines, model, outcome), budget)
        }
        _ => overview::worth(&lines, outcome),
    };
    // A line that is only a log's prefix, such as `[1]`, counts as blank, yet may be all there is.
    if lines.with_text().next().is_none()
        && let Some(last) = lines.iter().rposition(|line| !line.text.is_empty())
    {
        worth[last] = 1.0;
    }
    let focused = kept.focus.as_ref().is_some_and(|focus| focus.favour(&lines, &mut worth));
    choose::digest(&lines, &worth, if focused { budget } else { usual.min(budget) })
}
