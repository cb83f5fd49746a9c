//! Supervises one child and hands over its bytes, on the caller's thread.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::{Cancel, Command, Input, failed};
use crate::error::{Result, codes};
use crate::sys::child::{Child, Exit, KILL_WAIT};
use crate::sys::pipe::{self, Interest, Read, Reader, Writer};
use crate::sys::stream::Stream;

/// How long after the child's exit a descendant may keep us reading.
const DRAIN: Duration = Duration::from_millis(200);

/// How long the group has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(1);

/// The size of the pseudo-terminal.
pub(crate) const COLUMNS: u16 = 120;
const ROWS: u16 = 40;

/// What [`Process::next`] found.
#[derive(Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// The child or a descendant wrote these bytes.
    Output(Stream, &'a [u8]),
    /// The wait is over, or a signal came to this thread.
    Idle,
    /// All output has been handed over. Every later call says the same.
    Ended(Ending),
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// How the child itself ended.
    pub exit: Exit,
    /// Why we ended it, if we did.
    pub stop: Option<Stop>,
    /// Whether a descendant still had the output open when we stopped reading.
    pub pipe_held: bool,
    /// The time from the start to the child's exit.
    pub duration: Duration,
}

/// A reason to end a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Its time was up.
    TimedOut,
    /// The caller asked.
    Cancelled,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Running,
    /// SIGTERM was sent, and SIGKILL follows at this time.
    Terminating(Instant),
    /// SIGKILL was sent, and we stop waiting at this time.
    Killing(Instant),
    /// The child is gone, and its descendants have until this time.
    Draining(Instant),
    Ended(Ending),
}

/// One of the child's output streams.
#[derive(Debug)]
struct Source {
    reader: Reader,
    /// Whether the latest wait found it readable.
    ready: bool,
    /// Bytes read since the child exited. Past [`pipe::MAX_UNREAD`], none can be the child's own.
    late: usize,
}

/// A running command. Nothing happens to it, not even its timeout, between calls to
/// [`next`](Self::next). Dropping it before it has ended kills its process group.
#[derive(Debug)]
pub struct Process {
    child: Option<Child>,
    sources: [Option<Source>; 2],
    /// The child's stdin, the bytes for it, and how many of them it has been given.
    feed: Option<(Writer, Vec<u8>, usize)>,
    cancel: Option<Cancel>,
    cancelled: bool,
    buffer: Vec<u8>,
    started: Instant,
    deadline: Option<Instant>,
    phase: Phase,
    stop: Option<Stop>,
    exit: Option<(Exit, Duration)>,
    pipe_held: bool,
}

