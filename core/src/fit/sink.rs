//! Takes a large text to its file and its digest, on a second thread once that pays.

use std::io;
use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::thread::JoinHandle;

use crate::digest::{Digester, Severity};
use crate::store::{LineFile, Tally};
use crate::sys::fork::Origin;

/// A smaller text is done before a thread would have started.
const THREAD_AFTER: u64 = 1 << 20;

/// A piece of the text.
#[derive(Debug, Default)]
pub struct Batch {
    pub text: String,
    /// The offsets in `text` at which the stream changes.
    pub flips: Vec<usize>,
    /// What the program said of lines in this batch or a later one.
    pub declared: Vec<(RangeInclusive<u64>, Severity)>,
    /// A stretch after `text` that its writer could not keep.
    pub skipped: Option<Tally>,
}

/// Everything that reads the text.
pub struct Readers {
    pub digester: Option<Digester>,
    /// The first failure ends the writing, but not the digest.
    pub file: io::Result<LineFile>,
    pub tally: Tally,
}

impl Readers {
    fn take(&mut self, batch: &mut Batch) {
        self.tally.add(batch.text.as_bytes());
        if let Some(digester) = &mut self.digester {
            for (lines, severity) in batch.declared.drain(..) {
                digester.declare(lines, severity);
            }
            digester.push(&batch.text);
        }
        if let Ok(file) = &mut self.file
            && let Err(error) = file.write(&batch.text, &batch.flips)
        {
            self.file = Err(error);
        }
        batch.text.clear();
        batch.flips.clear();
        if let Some(stretch) = batch.skipped.take() {
            self.digester.iter_mut().for_each(|digester| {
                digester.skip(self.tally.feeds, self.tally.open, stretch.feeds)
            });
            self.file.iter_mut().for_each(|file| file.skip(stretch));
            self.tally.skip(stretch);
        }
    }
}

/// The [`Readers`], on this thread or another.
pub struct Sink {
    here: Option<Readers>,
    away: Option<Worker>,
}

struct Worker {
    full: SyncSender<Batch>,
    empty: Receiver<Batch>,
    thread: JoinHandle<Option<Readers>>,
    origin: Origin,
}

impl Sink {
    pub fn new(readers: Readers) -> Self {
        Self { here: Some(readers), away: None }
    }

    /// Takes `batch`, and leaves an empty one in its place.
    pub fn send(&mut self, batch: &mut Batch) {
        if let Some(readers) = &mut self.here {
            readers.take(batch);
            if readers.tally.bytes >= THREAD_AFTER {
                self.away = Worker::start(&mut self.here);
            }
        } else if let Some(worker) = self.away.as_ref().filter(|worker| worker.origin.is_here()) {
            // Sending fails only if the thread panicked, which `finish` passes on.
            let _ = worker.full.send(std::mem::take(batch));
            *batch = worker.empty.try_recv().unwrap_or_default();
        }
    }

    /// Takes the last batch, and waits until all have been read.
    pub fn finish(mut self, last: &mut Batch) -> Readers {
        let readers = self.here.take().or_else(|| self.away.take()?.stop());
        let mut readers = readers.expect("the thread that stores the text failed, or was forked");
        readers.take(last);
        readers
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        self.away.take().map(Worker::stop);
    }
}

impl Worker {
    /// Moves the readers to a new thread. If none can start, they stay where they are.
    fn start(readers: &mut Option<Readers>) -> Option<Self> {
        let (give, given) = channel::<Readers>();
        let ((full, batches), (done, empty)) = (sync_channel(4), channel());
        let work = move || {
            let mut readers = given.recv().ok()?;
            for mut batch in batches {
                readers.take(&mut batch);
                let _ = done.send(batch);
            }
            Some(readers)
        };
        let thread = std::thread::Builder::new().name("outcap-store".into()).spawn(work).ok()?;
        give.send(readers.take()?).ok()?;
        Some(Self { full, empty, thread, origin: Origin::here() })
    }

    fn stop(self) -> Option<Readers> {
        if !self.origin.is_here() {
            // A forked child has no such thread to wait for.
            std::mem::forget(self);
            return None;
        }
        drop(self.full);
        self.thread.join().ok()?
    }
}
