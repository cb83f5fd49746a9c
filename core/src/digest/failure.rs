//! What each line is worth when the program failed: the model's estimate, adjusted by the rules
//! that make a digest read well.

use super::features::Features;
use super::lines::Lines;
use super::model::Model;
use super::repeats::{self, Repeat};
use super::reports::Report;
use super::traits::*;
use super::{Outcome, Severity};

/// Up to this many repeats are separate failures, and more are a flood.
const FEW: u32 = 5;
/// What each essential line of a report gains, times the square root of the report's worth. The
/// root is what puts every failure in brief before one at length.
const ESSENTIAL_WORTH: f32 = 0.03;
/// The traits of a line that may bear on a failure, wherever it stands.
const SPEAKS: Traits = ALARMS | LOUD | ASSERT | PROBLEM | LOCATION | TOTALS | EXIT | ITEM | COMMAND;
/// What the new kinds of error share, whatever the model makes of them.
const UNSCORED_WORTH: f32 = 0.3;

/// The worth of each line. The model hands out 1 in all, and each rule adds a part of that.
pub fn worth(lines: &Lines, model: Model, outcome: Outcome) -> Vec<f32> {
    let mut worth = model.shares(&Features::new(lines));
    favour_declared(lines, &mut worth);
    let total = |report: &Report| worth[report.lines.clone()].iter().sum();
    let totals: Vec<f32> = lines.reports.iter().map(total).collect();
    discount_noise(lines, &mut worth);
    discount_repeated_lines(lines, &mut worth);
    weigh_reports(lines, &totals, &mut worth);
    favour_ending(lines, &mut worth, outcome);
    worth
}

fn favour_declared(lines: &Lines, worth: &mut [f32]) {
    let errors = (0..lines.len()).filter(|&index| lines[index].declared == Some(Severity::Error));
    for (rank, index) in errors.enumerate() {
        worth[index] += if lines[index].is(LOUD) { 0.5 } else { 0.1 } / (4 + rank) as f32;
    }
}

/// Discounts what people often label with a failure, but a reader can do without.
fn discount_noise(lines: &Lines, worth: &mut [f32]) {
    let mut depth = 0.0;
    for (index, line) in lines.iter().enumerate() {
        // Some runtimes give a frame's place on a line of its own, below its function.
        let place = lines.get(index + 1).filter(|next| next.is(FRAME) && next.indent > line.indent);
        let place = place.filter(|_| line.is(FRAME)).unwrap_or(line);
        let is_frame = line.is(FRAME) && !line.text.trim_ascii_start().starts_with("File");
        depth = if is_frame { depth + if place.is(LIBRARY) { 0.4 } else { 1.0 } } else { 0.0 };
        worth[index] /= 1.0 + 0.03 * depth * depth;
        if !line.is(IN_FAILED_STEP) {
            worth[index] *= 0.3;
        }
        if line.is(BLANK) {
            worth[index] = 0.0;
        } else if place.is(LIBRARY) && !line.is(LOUD) {
            worth[index] *= 0.05;
        } else if line.is(PASSED | SETUP | RELAY) && !line.is(TOTALS) {
            worth[index] *= 0.1;
        }
    }
}

/// Where a thing stands among its repeats. Those with little worth are not counted, so that a
/// harmless copy elsewhere in the log cannot push out the one that matters.
#[derive(Clone, Copy, Default)]
struct Standing {
    /// How many come before it.
    earlier: f32,
    /// Whether there are more than a [`FEW`].
    is_flood: bool,
    /// The worth of the best of them.
    best: f32,
}

fn standings(repeats: &[Repeat], worth: &[f32]) -> Vec<Standing> {
    let mut groups = vec![(0.0_f32, 0); repeats.len()];
    for (repeat, &worth) in repeats.iter().zip(worth) {
        let best = &mut groups[repeat.first as usize].0;
        *best = best.max(worth);
    }
    let standings = repeats.iter().zip(worth).map(|(repeat, &worth)| {
        let (best, seen) = &mut groups[repeat.first as usize];
        let counts = worth >= 0.1 * *best;
        let earlier = *seen + u32::from(!counts);
        *seen += u32::from(counts);
        Standing { earlier: earlier as f32, is_flood: repeat.count > FEW, best: *best }
    });
    standings.collect()
}

