//! Puts each different failure in brief before any at length, and folds floods of one failure.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::lines::Lines;
use super::repeats::{self, Standing, standings};
use super::reports::Report;
use super::traits::*;

/// What each essential line of a report gains, times the square root of the report's worth. The
/// root is what spreads a budget over many failures.
const ESSENTIAL_WORTH: f32 = 0.03;
/// What the new errors of each gravity share, whatever the model makes of them.
const UNSCORED_WORTH: f32 = 0.15;
/// The traits of a line that may bear on a failure, wherever it stands.
pub const SPEAKS: Traits =
    ALARMS | LOUD | ASSERT | PROBLEM | LOCATION | TOTALS | EXIT | ITEM | COMMAND;

/// Adjusts `worth` report by report. `totals` is what the model gave each report.
pub fn weigh_reports(lines: &Lines, totals: &[f32], worth: &mut [f32]) {
    let relations = Relations::new(lines, totals);
    let claims = claims(lines, &relations);
    let errors = lines.reports.iter().zip(totals).filter(|(report, _)| is_error(lines, report));
    let explained: f32 = errors.map(|(_, total)| total).sum();

    // The plainer the cause, the less the lines that report nothing are worth.
    let doubt = (1.0 - explained).powi(2).max(0.05);
    let mut report_end = None;
    for (line, worth) in lines.iter().zip(worth.iter_mut()) {
        report_end = if line.is(IN_REPORT) { Some(line.number) } else { report_end };
        // A report can go on with more stacks, such as where memory was freed.
        let is_stray =
            line.is(FRAME | SOURCE) && report_end.is_none_or(|end| line.number > end + 12);
        if !line.is(IN_REPORT) && (is_stray || !line.is(SPEAKS | FRAME | SOURCE)) {
            *worth *= doubt;
        } else if !line.is(IN_REPORT | LOUD | TOTALS | EXIT | LOCATION) {
            *worth *= doubt.sqrt();
        }
    }

    let mut told_later = lines.reports.iter().filter(|report| report.message.is_some()).count();
    for (index, report) in lines.reports.iter().enumerate() {
        let (start, kind, tool) =
            (report.lines.start, relations.kind[index], relations.tool[index]);
        let novelty = relations.novelty(lines, index);
        let mut factor = novelty;
        told_later -= usize::from(report.message.is_some());
        if report.is_named && report.lines.len() == 1 && told_later > 5 {
            // Runners announce each failed test, and then name it again above its details.
            factor *= 0.05;
        }
        if lines[start].is(CAUTION) && explained > 0.15 {
            factor *= 0.1;
        } else if !report.is_named && report.lines.len() > 1 {
            // A compiler's later errors often follow from its first.
            factor /= 1.0 + 0.1 * tool.earlier;
        }
        worth[start] *= factor;
        let detail = factor * novelty.sqrt() / (1.0 + 0.3 * tool.earlier.min(8.0));
        worth[start + 1..report.lines.end].iter_mut().for_each(|worth| *worth *= detail);
        if let Some(file) = lines[start].needs {
            // A file's name comes along with its messages, and says nothing without them.
            worth[file] = 0.0;
        }
        if report.is_specific || lines[start].is(FATAL) {
            worth[start] += 0.5 * claims[index];
        }
        let own = if kind.earlier == 0.0 { kind.best } else { totals[index] };
        let total = own.max(0.4 * tool.best).max(claims[index]);
        if total > 1e-3 && is_error(lines, report) {
            favour_essentials(lines, report, ESSENTIAL_WORTH * factor * total.sqrt(), worth);
        }
    }
}

fn is_error(lines: &Lines, report: &Report) -> bool {
    let headline = &lines[report.lines.start];
    // A rule can also head a part that tells of no failure.
    let speaks = || {
        !headline.is(RULE)
            || lines[report.lines.clone()].iter().any(|line| line.is(SPEAKS & !LOCATION))
    };
    (headline.is(LOUD | DIAGNOSTIC) || report.is_named && speaks()) && !headline.is(RELAY | CAUTION)
}

/// The least worth of each report. Crashes, reports that name a test or a place, and other errors
/// each share their own sum, so that a thousand of one cannot hide one of another.
fn claims(lines: &Lines, relations: &Relations) -> Vec<f32> {
    let classes = lines.reports.iter().zip(&relations.kind).map(|(report, kind)| {
        let headline = &lines[report.lines.start];
        let is_new = kind.earlier == 0.0 && headline.is(IN_FAILED_STEP) && is_error(lines, report);
        is_new.then(|| if headline.is(FATAL) { 2 } else { usize::from(report.is_specific) })
    });
    let classes: Vec<_> = classes.collect();
    let mut counts = [4.0_f32, 1.0, 1.0];
    classes.iter().flatten().for_each(|&class| counts[class] += 1.0);
    classes.iter().map(|class| class.map_or(0.0, |class| UNSCORED_WORTH / counts[class])).collect()
}

fn favour_essentials(lines: &Lines, report: &Report, share: f32, worth: &mut [f32]) {
    report.essentials(lines).into_iter().for_each(|at| worth[at] += share);
    // A shell that traces its commands shows which one failed.
    let start = report.lines.start;
    if lines.follows(start)
        && !lines[start - 1].is(IN_REPORT)
        && lines[start - 1].body.starts_with("+ ")
    {
        worth[start - 1] += share;
    }
    if let Some(message) = report.message {
        // The name comes along with the message, and is of little use without it.
        let moved = 0.7 * worth[report.lines.start];
        worth[report.lines.start] -= moved;
        worth[message] += moved;
        // A message of a new shape is a different failure, which comes before any detail.
        if lines.shapes[message].earlier == 0 {
            worth[message] += 16.0 * share;
        }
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
        let words = |at: usize| FixedState::default().hash_one(lines[at].text.replace(' ', ""));
        let cause = by(&|report, at| report.message.map_or(at as u64, words));
        let tool = by(&|report, at| {
            let form = lines[at].traits & (LOUD | RULE | ITEM | LOCATION | IN_FAILED_STEP);
            let form = form << 9 | u64::from(lines[at].indent) << 1 | u64::from(report.is_named);
            if report.is_specific { form } else { !(at as u64) }
        });
        Self { kind, cause, tool }
    }

    /// How much the report at `index` adds to those before it, from 0 to 1.
    fn novelty(&self, lines: &Lines, index: usize) -> f32 {
        let (report, kind, cause) = (&lines.reports[index], self.kind[index], self.cause[index]);
        let is_copy = |at: usize| lines.copies[at].count > 1;
        let start = report.lines.start;
        let novelty = if kind.is_flood {
            1.0 / (1.0 + 3.0 * kind.earlier.powi(3))
        } else if cause.is_flood {
            1.0 / (1.0 + cause.earlier.powi(2))
        } else {
            1.0 / (1.0 + 0.2 * kind.earlier)
        };
        // Some runners print each failure again at the end.
        let detail = report.message.or_else(|| lines.below(start).next());
        let is_reprint = kind.earlier > 0.0
            && lines[start].words > 1
            && is_copy(start)
            && detail.is_some_and(|at| report.lines.contains(&at) && is_copy(at));
        if is_reprint { novelty.min(0.05) } else { novelty }
    }
}
