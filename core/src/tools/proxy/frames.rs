//! Cuts a stream into lines, and finds the JSON-RPC message in a line.

use std::borrow::Cow;

use crate::tools::node::{Node, Shape};

/// The longest line that is held in memory.
pub const MAX_FRAME_BYTES: usize = 512 << 20;

/// How much is kept of each end of a longer line. An id stands at one end or the other.
const END_BYTES: usize = 256;

/// How many places in a line are tried as the start of a message that follows a stray print.
const ATTEMPTS: usize = 32;

const PARAMS: Shape = Shape::Object(&[("_meta", Shape::FLAT)]);
const MESSAGE: Shape =
    Shape::Object(&[("params", PARAMS), ("result", PARAMS), ("error", Shape::FLAT)]);

/// One line of a stream, with its line feed.
pub enum Line<'a> {
    Whole(Cow<'a, [u8]>),
    /// The two ends of a line that was too long.
    Ends(Vec<u8>),
}

/// The unfinished line of a stream.
pub struct Lines {
    open: Vec<u8>,
    is_cut: bool,
    max_bytes: usize,
}

impl Lines {
    pub fn new(max_bytes: usize) -> Self {
        Self { open: Vec::new(), is_cut: false, max_bytes }
    }

    /// Takes the next line from `bytes`. If they end first, the rest is held for the next call.
    pub fn next<'a>(&mut self, bytes: &mut &'a [u8]) -> Option<Line<'a>> {
        let end = memchr::memchr(b'\n', bytes);
        let piece = bytes.split_off(..end.map_or(bytes.len(), |end| end + 1))?;
        if end.is_some() && self.open.is_empty() && piece.len() <= self.max_bytes {
            return Some(Line::Whole(piece.into()));
        }
        self.open.extend_from_slice(piece);
        self.is_cut |= self.open.len() > self.max_bytes;
        if self.is_cut && self.open.len() > 2 * END_BYTES {
            self.open =
                [&self.open[..END_BYTES], &self.open[self.open.len() - END_BYTES..]].concat();
        }
        end?;
        let line = std::mem::take(&mut self.open);
        Some(if std::mem::take(&mut self.is_cut) {
            Line::Ends(line)
        } else {
            Line::Whole(line.into())
        })
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }
}

/// `bytes` as text, as the SDKs read them.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
}

/// The message that `line` is, with its `params`, its `result` and their `_meta` opened.
pub fn message(line: &str) -> Option<Node<'_>> {
    Node::parse(line, MESSAGE).ok().filter(|node| node.get("jsonrpc").is_some())
}

/// Where a message starts in a line that begins with a print that had no line feed.
pub fn message_start(line: &[u8]) -> Option<usize> {
    let keys =
        ["{\"jsonrpc\"", "{\"id\"", "{\"result\"", "{\"error\"", "{\"method\"", "{\"params\""];
    let starts = memchr::memchr_iter(b'{', line).filter(|&at| at > 0);
    let likely = starts.filter(|&at| keys.iter().any(|key| line[at..].starts_with(key.as_bytes())));
    likely.take(ATTEMPTS).find(|&at| message(&text(&line[at..])).is_some())
}

/// The [`key`] of the request that `message` answers, if it is a response.
pub fn answered(message: &Node) -> Option<String> {
    message.get("id").filter(|_| message.get("method").is_none()).map(key)
}

/// An id in one spelling, whatever escapes the two sides use.
pub fn key(id: &Node) -> String {
    id.string().map_or_else(|| id.text.to_owned(), |text| crate::tools::node::quoted(&text))
}

/// Whether the two `ends` of a line hold the member `"id": id`.
pub fn names_id(ends: &[u8], id: &str) -> bool {
    let text = String::from_utf8_lossy(ends).replace("\": ", "\":");
    [',', '}'].iter().any(|after| text.contains(&format!("\"id\":{id}{after}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_past_the_limit_keeps_only_its_ends() {
        let stream = format!("{{\"result\":\"{}\", \"id\": 7}}\nnext\n", "x".repeat(9000));
        let (mut lines, mut found) = (Lines::new(1000), Vec::new());
        for mut chunk in stream.as_bytes().chunks(300) {
            found.extend(std::iter::from_fn(|| lines.next(&mut chunk)));
            assert!(lines.open.len() <= 1000);
        }
        let [Line::Ends(ends), Line::Whole(next)] = &found[..] else { panic!("two lines") };
        assert!(names_id(ends, "7") && !names_id(ends, "77") && **next == *b"next\n");
    }
}
