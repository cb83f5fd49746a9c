//! Fits text that its writer has cleaned.

use super::spool::Spool;
use super::text::BinaryNotice;
use super::{Data, FitOptions, OutputMode, Reply, Status};
use crate::digest::Outcome;
use crate::error::{Result, codes};
use crate::json::escaped_len;
use crate::options::OptionSet;
use crate::store::{FileKind, Tally};
use crate::text::Changes;

/// What became of a text before it came here.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    pub changes: Changes,
    /// The size of the input that was mostly not text.
    pub binary_bytes: u64,
}

/// Clean text on its way to a reply.
pub struct Cleaned(Box<Spool>);

impl Cleaned {
    pub fn new(options: &FitOptions) -> Result<Self> {
        options.validate()?;
        if let Some(option) = options.select.first_set() {
            return Err(codes::option_needs_json(option, "what code printed"));
        }
        Ok(Self(Spool::new(FileKind::Text, options)?.into()))
    }

    /// Takes the next text, and the bytes that were read to make it.
    pub fn push(&mut self, text: &str, raw: &[u8]) {
        let start = self.0.batch.text.len();
        self.0.batch.text.push_str(text);
        self.0.made_from(raw, start);
        self.0.advance();
    }

    /// Passes over a stretch that was not kept. Text that must be inline has `mark` in its place.
    pub fn skip(&mut self, stretch: Tally, mark: &str) {
        match self.0.options.reply.output_mode {
            OutputMode::Auto | OutputMode::FileRef => self.0.skip(stretch),
            OutputMode::Inline | OutputMode::Legacy => self.push(mark, mark.as_bytes()),
        }
    }

    pub fn finish(self, history: History, outcome: Outcome) -> Result<Reply> {
        let Self(mut spool) = self;
        let History { changes, binary_bytes } = history;
        let status = spool.options.exit_code.map(Status::exited);
        let is_forced = spool.options.reply.output_mode != OutputMode::Auto;
        let showable = is_forced || binary_bytes == 0;
        if showable && spool.may_be_inline(escaped_len(&spool.batch.text)) {
            let data = Data::Text(spool.batch.text.clone());
            match spool.inline(data, status.as_ref(), changes) {
                Ok(reply) => return Ok(reply),
                Err(unused) => spool = unused,
            }
        }

        let mut spilled = spool.store(status.as_ref(), changes);
        if binary_bytes > 0 {
            let (raw_id, caller) = (spilled.reply.raw_id.clone(), spilled.options.caller());
            let notice =
                BinaryNotice { bytes: binary_bytes, raw_id, caller, ending: None, stderr: None };
            let place = spilled.options.store.place.clone();
            return spilled.finish(|budget| notice.write(place, budget));
        }
        let digester = spilled.digester.take();
        spilled.finish(|budget| digester.map(|d| d.finish(outcome, budget)).unwrap_or_default())
    }
}
