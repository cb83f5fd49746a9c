//! The options that choose among records.

use crate::option_set;

option_set! {
    /// Which records a reply is about.
    pub struct Window {
        /// Skip this many records
        offset: Option<u64> = None,
        /// Give at most this many records
        limit: Option<u64> = None,
        /// Give the statistics of the records' fields instead of the records
        stats_only: bool = false,
    }
}

option_set! {
    /// What is done to JSON before its size is measured: the filter, then the window.
    pub struct SelectOptions {
        /// A jq filter. Its input is the array of all records, and each output is a record
        jq_filter: Option<String> = None,
        /// End the filter after this many milliseconds [default: 10000]
        filter_timeout_ms: Option<u64> = None; min 1,
    }
    including {
        /// Which records the reply is about.
        window: Window,
    }
}

impl Window {
    /// The places of the records that are kept, from 0.
    pub(super) fn range(&self) -> std::ops::Range<u64> {
        let start = self.offset.unwrap_or(0);
        start..start.saturating_add(self.limit.unwrap_or(u64::MAX))
    }

    /// The name of an option that counts records, if one is set.
    pub(super) fn counting_option(&self) -> Option<&'static str> {
        self.offset.map(|_| "offset").or(self.limit.map(|_| "limit"))
    }
}

impl SelectOptions {
    /// The name of an option that needs JSON, if one is set.
    pub fn first_set(&self) -> Option<&'static str> {
        let filter = self.jq_filter.as_ref().map(|_| "jq_filter");
        filter.or(self.window.counting_option()).or(self.window.stats_only.then_some("stats_only"))
    }
}
