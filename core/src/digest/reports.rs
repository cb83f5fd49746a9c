//! Groups lines into reports: one failed test, diagnostic or exception, with its details.

use std::collections::HashSet;
use std::ops::Range;

use super::lines::Line;
use super::traits::*;

/// What a line opens. A report holds no line that opens one of its own rank or a higher one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Opening {
    /// An error or a warning.
    Message,
    /// The name of a failed test, with its details indented or straight below.
    Name,
    /// The start of a test that failed, with its details running to its verdict.
    Run,
    /// The name of a failed test in a rule, with its details running to the next rule.
    Banner,
}

/// The most lines that a report of each [`Opening`] takes, before any more frames and notes.
const LONGEST: [usize; 4] = [30, 150, 400, 400];

/// A headline and the lines that belong to it.
#[derive(Clone, Debug)]
pub struct Report {
    /// Its lines; the first is the headline.
    pub lines: Range<usize>,
    /// Whether the headline names a test, rather than saying what went wrong.
    pub is_named: bool,
    /// The line under a test's name that says what went wrong.
    pub message: Option<usize>,
    /// Whether it names a test or a place in a file, as the reports of test runners and compilers do.
    pub is_specific: bool,
}

/// Finds the reports among `lines`, and tells each line which other one it needs to make sense.
pub fn find(lines: &mut [Line]) -> Vec<Report> {
    mark_starts_of_tests(lines);
    mark_unlabelled(lines);
    let mut reports = Vec::new();
    let (mut start, mut file) = (0, None);
    while start < lines.len() {
        let line = lines[start];
        if line.indent == 0 && !line.is(BLANK) || !follows(lines, start) {
            // Linters name a file once, above its indented messages.
            file = (line.is(PATH) && line.words == 0 && !line.is(LOCATION)).then_some(start);
        }
        let Some(opening) = opening(&line) else {
            start += 1;
            continue;
        };
        let last = lines.len().min(start + LONGEST[Opening::Banner as usize]);
        let end = (start + 1..last).find(|&at| ends(lines, start, opening, at)).unwrap_or(last);
        lines[start].needs = file.filter(|&file| file != start);
        lines[start + 1..end].iter_mut().for_each(|line| line.needs = Some(start));
        let is_named = opening > Opening::Message;
        let message = (start + 1..end).find(|&at| is_named && lines[at].is(LOUD));
        let is_located = |line: &Line| line.is(LOCATION | DIAGNOSTIC) && !line.is(FRAME);
        let is_specific = is_named || lines[start..end].iter().take(2).any(is_located);
        reports.push(Report { lines: start..end, is_named, message, is_specific });
        lines[start..end].iter_mut().for_each(|line| line.traits |= IN_REPORT);
        start = end;
    }
    attach_strays(lines);
    reports
}

/// A frame or a line of source outside any report needs the line that it was printed under.
fn attach_strays(lines: &mut [Line]) {
    let mut above = None;
    for at in 0..lines.len() {
        above = above.filter(|_| follows(lines, at));
        if lines[at].is(FRAME | SOURCE) {
            lines[at].needs = lines[at].needs.or(above);
        } else if !lines[at].is(BLANK) {
            above = Some(at);
        }
    }
}

/// Some diagnostics show only by their next line: an arrow to a place, or the rest of a diff's header.
fn mark_unlabelled(lines: &mut [Line]) {
    for at in 1..lines.len() {
        let (line, next) = (&lines[at - 1], lines[at].body);
        let is_pointed = next.starts_with("--> ") && lines[at].is(LOCATION);
        let is_diff = next.starts_with("+++ ") && line.body.starts_with("--- ");
        if follows(lines, at) && (is_pointed || is_diff) && !line.is(BLANK | SOURCE | ASIDE) {
            lines[at - 1].traits |= DIAGNOSTIC;
        }
    }
}

/// Some runners print a test's messages under the line that starts it, and its verdict only later.
/// That line is then the headline.
fn mark_starts_of_tests(lines: &mut [Line]) {
    fn name<'a>(line: &Line<'a>, marks: &[&str]) -> Option<&'a str> {
        marks.iter().find_map(|mark| line.body.strip_prefix(mark))?.split_ascii_whitespace().next()
    }
    let verdicts = lines.iter().filter(|line| line.is(LOUD));
    let failed: HashSet<_> =
        verdicts.filter_map(|line| name(line, &["--- FAIL:", "[  FAILED  ]"])).collect();
    if failed.is_empty() {
        return;
    }
    for at in 0..lines.len() {
        if let Some(name) = name(&lines[at], &["=== RUN", "=== NAME", "=== CONT", "[ RUN      ]"]) {
            let is_headline = failed.contains(name) && !lines.get(at + 1).is_none_or(is_mark);
            lines[at].traits = if is_headline { FAIL | LOUD | RULE } else { PROGRESS }
                | lines[at].traits & IN_FAILED_STEP;
            // It is no message, so the starts of other tests are not its repeats.
            lines[at].words = 0;
        }
    }
}

