//! Ends a reply about JSON, with what is known of where the JSON came from.

use super::filtering::Filtering;
use super::kept::{Kept, Purpose};
use super::spool::Spool;
use super::stderr::Stderr;
use super::structured::{Shape, Structured};
use super::{Data, FitOptions, Reply, Status};
use crate::error::Result;
use crate::records::Profile;
use crate::text::Changes;

/// What is known of JSON from before it came here.
#[derive(Default)]
pub struct Provenance {
    pub status: Option<Status>,
    pub changes: Changes,
    /// Set if the JSON is what a program printed.
    pub stderr: Option<Stderr>,
}

impl Provenance {
    pub(super) fn count(&mut self, kept: &Kept, lone_surrogates: u64) {
        self.changes.masked_secrets += kept.masker.masked();
        self.count_lone_surrogates(lone_surrogates);
        self.status = self.status.take().or(kept.spool.options.exit_code.map(Status::exited));
    }

    pub(super) fn count_lone_surrogates(&mut self, count: u64) {
        self.changes.replaced_bytes += count * r"\ud800".len() as u64;
    }

    /// A program's reply keeps its shape: the JSON is the text of its stdout.
    pub(super) fn inline(&self, spool: Box<Spool>, mut data: Data) -> Result<Reply, Box<Spool>> {
        if let Some(stderr) = &self.stderr {
            let mut stdout = String::new();
            data.write_text(&mut stdout);
            let is_small = spool.may_be_inline(stdout.len().saturating_add(stderr.len()));
            let Some(Ok(stderr)) = is_small.then(|| stderr.text()) else { return Err(spool) };
            data = Data::Streams { stdout, stderr };
        }
        spool.inline(data, self.status.as_ref(), self.changes)
    }

    pub(super) fn conclude(self, kept: Kept, profile: &Profile) -> Result<Reply> {
        let Kept { mut spool, purpose, asked, .. } = kept;
        match purpose {
            Purpose::Filter => {
                let (kind, file) = spool.into_file()?;
                Filtering::start(kind, file, *asked.expect("a filter keeps its options"), None)?
                    .finish(self)
            }
            Purpose::Stats => {
                let mut options = FitOptions { select: Default::default(), ..spool.options };
                options.clean = Default::default();
                let mut stats = Structured::new(Shape::Value, options, false)?;
                stats.push(profile.to_json().as_bytes())?;
                stats.finish(self)
            }
            Purpose::Reply => {
                let stderr = self.stderr.filter(|stderr| stderr.len() > 0);
                let stderr =
                    stderr.map(|stderr| stderr.store(&spool.options, self.status.as_ref()));
                let stderr = stderr.transpose()?;
                spool.stderr_id = stderr.as_ref().and_then(|stderr| stderr.id.clone());
                let mut spilled = spool.store(self.status.as_ref(), self.changes);
                if let Some(file) = spilled.file_ref() {
                    file.describe(profile);
                }
                spilled.finish(|budget| {
                    let stderr =
                        stderr.map_or_else(String::new, |stderr| stderr.digest(budget / 3));
                    profile.digest(budget - crate::json::escaped_len(&stderr)) + &stderr
                })
            }
        }
    }
}
