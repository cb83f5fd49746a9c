//! What a program said on stderr while it printed JSON. It is stored and digested apart.

use std::sync::Arc;

use super::sniff::each_piece;
use super::spool::Spool;
use super::{FitOptions, OutputMode, Status};
use crate::digest::{Digester, Outcome};
use crate::error::Result;
use crate::json::escaped_len;
use crate::store::{FileKind, Stored};
use crate::sys::stream::Stream;
use crate::text::Changes;

const MARKER: &str = "\n[stderr]\n";

/// The stderr within a stored text.
pub struct Stderr {
    text: Arc<Stored>,
    len: usize,
}

/// Stderr that has become an output of its own.
pub struct Apart {
    pub id: Option<String>,
    /// Gives the id, by which `grep` reaches it too.
    hint: String,
    digester: Option<Digester>,
    outcome: Outcome,
}

impl Stderr {
    pub fn of(text: Arc<Stored>) -> Result<Self> {
        let mut len = 0;
        each_piece(&text, Some(Stream::Stderr), |piece| {
            len += piece.len();
            Ok(())
        })?;
        Ok(Self { text, len })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn text(&self) -> Result<String> {
        let mut bytes = Vec::new();
        each_piece(&self.text, Some(Stream::Stderr), |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn store(self, options: &FitOptions, status: Option<&Status>) -> Result<Apart> {
        let mut options = options.clone();
        options.reply.output_mode = OutputMode::FileRef;
        let (mut spool, mut decoder) =
            (Spool::new(FileKind::Text, &options)?, crate::text::Decoder::new(None)?);
        spool.batch.flips.push(0);
        each_piece(&self.text, Some(Stream::Stderr), |piece| {
            spool.batch.text.push_str(decoder.decode(piece, false));
            spool.advance();
            Ok(())
        })?;
        let mut spilled = spool.store(None, Changes::default());
        spilled.reply.error.take().map_or(Ok(()), Err)?;
        let id = spilled.file_ref().map(|file| file.id.clone());
        let read = |id| format!("\nAll of stderr: {}", options.caller().call("read", id, &[]));
        let hint = id.as_deref().map(read).unwrap_or_default();
        let outcome = status.map_or(Outcome::Unknown, Status::outcome);
        Ok(Apart { id, hint, digester: spilled.digester, outcome })
    }
}

impl Apart {
    /// The part that follows the digest of the JSON.
    pub fn digest(self, budget: usize) -> String {
        let Some((digester, room)) = self.digester.zip(budget.checked_sub(escaped_len(MARKER)))
        else {
            return String::new();
        };
        // Under a small cap, what stderr says matters more than where it is.
        let hint = if escaped_len(&self.hint) * 3 <= room { &*self.hint } else { "" };
        let digest = digester.finish(self.outcome, room - escaped_len(hint));
        MARKER.to_owned() + digest.trim_end() + hint
    }
}
