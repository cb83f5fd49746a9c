//! Fits the outputs of a filter as they come.

use std::fs::File;
use std::time::{Duration, Instant};

use super::provenance::Provenance;
use super::structured::{Shape, Structured};
use super::{FitOptions, OutputMode, Reply};
use crate::error::Result;
use crate::filter::{Answer, Filter, Progress, Request, TIMEOUT_MS};
use crate::process::Cancel;
use crate::records::Layout;
use crate::store::FileKind;
use crate::text::Masker;

/// A running filter, and the reply that its outputs are becoming.
pub struct Filtering {
    filter: Filter,
    options: FitOptions,
    result: Option<Structured>,
}

impl Filtering {
    /// Starts the `jq_filter` of `options` on `data`.
    pub fn start(
        kind: FileKind,
        data: File,
        mut options: FitOptions,
        cancel: Option<Cancel>,
    ) -> Result<Self> {
        let window = &options.select.window;
        // A limit counts outputs, so the elements of one must not come back as more records.
        let spreads =
            options.may_be_stored() && window.range() == (0..u64::MAX) && !window.stats_only;
        let request = Request {
            version: crate::VERSION.into(),
            kind,
            timeout_ms: options.select.filter_timeout_ms.unwrap_or(TIMEOUT_MS),
            max_outputs: window.range().end,
            max_record_bytes: spreads.then(|| options.threshold()).transpose()?,
            filter: options.select.jq_filter.take().unwrap_or_default(),
        };
        options.clean.encoding = None;
        Ok(Self { filter: Filter::start(&request, data, cancel)?, options, result: None })
    }

    /// Says whether the filter has ended.
    pub fn step(&mut self, patience: Option<Duration>) -> Result<bool> {
        let until = patience.and_then(|patience| Instant::now().checked_add(patience));
        let progress = self.filter.step(until, |answer, bytes| {
            let result = match &mut self.result {
                Some(result) => result,
                none => none.insert(reader(answer, self.options.clone())?),
            };
            result.push(bytes)
        });
        let masked = |error| Masker::new(&self.options.clean.secrets).mask_error(error);
        Ok(progress.map_err(masked)? == Progress::Done)
    }

    pub fn finish(mut self, provenance: Provenance) -> Result<Reply> {
        while !self.step(None)? {}
        self.result.expect("a filter that succeeds has answered").finish(provenance)
    }
}

/// One large output would be one line of the file, which nobody could page through. So it is stored
/// as any value is: an array as its elements, and an object as a document.
fn reader(answer: Answer, mut options: FitOptions) -> Result<Structured> {
    if answer == Answer::Records {
        return Structured::new(Shape::Records(Layout::Values), options, false);
    }
    (options.select, options.reply.output_mode) = (Default::default(), OutputMode::FileRef);
    Structured::new(Shape::Value, options, false)
}
