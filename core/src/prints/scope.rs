//! Takes each write to the capture that it belongs to.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use encoding_rs::{Decoder, Encoding};

use super::{Printed, PrintsOptions, Warning, lock, tap};
use crate::Result;
use crate::process::Shown;
use crate::sys::fork::Origin;
use crate::sys::stream::Stream;
use crate::text::{CleanOptions, Cleaner};

/// One write.
#[derive(Clone, Debug)]
pub struct Chunk<'a> {
    bytes: Cow<'a, [u8]>,
    /// The bytes are UTF-8, whatever the `encoding` option says.
    decoded: bool,
}

impl<'a> From<&'a str> for Chunk<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self { bytes: text.as_bytes().into(), decoded: true }
    }
}

impl<'a> From<&'a [u8]> for Chunk<'a> {
    #[inline]
    fn from(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.into(), decoded: false }
    }
}

/// A capture, and its place among the captures around it.
pub struct Scope {
    pub has_descriptors: bool,
    pub echoes: bool,
    wants_stderr: bool,
    parent: Option<Arc<Scope>>,
    origin: Origin,
    /// Empty once the capture has ended.
    live: Mutex<Option<Box<Live>>>,
}

struct Live {
    printed: Printed,
    /// With an `encoding`, bytes become UTF-8 as they come, so that they can be mixed with text.
    decoders: Option<[Decoder; 2]>,
    /// With secrets, output is cleaned and masked before it is kept. Without, only when it is read.
    cleaners: Option<Box<[Cleaner; 2]>>,
    shown: Option<Shown>,
}

impl Live {
    fn new(options: PrintsOptions) -> Result<Self> {
        let mut fit = options.fit;
        if fit.clean.encoding.is_some() {
            // Refuses an unknown label.
            Cleaner::new(&fit.clean, true)?;
        }
        let label = fit.clean.encoding.take();
        let encoding = label.and_then(|label| Encoding::for_label(label.as_bytes()));
        let pair = |clean: &CleanOptions| -> Result<_> {
            Ok(Box::new([Cleaner::new(clean, true)?, Cleaner::new(clean, true)?]))
        };
        Ok(Self {
            decoders: encoding.map(|encoding| Stream::BOTH.map(|_| encoding.new_decoder())),
            cleaners: (!fit.clean.secrets.is_empty()).then(|| pair(&fit.clean)).transpose()?,
            shown: options.echo.then(|| Shown::new(&fit.clean)).transpose()?,
            printed: Printed::new(fit),
        })
    }

    /// Keeps `chunk`, and returns its echo.
    #[inline]
    fn take<'a>(&mut self, stream: Stream, mut chunk: Chunk<'a>) -> Option<Chunk<'a>> {
        if self.decoders.is_some() && !chunk.decoded {
            chunk = self.decode(stream, &chunk.bytes, false);
        }
        match &mut self.cleaners {
            None => self.printed.spools[stream as usize].push(&chunk.bytes),
            Some(cleaners) => {
                let mut text = String::new();
                cleaners[stream as usize].feed(&chunk.bytes, &mut text);
                self.printed.spools[stream as usize].push(text.as_bytes());
            }
        }
        Some(Chunk { bytes: self.shown.as_mut()?.feed(stream, chunk.bytes), ..chunk })
    }

    #[cold]
    fn decode(&mut self, stream: Stream, bytes: &[u8], last: bool) -> Chunk<'static> {
        let mut text = String::new();
        if let Some(decoders) = &mut self.decoders {
            let decoder = &mut decoders[stream as usize];
            text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
            if let (.., true) = decoder.decode_to_string(bytes, &mut text, last) {
                self.printed.changes.replaced_bytes += text.matches('\u{fffd}').count() as u64;
            }
        }
        Chunk { bytes: text.into_bytes().into(), decoded: true }
    }

    /// Lets go of all that was held back. The end of the echo is left in the result.
    fn finish(mut self) -> Printed {
        for stream in Stream::BOTH {
            let rest = self.decode(stream, &[], true);
            let echo = self.take(stream, rest).map(|echo| echo.bytes.into_owned());
            self.printed.unshown[stream as usize] = echo.unwrap_or_default();
        }
        for (cleaner, spool) in
            self.cleaners.iter_mut().flat_map(|pair| pair.iter_mut()).zip(&mut self.printed.spools)
        {
            let mut text = String::new();
            cleaner.finish(&mut text);
            spool.push(text.as_bytes());
            self.printed.changes += cleaner.changes();
        }
        for (unshown, rest) in
            self.printed.unshown.iter_mut().zip(self.shown.iter_mut().flat_map(Shown::finish))
        {
            unshown.extend(rest);
        }
        self.printed.close_warnings();
        self.printed
    }
}