fn discount_repeated_lines(lines: &Lines, worth: &mut [f32]) {
    let [copies, wordings, shapes] =
        [&lines.copies, &lines.wordings, &lines.shapes].map(|repeats| standings(repeats, worth));
    for (index, worth) in worth.iter_mut().enumerate() {
        let flood =
            |standing: Standing| if standing.is_flood { standing.earlier.powi(2) } else { 0.0 };
        let line = &lines[index];
        // A headline is folded with its report, so here it loses little.
        let shape = match line.words {
            0 | 1 => 0.0,
            _ if line.is_message() && line.needs.is_some() => flood(shapes[index]),
            _ => 0.02 * flood(shapes[index]),
        };
        *worth /= 1.0 + 5.0 * copies[index].earlier + flood(wordings[index]) + shape;
    }
}

/// How one report relates to the others.
struct Relations {
    /// Among the cases of one test, or the diagnostics of one shape.
    kind: Vec<Standing>,
    /// Among the tests that failed with the very same message.
    cause: Vec<Standing>,
    /// Among the failed tests or the diagnostics that one tool wrote.
    tool: Vec<Standing>,
}

impl Relations {
    fn new(lines: &Lines, totals: &[f32]) -> Self {
        let by = |key: &dyn Fn(&Report, usize) -> u64| {
            let keys = lines.reports.iter().map(|report| key(report, report.lines.start));
            standings(&repeats::group(keys), totals)
        };
        let kind = by(&|report, at| match report.message {
            _ if !report.is_named && lines[at].words > 1 => lines.shapes[at].first.into(),
            message => {
                let message = message.map_or(u32::MAX, |at| lines.shapes[at].first);
                u64::from(lines.wordings[at].first + 1) << 32 | u64::from(message)
            }
        });
        let cause =
            by(&|report, at| report.message.map_or(at as u64, |at| lines.copies[at].first.into()));
        let tool = by(&|report, at| {
            let form = lines[at].traits & (LOUD | RULE | ITEM | LOCATION | IN_FAILED_STEP);
            let form = form << 9 | u64::from(lines[at].indent) << 1 | u64::from(report.is_named);
            if report.is_specific { form } else { !(at as u64) }
        });
        Self { kind, cause, tool }
    }
}

