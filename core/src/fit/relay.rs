//! Hands pieces of work to a stage, on a second thread once that pays.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::thread::JoinHandle;

use crate::sys::fork::Origin;

/// Less input is done before a thread would have started.
const THREAD_AFTER: usize = 1 << 20;

/// Something that takes its input in pieces, in order.
pub trait Stage: Send + 'static {
    /// Names its thread.
    const NAME: &str;
    type Piece: Default + Send;

    /// Takes `piece`, leaves it empty, and gives the bytes that it had.
    fn take(&mut self, piece: &mut Self::Piece) -> usize;
}

/// A [`Stage`], on this thread or another.
pub struct Relay<S: Stage> {
    here: Option<S>,
    away: Option<Worker<S>>,
    /// The bytes that the stage has taken since it was last here.
    bytes: usize,
}

struct Worker<S: Stage> {
    full: SyncSender<S::Piece>,
    empty: Receiver<S::Piece>,
    thread: JoinHandle<Option<S>>,
    origin: Origin,
}

impl<S: Stage> Relay<S> {
    pub fn new(stage: S) -> Self {
        Self { here: Some(stage), away: None, bytes: 0 }
    }

    /// Takes `piece`, and leaves an empty one in its place.
    pub fn send(&mut self, piece: &mut S::Piece) {
        if let Some(stage) = &mut self.here {
            self.bytes += stage.take(piece);
            if self.bytes >= THREAD_AFTER {
                self.away = Worker::start(&mut self.here);
            }
        } else if let Some(worker) = self.away.as_ref().filter(|worker| worker.origin.is_here()) {
            // Sending fails only if the thread panicked, which `stage` passes on.
            let _ = worker.full.send(std::mem::take(piece));
            *piece = worker.empty.try_recv().unwrap_or_default();
        }
    }

    /// The stage, back on this thread, once it has taken all that was sent.
    pub fn stage(&mut self) -> &mut S {
        if let Some(worker) = self.away.take() {
            (self.here, self.bytes) = (worker.stop(), 0);
        }
        self.here.as_mut().expect("the thread that stores the output failed, or was forked")
    }

    /// Takes the last piece, and gives the stage once it has taken them all.
    pub fn finish(mut self, last: &mut S::Piece) -> S {
        self.stage().take(last);
        self.here.take().expect("the stage is here")
    }
}

impl<S: Stage> Drop for Relay<S> {
    fn drop(&mut self) {
        self.away.take().map(Worker::stop);
    }
}

impl<S: Stage> Worker<S> {
    /// Moves the stage to a new thread. If none can start, it stays where it is.
    fn start(stage: &mut Option<S>) -> Option<Self> {
        let (give, given) = channel::<S>();
        let ((full, pieces), (done, empty)) = (sync_channel(4), channel());
        let work = move || {
            let mut stage = given.recv().ok()?;
            for mut piece in pieces {
                stage.take(&mut piece);
                let _ = done.send(piece);
            }
            Some(stage)
        };
        let thread = std::thread::Builder::new().name(S::NAME.into()).spawn(work).ok()?;
        give.send(stage.take()?).ok()?;
        Some(Self { full, empty, thread, origin: Origin::here() })
    }

    fn stop(self) -> Option<S> {
        if !self.origin.is_here() {
            // A forked child has no such thread to wait for.
            std::mem::forget(self);
            return None;
        }
        drop(self.full);
        self.thread.join().ok()?
    }
}