impl Scope {
    pub fn new(options: PrintsOptions, parent: Option<&Arc<Self>>) -> Result<Self> {
        Ok(Self {
            has_descriptors: options.fd,
            echoes: options.echo,
            wants_stderr: options.stderr,
            // Leaving out ended captures keeps the chain short when each one starts the next.
            parent: parent.and_then(Self::nearest_live).cloned(),
            origin: Origin::here(),
            live: Mutex::new(Some(Box::new(Live::new(options)?))),
        })
    }

    /// This capture and those around it. There are none in a forked child, where their locks may
    /// be held for ever and nobody would read what they took.
    #[inline]
    fn chain(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        let first = self.origin.is_here().then_some(self);
        std::iter::successors(first, |scope| scope.parent.as_ref())
    }

    pub fn is_live(&self) -> bool {
        self.origin.is_here() && lock(&self.live).is_some()
    }

    #[inline]
    pub fn wants(&self, stream: Stream) -> bool {
        stream == Stream::Stdout || self.wants_stderr
    }

    pub fn is_taken(self: &Arc<Self>, stream: Stream) -> bool {
        self.chain().any(|scope| scope.wants(stream) && scope.is_live())
    }

    fn nearest_live(self: &Arc<Self>) -> Option<&Arc<Self>> {
        self.chain().find(|scope| scope.is_live())
    }

    pub fn is_inside(self: &Arc<Self>, other: &Arc<Self>) -> bool {
        self.chain().any(|scope| Arc::ptr_eq(scope, other))
    }

    /// Gives `chunk` to the nearest live capture, and its echo to the next. Returns what is left
    /// to show. `before` is told of each capture of the descriptors on the way.
    #[inline]
    pub fn deliver<'a>(
        self: &Arc<Self>,
        stream: Stream,
        mut chunk: Chunk<'a>,
        mut before: impl FnMut(),
    ) -> Option<Cow<'a, [u8]>> {
        for scope in self.chain() {
            if scope.has_descriptors && scope.is_live() {
                before();
            }
            if scope.wants(stream)
                && let Some(live) = &mut *lock(&scope.live)
            {
                chunk = live.take(stream, chunk)?;
            }
        }
        Some(chunk.bytes)
    }

    #[inline]
    pub fn try_append(&self, stream: Stream, text: &str) -> bool {
        self.origin.is_here()
            && (lock(&self.live).as_mut().filter(|live| live.cleaners.is_none()))
                .map(|live| live.printed.spools[stream as usize].push(text.as_bytes()))
                .is_some()
    }

    /// Takes a write of the host's own, after whatever reached the descriptor before it.
    #[inline]
    pub fn write<'a>(self: &Arc<Self>, stream: Stream, chunk: Chunk<'a>) -> Option<Cow<'a, [u8]>> {
        let mut tapped = false;
        let left = self.deliver(stream, chunk, || {
            tap::catch_up(stream);
            tapped = true;
        })?;
        if tapped { tap::show(stream, left) } else { Some(left) }
    }

    pub fn warn(self: &Arc<Self>, mut warning: Warning) -> Option<Vec<u8>> {
        let mut tapped = false;
        for scope in self.chain() {
            if let Some(live) = &mut *lock(&scope.live) {
                if scope.wants_stderr {
                    warning = live.printed.add_warning(&warning);
                    live.shown.as_ref()?;
                }
                tapped |= scope.has_descriptors;
            }
        }
        let line = Cow::from(format!("{warning}\n").into_bytes());
        if tapped {
            tap::catch_up(Stream::Stderr);
        }
        if tapped { tap::show(Stream::Stderr, line) } else { Some(line) }.map(Cow::into_owned)
    }

    pub fn finish(self: &Arc<Self>) -> Printed {
        if self.has_descriptors && self.is_live() {
            tap::detach(self);
        }
        let live = self.origin.is_here().then(|| lock(&self.live).take()).flatten();
        let mut printed =
            live.map_or_else(|| Printed::new(Default::default()), |live| live.finish());
        for (stream, unshown) in Stream::BOTH.into_iter().zip(&mut printed.unshown) {
            if !unshown.is_empty() {
                let chunk = Chunk { bytes: std::mem::take(unshown).into(), decoded: true };
                *unshown = self.write(stream, chunk).unwrap_or_default().into_owned();
            }
        }
        printed
    }
}
