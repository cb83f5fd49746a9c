//! Turns the kept text into described lines.

use std::hash::BuildHasher;
use std::ops::Deref;

use foldhash::fast::FixedState;

use super::alarm::{self, Alarm};
use super::repeats::{self, COMPARED_BYTES, Repeat};
use super::reports::{self, Report};
use super::sieve::{Excerpt, Kept};
use super::traits::{self, *};
use super::{Severity, prefix, steps};

/// A line longer than this is searched for further pieces to quote.
const LONG_BYTES: usize = 400;
/// A piece starts this far before the word that it is for.
const LEAD_BYTES: usize = 60;

/// A line, or a piece of a long one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line<'a> {
    /// Its number, from 1.
    pub number: u64,
    /// What may be quoted: no CI time stamp and no trailing space.
    pub text: &'a str,
    /// The text after its prefix and its indentation.
    pub body: &'a str,
    /// How many bytes of `text` a quote needs to reach its alarm or its match of the focus.
    pub reach: usize,
    /// The bytes of the line before `text`, if it is a later piece.
    pub before: u64,
    /// The bytes of the line after `text`.
    pub after: u64,
    /// Whether a CI time stamp was left off.
    pub stamped: bool,
    /// The width of its indentation, after any stamp or log level.
    pub indent: u8,
    /// How many plain words it has.
    pub words: u8,
    /// What it is like.
    pub traits: Traits,
    /// What the program said of it.
    pub declared: Option<Severity>,
    /// The index of the headline without which it would puzzle a reader.
    pub needs: Option<usize>,
    shape: u64,
    wording: u64,
    pattern: u64,
}

impl Line<'_> {
    /// Whether it has any of `traits`.
    #[inline]
    pub fn is(&self, traits: Traits) -> bool {
        self.traits & traits != 0
    }

    /// Whether it says something of its own, so that its repeats can fold into a count.
    #[inline]
    pub fn is_message(&self) -> bool {
        self.is(LOUD | CAUTION | DIAGNOSTIC) && self.words > 1 && !self.is(RULE)
            || self.is(LOCATION) && self.words > 2 && !self.is(FRAME | SOURCE)
    }
}

/// The kept lines, in order, and how they repeat each other.
#[derive(Debug)]
pub struct Lines<'a> {
    lines: Vec<Line<'a>>,
    kept: &'a Kept,
    /// Repeats that differ in numbers, paths and quoted names.
    pub shapes: Vec<Repeat>,
    /// Repeats that have the same letters.
    pub wordings: Vec<Repeat>,
    /// Repeats that have the same first word and the same punctuation.
    pub patterns: Vec<Repeat>,
    /// Exact repeats, indentation aside.
    pub copies: Vec<Repeat>,
    /// The failures and warnings that the lines report.
    pub reports: Vec<Report>,
}

impl<'a> Deref for Lines<'a> {
    type Target = [Line<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.lines
    }
}

impl<'a> Lines<'a> {
    /// Splits and describes `kept`.
    pub fn new(kept: &'a Kept) -> Self {
        let mut lines = Vec::new();
        for excerpt in &kept.excerpts {
            let first = lines.len();
            split(excerpt, kept, &mut lines);
            apply_declarations(excerpt, &mut lines[first..]);
        }
        for &(after, count) in &kept.skipped {
            lines
                .iter_mut()
                .filter(|line| line.number > after)
                .for_each(|line| line.number += count);
        }
        steps::mark(&mut lines);
        let exact = |line: &Line| FixedState::default().hash_one(line.text.trim_ascii_start());
        Self {
            reports: reports::find(&mut lines),
            shapes: repeats::group(lines.iter().map(|line| line.shape)),
            wordings: repeats::group(lines.iter().map(|line| line.wording)),
            patterns: repeats::group(lines.iter().map(|line| line.pattern)),
            copies: repeats::group(lines.iter().map(exact)),
            lines,
            kept,
        }
    }

    /// Lets each line stand without its headline, for a text whose errors are only quoted.
    pub fn detach(&mut self) {
        self.lines.iter_mut().for_each(|line| line.needs = None);
    }

    /// The indexes of the lines that are not blank.
    pub fn with_text(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.len()).filter(|&index| !self[index].is(BLANK))
    }

    /// The number of lines in the whole text.
    pub fn total(&self) -> u64 {
        self.kept.line_count + self.kept.skipped.iter().map(|(_, count)| count).sum::<u64>()
    }

    /// How many lines of the whole text are known to have the shape of the one at `index`.
    pub fn similar(&self, index: usize) -> u64 {
        match self[index].shape {
            0 => 1,
            _ if self.kept.excerpts.len() == 1 => self.shapes[index].count.into(),
            shape => self.kept.tally.get(shape).max(1),
        }
    }

    /// Whether the line at `index` comes straight after the one before it.
    #[inline]
    pub fn follows(&self, index: usize) -> bool {
        index > 0 && self[index].number <= self[index - 1].number + 1
    }

    /// The indexes of the lines with text that come after `index`, up to the next break.
    pub fn below(&self, index: usize) -> impl Iterator<Item = usize> {
        let unbroken = (index + 1..self.len()).take_while(|&next| self.follows(next));
        unbroken.filter(|&next| !self[next].is(BLANK))
    }
}

