//! Keeps the bytes that a text was made from, but only if they differ from it.

use std::io;

use super::lines::MARK_ROOM;
use super::{Draft, Written};
use crate::sys::folder::{OwnFile, read_at};

/// Input that has produced no text for this long is taken to differ from it.
const MAX_UNMATCHED: usize = 4 << 20;
/// Smaller pieces are gathered before they are written.
const MIN_WRITE: usize = 32 << 10;

/// The raw copy of an output.
///
/// While the text equals the input, nothing is written. From the first difference the input goes to
/// its place in the raw file, and [`Draft::commit`] fills in the start from the text.
#[derive(Debug, Default)]
pub struct Original {
    state: State,
    max_bytes: u64,
    /// How many bytes the input and the text have in common at their start.
    common: u64,
    /// All the input so far.
    total: u64,
    /// The input that its writer could not keep, which `total` leaves out.
    unseen: u64,
    /// The latest input, from `skip` on, which is neither matched nor written.
    waiting: Vec<u8>,
    skip: usize,
    file: Option<OwnFile>,
}

#[derive(Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Same,
    Different,
    Withheld,
}

impl Original {
    /// Keeps up to `max_bytes` of the input.
    pub fn new(max_bytes: u64) -> Self {
        Self { max_bytes: max_bytes - MARK_ROOM, ..Self::default() }
    }

    /// Keeps nothing, because the input holds secrets.
    pub fn withheld() -> Self {
        Self { state: State::Withheld, ..Self::default() }
    }

    /// Whether the input is not kept.
    pub fn is_withheld(&self) -> bool {
        self.state == State::Withheld
    }

    /// Whether [`record`](Self::record) needs a draft, to keep memory flat.
    pub fn needs_draft(&self) -> bool {
        self.state == State::Different && self.waiting.len() > 8 * MIN_WRITE
    }

    /// Takes the next `input`, and the `text` that has been made since the last call.
    pub fn record(&mut self, input: &[u8], text: &str, draft: Option<&Draft>) -> io::Result<()> {
        match (&self.state, draft) {
            (State::Withheld, _) => {}
            (State::Same, _) => self.compare(input, text.as_bytes()),
            (State::Different, Some(draft)) if self.waiting.len() + input.len() >= MIN_WRITE => {
                self.flush(draft)?;
                self.write(input, self.total, draft)?;
            }
            (State::Different, _) => self.waiting.extend_from_slice(input),
        }
        self.total += input.len() as u64;
        Ok(())
    }

    /// Ends the copy here, since the next `bytes` of the input are lost.
    pub fn skip(&mut self, bytes: u64) {
        self.max_bytes = self.max_bytes.min(self.total);
        self.unseen += bytes;
    }

    fn compare(&mut self, input: &[u8], text: &[u8]) {
        let held = &self.waiting[self.skip..];
        let (old, new) = text.split_at(held.len().min(text.len()));
        if !(held.starts_with(old) && input.starts_with(new)) {
            self.state = State::Different;
            return self.waiting.extend_from_slice(input);
        }
        self.common += text.len() as u64;
        self.skip += old.len();
        if self.skip > self.waiting.len() / 2 {
            self.waiting.drain(..std::mem::take(&mut self.skip));
        }
        self.waiting.extend_from_slice(&input[new.len()..]);
        if self.waiting.len() - self.skip > MAX_UNMATCHED {
            self.state = State::Different;
        }
    }

    fn flush(&mut self, draft: &Draft) -> io::Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let waiting = &waiting[std::mem::take(&mut self.skip)..];
        self.write(waiting, self.total - waiting.len() as u64, draft)
    }

    fn write(&mut self, bytes: &[u8], position: u64, draft: &Draft) -> io::Result<()> {
        let room = self.max_bytes.saturating_sub(position).min(bytes.len() as u64);
        let file = self.file.take().map_or_else(|| draft.create_raw(), Ok)?;
        self.file.insert(file).write_at(&bytes[..room as usize], position.min(self.max_bytes))
    }

    /// Completes the raw file, if there must be one, and gives its size.
    pub(super) fn finish(mut self, draft: &Draft, text: &Written) -> io::Result<Option<u64>> {
        if self.is_withheld() || (self.state == State::Same && self.common == self.total) {
            return Ok(None);
        }
        self.flush(draft)?;
        let file = self.file.expect("flushing makes the file");
        let shared = self.common.min(text.head_bytes).min(self.max_bytes);
        let mut buffer = vec![0; shared.min(1 << 18) as usize];
        for position in (0..shared).step_by(buffer.len().max(1)) {
            let length = buffer.len().min((shared - position) as usize);
            read_at(text.file.file(), &mut buffer[..length], position)?;
            file.write_at(&buffer[..length], position)?;
        }
        let kept = if shared < self.common { shared } else { self.total.min(self.max_bytes) };
        if kept == self.total + self.unseen {
            return Ok(Some(kept));
        }
        let mark = format!("\n… {} bytes not stored …\n", self.total + self.unseen - kept);
        file.file().set_len(kept)?;
        file.write_at(mark.as_bytes(), kept)?;
        Ok(Some(kept + mark.len() as u64))
    }
}
