//! Finds a pattern in a stored file, line by line, in bounded memory.

use std::ops::Range;

use grep_matcher::{LineMatchKind, Matcher};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use memchr::{memchr, memrchr};

use crate::error::{Result, codes};
use crate::store::Stored;

const WINDOW: usize = 128 << 10;
/// A longer line is searched in windows that overlap by half, which bounds the length of a match.
const MAX_WINDOW: usize = 8 << 20;
/// The most memory that a compiled pattern, or its cache, may take.
const MAX_PROGRAM: usize = 10 << 20;
/// The bytes before a window that `^` and `\b` look at.
const BEHIND: u64 = 4;

/// A search through one file.
pub struct Search {
    regex: RegexMatcher,
    buffer: Vec<u8>,
    /// The position of the buffer in the file.
    base: u64,
    /// The positions in which the buffer can find the start of a match.
    covers: Range<u64>,
    /// How much of the buffer a match may take in.
    usable: usize,
}

impl Search {
    pub fn new(pattern: &str, ignore_case: bool, fixed_strings: bool) -> Result<Self> {
        let regex = RegexMatcherBuilder::new()
            .case_insensitive(ignore_case)
            .multi_line(true)
            .crlf(true)
            .fixed_strings(fixed_strings)
            .size_limit(MAX_PROGRAM)
            .dfa_size_limit(MAX_PROGRAM)
            .build(pattern)
            .map_err(|error| {
                // The lines before the last only draw the pattern.
                let text = error.to_string();
                let reason = text.lines().last().unwrap_or_default();
                codes::invalid_pattern(reason.trim_start_matches("error: "))
            })?;
        Ok(Self { regex, buffer: Vec::new(), base: 0, covers: 0..0, usable: 0 })
    }

    /// Makes the buffer cover `from`, up to the end of a line if it can.
    fn load(&mut self, stored: &Stored, from: u64) -> Result<()> {
        if self.covers.contains(&from) {
            return Ok(());
        }
        self.base = from.saturating_sub(BEHIND);
        let (skip, left) = ((from - self.base) as usize, stored.size() - self.base);
        let (mut window, mut filled) = (WINDOW, 0);
        let covered = loop {
            let length = left.min(window as u64) as usize;
            self.buffer.resize(self.buffer.len().max(length), 0);
            stored.read_at(&mut self.buffer[filled..length], self.base + filled as u64)?;
            (self.usable, filled) = (length, length);
            match memrchr(b'\n', &self.buffer[skip..length]) {
                _ if length as u64 == left => break length,
                Some(feed) => {
                    self.usable = skip + feed + 1;
                    break self.usable;
                }
                None if window == MAX_WINDOW => break length / 2,
                None => window *= 2,
            }
        };
        self.covers = from..self.base + covered as u64;
        Ok(())
    }

    /// Where the first match in `range` starts. No match reaches past the end of its line.
    pub fn find(&mut self, stored: &Stored, range: Range<u64>) -> Result<Option<u64>> {
        let mut from = range.start;
        while from < range.end.min(stored.size()) {
            self.load(stored, from)?;
            let usable = &self.buffer[..self.usable.min((range.end - self.base) as usize)];
            let found = find_in_lines(&self.regex, usable, (from - self.base) as usize);
            // An empty match may stand at the very end of the file.
            let is_ours = |at: &u64| *at < self.covers.end || *at == stored.size();
            match found.map(|at| self.base + at as u64).filter(is_ours) {
                Some(at) => return Ok(Some(at.min(stored.size() - 1))),
                None => from = self.covers.end,
            }
        }
        Ok(None)
    }

    /// The start of the line after the one that holds `position`.
    pub fn next_line(&mut self, stored: &Stored, mut position: u64) -> Result<u64> {
        while position < stored.size() {
            self.load(stored, position)?;
            match memchr(b'\n', &self.buffer[(position - self.base) as usize..self.usable]) {
                Some(feed) => return Ok(position + feed as u64 + 1),
                None => position = self.base + self.usable as u64,
            }
        }
        Ok(position)
    }
}

/// Skips to each line that may match, which is far quicker than trying the pattern on every line.
fn find_in_lines(regex: &RegexMatcher, text: &[u8], mut from: usize) -> Option<usize> {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    while from <= text.len() {
        let mut within = from;
        if from == 0 || text[from - 1] == b'\n' {
            let (LineMatchKind::Confirmed(at) | LineMatchKind::Candidate(at)) =
                regex.find_candidate_line(&text[from..]).ok()??;
            within += at;
            from = memrchr(b'\n', &text[from..within]).map_or(from, |feed| from + feed + 1);
        }
        let end = memchr(b'\n', &text[within..]).map_or(text.len(), |feed| within + feed);
        if let Some(found) = regex.find_at(&text[..end], from).ok()? {
            return Some(found.start());
        }
        from = end + 1;
    }
    None
}
