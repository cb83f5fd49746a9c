//! Takes records one at a time.

use std::sync::{Arc, OnceLock};

use super::kept::Kept;
use super::provenance::Provenance;
use super::records::Records;
use super::relay::{Relay, Stage};
use super::spool::BATCH;
use super::structured::Structured;
use super::{FitOptions, Reply};
use crate::error::{Error, Result, codes};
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
/// writer.write_all(br#"[{"id": 2}, {"id": 3}]"#.to_vec())?;
/// assert_eq!(writer.finish()?.to_text(), "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
/// # Ok::<(), outcap::Error>(())
/// ```
pub struct RecordWriter {
    relay: Relay<Intake>,
    refusal: Arc<OnceLock<Error>>,
}

struct Intake {
    /// Absent once one has been refused.
    records: Option<Records>,
    refusal: Arc<OnceLock<Error>>,
    lone_surrogates: u64,
}

impl RecordWriter {
    /// Starts a reply. If it is dropped unfinished, nothing stays in the store.
    pub fn new(options: &FitOptions) -> Result<Self> {
        options.validate()?;
        let records = Some(Records::new(Kept::new(FileKind::Records, options.clone())?));
        let refusal = Arc::<OnceLock<Error>>::default();
        let intake = Intake { records, refusal: refusal.clone(), lone_surrogates: 0 };
        Ok(Self { relay: Relay::new(intake), refusal })
    }

    /// Adds one record, as JSON text.
    pub fn write(&mut self, record: &[u8]) -> Result<()> {
        self.relay.stage().add(Layout::Values, record);
        self.check()
    }

    /// Adds each element of a JSON array.
    ///
    /// After the first MiB, a second thread reads each array while the caller makes the next. A
    /// refusal may then come from a later call.
    pub fn write_all(&mut self, array: Vec<u8>) -> Result<()> {
        self.relay.send(&mut Some(array));
        self.check()
    }

    fn check(&self) -> Result<()> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes the reply.
    pub fn finish(self) -> Result<Reply> {
        let Intake { records, refusal, lone_surrogates } = self.relay.finish(&mut None);
        let records =
            records.ok_or_else(|| refusal.get().cloned().expect("only a refusal ends them"))?;
        let mut provenance = Provenance::default();
        provenance.count_lone_surrogates(lone_surrogates);
        Structured::of_records(records).finish(provenance)
    }
}

impl Stage for Intake {
    const NAME: &str = "outcap-records";
    type Piece = Option<Vec<u8>>;

    fn take(&mut self, array: &mut Self::Piece) -> usize {
        let Some(array) = array.take() else { return 0 };
        self.add(Layout::Array, &array);
        array.len()
    }
}

impl Intake {
    fn add(&mut self, layout: Layout, json: &[u8]) {
        let Some(records) = &mut self.records else { return };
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
        if let Err(mut error) = add() {
            let accepted = if layout == Layout::Array { records.seen() } else { before };
            error.context.insert("record".into(), (accepted + 1).into());
            self.records = None;
            let _ = self.refusal.set(error);
        }
        self.lone_surrogates += splitter.lone_surrogates();
    }
}
