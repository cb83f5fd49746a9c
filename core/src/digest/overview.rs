//! What each line is worth when nothing failed. A log shows its warnings and its end; any other
//! text shows its start and its shape.

use super::lines::{Line, Lines};
use super::traits::*;
use super::{Outcome, Severity};

/// What the digest of a log takes at most, and that of another text.
const LOG_BYTES: usize = 720;
const LOG_WITH_ERRORS_BYTES: usize = 1500;
const DOCUMENT_BYTES: usize = 1800;

/// Whether a text of unknown outcome reads as the log of a failure.
pub fn reports_failure(lines: &Lines) -> bool {
    if lines.iter().any(|line| line.declared == Some(Severity::Error) || line.is(STEP_FAILED)) {
        return true;
    }
    headings(lines).is_empty() && lines.iter().any(is_error)
}

/// The worth of each line, and how many bytes they deserve.
pub fn worth(lines: &Lines, outcome: Outcome) -> (Vec<f32>, usize) {
    let mut worth = vec![0.0; lines.len()];
    let headings = headings(lines);
    if !headings.is_empty() || !is_log(lines) {
        outline(lines, &headings, &mut worth);
        return (worth, if headings.is_empty() { LOG_BYTES } else { DOCUMENT_BYTES });
    }
    let last = with_text(lines).rev().filter(|&index| !lines[index].is(SETUP));
    for (rank, index) in last.clone().take(5).enumerate() {
        worth[index] += 1.0 / (1 << (2 * rank)) as f32;
    }
    for (rank, index) in last.filter(|&index| lines[index].is(TOTALS)).take(4).enumerate() {
        worth[index] += 0.3 / (1 + rank) as f32;
    }
    if outcome == Outcome::Unknown {
        with_text(lines).take(2).for_each(|index| worth[index] += 0.05);
    }
    favour_kinds(lines, &mut worth, |line| line.is(CAUTION) && !line.is(TOTALS), 0.2);
    let errors = favour_kinds(lines, &mut worth, is_error, 0.4);
    (worth, if errors > 1 { LOG_WITH_ERRORS_BYTES } else { LOG_BYTES })
}

/// Whether a line reports an error, rather than being code or prose that mentions one.
fn is_error(line: &Line) -> bool {
    let is_code = line.text.ends_with([';', '{', ',', '(']) || line.is(OPENS) && line.indent > 0;
    line.is(LOUD) && line.is(ALARMS) && !line.is(CAUTION) && !is_code
}

fn is_log(lines: &Lines) -> bool {
    let count = |traits| lines.iter().filter(|line| line.is(traits)).count();
    let ends_in_totals = with_text(lines).rev().take(8).any(|index| lines[index].is(TOTALS));
    ends_in_totals
        || lines.iter().any(|line| line.is(CAUTION) || is_error(line))
        || count(PROGRESS | PASS | CHATTER) * 4 > lines.len()
}

fn with_text(lines: &Lines) -> impl DoubleEndedIterator<Item = usize> + Clone {
    (0..lines.len()).filter(|&index| !lines[index].is(BLANK))
}

/// Favours the first line of each kind that is `wanted`, with its location if that comes next.
/// Returns the number of kinds.
fn favour_kinds(lines: &Lines, worth: &mut [f32], wanted: fn(&Line) -> bool, weight: f32) -> usize {
    let mut seen = vec![false; lines.len()];
    let mut kinds = 0;
    for index in with_text(lines).filter(|&index| wanted(&lines[index])) {
        if std::mem::replace(&mut seen[lines.shapes[index].first as usize], true) {
            continue;
        }
        let share = weight * (1 + lines.similar(index).ilog2().min(3)) as f32 / (4 + kinds) as f32;
        worth[index] += share;
        kinds += 1;
        let is_declared =
            |&next: &usize| lines[next].declared.is_some() && !lines[next].is(LOUD | CAUTION);
        lines
            .below(index)
            .take_while(is_declared)
            .take(3)
            .for_each(|next| worth[next] += share / 4.0);
        let next = lines.below(index).next().filter(|_| !lines[index].is(LOCATION));
        if let Some(next) = next.filter(|&next| lines[next].is(LOCATION) && !wanted(&lines[next])) {
            worth[next] += share / 4.0;
        }
    }
    kinds
}

/// The lines that head the parts of a diff or a Markdown document; none for any other text.
fn headings(lines: &Lines) -> Vec<usize> {
    let starting = |marks: &[&str]| -> Vec<usize> {
        let starts = |line: &Line| marks.iter().any(|mark| line.text.starts_with(mark));
        (0..lines.len()).filter(|&index| starts(&lines[index])).collect()
    };
    let opens_with =
        |marks: &[&str], within| starting(marks).first().is_some_and(|&at| at < within);
    if opens_with(&["commit "], 1) {
        starting(&["commit "])
    } else if opens_with(&["diff "], 1) {
        starting(&["diff "])
    } else if opens_with(&["--- "], 1) && opens_with(&["+++ "], 2) {
        starting(&["+++ "])
    } else {
        let mut headings = starting(&["# ", "## "]);
        headings.retain(|&at| lines.get(at + 1).is_some_and(|next| next.is(BLANK)));
        let is_markdown = headings.len() > 2 && headings[0] < 40;
        if is_markdown { headings } else { Vec::new() }
    }
}

/// Favours the start, the end, and `headings` or else a few lines spread evenly between.
fn outline(lines: &Lines, headings: &[usize], worth: &mut [f32]) {
    for (rank, index) in with_text(lines).take(8).enumerate() {
        worth[index] += 1.0 / ((1 + rank) * (1 + rank)) as f32;
    }
    for (rank, index) in with_text(lines).rev().take(2).enumerate() {
        worth[index] += 0.5 / (1 + 15 * rank) as f32;
    }
    // When not all headings fit, every second or fourth does.
    for (rank, &index) in headings.iter().enumerate() {
        worth[index] += 0.01 * (1 + rank.trailing_zeros().min(10)) as f32;
    }
    for quarter in (1..4).filter(|_| headings.is_empty()) {
        let from = lines.partition_point(|line| line.number < lines.total() / 4 * quarter);
        let near = (from..lines.len()).take(40).filter(|&index| !lines[index].is(BLANK));
        if let Some(index) =
            near.min_by_key(|&index| (lines[index].words == 0, lines[index].indent))
        {
            worth[index] += 0.04;
        }
    }
}
