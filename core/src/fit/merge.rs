//! Cleans two streams, each with its own state, and joins their lines in order of arrival.
//!
//! A cleaner holds its latest lines back, since a redraw may still change them. So each line takes
//! a place in a queue when it arrives, and its text fills that place when the cleaner lets it go.

use std::collections::VecDeque;

use super::sink::Batch;
use crate::error::Result;
use crate::store::{after_feeds, count_feeds};
use crate::sys::stream::Stream;
use crate::text::{Changes, CleanOptions, Cleaner};

/// The most text that waits for the other stream's earlier lines, or for its own line to end.
const BACKLOG: usize = 1 << 20;

/// Two streams on their way into one text.
pub struct Merger {
    lanes: [Lane; 2],
    /// Whose lines come next, and how many.
    queue: VecDeque<(Stream, u64)>,
    /// The stream that wrote the end of the text. A text starts as stdout.
    last: Stream,
    /// The text ends inside a line.
    open: bool,
    speakers: Speakers,
    /// The flips before which we added a line feed, to keep an unfinished line apart from the next.
    added: Vec<usize>,
    /// How much of the text is stdout's, and the offsets in that of the line feeds that we added.
    stdout_bytes: u64,
    pub stdout_breaks: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Speakers {
    None,
    /// While only one stream has spoken, its text needs no queue.
    One(Stream),
    Both,
}

struct Lane {
    cleaner: Cleaner,
    /// Text from `start` on has left the cleaner and waits for its turn.
    ready: String,
    start: usize,
    ready_lines: u64,
    /// The places that this stream has in the queue.
    queued: u64,
}

impl Lane {
    fn new(options: &CleanOptions, terminal: bool) -> Result<Self> {
        let cleaner = Cleaner::new(options, terminal)?;
        Ok(Self { cleaner, ready: String::new(), start: 0, ready_lines: 0, queued: 0 })
    }

    fn backlog(&self) -> usize {
        self.ready.len() - self.start
    }

    fn collect(&mut self, step: impl FnOnce(&mut Cleaner, &mut String)) {
        if self.start > self.backlog() {
            self.ready.drain(..std::mem::take(&mut self.start));
        }
        let before = self.ready.len();
        step(&mut self.cleaner, &mut self.ready);
        self.ready_lines += count_feeds(&self.ready.as_bytes()[before..]);
    }
}

impl Merger {
    pub fn new(options: &CleanOptions, terminal: bool) -> Result<Self> {
        Ok(Self {
            lanes: [Lane::new(options, terminal)?, Lane::new(options, terminal)?],
            queue: VecDeque::new(),
            last: Stream::Stdout,
            open: false,
            speakers: Speakers::None,
            added: Vec::new(),
            stdout_bytes: 0,
            stdout_breaks: Vec::new(),
        })
    }

    pub fn cleaner(&self, stream: Stream) -> &Cleaner {
        &self.lanes[stream as usize].cleaner
    }

    pub fn set_width(&mut self, columns: u16) {
        self.lanes.iter_mut().for_each(|lane| lane.cleaner.set_width(columns));
    }

    pub fn changes(&self) -> Changes {
        let mut changes = self.cleaner(Stream::Stdout).changes();
        changes += self.cleaner(Stream::Stderr).changes();
        changes
    }

    pub fn feed(&mut self, stream: Stream, bytes: &[u8], out: &mut Batch) {
        match self.speakers {
            Speakers::None => {
                self.speakers = Speakers::One(stream);
                self.switch_to(stream, out);
            }
            Speakers::One(first) if first != stream => {
                self.speakers = Speakers::Both;
                self.reserve(first, u64::from(self.open));
            }
            _ => {}
        }
        self.step(stream, out, |cleaner, text| cleaner.feed(bytes, text));
        self.drain(out, false);
    }

    pub fn finish(&mut self, out: &mut Batch) {
        if let Speakers::One(only) = self.speakers {
            return self.step(only, out, Cleaner::finish);
        }
        for stream in [Stream::Stdout, Stream::Stderr] {
            self.step(stream, out, Cleaner::finish);
        }
        self.drain(out, true);
        for stream in [Stream::Stdout, Stream::Stderr] {
            self.emit(stream, self.lanes[stream as usize].backlog(), out);
        }
    }