impl Process {
    /// Starts `command` in a session of its own. It does not outlive the host. A command that is
    /// already cancelled ends without having started.
    pub fn start(command: Command) -> Result<Self> {
        let started = Instant::now();
        let mut process = Self {
            child: None,
            sources: [None, None],
            feed: None,
            cancel: command.cancel.clone(),
            cancelled: false,
            buffer: Vec::new(),
            started,
            deadline: command.timeout.and_then(|timeout| started.checked_add(timeout)),
            phase: Phase::Running,
            stop: None,
            exit: None,
            pipe_held: false,
        };
        if command.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            process.stop = Some(Stop::Cancelled);
            process.phase = Phase::Ended(process.finish());
        } else {
            process.launch(command)?;
        }
        Ok(process)
    }

    fn launch(&mut self, command: Command) -> Result<()> {
        let out = if command.pty { Reader::terminal(COLUMNS, ROWS) } else { Reader::pipe() };
        let (stdout, far_out) = out.map_err(failed)?;
        let err = (!command.pty).then(Reader::pipe);
        let (stderr, far_err) = err.transpose().map_err(failed)?.unzip();
        let feed = matches!(command.input, Input::Bytes(_)).then(Writer::pipe);
        let (stdin, far_in) = feed.transpose().map_err(failed)?.unzip();
        let host_in = io::stdin();
        let given_in = match &command.input {
            Input::Inherit => Some(host_in.as_fd()),
            Input::File(file) => Some(file.as_fd()),
            Input::Null | Input::Bytes(_) => None,
        };

        self.child = Some(command.spawn([
            far_in.as_ref().map(AsFd::as_fd).or(given_in),
            Some(far_out.as_fd()),
            Some(far_err.as_ref().unwrap_or(&far_out).as_fd()),
        ])?);
        let source = |reader| Source { reader, ready: false, late: 0 };
        self.sources = [Some(source(stdout)), stderr.map(source)];
        if let (Some(writer), Input::Bytes(bytes)) = (stdin, command.input) {
            self.feed = Some((writer, bytes, 0));
        }
        Ok(())
    }

    /// The id of the child, which is also that of its process group, until the end.
    pub fn id(&self) -> Option<u32> {
        self.child.as_ref().map(Child::id)
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Starts to end the group, as a [`Cancel`] does. Go on calling [`next`](Self::next).
    pub fn cancel(&mut self) {
        self.cancelled = true;
        self.begin_stop(Stop::Cancelled);
    }

    /// Waits for the next event, at most until `until`.
    pub fn next(&mut self, until: Option<Instant>) -> Result<Event<'_>> {
        self.check_host()?;
        let mut waited = false;
        loop {
            if let Some(stream) = self.read().map_err(failed)? {
                return Ok(Event::Output(stream, &self.buffer));
            }
            self.advance();
            if let Phase::Ended(ending) = self.phase {
                return Ok(Event::Ended(ending));
            }
            let over = waited && until.is_some_and(|until| Instant::now() >= until);
            if over || !self.wait(until, None).map_err(failed)? {
                return Ok(Event::Idle);
            }
            waited = true;
        }
    }

    /// Waits for `other` at most until `until`, leaving the output in its pipes, so that the child
    /// goes no faster than whoever takes it. Returns false when the timeout or a cancel forbids
    /// any more waiting.
    pub(crate) fn hold(&mut self, other: Interest<'_>, until: Option<Instant>) -> Result<bool> {
        self.check_host()?;
        if self.due().is_some() {
            return Ok(false);
        }
        self.wait(until, Some(other)).map_err(failed)?;
        Ok(true)
    }

    fn check_host(&self) -> Result<()> {
        match &self.child {
            Some(child) if !child.is_ours() => Err(codes::host_forked()),
            _ => Ok(()),
        }
    }

    /// Fills the buffer from a stream that the latest wait found ready.
    fn read(&mut self) -> io::Result<Option<Stream>> {
        for (slot, stream) in self.sources.iter_mut().zip([Stream::Stdout, Stream::Stderr]) {
            let Some(source) = slot.as_mut().filter(|source| source.ready) else { continue };
            source.ready = false;
            match source.reader.read(&mut self.buffer)? {
                Read::Bytes => {
                    source.late += if self.exit.is_some() { self.buffer.len() } else { 0 };
                    return Ok(Some(stream));
                }
                Read::Empty => {}
                Read::Closed => *slot = None,
            }
        }
        Ok(None)
    }

    /// The reason to stop that has come due, if any.
    fn due(&self) -> Option<Stop> {
        if self.cancelled || self.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Some(Stop::Cancelled);
        }
        self.deadline.filter(|deadline| Instant::now() >= *deadline).map(|_| Stop::TimedOut)
    }

    fn begin_stop(&mut self, stop: Stop) {
        if self.check_host().is_err() {
            return;
        }
        // A child that has finished by itself was not stopped, however late we notice.
        self.notice_exit();
        if let (Phase::Running, None, Some(child)) = (self.phase, self.exit, &self.child) {
            child.terminate();
            self.stop = Some(stop);
            self.phase = Phase::Terminating(Instant::now() + GRACE);
        }
    }

    fn notice_exit(&mut self) {
        if let (None, Some(child)) = (self.exit, &self.child) {
            self.exit = child.exit().map(|exit| (exit, self.started.elapsed()));
        }
    }

    /// Takes every step from phase to phase that is due.
    fn advance(&mut self) {
        if let (Phase::Running, Some(stop)) = (self.phase, self.due()) {
            self.begin_stop(stop);
        }
        let now = Instant::now();
        let exited = self.exit.is_some();
        let closed = self.sources.iter().all(Option::is_none);
        while let Some(child) = &self.child {
            self.phase = match self.phase {
                Phase::Running if exited => Phase::Draining(now + DRAIN),
                Phase::Terminating(end) if now >= end || (exited && closed) => {
                    child.kill();
                    Phase::Killing(now + KILL_WAIT)
                }
                Phase::Killing(end) if now >= end || exited => Phase::Draining(now + DRAIN),
                Phase::Draining(_) if closed => Phase::Ended(self.finish()),
                _ => break,
            };
        }
    }

    fn finish(&mut self) -> Ending {
        self.feed = None;
        if let Some(child) = self.child.take() {
            child.release();
        }
        let (exit, duration) = self.exit.unwrap_or((Exit::Unknown, self.started.elapsed()));
        Ending { exit, stop: self.stop, pipe_held: self.pipe_held, duration }
    }

    /// Waits once, for `other` if there is one and else for output, and for anything that changes
    /// the phase. Returns false if a signal came.
    fn wait(&mut self, until: Option<Instant>, other: Option<Interest<'_>>) -> io::Result<bool> {
        let now = Instant::now();
        let (alarm, cancel) = match self.phase {
            Phase::Terminating(end) | Phase::Killing(end) | Phase::Draining(end)
                if other.is_none() =>
            {
                (Some(end), None)
            }
            _ => (self.deadline, self.cancel.as_ref().and_then(Cancel::interest)),
        };
        let exit = self.child.as_ref().filter(|_| self.exit.is_none()).map(Child::interest);
        // Where an exit wakes nobody, look again: soon for a young command, then 50 times a second.
        let look = matches!(exit, Some(None)).then(|| {
            let pause = (now - self.started) / 8;
            now + pause.clamp(Duration::from_micros(200), Duration::from_millis(20))
        });
        let [stdout, stderr] = self.sources.each_ref().map(|source| {
            source.as_ref().filter(|_| other.is_none()).map(|source| source.reader.interest())
        });
        let stdin = self.feed.as_ref().map(|feed| feed.0.interest());
        let wake = [until, alarm, look].into_iter().flatten().min();
        let timeout = wake.map(|wake| wake.saturating_duration_since(now));
        let interests = [stdout, stderr, stdin, exit.flatten(), cancel, other];
        let Some([stdout, stderr, stdin, exited, ..]) = pipe::wait(interests, timeout)? else {
            return Ok(false);
        };

        if stdin {
            self.write_input();
        }
        if exited || look.is_some() {
            self.notice_exit();
        }
        if other.is_none() {
            self.mark([stdout, stderr], now);
        }
        Ok(true)
    }

    /// Notes which streams a wait that began at `began` found readable. After the drain, it gives
    /// up on a stream as soon as the child's own bytes are sure to be out of it.
    fn mark(&mut self, ready: [bool; 2], began: Instant) {
        let drained = matches!(self.phase, Phase::Draining(end) if began >= end);
        for (slot, ready) in self.sources.iter_mut().zip(ready) {
            let Some(source) = slot else { continue };
            source.ready = ready;
            if drained && (!ready || source.late > pipe::MAX_UNREAD || self.exit.is_none()) {
                *slot = None;
                self.pipe_held = true;
            }
        }
    }

    fn write_input(&mut self) {
        let Some((writer, bytes, given)) = &mut self.feed else { return };
        // A child need not read all of its input.
        *given = writer.write(&bytes[*given..]).map_or(bytes.len(), |count| *given + count);
        if *given == bytes.len() {
            self.feed = None;
        }
    }
}
