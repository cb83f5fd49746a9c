//! Where JSON goes while it is being read.

use super::spool::Spool;
use super::{FitOptions, OutputMode};
use crate::error::{Result, codes};
use crate::store::FileKind;
use crate::text::Masker;

/// A filter may narrow this much, even if less may be stored.
const MAX_FILTERED_BYTES: u64 = 4 << 30;

/// What the JSON is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Reply,
    /// Only its description is wanted.
    Stats,
    /// It waits in a file for a filter.
    Filter,
}

pub struct Kept {
    pub spool: Box<Spool>,
    pub masker: Masker,
    pub purpose: Purpose,
    /// The options for the filter's result. The spool's own are for its input.
    pub asked: Option<Box<FitOptions>>,
    /// The bytes that have left the spool's batch.
    sent: u64,
}

impl Kept {
    pub fn new(kind: FileKind, mut options: FitOptions) -> Result<Self> {
        let purpose = match &options.select {
            select if select.jq_filter.is_some() => Purpose::Filter,
            select if select.window.stats_only => Purpose::Stats,
            _ => Purpose::Reply,
        };
        let asked = (purpose == Purpose::Filter).then(|| options.clone().into());
        if purpose == Purpose::Filter {
            options.reply.output_mode = OutputMode::FileRef;
            options.store.max_file_bytes = options.store.max_file_bytes.max(MAX_FILTERED_BYTES);
        }
        let masker = Masker::new(&options.clean.secrets);
        Ok(Self { spool: Spool::new(kind, &options)?.into(), masker, purpose, asked, sent: 0 })
    }

    /// Whether data that has reached `size` is bound for a file, and so for a digest.
    pub fn needs_description(&self, size: usize) -> bool {
        self.purpose == Purpose::Reply && !self.spool.may_be_inline(size)
    }

    /// Passes on what has been added. JSON is refused past the limit, where text would be cut.
    pub fn advance(&mut self) -> Result<()> {
        let (held, limit) = (self.spool.batch.text.len(), self.spool.options.store.max_file_bytes);
        if self.sent + held as u64 > limit {
            return Err(codes::file_too_large(limit));
        }
        self.spool.advance();
        self.sent += (held - self.spool.batch.text.len()) as u64;
        Ok(())
    }
}
