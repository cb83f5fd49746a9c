//! The options of a reply.

use super::SelectOptions;
use crate::error::{Result, codes};
use crate::forms::{Caller, Hints};
use crate::store::StoreOptions;
use crate::text::CleanOptions;
use crate::{option_choice, option_set};

const THRESHOLD: u64 = 8192;
const THRESHOLD_VARIABLE: &str = "OUTCAP_INLINE_THRESHOLD";
/// The cap of a reply that holds a digest, unless the caller sets one.
const FILE_REPLY_BYTES: u64 = 4096;

option_choice! {
    /// Where the data of a reply goes.
    pub enum OutputMode {
        /// Inline if it is small, else to a file.
        Auto = "auto",
        /// Always inline.
        Inline = "inline",
        /// Always to a file.
        FileRef = "file_ref",
        /// The bare data, with no reply around it.
        Legacy = "legacy",
    }
}

option_set! {
    /// The size and form of a reply.
    pub struct ReplyOptions {
        /// Data up to this size is inline [default: OUTCAP_INLINE_THRESHOLD, else 8192]
        inline_threshold_bytes: Option<u64> = None,
        /// Caps the whole reply; what does not fit goes to a file [default: 4096 for a file reply]
        max_output_bytes: Option<u64> = None; min 1024,
        /// Forces the data inline or to a file; legacy gives the bare data [default: auto]
        output_mode: OutputMode = OutputMode::Auto,
        /// A few words; the digest favours lines that match them
        focus: Option<String> = None,
        /// Whether the text names commands or MCP tools for getting more [default: cli]
        hints: Hints = Hints::Cli,
        /// Starts the name of each MCP tool that the text names
        tool_prefix: Option<String> = None,
    }
}

option_set! {
    /// The options of `fit`.
    pub struct FitOptions {
        /// How the program that wrote this text ended
        exit_code: Option<i64> = None,
    }
    including {
        /// What is done to JSON before its size is measured.
        select: SelectOptions,
        /// The size and form of the reply.
        reply: ReplyOptions,
        /// How bytes become text.
        clean: CleanOptions,
        /// How a large result is stored.
        store: StoreOptions,
    }
}

impl FitOptions {
    /// The size of the largest data that may be inline, or `None` if none may.
    pub(crate) fn inline_limit(&self) -> Result<Option<u64>> {
        let limit = match self.reply.output_mode {
            OutputMode::FileRef => return Ok(None),
            OutputMode::Inline | OutputMode::Legacy => self.store.max_file_bytes,
            OutputMode::Auto => self.threshold()?,
        };
        Ok(Some(limit.min(self.reply.max_output_bytes.unwrap_or(u64::MAX))))
    }

    /// The size of the largest data that is inline unless a mode is forced.
    pub(super) fn threshold(&self) -> Result<u64> {
        let threshold = self.reply.inline_threshold_bytes.map_or_else(threshold, Ok)?;
        Ok(threshold.min(self.reply.max_output_bytes.unwrap_or(u64::MAX)))
    }

    /// Whether the caller leaves it to us to store the data.
    pub(super) fn may_be_stored(&self) -> bool {
        matches!(self.reply.output_mode, OutputMode::Auto | OutputMode::FileRef)
    }

    /// The most that a reply with a digest may take.
    pub(crate) fn file_reply_cap(&self) -> usize {
        self.reply.max_output_bytes.unwrap_or(FILE_REPLY_BYTES).try_into().unwrap_or(usize::MAX)
    }

    pub(super) fn caller(&self) -> Caller {
        Caller::new(
            self.reply.hints,
            self.reply.tool_prefix.as_deref(),
            self.store.place.dir.as_deref(),
        )
    }
}

fn threshold() -> Result<u64> {
    let Some(text) = std::env::var_os(THRESHOLD_VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(THRESHOLD);
    };
    let number = text.to_string_lossy().trim().parse();
    number.map_err(|_| codes::invalid_option(THRESHOLD_VARIABLE, "a whole number of bytes"))
}