/// Whether `line` starts a test or gives its verdict.
fn is_mark(line: &Line) -> bool {
    ["=== ", "--- FAIL", "--- PASS", "--- SKIP", "[ "]
        .iter()
        .any(|mark| line.body.starts_with(mark))
}

fn follows(lines: &[Line], at: usize) -> bool {
    at > 0 && lines[at].number <= lines[at - 1].number + 1
}

fn opening(line: &Line) -> Option<Opening> {
    if !line.is(RULE | ITEM | LOUD | CAUTION | DIAGNOSTIC)
        || line.is(SETUP | FRAME | SOURCE | TOTALS)
    {
        return None;
    }
    let text = line.body;
    let is_numbered = text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(')');
    let says_failed = line.is(LOUD) && line.is(FAIL) && !line.is(ERROR | EXCEPTION);
    if line.is(RULE) && line.words == 0 && says_failed {
        Some(Opening::Run)
    } else if line.is(RULE) {
        let is_banner = text.starts_with("___") || text.ends_with(" stdout ----");
        (is_banner && text.contains(char::is_alphabetic)).then_some(Opening::Banner)
    } else if line.is(ITEM) && is_numbered || says_failed {
        Some(Opening::Name)
    } else {
        line.is(LOUD | CAUTION | DIAGNOSTIC).then_some(Opening::Message)
    }
}

/// Whether the line `at` is past the report that `opening` began at `start`.
fn ends(lines: &[Line], start: usize, opening: Opening, at: usize) -> bool {
    let (headline, line) = (&lines[start], &lines[at]);
    if !follows(lines, at) || line.is(STEP_START | STEP_PASSED | STEP_FAILED | SETUP) {
        return true;
    }
    if at - start >= LONGEST[opening as usize] && !line.is(FRAME | SOURCE | ASIDE) {
        return true;
    }
    let outside = line.indent <= headline.indent && !line.is(BLANK);
    let next = self::opening(line);
    if opening == Opening::Run {
        return next >= Some(Opening::Run) || is_mark(line);
    }
    if opening == Opening::Banner {
        let closes = line.is(TOTALS) || line.body.starts_with("====") || line.body == "failures:";
        return next == Some(Opening::Banner) || outside && closes;
    }
    // What follows a warning may be the real trouble, and must not be discounted with it.
    let moves_on = line.is(ALARMS | PROBLEM) || lines[at - 1].indent > headline.indent;
    // A crash names its thread between its message and its stack.
    let is_stack = headline.is(FATAL) && line.is(OPENS) && at - start < 4;
    next >= Some(opening)
        || outside && headline.is(CAUTION) && moves_on && !line.is(SOURCE | NOTE | FRAME)
        || outside && line.is(TOTALS | PASSED | RELAY)
        || outside && line.is(PROGRESS) && !line.is(LOCATION | SOURCE | NOTE | ALARMS | PROBLEM)
        || outside && lines[at - 1].is(BLANK) && !line.is(SOURCE | FRAME | DIFF) && !is_stack
        || outside
            && next.is_some()
            && lines[at - 1].indent > headline.indent
            && !line.is(EXCEPTION)
}

impl Report {
    /// The lines that tell the failure in brief: its headline, its messages, the values that were
    /// compared, and the first place in the project's own code.
    pub fn essentials(&self, lines: &[Line]) -> Vec<usize> {
        let start = self.lines.start;
        let details = || (start + 1..self.lines.end).filter(|&at| !lines[at].is(BLANK | LIBRARY));
        let having = |traits| details().filter(move |&at| lines[at].is(traits));
        let mut found = vec![start];
        if self.is_named {
            let messages = having(LOUD).filter(|&at| !lines[at].is(SOURCE));
            for at in messages.take(3) {
                // A message such as "panicked at" goes on in the next line.
                found.extend(at..self.lines.end.min(at + 1 + usize::from(lines[at].is(OPENS))));
            }
            if found.len() == 1 {
                found.extend(details().take(1));
            }
        }
        let is_value = |&at: &usize| {
            let line = &lines[at];
            let is_code = line.is(SOURCE | FRAME) || line.body.starts_with("assert");
            line.is(ASSERT | COMPARE | DIFF) && !is_code && !line.is(NOTE)
        };
        // Before the message, such words are those of the test's own code.
        found.extend(details().filter(|&at| Some(at) >= self.message).filter(is_value).take(6));
        found.extend(having(LOCATION).take(usize::from(!lines[start].is(LOCATION))));
        found.extend(having(SOURCE).filter(|&at| lines[at].body.starts_with('>')).take(1));
        found.sort_unstable();
        found.dedup();
        found
    }
}
