//! Fits records, or one JSON value.

use std::collections::BTreeSet;

use super::spool::{BATCH, Spool};
use super::{Data, FitOptions, Input, Reply, Status};
use crate::error::{Result, codes};
use crate::json::{Event, Scanner, prefix_within};
use crate::records::{Layout, Splitter};
use crate::store::FileKind;
use crate::text::Changes;

const MAX_FIELDS: usize = 4096;

/// Records on their way to a reply.
pub struct Records {
    splitter: Splitter,
    kept: Kept,
    /// Whether the input is an array, once that is known. `None` for JSON Lines.
    is_array: Option<bool>,
    input: Input,
}

struct Kept {
    spool: Box<Spool>,
    count: u64,
    bytes: u64,
    fields: BTreeSet<String>,
    first: String,
}

impl Records {
    pub fn new(input: Input, options: &FitOptions) -> Result<Self> {
        let spool = Box::new(Spool::new(FileKind::Records, options)?);
        let kept =
            Kept { spool, count: 0, bytes: 0, fields: BTreeSet::new(), first: String::new() };
        Ok(Self { splitter: Splitter::new(Layout::Detect), kept, is_array: None, input })
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.is_array = self.is_array.or(bytes.trim_ascii_start().first().map(|&b| b == b'['));
        bytes
            .chunks(BATCH)
            .try_for_each(|piece| self.splitter.push(piece, &mut |r: &str| self.kept.add(r)))
    }

    pub fn finish(mut self) -> Result<Reply> {
        self.splitter.finish(&mut |record: &str| self.kept.add(record))?;
        let Kept { mut spool, count, fields, first, .. } = self.kept;
        let status = spool.options.exit_code.map(Status::exited);
        if spool.may_be_inline(spool.batch.text.len()) {
            let data = match (self.input, self.is_array) {
                (Input::Json, Some(false)) => Data::Json(spool.batch.text.trim_end().to_owned()),
                _ => Data::Records(spool.batch.text.clone()),
            };
            match spool.inline(data, status.as_ref(), Changes::default()) {
                Ok(reply) => return Ok(reply),
                Err(unused) => spool = unused,
            }
        }
        let mut spilled = spool.store(status.as_ref(), Changes::default());
        if let Some(file) = spilled.file_ref() {
            file.summary.insert("record_count".into(), count.into());
            file.list_fields(fields.iter().map(String::as_str), fields.len() as u64);
        }
        spilled.finish(|budget| prefix_within(&first, budget).to_owned())
    }
}

impl Kept {
    fn add(&mut self, record: &str) -> Result<()> {
        self.count += 1;
        self.bytes += record.len() as u64 + 1;
        if self.bytes > self.spool.options.store.max_file_bytes {
            return Err(codes::file_too_large(self.spool.options.store.max_file_bytes));
        }
        if self.count == 1 {
            self.first = prefix_within(record, 1024).to_owned();
        }
        let mut scanner = Scanner::new(record);
        if matches!(scanner.next_event()?, Some(Event::StartObject)) {
            while let Some(Event::Key(key)) = scanner.next_event()? {
                if self.fields.len() < MAX_FIELDS {
                    self.fields.insert(key.decode().into_owned());
                }
                scanner.next_value()?;
            }
        }
        self.spool.batch.text.extend([record, "\n"]);
        self.spool.advance();
        Ok(())
    }
}