/// Favours the essentials of each different failure over the details of any, and folds floods.
/// `totals` is what the model gave each report.
fn weigh_reports(lines: &Lines, totals: &[f32], worth: &mut [f32]) {
    let relations = Relations::new(lines, totals);
    let headline = |report: &Report| &lines[report.lines.start];
    let is_error = |report: &Report| {
        (headline(report).is(LOUD) || report.is_named) && !headline(report).is(RELAY | CAUTION)
    };
    let is_copy = |report: &Report| {
        let is_copy = |at: usize| lines.copies[at].earlier > 0;
        headline(report).words > 1
            && is_copy(report.lines.start)
            && report.message.is_some_and(is_copy)
    };
    let reports = || lines.reports.iter().zip(totals).enumerate();
    let errors = || reports().filter(|(_, (report, _))| is_error(report));
    let errors_total: f32 = errors().map(|(_, (_, total))| total).sum();
    let claim = |index: usize, report: &Report| {
        let is_new = relations.kind[index].earlier == 0.0 && headline(report).is(IN_FAILED_STEP);
        if !is_new {
            0.0
        } else if report.is_specific {
            4.0
        } else {
            1.0
        }
    };
    // The plainer the cause, the less the lines that report nothing are worth.
    let doubt = (1.0 - errors_total).powi(2).max(0.05);
    for (line, worth) in lines.iter().zip(worth.iter_mut()) {
        if line.needs.is_none() && !line.is(SPEAKS) {
            *worth *= doubt;
        }
    }
    let claims: f32 = errors().map(|(index, (report, _))| claim(index, report)).sum();
    for (index, (report, &total)) in reports() {
        let (kind, cause, tool) =
            (relations.kind[index], relations.cause[index], relations.tool[index]);
        let mut factor = match (kind.is_flood, cause.is_flood) {
            (true, _) => 1.0 / (1.0 + 3.0 * kind.earlier.powi(3)),
            (_, true) => 1.0 / (1.0 + cause.earlier.powi(2)),
            // Some runners print each failure again at the end.
            _ if kind.earlier > 0.0 && is_copy(report) => 0.05,
            _ => 1.0 / (1.0 + 0.2 * kind.earlier),
        };
        if headline(report).is(CAUTION) && errors_total > 0.15 {
            factor *= 0.1;
        } else if !report.is_named && report.lines.len() > 1 {
            // A compiler's later errors often follow from its first.
            factor /= 1.0 + 0.1 * tool.earlier;
        }
        worth[report.lines.start] *= factor;
        let detail = factor / (1.0 + 0.3 * tool.earlier.min(8.0));
        worth[report.lines.start + 1..report.lines.end]
            .iter_mut()
            .for_each(|worth| *worth *= detail);
        if let Some(file) = headline(report).needs {
            // A file's name comes along with its messages, and says nothing without them.
            worth[file] = 0.0;
        }
        let total = if kind.earlier == 0.0 { kind.best } else { total };
        let total =
            total.max(0.4 * tool.best).max(UNSCORED_WORTH * claim(index, report) / claims.max(8.0));
        if total > 1e-3 && is_error(report) {
            let share = ESSENTIAL_WORTH * factor * total.sqrt();
            report.essentials(lines).into_iter().for_each(|at| worth[at] += share);
            if let Some(message) = report.message {
                // The name comes along with the message, and is of little use without it.
                let moved = 0.7 * worth[report.lines.start];
                worth[report.lines.start] -= moved;
                worth[message] += moved;
            }
        }
    }
}

/// Favours the tool's totals, the step that failed, and what was happening last.
fn favour_ending(lines: &Lines, worth: &mut [f32], outcome: Outcome) {
    let failed_step = lines.iter().position(|line| line.is(STEP_FAILED));
    let end = failed_step.map_or(lines.len(), |index| index + 1);
    let last = (0..end).rev().filter(|&index| !lines[index].is(BLANK));
    let is_silent = !last.clone().skip(1).take(50).any(|index| lines[index].is(LOUD | TOTALS));
    let (count, weight) = match outcome {
        Outcome::Interrupted => (15, 0.5),
        _ if is_silent => (6, 0.1),
        _ => (1, 0.02),
    };
    for (rank, index) in last.clone().take(count).enumerate() {
        worth[index] += weight / ((1 + rank) * (1 + rank)) as f32;
    }
    if let Some(index) = last.clone().take(3).find(|&index| lines[index].is(LOUD | RELAY)) {
        worth[index] += 0.01;
    }
    let step = last.clone().take_while(|&index| !lines[index].is(STEP_PASSED));
    let totals = step.filter(|&index| lines[index].is(TOTALS) && lines[index].is(FAIL | ERROR));
    for (rank, index) in totals.take(2).enumerate() {
        worth[index] += 0.04 / (1 + rank) as f32;
    }
    // A runner that does not name the failed command at its end does so at its start.
    if failed_step.is_some_and(|index| lines[index].text.starts_with('#')) {
        let starts = |&index: &usize| lines[index].is(STEP_START) && lines[index].is(STEP_PASSED);
        last.filter(starts).take(1).for_each(|index| worth[index] += 0.03);
        let job =
            lines.iter().take(100).position(|line| line.text.starts_with("Complete job name:"));
        job.into_iter().for_each(|index| worth[index] += 0.02);
    }
}
