//! One stream's way from bytes to text.

use encoding_rs::{Decoder, Encoding, UTF_8};

use super::{Changes, CleanOptions, Masker};
use crate::Result;
use crate::error::codes;

/// Cleans one stream. How the stream is cut into pieces changes neither the text nor the counts.
pub struct Cleaner {
    decoder: Decoder,
    parser: vte::Parser,
    line: Line,
    masker: Masker,
    read: u64,
}

#[derive(Default)]
struct Line {
    terminal: bool,
    cells: Vec<char>,
    column: usize,
    done: String,
    changes: Changes,
}

impl vte::Perform for Line {
    fn print(&mut self, c: char) {
        self.changes.replaced_bytes += u64::from(matches!(c, '\u{fffd}' | '␀'));
        match self.cells.get_mut(self.column) {
            Some(cell) => {
                self.changes.overwritten_bytes += std::mem::replace(cell, c).len_utf8() as u64;
            }
            None => self.cells.push(c),
        }
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => {
                self.done.extend(self.cells.drain(..).chain(['\n']));
                self.column = 0;
            }
            b'\r' if self.terminal => self.column = 0,
            b'\r' | b'\t' => self.print(byte.into()),
            0 => self.print('␀'),
            _ => {}
        }
    }
}

impl Cleaner {
    /// A cleaner for one stream. `terminal_by_default` holds when the options leave it open.
    pub fn new(options: &CleanOptions, terminal_by_default: bool) -> Result<Self> {
        let encoding = match &options.encoding {
            None => UTF_8,
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| codes::invalid_option("encoding", "a WHATWG encoding label"))?,
        };
        let terminal = options.terminal.unwrap_or(terminal_by_default);
        Ok(Self {
            decoder: encoding.new_decoder(),
            parser: vte::Parser::new(),
            line: Line { terminal, ..Line::default() },
            masker: Masker::new(&options.secrets),
            read: 0,
        })
    }

    /// Takes the next bytes, and appends the text that can no longer change.
    pub fn feed(&mut self, bytes: &[u8], out: &mut String) {
        self.decode(bytes, false);
        self.settle(out);
    }

    fn decode(&mut self, bytes: &[u8], last: bool) {
        self.read += bytes.len() as u64;
        let mut text = String::with_capacity(bytes.len() * 3 + 16);
        let _ = self.decoder.decode_to_string(bytes, &mut text, last);
        self.parser.advance(&mut self.line, text.as_bytes());
    }

    /// Ends the stream, and appends all that was held.
    pub fn finish(&mut self, out: &mut String) {
        self.decode(&[], true);
        self.line.done.extend(self.line.cells.drain(..));
        self.settle(out);
        self.masker.finish(out);
    }

    /// How many complete lines are held because a redraw could still reach them.
    pub fn held_lines(&self) -> usize {
        self.line.done.matches('\n').count()
    }

    /// Appends the held complete lines. No redraw reaches them afterwards.
    pub fn settle(&mut self, out: &mut String) {
        self.masker.feed(&self.line.done, out);
        self.line.done.clear();
    }

    /// The line that was written last, masked, to show as progress.
    pub fn latest_line(&self) -> String {
        self.masker.clone().mask(&String::from_iter(&self.line.cells)).into_owned()
    }

    /// What cleaning has done so far, beyond dropping styling.
    pub fn changes(&self) -> Changes {
        Changes { masked_secrets: self.masker.masked(), ..self.line.changes }
    }

    /// Whether so much of the input was not text that it is better described than shown.
    pub fn is_binary(&self) -> bool {
        self.line.changes.replaced_bytes > (self.read * 3 / 10).max(16)
    }
}
