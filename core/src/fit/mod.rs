//! Turns text, records or a value into a reply: the data itself if it is small, else a reference to
//! a stored file and a digest of it.

mod capture;
mod cleaned;
mod file_ref;
mod merge;
mod options;
mod records;
mod reply;
mod sink;
mod spool;
mod status;
mod text;

pub use capture::capture;
pub(crate) use cleaned::{Cleaned, History};
pub use file_ref::FileRef;
pub use options::{FitOptions, OutputMode, ReplyOptions};
pub use reply::{Body, Data, Reply, Totals};
pub use status::Status;
pub use text::Output;

use crate::error::Result;
use crate::option_choice;
use crate::options::OptionSet;
use crate::sys::stream::Stream;
use records::Records;

option_choice! {
    /// What the bytes given to a [`Fitter`] are.
    pub enum Input {
        /// Text, or any bytes.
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
    Records(Box<Records>),
}

impl Fitter {
    /// Starts a reply. If it is dropped unfinished, nothing stays in the store.
    pub fn new(input: Input, options: &FitOptions) -> Result<Self> {
        options.validate()?;
        Ok(Self(match input {
            Input::Text => Reader::Text(Output::of_text(options)?.into()),
            Input::Records | Input::Json => Reader::Records(Records::new(input, options)?.into()),
        }))
    }

    /// Takes the next bytes. They may be cut anywhere.
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.0 {
            Reader::Text(output) => output.push(Stream::Stdout, bytes),
            Reader::Records(records) => records.push(bytes)?,
        }
        Ok(())
    }

    /// Ends the input, and makes the reply.
    pub fn finish(self) -> Result<Reply> {
        match self.0 {
            Reader::Text(output) => output.finish_text(),
            Reader::Records(records) => records.finish(),
        }
    }
}

/// Fits data that is all at hand.
pub fn fit(input: Input, data: &[u8], options: &FitOptions) -> Result<Reply> {
    let mut fitter = Fitter::new(input, options)?;
    fitter.push(data)?;
    fitter.finish()
}
