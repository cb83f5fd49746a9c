//! Turns a stream of bytes into the messages of a log.

use crate::error::Result;
use crate::text::{CleanOptions, Cleaner};

/// A line that never ends is given in pieces of about this size.
const LINE_BYTES: usize = 1 << 20;

/// Cleans one stream as a terminal would, and gives each line as soon as it is whole.
pub struct Feed {
    cleaner: Cleaner,
    /// The start of a line.
    text: String,
}

impl Feed {
    /// A stream that has not begun.
    pub fn new(options: &CleanOptions) -> Result<Self> {
        Ok(Self { cleaner: Cleaner::new(options, true)?, text: String::new() })
    }

    /// Visits each line that `bytes` complete, without its line ending.
    pub fn push(&mut self, bytes: &[u8], mut visit: impl FnMut(&str)) {
        for piece in bytes.chunks(LINE_BYTES) {
            let old = self.text.len();
            self.cleaner.feed(piece, &mut self.text);
            self.cleaner.settle(&mut self.text);
            let whole = self.text[old..].rfind('\n').map_or(0, |at| old + at + 1);
            let end = if self.text.len() - whole < LINE_BYTES { whole } else { self.text.len() };
            self.text.drain(..end).as_str().lines().for_each(&mut visit);
        }
    }

    /// Visits the rest.
    pub fn finish(&mut self, visit: impl FnMut(&str)) {
        self.cleaner.finish(&mut self.text);
        self.text.drain(..).as_str().lines().for_each(visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8], size: usize) -> Vec<String> {
        let (mut feed, mut lines) = (Feed::new(&CleanOptions::default()).unwrap(), Vec::new());
        bytes.chunks(size).for_each(|piece| feed.push(piece, |line| lines.push(line.to_owned())));
        feed.finish(|line| lines.push(line.to_owned()));
        lines
    }

    #[test]
    fn lines_do_not_depend_on_the_writes() {
        let bytes = "\x1b[32m語\x1b[0m\r\n\n10%\r100%\nend".as_bytes();
        for size in 1..=bytes.len() {
            assert_eq!(lines(bytes, size), ["語", "", "100%", "end"]);
        }
    }

    #[test]
    fn an_endless_line_comes_in_pieces() {
        let pieces = lines(&vec![b'x'; 5 * LINE_BYTES], 4096);
        assert!(pieces.iter().all(|piece| piece.len() < 2 * LINE_BYTES));
        assert_eq!(pieces.concat().len(), 5 * LINE_BYTES);
    }
}
