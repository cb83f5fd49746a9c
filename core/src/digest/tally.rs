//! Counts the alarming lines of a stream by shape, and ranks a page by the news that it holds.

use memchr::{memchr, memrchr};

use super::alarm::{self, Alarm, LONGEST_STEM};
use super::repeats::{ByHash, COMPARED_BYTES, shape};

/// What each step of [`Alarm`] adds to a rank.
pub const STEP: u8 = 16;

/// A tally holds this many shapes; later ones go uncounted.
const MAX_SHAPES: usize = 14_000;
/// After this many new shapes in a page, only louder alarms are looked at, and in one line only
/// this many words are. So no text is much slower than another.
const NEW_SHAPES_A_PAGE: usize = 16;
const WORDS_A_LINE: usize = 4;

/// How often each shape of alarming line has come, in bounded memory.
#[derive(Debug, Default)]
pub struct Tally(ByHash<(Alarm, u64)>);

impl Tally {
    /// How many lines of `shape` were counted.
    pub fn get(&self, shape: u64) -> u64 {
        self.0.get(&shape).map_or(0, |&(_, count)| count)
    }

    /// Counts the alarming lines in the first `size` bytes of `text`, and returns the rank of the
    /// one that is loudest for its novelty. The rest of `text` only completes a word that is cut.
    pub fn add_page(&mut self, text: &[u8], size: usize) -> u8 {
        let reach = text.len().min(size + LONGEST_STEM);
        let end_of_line = |from: usize| {
            let limit = size.min(from + COMPARED_BYTES).max(from);
            memchr(b'\n', &text[from..limit]).map_or(limit, |at| from + at)
        };
        let (mut best, mut new_shapes, mut to) = (0, 0, 0);
        loop {
            let is_busy = new_shapes >= NEW_SHAPES_A_PAGE;
            let found = match best {
                _ if !is_busy || best < rank(Alarm::Label, 1) => alarm::find(text, to..reach),
                _ if best < rank(Alarm::Verdict, 1) => alarm::find_verdict(text, to..reach),
                _ => None,
            };
            let Some((mut alarm, stem)) = found.filter(|(_, stem)| stem.start < size) else {
                break;
            };
            if is_busy && rank(alarm, 1) <= best {
                to = stem.end;
                continue;
            }
            let near = stem.start.saturating_sub(COMPARED_BYTES);
            let start = memrchr(b'\n', &text[near..stem.start]).map(|at| near + at + 1);
            let from = start.unwrap_or(if near == 0 { 0 } else { stem.start });
            let is_in_run = from <= to + 1;
            to = end_of_line(stem.end);
            let kind = shape(&text[from..to]);
            let count = match self.0.get_mut(&kind).filter(|_| kind != 0) {
                Some((known, count)) => {
                    alarm = alarm.max(*known);
                    *count += 1;
                    *count
                }
                None => {
                    alarm = loudest(&text[..to], alarm, stem.end);
                    new_shapes += 1;
                    self.add_shape(kind, alarm)
                }
            };
            best = best.max(rank(alarm, count));
            // In a run of alarms, the known ones are counted without a search.
            while is_in_run && to + 1 < size && text[to] == b'\n' {
                let end = end_of_line(to + 1);
                let kind = shape(&text[to + 1..end]);
                let Some((alarm, count)) = self.0.get_mut(&kind).filter(|_| kind != 0) else {
                    break;
                };
                best = best.max(rank(*alarm, *count + 1));
                let copies = count_copies(&text[to..size], end - to);
                *count += copies as u64;
                to += copies * (end - to);
            }
        }
        best
    }

    /// Counts a line whose shape is new, or is 0 for lack of fixed words. Returns the count.
    fn add_shape(&mut self, shape: u64, alarm: Alarm) -> u64 {
        if self.0.len() >= MAX_SHAPES {
            return 1;
        }
        let (_, count) = self.0.entry(shape).or_insert((alarm, 0));
        *count += 1;
        *count
    }
}

/// How many times `text` starts with its first `size` bytes, which are a line end and a line.
fn count_copies(text: &[u8], size: usize) -> usize {
    let same = text.iter().zip(&text[size..]).take_while(|(a, b)| a == b).count();
    // A copy counts only if its own line ends where it does.
    1 + same.saturating_sub(1) / size
}

/// The loudest of `alarm` and the next few alarms in `line` after `from`.
fn loudest(line: &[u8], mut alarm: Alarm, mut from: usize) -> Alarm {
    for _ in 0..WORDS_A_LINE {
        let Some((next, stem)) = alarm::find(line, from..line.len()) else { break };
        (alarm, from) = (alarm.max(next), stem.end);
    }
    alarm
}

/// The rank of an `alarm` whose shape has now come `count` times.
fn rank(alarm: Alarm, count: u64) -> u8 {
    match count {
        1 => alarm as u8 * STEP,
        2..=3 => alarm as u8 * STEP - 12,
        4..=16 => alarm as u8 * STEP / 3,
        _ => 0,
    }
}
