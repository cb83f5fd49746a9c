//! Fits text: one stream of it, or both streams of a program.

use std::ops::RangeInclusive;

use super::merge::Merger;
use super::sniff;
use super::spool::{BATCH, Spool};
use super::{Data, FitOptions, OutputMode, Reply, Status};
use crate::digest::{Outcome, Severity};
use crate::error::Result;
use crate::forms::{Caller, counted};
use crate::json::escaped_len;
use crate::options::OptionSet;
use crate::page::{ReadOptions, read};
use crate::store::FileKind;
use crate::sys::stream::Stream;

/// What a program prints, on its way to a reply: cleaned, joined, stored and digested as it comes.
pub struct Output {
    merger: Merger,
    spool: Box<Spool>,
    /// The bytes taken from each stream.
    taken: [u64; 2],
    latest: Stream,
}

impl Output {
    /// Starts the output of a program. Redraws collapse, unless the options say otherwise.
    pub fn new(options: &FitOptions) -> Result<Self> {
        options.validate()?;
        Self::start(options, true)
    }

    /// Starts a text, which is a program's output only if the options give an exit code.
    pub fn of_text(options: &FitOptions) -> Result<Self> {
        options.validate()?;
        Self::start(options, options.exit_code.is_some())
    }

    fn start(options: &FitOptions, terminal: bool) -> Result<Self> {
        let merger = Merger::new(&options.clean, terminal)?;
        let spool = Box::new(Spool::new(FileKind::Text, options)?);
        Ok(Self { merger, spool, taken: [0; 2], latest: Stream::Stdout })
    }

    /// Says that the program writes to a terminal of this many columns.
    pub fn set_width(&mut self, columns: u16) {
        self.merger.set_width(columns);
    }

    /// Takes the next bytes of one stream. A failure to store them shows in the reply.
    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        self.taken[stream as usize] += bytes.len() as u64;
        self.latest = stream;
        for piece in bytes.chunks(BATCH) {
            let start = self.spool.batch.text.len();
            self.merger.feed(stream, piece, &mut self.spool.batch);
            self.spool.made_from(piece, start);
            self.spool.advance();
        }
    }

    /// Tells the digest what the program said of `lines`, before they are pushed.
    pub fn declare(&mut self, lines: RangeInclusive<u64>, severity: Severity) {
        self.spool.batch.declared.push((lines, severity));
    }

    /// The line that was written last, cleaned, for a progress display.
    pub fn latest_line(&self) -> String {
        self.merger.cleaner(self.latest).latest_line()
    }

    /// The reply for a program that ended with `status`. Inline, its streams are apart.
    pub fn finish(self, status: Status) -> Result<Reply> {
        self.reply(Some(status), true)
    }

    /// The reply for a text that was pushed as stdout.
    pub fn finish_text(self) -> Result<Reply> {
        let status = self.spool.options.exit_code.map(Status::exited);
        self.reply(status, false)
    }

    fn reply(self, status: Option<Status>, is_program: bool) -> Result<Reply> {
        let Self { mut merger, mut spool, taken, .. } = self;
        let start = spool.batch.text.len();
        merger.finish(&mut spool.batch);
        spool.made_from(&[], start);
        let changes = merger.changes();
        let streams = [Stream::Stdout, Stream::Stderr];
        let binary = streams.into_iter().find(|&stream| merger.cleaner(stream).is_binary());

        let showable = binary.is_none() || spool.options.reply.output_mode != OutputMode::Auto;
        let least = spool.batch.text.len().saturating_sub(spool.batch.flips.len());
        let needs_json = spool.options.select.first_set().is_some();
        if showable && !needs_json && spool.may_be_inline(least) {
            let texts = merger.split(&spool.batch);
            if spool.may_be_inline(texts.iter().map(|text| escaped_len(text)).sum()) {
                let [stdout, stderr] = texts;
                let data =
                    if is_program { Data::Streams { stdout, stderr } } else { Data::Text(stdout) };
                match spool.inline(data, status.as_ref(), changes) {
                    Ok(reply) => return Ok(reply),
                    Err(unused) => spool = unused,
                }
            }
        }

        let mut spilled = spool.store(status.as_ref(), changes);
        match sniff::stored(&mut spilled, is_program, &merger.stdout_breaks) {
            Ok(Some(reply)) => return Ok(reply),
            Ok(None) => {}
            Err(error) if status.is_none() => {
                spilled.discard();
                return Err(error);
            }
            // What a program printed instead of JSON says why it failed, so it must not be lost.
            Err(mut error) => {
                error.context.clear();
                spilled.reply.error = Some(error);
            }
        }
        if let Some(stream) = binary {
            let has_text = stream == Stream::Stdout && !merger.cleaner(Stream::Stderr).is_binary();
            let notice = BinaryNotice {
                bytes: taken[stream as usize],
                raw_id: spilled.reply.raw_id.clone(),
                caller: spilled.options.caller(),
                ending: merger.cleaner(stream).text_after_binary().map(str::to_owned),
                stderr: spilled.file_ref().map(|file| file.id.clone()).filter(|_| has_text),
            };
            let place = spilled.options.store.place.clone();
            return spilled.finish(|budget| notice.write(place, budget));
        }
        let outcome = status.map_or(Outcome::Unknown, |status| status.outcome());
        let digester = spilled.digester.take();
        spilled.finish(|budget| digester.map(|d| d.finish(outcome, budget)).unwrap_or_default())
    }
}

/// Stands in for the digest of output that is mostly not text.
pub(super) struct BinaryNotice {
    pub bytes: u64,
    pub raw_id: Option<String>,
    pub caller: Caller,
    /// The text that follows the data.
    pub ending: Option<String>,
    /// The output whose stderr is text, and may say what went wrong.
    pub stderr: Option<String>,
}

impl BinaryNotice {
    pub fn write(self, place: crate::store::Place, budget: usize) -> String {
        let bytes = counted(self.bytes, "byte");
        let mut text =
            format!("Not shown: {bytes} of binary data, or of text in another encoding.\n");
        if let Some(id) = &self.raw_id {
            text += &format!("Original: {}\n", self.caller.call("read", id, &[]));
        }
        if let Some(ending) = self.ending {
            text = text + "It ends with this text:\n" + &ending;
            crate::forms::end_line(&mut text);
        }
        let last_lines = ReadOptions {
            line: -10,
            stream: Some(Stream::Stderr),
            page: crate::page::PageOptions { place, ..Default::default() },
            ..Default::default()
        };
        if let Some(Ok(page)) = self.stderr.map(|id| read(&id, &last_lines))
            && !page.data.is_empty()
        {
            text = text + "[stderr]\n" + &page.data;
        }
        crate::json::prefix_within(&text, budget).to_owned()
    }
}
