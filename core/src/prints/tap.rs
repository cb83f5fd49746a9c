//! Descriptors 1 and 2: taking in what is written to them, and moving a protocol out of the way.
//!
//! The outermost capture points both at pipes, which a thread of ours empties. Nested captures
//! share these: the innermost one gets the bytes.

use std::borrow::Cow;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use super::scope::Scope;
use super::{failed, lock};
use crate::error::{Result, codes};
use crate::sys::fork::PerProcess;
use crate::sys::pipe::{self, Read, Reader};
use crate::sys::redirect::{self, Target};
use crate::sys::stream::{Stream, write_all};

/// After a read smaller than this the thread pauses, since a writer that has to wake it for each
/// small write spends more time on that than on writing. No pipe fills with small writes so soon.
const TRICKLE: usize = 32 << 10;
const PAUSE: Duration = Duration::from_micros(100);

/// The tap that the descriptors point at, and its thread. Its lock is taken before the tap's own.
type Current = Option<(Arc<Tap>, JoinHandle<()>)>;
static CURRENT: PerProcess<Mutex<Current>> = PerProcess::empty();

/// The private copy of descriptor 1.
static PROTOCOL: OnceLock<OwnedFd> = OnceLock::new();

struct Tap {
    readers: [Reader; 2],
    state: Mutex<State>,
}

struct State {
    /// The captures, the innermost last.
    stack: Vec<Arc<Scope>>,
    /// Where the descriptors pointed before.
    targets: [Target; 2],
    /// Whether each pipe still has a writer.
    open: [bool; 2],
    buffer: Vec<u8>,
}

impl Tap {
    fn start(first: &Arc<Scope>) -> io::Result<(Arc<Self>, JoinHandle<()>)> {
        let targets = [Target::of(Stream::Stdout)?, Target::of(Stream::Stderr)?];
        let ((stdout, far_out), (stderr, far_err)) = (Reader::pipe()?, Reader::pipe()?);
        let state =
            State { stack: vec![first.clone()], targets, open: [true; 2], buffer: Vec::new() };
        let tap = Arc::new(Self { readers: [stdout, stderr], state: state.into() });
        let shared = tap.clone();
        let thread = std::thread::Builder::new().name("outcap-prints".into());
        let thread = thread.spawn(move || shared.run())?;
        redirect::point(Stream::Stdout, far_out.as_fd())
            .and_then(|()| redirect::point(Stream::Stderr, far_err.as_fd()))
            .inspect_err(|_| tap.restore())?;
        Ok((tap, thread))
    }

    /// Empties the pipes until they have no writer. That may be long after the last capture, if a
    /// child kept them: its output then goes where it would have gone.
    fn run(&self) {
        let mut open = [true; 2];
        while open.contains(&true) {
            let interests = [0, 1].map(|index| open[index].then(|| self.readers[index].interest()));
            let ready = pipe::wait(interests, None).ok().flatten().unwrap_or_default();
            let mut state = lock(&self.state);
            let streams = Stream::BOTH.into_iter().filter(|stream| ready[*stream as usize]);
            let count: usize = streams.map(|stream| self.read(&mut state, stream)).sum();
            open = state.open;
            drop(state);
            if (1..TRICKLE).contains(&count) {
                std::thread::sleep(PAUSE);
            }
        }
    }

    /// Hands over one read, and returns its size.
    fn read(&self, state: &mut State, stream: Stream) -> usize {
        let index = stream as usize;
        match self.readers[index].read(&mut state.buffer) {
            Ok(Read::Bytes) => {
                let left = match state.stack.last() {
                    Some(scope) => scope.deliver(stream, state.buffer[..].into(), || ()),
                    None => Some(state.buffer[..].into()),
                };
                state.show(stream, &left.unwrap_or_default());
            }
            Ok(Read::Empty) => {}
            Ok(Read::Closed) | Err(_) => state.open[index] = false,
        }
        state.buffer.len()
    }

