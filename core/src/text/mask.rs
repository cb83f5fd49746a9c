//! Hides secrets in text that may hold escape sequences, and keeps those sequences.
//!
//! A secret is sought twice: in the text as it is, which finds it inside a link's address, and in
//! the visible text alone, which finds it across colour codes and carriage returns.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use unicode_width::UnicodeWidthChar;

use super::escape::Parser;
use super::scan;
use super::secrets::Secrets;

/// What stands where a secret stood.
pub const MASK: &str = "***";

/// A noncharacter, which keeps a secret's column while the line can still be redrawn.
pub(super) const HIDDEN: char = '\u{fdd0}';

/// A secret is not sought across more bytes of sequences in a row, which bounds what is held.
const MAX_GAP: usize = 4096;

/// Replaces secrets with [`MASK`], in whole strings or in a stream that is cut anywhere.
///
/// Secrets that overlap share one mask, and a secret of several lines gets one on each.
#[derive(Clone, Debug, Default)]
pub struct Masker {
    secrets: Option<Arc<Secrets>>,
    stream: Stream,
    masked: u64,
}

impl Masker {
    /// A masker of `secrets`. Empty ones are ignored.
    pub fn new(secrets: &[String]) -> Self {
        Self { secrets: Secrets::new(secrets).map(Arc::new), ..Self::default() }
    }

    /// Another masker of the same secrets. With `keep_columns`, it writes [`HIDDEN`] for each
    /// column of a secret.
    pub(super) fn sibling(&self, keep_columns: bool) -> Self {
        let stream = Stream { keep_columns, ..Stream::default() };
        Self { secrets: self.secrets.clone(), stream, masked: 0 }
    }

    /// Whether there is nothing to mask.
    pub fn is_empty(&self) -> bool {
        self.secrets.is_none()
    }

    /// Masks one whole string, apart from the stream.
    pub fn mask<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let Some(secrets) = &self.secrets else { return Cow::Borrowed(text) };
        if scan::plain_len(text.as_bytes()) == text.len() && !secrets.occur_in(text.as_bytes()) {
            return Cow::Borrowed(text);
        }
        let mut out = String::with_capacity(text.len());
        let masked = Stream::default().feed(secrets, text, true, &mut out);
        self.masked += masked;
        if masked > 0 { Cow::Owned(out) } else { Cow::Borrowed(text) }
    }

    /// Takes the next piece of the stream, and appends all but what could be the start of a secret.
    pub fn feed(&mut self, text: &str, out: &mut String) {
        match &self.secrets {
            Some(secrets) => self.masked += self.stream.feed(secrets, text, false, out),
            None => out.push_str(text),
        }
    }

    /// Ends the stream, and appends what was held back.
    pub fn finish(&mut self, out: &mut String) {
        if let Some(secrets) = &self.secrets {
            self.masked += self.stream.feed(secrets, "", true, out);
        }
    }

    /// How many places have been masked.
    pub fn masked(&self) -> u64 {
        self.masked
    }
}

/// Visible text with no control in it: where it starts in each form of the stream.
#[derive(Clone, Debug)]
struct Run {
    visible: u64,
    raw: Range<u64>,
}

/// A part of a secret with no sequence in it, and where that secret ends.
#[derive(Clone, Debug)]
struct Piece {
    raw: Range<u64>,
    secret_end: u64,
}

/// The held end of a stream. Every offset counts from the start of the stream.
#[derive(Clone, Debug, Default)]
struct Stream {
    keep_columns: bool,
    parser: Parser,
    raw: String,
    raw_start: u64,
    raw_searched: u64,
    visible: Vec<u8>,
    visible_start: u64,
    runs: Vec<Run>,
    /// Bytes since the last visible one.
    gap: usize,
    /// Found, and not yet written.
    pieces: Vec<Piece>,
    written: u64,
    /// Where the secrets under the current mask end.
    secret_end: u64,
    /// Whether the current line of the current secret has its mask.
    has_mask: bool,
}

