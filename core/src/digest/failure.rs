//! What each line is worth when the program failed: the model's estimate, adjusted by the rules
//! that make a digest read well.

use super::features::Features;
use super::lines::{Line, Lines};
use super::model::Model;
use super::repeats::{Standing, standings};
use super::reports::Report;
use super::traits::*;
use super::{Outcome, Severity, breadth, steps};

/// The worth of each line. The model hands out 1 in all, and each rule adds a part of that.
pub fn worth(lines: &Lines, model: Model, outcome: Outcome) -> Vec<f32> {
    let mut worth = model.shares(&Features::new(lines));
    favour_declared(lines, &mut worth);
    let total = |report: &Report| worth[report.lines.clone()].iter().sum();
    let totals: Vec<f32> = lines.reports.iter().map(total).collect();
    discount_noise(lines, &mut worth);
    discount_repeated_lines(lines, &mut worth);
    breadth::weigh_reports(lines, &totals, &mut worth);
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
    let (mut depth, mut notes) = (0.0, 0.0);
    for (index, line) in lines.iter().enumerate() {
        // Some runtimes give a frame's place on a line of its own, below its function.
        let is_place = |next: &&Line| next.is(FRAME | LIBRARY) && next.indent > line.indent;
        let place = lines.get(index + 1).filter(is_place);
        let place = place.filter(|_| line.is(FRAME) || line.words == 0).unwrap_or(line);
        let is_frame = line.is(FRAME) && !line.text.trim_ascii_start().starts_with("File");
        depth = if is_frame { depth + if place.is(LIBRARY) { 0.4 } else { 1.0 } } else { 0.0 };
        // A compiler can follow one error with a note on each of a hundred candidates.
        notes = if line.is(LOUD | CAUTION) {
            0.0
        } else {
            notes + f32::from(line.is(ASIDE) && line.is(LOCATION))
        };
        if notes > 2.0 && line.is(ASIDE | SOURCE | FRAME | LIBRARY) {
            worth[index] /= notes * notes;
        }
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

fn discount_repeated_lines(lines: &Lines, worth: &mut [f32]) {
    let [copies, wordings, shapes, patterns] =
        [&lines.copies, &lines.wordings, &lines.shapes, &lines.patterns]
            .map(|repeats| standings(repeats, worth));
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
        let pattern = flood(patterns[index])
            * match line.is(breadth::SPEAKS | COMPARE) {
                _ if line.is(FRAME | DIFF | SOURCE) => 0.0,
                true if line.is(IN_REPORT) => 0.0,
                true => 0.015,
                false => 0.05,
            };
        *worth /= 1.0 + 5.0 * copies[index].earlier + flood(wordings[index]) + shape + pattern;
    }
}

/// Favours the tool's totals, the step that failed, and what was happening last.
fn favour_ending(lines: &Lines, worth: &mut [f32], outcome: Outcome) {
    let failed_step = lines.iter().position(|line| line.is(STEP_FAILED));
    let end = failed_step.map_or(lines.len(), |index| index + 1);
    let last = (0..end).rev().filter(|&index| !lines[index].is(BLANK));
    let own = last.clone().filter(|&index| !lines[index].is(STEP_FAILED));
    let is_silent = !own.clone().skip(1).take(50).any(|index| lines[index].is(LOUD | TOTALS));
    let (count, weight) = match outcome {
        Outcome::Interrupted => (15, 0.5),
        _ if is_silent => (6, 0.1),
        _ => (1, 0.02),
    };
    for (rank, index) in last.clone().take(count).enumerate() {
        worth[index] += weight / ((1 + rank) * (1 + rank)) as f32;
    }
    if let Some(index) = own.take(3).find(|&index| lines[index].is(LOUD | RELAY)) {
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
        if let Some(start) = last.clone().find(starts) {
            worth[start] += 0.03;
            // Its first line alone may not say what a script does.
            let script = lines.below(start).take_while(|&at| !steps::ends_script(&lines[at]));
            script.take(5).for_each(|at| worth[at] += 0.001);
        }
        let job =
            lines.iter().take(100).position(|line| line.text.starts_with("Complete job name:"));
        job.into_iter().for_each(|index| worth[index] += 0.02);
    }
}