fn split<'a>(excerpt: &'a Excerpt, kept: &Kept, lines: &mut Vec<Line<'a>>) {
    let text = excerpt.text.as_str();
    let open_end = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain(open_end);
    let mut from = 0;
    for (number, to) in (excerpt.start.lines + 1..).zip(ends) {
        let column = if from == 0 { excerpt.start.column } else { 0 };
        let rest = if to == text.len() { excerpt.rest } else { 0 };
        let whole = if rest == 0 { text[from..to].trim_ascii_end() } else { &text[from..to] };
        from = to + 1;
        let stamp = if column == 0 { steps::runner_stamp(whole) } else { 0 };
        let mut add = |start: usize, end: usize| {
            let before = if start == stamp { column } else { column + start as u64 };
            let after = rest + (whole.len() - end) as u64;
            let mut line =
                Line { number, before, after, stamped: stamp > 0, ..describe(&whole[start..end]) };
            if stamp > 0 && start == stamp {
                // The tally saw the line with its stamp.
                line.shape = repeats::shape(whole.as_bytes());
            }
            line.reach = reach(&line, kept);
            lines.push(line);
        };
        if whole.len() <= LONG_BYTES && column == 0 {
            add(stamp, whole.len());
            continue;
        }
        let mut starts = piece_starts(whole, kept, column > 0);
        if number == kept.line_count && rest == 0 {
            let end = whole.floor_char_boundary(whole.len().saturating_sub(100));
            starts.extend(
                Some(end).filter(|&end| end >= starts.last().map_or(0, |at| at + LONG_BYTES)),
            );
        }
        if column == 0 {
            starts.retain(|&start| start > stamp);
            starts.insert(0, stamp);
        }
        for (index, &start) in starts.iter().enumerate() {
            add(start, starts.get(index + 1).copied().unwrap_or(whole.len()));
        }
    }
}

/// A logger's fields can fill the start of a line, so a quote runs on past the word that it is for.
fn reach(line: &Line, kept: &Kept) -> usize {
    if line.text.len() <= 2 * LEAD_BYTES {
        return 0;
    }
    let start = &line.text[..line.text.floor_char_boundary(LONG_BYTES)];
    let is_logged = line.is(LOUD | CAUTION) && repeats::has_fields(start.as_bytes());
    let alarm = is_logged.then(|| alarm::find(start.as_bytes(), 0..start.len())).flatten();
    let matched = kept.focus.as_ref().and_then(|focus| focus.find(start));
    alarm.map(|(_, stem)| stem.end).max(matched).map_or(0, |at| at + LEAD_BYTES)
}

/// Where the pieces of a long line start: just before each alarm or match of the focus that a
/// quote of its start would miss.
fn piece_starts(line: &str, kept: &Kept, is_fragment: bool) -> Vec<usize> {
    let first = if is_fragment { 0 } else { 2 * LEAD_BYTES + 40 };
    let mut starts = Vec::new();
    let mut add_each = |find: &dyn Fn(usize) -> Option<usize>| {
        let mut from = first;
        while let Some(at) = (from < line.len()).then(|| find(from)).flatten() {
            starts.push(line.floor_char_boundary(at.saturating_sub(LEAD_BYTES)));
            from = at + COMPARED_BYTES;
        }
    };
    for least in [Alarm::Label, Alarm::Mention] {
        // Mere mentions are worth a piece only in a line far too long to read.
        if least == Alarm::Label || is_fragment || line.len() > 5 * LONG_BYTES {
            add_each(&|mut from| loop {
                let (alarm, stem) = alarm::find(line.as_bytes(), from..line.len())?;
                if alarm.min(Alarm::Label) == least {
                    return Some(stem.start);
                }
                from = stem.end;
            });
        }
    }
    if let Some(focus) = &kept.focus {
        add_each(&|from| {
            let from = line.ceil_char_boundary(from);
            Some(from + focus.find(&line[from..])?)
        });
    }
    starts.sort_unstable();
    starts.dedup_by(|next, start| *next < *start + LEAD_BYTES + 40);
    starts
}

fn describe(text: &str) -> Line<'_> {
    let start = &text[..text.floor_char_boundary(COMPARED_BYTES)];
    let plain;
    let message = if start.contains("^[") {
        plain = prefix::without_spelled_escapes(start);
        &plain
    } else {
        start
    };
    let (level, message) = prefix::split(message);
    let body = message.trim_ascii_start();
    let spaces = message[..message.len() - body.len()].bytes();
    let indent: usize = spaces.map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
    let description = traits::describe(body.trim_ascii_end());
    Line {
        text,
        body: if start.ends_with(body) { &text[start.len() - body.len()..] } else { text },
        indent: indent.min(255) as u8,
        words: description.words,
        traits: description.traits | if body.is_empty() { 0 } else { level },
        shape: repeats::shape(start.as_bytes()),
        wording: description.wording,
        pattern: if description.pattern == 0 { description.wording } else { description.pattern },
        ..Line::default()
    }
}

fn apply_declarations(excerpt: &Excerpt, lines: &mut [Line]) {
    for (range, severity) in &excerpt.declared {
        let first = lines.partition_point(|line| line.number < *range.start());
        for line in lines[first..].iter_mut().take_while(|line| line.number <= *range.end()) {
            line.declared = Some(*severity);
            if line.number == *range.start() {
                line.traits |= match severity {
                    Severity::Error => ERROR | LOUD,
                    Severity::Warning => WARNING | CAUTION,
                };
            }
        }
    }
}
