//! One stream's way from bytes to text.

use super::decode::Decoder;
use super::json_guard::JsonGuard;
use super::shield::Shield;
use super::view::View;
use super::{Changes, CleanOptions, NUL_MARK};
use crate::Result;

/// How much input goes through all stages at once, so that it stays in the processor's cache.
const BLOCK: usize = 32 << 10;

/// Cleans one stream. How the stream is cut into pieces changes neither the text nor the counts.
pub struct Cleaner {
    decoder: Decoder,
    guard: JsonGuard,
    shield: Option<Box<Shield>>,
    view: View,
    bytes_read: u64,
}

impl Cleaner {
    /// A cleaner for one stream. `terminal_by_default` holds when the options leave it open.
    pub fn new(options: &CleanOptions, terminal_by_default: bool) -> Result<Self> {
        let terminal = options.terminal.unwrap_or(terminal_by_default);
        let shield = Shield::new(&options.secrets, terminal);
        // A secret that lost one of its controls would no longer be found.
        let disarms = terminal && shield.is_none();
        Ok(Self {
            decoder: Decoder::new(options.encoding.as_deref())?.disarming(disarms),
            guard: JsonGuard::new(terminal, &options.secrets),
            shield,
            view: View::new(terminal),
            bytes_read: 0,
        })
    }

    /// Says how wide the program believes its terminal to be. Lines are still not wrapped, but a
    /// redraw of one that would be no longer reaches the lines before it.
    pub fn set_width(&mut self, columns: u16) {
        self.view.set_width(columns.into());
    }

    /// Takes the next bytes, and appends the text that can no longer change.
    pub fn feed(&mut self, bytes: &[u8], out: &mut String) {
        self.bytes_read += bytes.len() as u64;
        for block in bytes.chunks(BLOCK) {
            self.take(block, false, out);
        }
    }

    /// The same as [`Self::feed`] for a stream that is text already, so `encoding` does not apply.
    pub fn feed_text(&mut self, text: &str, out: &mut String) {
        let at_start = self.bytes_read == 0;
        self.bytes_read += text.len() as u64;
        let mut rest = text.strip_prefix('\u{feff}').filter(|_| at_start).unwrap_or(text);
        while !rest.is_empty() {
            let block;
            (block, rest) = rest.split_at(rest.floor_char_boundary(BLOCK));
            show(&mut self.shield, &mut self.view, &self.guard.pass(block), out);
        }
    }

    #[inline]
    fn take(&mut self, bytes: &[u8], last: bool, out: &mut String) {
        let text = self.decoder.decode(bytes, last);
        show(&mut self.shield, &mut self.view, &self.guard.pass(text), out);
    }

    /// Ends the stream, and appends all that was held.
    pub fn finish(&mut self, out: &mut String) {
        self.take(&[], true, out);
        match &mut self.shield {
            Some(shield) => shield.finish(&mut self.view, out),
            None => self.view.finish(out),
        }
    }

    /// How many complete lines above the cursor are held because a redraw could reach them.
    pub fn held_lines(&self) -> usize {
        self.view.held_lines()
    }

    /// Appends the held lines. No redraw reaches them afterwards.
    pub fn settle(&mut self, out: &mut String) {
        match &mut self.shield {
            Some(shield) => shield.settle(&mut self.view, out),
            None => self.view.settle(out),
        }
    }

    /// The latest line that has text, or the end of it if it is long, to show as progress.
    pub fn latest_line(&self) -> String {
        let mut line = self.view.latest_line();
        line.truncate(line.trim_end().len());
        match &self.shield {
            Some(shield) => shield.mask_line(&line),
            None => line,
        }
    }

    /// The end of the text that follows the last binary data in a finished stream, if there is
    /// too much of it to be chance. With secrets there is none, since it could start inside one.
    pub fn text_after_binary(&self) -> Option<&str> {
        let is_junk = |c: char| {
            c == '\u{fffd}' || NUL_MARK.contains(c) || (c.is_control() && !c.is_ascii_whitespace())
        };
        let text = self.view.ending().rsplit(is_junk).next()?.trim_start();
        (text.len() >= 12 && self.shield.is_none()).then_some(text)
    }

    /// What cleaning has done so far, beyond dropping styling.
    pub fn changes(&self) -> Changes {
        let mut changes = self.view.changes();
        changes.replaced_bytes += self.decoder.invalid_bytes() + self.guard.respelt;
        changes.masked_secrets += self.shield.as_ref().map_or(0, |shield| shield.masked());
        changes
    }

    /// Whether so much of the input was not text that it is better described than shown.
    pub fn is_binary(&self) -> bool {
        // Compressed data is about 43% invalid as UTF-8. A few bytes are shown, whatever they are.
        self.changes().replaced_bytes - self.guard.respelt > (self.bytes_read / 3).max(16)
    }
}

#[inline]
fn show(shield: &mut Option<Box<Shield>>, view: &mut View, text: &str, out: &mut String) {
    match shield {
        _ if text.is_empty() => {}
        Some(shield) => shield.feed(view, text, out),
        None => view.feed(text, out),
    }
}
