//! Shows a command's output on the host's streams as it comes.

use std::collections::VecDeque;

use super::shown::Shown;
use crate::Result;
use crate::sys::mirror::Mirror;
use crate::sys::pipe::Interest;
use crate::sys::stream::Stream;
use crate::text::CleanOptions;

/// Output on its way to the host's streams. It never blocks: what has no room yet waits here.
pub(crate) struct Echo {
    shown: Shown,
    /// Where each stream goes, until writing to it fails.
    mirrors: [Option<Mirror>; 2],
    waiting: VecDeque<(Stream, Vec<u8>)>,
}

impl Echo {
    pub fn new(options: &CleanOptions) -> Result<Self> {
        let mirrors = Stream::BOTH.map(|stream| Some(Mirror::new(stream)));
        Ok(Self { shown: Shown::new(options)?, mirrors, waiting: VecDeque::new() })
    }

    pub fn keep_off_stdout(&mut self) {
        self.mirrors[Stream::Stdout as usize] = Some(Mirror::new(Stream::Stderr));
    }

    /// Gives up what is waiting.
    pub fn skip(&mut self) {
        self.waiting.clear();
    }

    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        self.waiting.push_back((stream, self.shown.feed(stream, bytes.into()).into_owned()));
    }

    /// Ends both streams.
    pub fn finish(&mut self) {
        self.waiting.extend(Stream::BOTH.into_iter().zip(self.shown.finish()));
    }

    /// Writes what there is room for, and returns what to wait for if any is left.
    pub fn flush(&mut self) -> Option<Interest<'_>> {
        while let Some((stream, bytes)) = self.waiting.front_mut() {
            let index = *stream as usize;
            match self.mirrors[index].as_ref().map(|mirror| mirror.write(bytes)) {
                Some(Ok(count)) if count < bytes.len() => {
                    bytes.drain(..count);
                    return self.mirrors[index].as_ref().map(Mirror::interest);
                }
                // A reader that has left is no reason to stop the command.
                Some(Err(_)) => self.mirrors[index] = None,
                _ => {}
            }
            self.waiting.pop_front();
        }
        None
    }
}
