//! Gives a stored output back a page at a time: by line, or by search.

mod grep;
mod read;
mod search;
mod visible;

use std::fmt::Write;

use serde::Serialize;

pub use grep::{GrepOptions, grep};
pub use read::{ReadOptions, Whole, read, read_whole};

use crate::error::{Result, codes};
use crate::forms::{Caller, Forms, Hints, end_line};
use crate::option_set;
use crate::store::{Place, Stored};
use crate::sys::stream::Stream;

/// A larger cap counts as this one, since a page is made in memory.
const MAX_PAGE_BYTES: u64 = 256 << 20;
/// Room for the numbers in a page's frame, beyond those of an empty page.
const NUMBERS_BYTES: usize = 64;

option_set! {
    /// The options that every page has.
    pub struct PageOptions {
        /// Caps the whole page [default: 8192]
        max_output_bytes: u64 = 8192; min 1024,
        /// Whether the text names commands or MCP tools for getting more [default: cli]
        hints: Hints = Hints::Cli,
        /// Starts the name of each MCP tool that the text names
        tool_prefix: Option<String> = None,
    }
    including {
        /// Where the store is.
        place: Place,
    }
}

/// A part of a stored output.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Page {
    /// The text.
    pub data: String,
    /// The options that continue it, or `None` at the end.
    pub next: Option<Next>,
    /// For a search, the lines that match in the whole output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_matches: Option<u64>,
    /// The middle of the output was not stored.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Ends the text form.
    #[serde(skip)]
    footer: String,
}

/// Where a page continues.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Next {
    /// The line.
    pub line: u64,
    /// How many bytes of it have been given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// The stream that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<Stream>,
}

impl Next {
    /// The largest that a `Next` can be, apart from its numbers.
    const WIDEST: Self = Self { line: 1, offset: Some(1), stream: Some(Stream::Stdout) };

    fn at(stored: &mut Stored, position: u64, stream: Option<Stream>) -> Result<Self> {
        let row = stored.row_at(position)?;
        let line = stored.line_of(row);
        let offset = position.saturating_sub(stored.start_of(stored.row_of(line))?);
        Ok(Self { line, offset: (offset > 0).then_some(offset), stream })
    }

    /// The arguments, as the text form words them.
    fn arguments(self) -> Vec<(&'static str, String)> {
        let offset = self.offset.map(|offset| ("offset", offset.to_string()));
        let stream = self.stream.map(|stream| ("stream", stream.name().to_owned()));
        [Some(("line", self.line.to_string())), offset, stream].into_iter().flatten().collect()
    }
}

impl PageOptions {
    fn caller(&self) -> Caller {
        Caller::new(self.hints, self.tool_prefix.as_deref(), self.place.dir.as_deref())
    }

    /// The room for data, in escaped bytes, in a page whose frame is as wide as that of `empty`.
    fn room(&self, empty: &Page) -> Result<usize> {
        let frame = empty.to_json().len().max(empty.to_text().len()) + NUMBERS_BYTES;
        let room = (self.max_output_bytes.min(MAX_PAGE_BYTES) as usize).checked_sub(frame);
        room.filter(|&room| room >= 256).ok_or_else(|| {
            codes::invalid_option("max_output_bytes", format!("at least {} here", frame + 256))
        })
    }
}

impl Forms for Page {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a page holds only plain values")
    }

    fn to_text(&self) -> String {
        let mut text = self.data.clone();
        if !self.footer.is_empty() {
            end_line(&mut text);
            let _ = writeln!(text, "[{}]", self.footer);
        }
        text
    }
}
