//! Fits JSON text: records, or one document.

use super::document::Document;
use super::kept::{Kept, Purpose};
use super::provenance::Provenance;
use super::records::Records;
use super::spool::BATCH;
use super::{Data, FitOptions, Reply};
use crate::error::{Result, codes};
use crate::records::{Layout, Splitter};
use crate::store::FileKind;
use crate::text::Decoder;

/// What the JSON text is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Records(Layout),
    /// One value: records if it is an array, and otherwise a document.
    Value,
}

/// JSON text on its way to a reply.
pub struct Structured {
    reader: Reader,
    /// Converts other encodings. UTF-8 passes it by, so that a bad byte is an error.
    decoder: Option<Decoder>,
    /// Whether the input is kept as the raw copy.
    keeps_input: bool,
}

enum Reader {
    /// The input so far, while it is too short to tell its encoding or its shape.
    Undecided(Shape, Box<FitOptions>, Vec<u8>),
    Records(Box<(Splitter, Records)>),
    Document(Box<Document>),
}

impl Structured {
    pub fn new(shape: Shape, options: FitOptions, keeps_input: bool) -> Result<Self> {
        let decoder = options.clean.encoding.as_deref().map(|label| Decoder::new(Some(label)));
        let keeps_input = keeps_input && options.select.first_set().is_none();
        let reader = Reader::Undecided(shape, options.into(), Vec::new());
        Ok(Self { reader, decoder: decoder.transpose()?, keeps_input })
    }

    /// Continues with records that were split elsewhere.
    pub fn of_records(records: Records) -> Self {
        let splitter = Splitter::new(Layout::Values);
        Self {
            reader: Reader::Records((splitter, records).into()),
            decoder: None,
            keeps_input: false,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        bytes.chunks(BATCH).try_for_each(|piece| self.take(piece, false))
    }

    /// Adds to the raw copy, for JSON that was cleaned before it was pushed.
    pub fn push_original(&mut self, bytes: &[u8]) {
        if let Some(Kept { spool, purpose: Purpose::Reply, .. }) = self.reader.kept() {
            spool.made_from(bytes, spool.batch.text.len());
        }
    }

    fn take(&mut self, bytes: &[u8], last: bool) -> Result<()> {
        if let Reader::Undecided(shape, options, held) = &mut self.reader {
            let mut earlier = std::mem::take(held);
            let is_first = earlier.is_empty();
            if !is_first {
                earlier.extend_from_slice(bytes);
            }
            let start = if is_first { bytes } else { &earlier };
            let Some(first) = first_token(start, last) else {
                *held = if is_first { bytes.to_vec() } else { earlier };
                return Ok(());
            };
            if self.decoder.is_none() && matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
                self.decoder = Some(Decoder::new(None)?);
            }
            self.reader = Reader::new(*shape, first == b'[', std::mem::take(options))?;
            return self.take(start, last);
        }
        let text =
            self.decoder.as_mut().map_or(bytes, |decoder| decoder.decode(bytes, last).as_bytes());
        let start = self.reader.kept().map_or(0, |kept| kept.spool.batch.text.len());
        let kept = match &mut self.reader {
            Reader::Undecided(..) => return Ok(()),
            Reader::Records(reader) => {
                let (splitter, records) = &mut **reader;
                splitter.push(text, records)?;
                if last {
                    splitter.finish(records)?;
                }
                &mut records.kept
            }
            Reader::Document(document) => {
                document.push(text, last)?;
                &mut document.out.kept
            }
        };
        if self.keeps_input {
            kept.spool.made_from(bytes, start);
        }
        kept.advance()
    }

    pub fn finish(mut self, mut provenance: Provenance) -> Result<Reply> {
        self.take(&[], true)?;
        provenance.changes.replaced_bytes +=
            self.decoder.map_or(0, |decoder| decoder.invalid_bytes());
        match self.reader {
            Reader::Undecided(..) => unreachable!("the end of the input decides"),
            Reader::Records(reader) => {
                let (splitter, mut records) = *reader;
                provenance.count(&records.kept, splitter.lone_surrogates());
                let text = &records.kept.spool.batch.text;
                let is_small = records.kept.spool.may_be_inline(text.len());
                if is_small && records.kept.purpose == Purpose::Reply {
                    let data = Data::Records(text.clone());
                    match provenance.inline(records.kept.spool, data) {
                        Ok(reply) => return Ok(reply),
                        Err(unused) => records.kept.spool = unused,
                    }
                }
                let profile = records.take_profile()?;
                provenance.conclude(records.kept, &profile)
            }
            Reader::Document(mut document) => {
                provenance.count(&document.out.kept, document.lone_surrogates());
                if let Some(compact) = &document.out.compact {
                    match provenance.inline(document.out.kept.spool, Data::Json(compact.clone())) {
                        Ok(reply) => return Ok(reply),
                        Err(unused) => document.out.kept.spool = unused,
                    }
                }
                let start = document.out.kept.spool.batch.text.len();
                let profile = document.out.take_profile();
                if self.keeps_input {
                    document.out.kept.spool.made_from(&[], start);
                }
                document.out.kept.advance()?;
                provenance.conclude(document.out.kept, &profile)
            }
        }
    }
}

/// The first byte of the first value, in UTF-8 or UTF-16, or `None` if more input must come.
pub fn first_token(bytes: &[u8], last: bool) -> Option<u8> {
    let is_padding = |byte: &u8| b" \t\r\n\0\xef\xbb\xbf\xfe\xff".contains(byte);
    let gave_up = last || bytes.len() >= BATCH;
    bytes.iter().copied().find(|byte| !is_padding(byte)).or(gave_up.then_some(b' '))
}

impl Reader {
    fn new(shape: Shape, is_array: bool, options: FitOptions) -> Result<Self> {
        let layout = match shape {
            Shape::Records(layout) => layout,
            Shape::Value if is_array => Layout::Array,
            Shape::Value => {
                let select = &options.select;
                if let (None, Some(option)) = (&select.jq_filter, select.window.counting_option()) {
                    return Err(codes::option_needs_records(option));
                }
                return Ok(Self::Document(
                    Document::new(Kept::new(FileKind::Document, options)?).into(),
                ));
            }
        };
        let records = Records::new(Kept::new(FileKind::Records, options)?);
        Ok(Self::Records((Splitter::new(layout), records).into()))
    }

    fn kept(&mut self) -> Option<&mut Kept> {
        match self {
            Self::Undecided(..) => None,
            Self::Records(reader) => Some(&mut reader.1.kept),
            Self::Document(document) => Some(&mut document.out.kept),
        }
    }
}
