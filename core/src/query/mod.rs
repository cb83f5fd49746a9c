//! Runs a jq filter on a stored output, and fits the result.

use std::time::Duration;

use crate::error::{Result, codes};
use crate::fit::{Filtering, FitOptions, Reply, ReplyOptions, SelectOptions, Window};
use crate::option_set;
use crate::options::OptionSet;
use crate::process::Cancel;
use crate::store::{StoreOptions, Stored};
use crate::text::CleanOptions;

option_set! {
    /// The options of `query`.
    pub struct QueryOptions {
        /// End the filter after this many milliseconds [default: 10000]
        timeout_ms: Option<u64> = None; min 1,
        /// Values to mask in the result
        secrets: Vec<String> = Vec::new(),
    }
    including {
        /// Which of the filter's outputs to give.
        window: Window,
        /// The size and form of the reply.
        reply: ReplyOptions,
        /// Where the output is, and how a large result is stored.
        store: StoreOptions,
    }
}

/// Runs `filter` on the stored document `id`, or on the array of its records or lines. Each output
/// of the filter is a record of the reply.
pub fn query(id: &str, filter: &str, options: &QueryOptions) -> Result<Reply> {
    Query::start(id, filter, options, None)?.finish()
}

/// A query that is running, for a caller that has other things to see to. Dropping it ends it.
pub struct Query(Filtering);

impl Query {
    /// Starts the filter.
    pub fn start(
        id: &str,
        filter: &str,
        options: &QueryOptions,
        cancel: Option<Cancel>,
    ) -> Result<Self> {
        options.validate()?;
        let stored = Stored::open(id, &options.store.place, false)?;
        if stored.is_raw() {
            return Err(codes::invalid_argument("id", "the id of an output, not its raw_id"));
        }
        if stored.is_partial() {
            return Err(codes::query_on_partial(id));
        }
        let QueryOptions { timeout_ms, secrets, window, reply, store } = options.clone();
        let select =
            SelectOptions { jq_filter: Some(filter.into()), filter_timeout_ms: timeout_ms, window };
        let clean = CleanOptions { secrets, ..CleanOptions::default() };
        let options = FitOptions { exit_code: None, select, reply, clean, store };
        Filtering::start(stored.kind(), stored.into_file(), options, cancel).map(Self)
    }

    /// Works until the filter has ended, `patience` is used up, or a signal comes to this thread.
    /// Says whether it has ended.
    pub fn step(&mut self, patience: Option<Duration>) -> Result<bool> {
        self.0.step(patience)
    }

    /// Waits for the end, and makes the reply.
    pub fn finish(self) -> Result<Reply> {
        self.0.finish(Default::default())
    }
}