impl Stream {
    /// Returns how many places it masked.
    fn feed(&mut self, secrets: &Secrets, text: &str, last: bool, out: &mut String) -> u64 {
        self.take(text);
        let decided = self.search_raw(secrets, last).min(self.search_visible(secrets, last));
        let masked = self.write(decided, out);
        self.raw.drain(..(decided - self.raw_start) as usize);
        self.raw_start = decided;
        masked
    }

    fn raw_end(&self) -> u64 {
        self.raw_start + self.raw.len() as u64
    }

    fn take(&mut self, text: &str) {
        let (bytes, offset, mut at) = (text.as_bytes(), self.raw_end(), 0);
        self.raw.push_str(text);
        while at < bytes.len() {
            let plain = if self.parser.is_idle() { scan::plain_len(&bytes[at..]) } else { 0 };
            if plain > 0 {
                let visible = self.visible_start + self.visible.len() as u64;
                let start = offset + at as u64;
                self.runs.push(Run { visible, raw: start..start + plain as u64 });
                self.visible.extend_from_slice(&bytes[at..at + plain]);
                (at, self.gap) = (at + plain, 0);
            }
            let from = at;
            self.parser.step(bytes, &mut at);
            self.gap = self.gap.saturating_add(at - from);
            // No secret holds this byte, since it is not UTF-8.
            if self.gap > MAX_GAP && self.visible.last().is_some_and(|&byte| byte != 0xff) {
                self.visible.push(0xff);
            }
        }
    }

    /// Returns the offset up to which no more secrets can start.
    fn search_raw(&mut self, secrets: &Secrets, last: bool) -> u64 {
        let from = self.raw_searched;
        let bytes = &self.raw.as_bytes()[(from - self.raw_start) as usize..];
        self.raw_searched += secrets.find(bytes, last, |found| {
            let raw = from + found.start as u64..from + found.end as u64;
            self.pieces.push(Piece { secret_end: raw.end, raw });
        }) as u64;
        self.raw_searched
    }

    /// The same as [`Self::search_raw`], in the visible text.
    fn search_visible(&mut self, secrets: &Secrets, last: bool) -> u64 {
        let (runs, from) = (&self.runs, self.visible_start);
        // The run that holds a visible byte, and the byte's raw offset.
        let locate = |at: usize| {
            let at = from + at as u64;
            let index = runs.partition_point(|run| run.visible <= at) - 1;
            (index, runs[index].raw.start + (at - runs[index].visible))
        };
        let searched = secrets.find(&self.visible, last, |found| {
            let ((first, start), (last, end)) = (locate(found.start), locate(found.end - 1));
            self.pieces.extend(runs[first..=last].iter().map(|run| Piece {
                raw: run.raw.start.max(start)..run.raw.end.min(end + 1),
                secret_end: end + 1,
            }));
        });
        let (done, decided) = match searched < self.visible.len() {
            true => locate(searched),
            false => (runs.len(), self.raw_end()),
        };
        self.runs.drain(..done);
        self.visible.drain(..searched);
        self.visible_start += searched as u64;
        decided
    }

    /// Writes the stream up to `decided`, and returns how many places it masked.
    fn write(&mut self, decided: u64, out: &mut String) -> u64 {
        let mut masked = 0;
        let mut unwritten = |end: u64| {
            let start = self.written;
            self.written = start.max(end);
            &self.raw[(start - self.raw_start) as usize..(self.written - self.raw_start) as usize]
        };
        self.pieces.sort_by_key(|piece| piece.raw.start);
        let ready = self.pieces.partition_point(|piece| piece.raw.start < decided);
        for piece in self.pieces.drain(..ready) {
            out.push_str(unwritten(piece.raw.start));
            if piece.raw.start >= self.secret_end {
                masked += 1;
                self.has_mask = false;
            }
            self.secret_end = self.secret_end.max(piece.secret_end);
            for c in unwritten(piece.raw.end).chars() {
                if matches!(c, '\r' | '\n') {
                    out.push(c);
                    self.has_mask &= c != '\n';
                } else if self.keep_columns {
                    out.extend(std::iter::repeat_n(HIDDEN, c.width().unwrap_or(1).clamp(1, 2)));
                } else if !std::mem::replace(&mut self.has_mask, true) {
                    out.push_str(MASK);
                }
            }
        }
        out.push_str(unwritten(decided));
        masked
    }
}