    /// Each stream's own text, given a batch that holds all of the joined one.
    pub fn split(&self, batch: &Batch) -> [String; 2] {
        let mut texts = [String::new(), String::new()];
        let mut start = 0;
        for (number, &end) in batch.flips.iter().chain([&batch.text.len()]).enumerate() {
            let added = usize::from(self.added.binary_search(&number).is_ok());
            texts[number % 2].push_str(&batch.text[start..end - added]);
            start = end;
        }
        texts
    }

    fn step(
        &mut self,
        stream: Stream,
        out: &mut Batch,
        step: impl FnOnce(&mut Cleaner, &mut String),
    ) {
        let lane = &mut self.lanes[stream as usize];
        if self.speakers == Speakers::Both {
            lane.collect(step);
            return self.reserve(stream, 0);
        }
        let before = out.text.len();
        step(&mut lane.cleaner, &mut out.text);
        if out.text.len() > before {
            self.wrote(out.text.len() - before, out);
        }
    }

    /// Queues a place for each line of `stream` that has none, and for at least `least` lines.
    fn reserve(&mut self, stream: Stream, least: u64) {
        let lane = &mut self.lanes[stream as usize];
        let lines = (lane.ready_lines + lane.cleaner.held_lines() as u64).max(least);
        let new = lines.saturating_sub(lane.queued);
        lane.queued += new;
        match self.queue.back_mut() {
            Some((last, count)) if *last == stream => *count += new,
            _ if new > 0 => self.queue.push_back((stream, new)),
            _ => {}
        }
    }

    fn drain(&mut self, out: &mut Batch, ending: bool) {
        loop {
            let Some(&(stream, wanted)) = self.queue.front() else {
                let mut streams = [Stream::Stdout, Stream::Stderr].into_iter();
                match streams.find(|&stream| self.lanes[stream as usize].backlog() > BACKLOG) {
                    Some(stream) => self.reserve(stream, 1),
                    None => return,
                }
                continue;
            };
            let pressed = ending || self.lanes[1 - stream as usize].backlog() > BACKLOG;
            let lane = &mut self.lanes[stream as usize];
            if pressed && !ending && lane.ready_lines < wanted {
                lane.collect(Cleaner::settle);
            }
            let lines = wanted.min(lane.ready_lines);
            let whole = after_feeds(&lane.ready.as_bytes()[lane.start..], lines).unwrap_or(0);
            // A line that is under way, or too long to wait for, goes out as far as it has come.
            let under_way = whole == 0 && self.open && self.last == stream;
            let take_all = lines < wanted && (under_way || lane.backlog() - whole > BACKLOG);
            let length = if take_all { lane.backlog() } else { whole };
            // Under pressure, the places of lines that were erased or never ended are given up.
            let places = if pressed { wanted } else { lines };
            lane.ready_lines -= lines;
            lane.queued -= places;
            self.emit(stream, length, out);
            if places < wanted {
                return self.queue[0].1 -= places;
            }
            self.queue.pop_front();
        }
    }

    fn emit(&mut self, stream: Stream, length: usize, out: &mut Batch) {
        if length > 0 {
            self.switch_to(stream, out);
            let lane = &mut self.lanes[stream as usize];
            out.text.push_str(&lane.ready[lane.start..lane.start + length]);
            lane.start += length;
            self.wrote(length, out);
        }
    }

    fn wrote(&mut self, length: usize, out: &Batch) {
        self.open = !out.text.ends_with('\n');
        if self.last == Stream::Stdout {
            self.stdout_bytes += length as u64;
        }
    }

    fn switch_to(&mut self, stream: Stream, out: &mut Batch) {
        if std::mem::replace(&mut self.last, stream) != stream {
            if self.open {
                self.added.push(out.flips.len());
                out.text.push('\n');
                if stream == Stream::Stderr {
                    self.stdout_breaks.push(self.stdout_bytes);
                    self.stdout_bytes += 1;
                }
            }
            out.flips.push(out.text.len());
        }
    }
}
