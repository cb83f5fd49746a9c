//! Takes records one at a time.

use super::kept::Kept;
use super::records::Records;
use super::spool::BATCH;
use super::structured::Structured;
use super::{FitOptions, Reply};
use crate::error::{Result, codes};
use crate::options::OptionSet;
use crate::records::{Layout, Splitter};
use crate::store::FileKind;

/// Fits records that come one at a time, in flat memory.
///
/// No record is ever skipped: after one has been refused, every call gives the same error.
///
/// ```
/// use outcap::fit::{FitOptions, RecordWriter};
/// use outcap::forms::Forms;
///
/// let mut writer = RecordWriter::new(&FitOptions::default())?;
/// writer.write(br#"{"id": 1}"#)?;
/// writer.write_all(br#"[{"id": 2}, {"id": 3}]"#)?;
/// assert_eq!(writer.finish()?.to_text(), "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
/// # Ok::<(), outcap::Error>(())
/// ```
pub struct RecordWriter {
    /// The records, or why there will be no reply.
    records: Result<Records>,
    lone_surrogates: u64,
}

impl RecordWriter {
    /// Starts a reply. If it is dropped unfinished, nothing stays in the store.
    pub fn new(options: &FitOptions) -> Result<Self> {
        options.validate()?;
        let records = Records::new(Kept::new(FileKind::Records, options.clone())?);
        Ok(Self { records: Ok(records), lone_surrogates: 0 })
    }

    /// Adds one record, as JSON text.
    pub fn write(&mut self, record: &[u8]) -> Result<()> {
        self.add(Layout::Values, record)
    }

    /// Adds each element of a JSON array.
    pub fn write_all(&mut self, array: &[u8]) -> Result<()> {
        self.add(Layout::Array, array)
    }

    fn add(&mut self, layout: Layout, json: &[u8]) -> Result<()> {
        let records = self.records.as_mut().map_err(|error| error.clone())?;
        let (mut splitter, before) = (Splitter::new(layout), records.seen());
        let mut add = || {
            for piece in json.chunks(BATCH) {
                splitter.push(piece, records)?;
                records.kept.advance()?;
            }
            splitter.finish(records)?;
            match layout == Layout::Values && records.seen() != before + 1 {
                true => Err(codes::invalid_argument("record", "exactly one JSON value")),
                false => Ok(()),
            }
        };
        let added = add();
        self.lone_surrogates += splitter.lone_surrogates();
        added.map_err(|mut error| {
            if let Ok(records) = &self.records {
                error.context.insert(
                    "record".into(),
                    (if layout == Layout::Array { records.seen() } else { before } + 1).into(),
                );
            }
            self.records = Err(error.clone());
            error
        })
    }

    /// Makes the reply.
    pub fn finish(self) -> Result<Reply> {
        let mut provenance = super::provenance::Provenance::default();
        provenance.count_lone_surrogates(self.lone_surrogates);
        Structured::of_records(self.records?).finish(provenance)
    }
}