    /// Hands over all that was written before now, however busy another writer is.
    fn catch_up(&self, state: &mut State, streams: &[Stream]) {
        for &stream in streams {
            let mut total = 0;
            while let count @ 1.. = self.read(state, stream)
                && total < pipe::MAX_UNREAD
            {
                total += count;
            }
        }
    }

    /// If a descriptor cannot be restored, it keeps the pipe open, and the thread passes its
    /// bytes on.
    fn restore(&self) {
        for (stream, target) in Stream::BOTH.into_iter().zip(&lock(&self.state).targets) {
            _ = redirect::point(stream, target.as_fd());
        }
    }
}

impl State {
    fn show(&self, stream: Stream, bytes: &[u8]) {
        // A reader that has left is no reason to stop capturing.
        _ = write_all(self.targets[stream as usize].as_fd(), bytes);
    }
}

/// Makes `scope` the capture that gets the descriptors' bytes.
pub(super) fn attach(scope: &Arc<Scope>) -> Result<()> {
    redirect::flush_buffers();
    let mut current = lock(CURRENT.get());
    let Some((tap, _)) = &*current else {
        *current = Some(Tap::start(scope).map_err(failed)?);
        return Ok(());
    };
    let mut state = lock(&tap.state);
    if !state.stack.last().is_some_and(|innermost| scope.is_inside(innermost)) {
        return Err(codes::capture_overlap());
    }
    tap.catch_up(&mut state, &Stream::BOTH);
    state.stack.push(scope.clone());
    Ok(())
}

/// Gives `scope` its last bytes. After the last capture, the descriptors are as they were.
pub(super) fn detach(scope: &Arc<Scope>) {
    redirect::flush_buffers();
    let mut current = lock(CURRENT.get());
    let Some((tap, _)) = &*current else { return };
    let is_last = lock(&tap.state).stack.iter().all(|other| Arc::ptr_eq(other, scope));
    if is_last {
        tap.restore();
    }
    let mut state = lock(&tap.state);
    tap.catch_up(&mut state, &Stream::BOTH);
    state.stack.retain(|other| !Arc::ptr_eq(other, scope));
    let is_held = state.open.contains(&true);
    drop(state);
    if let Some((_, thread)) = current.take_if(|_| is_last)
        && !is_held
    {
        _ = thread.join();
    }
}

/// Hands over what is waiting in the pipe of `stream`.
pub(super) fn catch_up(stream: Stream) {
    if let Some((tap, _)) = &*lock(CURRENT.get()) {
        tap.catch_up(&mut lock(&tap.state), &[stream]);
    }
}

/// Writes `bytes` past the captures. If there are none, it returns them for the host to write.
pub(super) fn show(stream: Stream, bytes: Cow<'_, [u8]>) -> Option<Cow<'_, [u8]>> {
    let current = lock(CURRENT.get());
    let Some((tap, _)) = &*current else { return Some(bytes) };
    lock(&tap.state).show(stream, &bytes);
    None
}

/// Moves stdout to a private descriptor, which no child inherits, and returns that. From now on,
/// whatever is written to descriptor 1 goes to the current capture or to stderr, and so does what
/// is still in a buffer. Later calls return the same descriptor.
pub fn protect_stdout() -> Result<BorrowedFd<'static>> {
    let current = lock(CURRENT.get());
    if let Some(protocol) = PROTOCOL.get() {
        return Ok(protocol.as_fd());
    }
    let protect = || -> io::Result<_> {
        let Some((tap, _)) = &*current else {
            let protocol = redirect::copy(Stream::Stdout.fd())?;
            redirect::point(Stream::Stdout, Target::of(Stream::Stderr)?.as_fd())?;
            return Ok(protocol);
        };
        let [stdout, stderr] = &mut lock(&tap.state).targets;
        let protocol = redirect::copy(stdout.as_fd())?;
        stdout.follow(stderr.as_fd())?;
        Ok(protocol)
    };
    let protocol = protect().map_err(failed)?;
    Ok(PROTOCOL.get_or_init(|| protocol).as_fd())
}
