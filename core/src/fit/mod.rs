//! Turns text, records or a value into a reply: the data itself if it is small, else a reference to
//! a stored file and a digest of it.

mod capture;
mod cleaned;
mod document;
mod file_ref;
mod filtering;
mod kept;
mod merge;
mod options;
mod provenance;
mod records;
mod relay;
mod reply;
mod select;
mod sink;
mod sniff;
mod spool;
mod status;
mod stderr;
mod structured;
mod text;
mod writer;

pub use capture::capture;
pub(crate) use cleaned::{Cleaned, History};
pub use file_ref::FileRef;
pub(crate) use filtering::Filtering;
pub use options::{FitOptions, OutputMode, ReplyOptions};
pub use reply::{Body, Data, Reply, Totals};
pub use select::{SelectOptions, Window};
pub use status::Status;
pub use text::Output;
pub use writer::RecordWriter;

use crate::error::Result;
use crate::option_choice;
use crate::options::OptionSet;
use crate::records::Layout;
use crate::sys::stream::Stream;
use structured::{Shape, Structured};

option_choice! {
    /// What the bytes given to a [`Fitter`] are.
    pub enum Input {
        /// Text, or any bytes. If it is stored and proves to be JSON, it is treated as JSON.
        Text = "text",
        /// JSON Lines, or one JSON array.
        Records = "records",
        /// One JSON value. An array counts as records.
        Json = "json",
    }
}

/// Fits data that arrives in pieces, in flat memory.
pub struct Fitter(Reader);

enum Reader {
    Text(Box<Output>),
    Json(Structured),
}

impl Fitter {
    /// Starts a reply. If it is dropped unfinished, nothing stays in the store.
    pub fn new(input: Input, options: &FitOptions) -> Result<Self> {
        options.validate()?;
        Ok(Self(match input {
            Input::Text => Reader::Text(Output::of_text(options)?.into()),
            Input::Records => Reader::Json(Structured::new(
                Shape::Records(Layout::Detect),
                options.clone(),
                true,
            )?),
            Input::Json => Reader::Json(Structured::new(Shape::Value, options.clone(), false)?),
        }))
    }

    /// Takes the next bytes. They may be cut anywhere.
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.0 {
            Reader::Text(output) => output.push(Stream::Stdout, bytes),
            Reader::Json(json) => json.push(bytes)?,
        }
        Ok(())
    }

    /// Ends the input, and makes the reply.
    pub fn finish(self) -> Result<Reply> {
        match self.0 {
            Reader::Text(output) => output.finish_text(),
            Reader::Json(json) => json.finish(Default::default()),
        }
    }
}

/// Fits data that is all at hand.
pub fn fit(input: Input, data: &[u8], options: &FitOptions) -> Result<Reply> {
    let mut fitter = Fitter::new(input, options)?;
    if input == Input::Text
        && let Some(reply) = sniff::at_hand(data, options)
    {
        return Ok(reply);
    }
    fitter.push(data)?;
    fitter.finish()
}
