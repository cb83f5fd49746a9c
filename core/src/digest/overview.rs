//! What each line is worth in the log of a run that did not fail: its warnings and its end.

use super::lines::{Line, Lines};
use super::traits::*;
use super::{Outcome, Severity, outline};

/// What the digest takes at most, and what it takes if the run printed several errors even so.
const USUAL_BYTES: usize = 720;
const WITH_ERRORS_BYTES: usize = 1500;

/// Whether the text is what a program reported, rather than a listing, a diff, code or prose.
pub fn is_log(lines: &Lines) -> bool {
    if lines.iter().any(|line| line.declared.is_some()) {
        return true;
    }
    if !outline::headings(lines).is_empty() || outline::is_table(lines) {
        return false;
    }
    let more_than_one_in = |share: usize, wanted: fn(&Line) -> bool| {
        lines.iter().filter(|line| wanted(line)).count() * share > lines.len()
    };
    let is_code = |line: &Line| line.text.ends_with([';', '{']) && !line.is(SOURCE);
    // Code, settings and manuals speak of errors too, but in their indented parts.
    let is_nested = more_than_one_in(2, |line| line.indent > 0);
    let reports = |line: &Line| {
        (line.indent == 0 || !is_nested) && (line.is(CAUTION | STEP_FAILED) || is_error(line))
    };
    lines.with_text().rev().take(8).any(|index| is_result(&lines[index]))
        || !more_than_one_in(6, is_code) && lines.iter().any(reports)
        || more_than_one_in(4, |line| line.is(PROGRESS | PASS | CHATTER))
        || more_than_one_in(2, starts_with_time)
}

/// Whether a line starts with a time of day, perhaps after a date.
fn starts_with_time(line: &Line) -> bool {
    let stamp = line.text.bytes().take_while(|b| b.is_ascii_digit() || b"[-/T :".contains(b));
    stamp.filter(|&byte| byte == b':').count() >= 2
        && line.text.starts_with(|c: char| c.is_ascii_digit() || c == '[')
        && !line.is(LOCATION)
}

/// Whether a log of unknown outcome reads as that of a failure.
pub fn has_errors(lines: &Lines) -> bool {
    let counts_failures = |line: &Line| line.is(TOTALS) && line.is(FAIL | ERROR);
    lines.iter().any(|line| line.is(STEP_FAILED) || is_error(line) || counts_failures(line))
}

/// The worth of each line, and how many bytes they deserve.
pub fn worth(lines: &Lines, outcome: Outcome) -> (Vec<f32>, usize) {
    let mut worth = vec![0.0; lines.len()];
    let last = lines.with_text().rev().filter(|&index| !lines[index].is(SETUP));
    // The last of many warnings says no more than the first.
    let is_repeat = |index: usize| {
        let headline = lines[index].needs.filter(|&at| lines[at].is(CAUTION)).unwrap_or(index);
        lines[headline].is(CAUTION) && lines.shapes[headline].earlier > 0
    };
    for (rank, index) in last.clone().take(5).enumerate().filter(|&(_, at)| !is_repeat(at)) {
        let line = &lines[index];
        if rank == 0 || !line.is(PASSED | RULE | CAUTION) && line.needs.is_none() {
            worth[index] += 1.0 / (1 << (2 * rank)) as f32;
        }
    }
    for (rank, index) in last.clone().filter(|&index| is_result(&lines[index])).take(4).enumerate()
    {
        worth[index] += 0.3 / (1 + rank) as f32;
    }
    if let Some(verdict) = last.take(10).find(|&index| lines[index].is(PASS)) {
        worth[verdict] += 0.2;
    }
    if outcome == Outcome::Unknown {
        lines.with_text().take(2).for_each(|index| worth[index] += 0.05);
    }
    favour_kinds(lines, &mut worth, |line| line.is(CAUTION) && !line.is(TOTALS), 0.2);
    let errors = favour_kinds(lines, &mut worth, is_error, 0.4);
    (worth, if errors > 1 { WITH_ERRORS_BYTES } else { USUAL_BYTES })
}

/// Whether a line reports an error, rather than being code or prose that mentions one.
fn is_error(line: &Line) -> bool {
    let is_code = line.text.ends_with([';', '{', ',', '(']) || line.is(OPENS) && line.indent > 0;
    line.is(LOUD) && line.is(ALARMS) && !line.is(CAUTION | RELAY) && !is_code
        || line.declared == Some(Severity::Error) && line.is(LOUD)
}

/// Whether a line counts what passed, failed or warned.
fn is_result(line: &Line) -> bool {
    line.is(TOTALS) && line.is(PASS | ALARMS | WARNING)
}

/// Favours the first line of each kind that is `wanted`, with its location if that comes next.
/// Returns the number of kinds.
fn favour_kinds(lines: &Lines, worth: &mut [f32], wanted: fn(&Line) -> bool, weight: f32) -> usize {
    let mut seen = vec![false; lines.len()];
    let mut kinds = 0;
    for index in lines.with_text().filter(|&index| wanted(&lines[index])) {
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
