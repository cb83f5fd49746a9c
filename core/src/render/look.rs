//! What the reader's screen allows.

use anstyle::Style;

use super::{FormatOptions, color_enabled};
use crate::sys::stream::Stream;

/// The width of a terminal that does not know its size.
const DEFAULT_WIDTH: usize = 80;

/// The colour and width of the stream that text is bound for. The default is a file's.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub color: bool,
    /// The columns to fit, on a terminal.
    pub width: Option<usize>,
}

impl Look {
    pub fn of(stream: Stream, options: &FormatOptions) -> Self {
        let given = options.width.map(|width| usize::try_from(width).unwrap_or(usize::MAX));
        let own = || stream.is_terminal().then(|| stream.columns().unwrap_or(DEFAULT_WIDTH));
        Self {
            color: color_enabled(stream, options.no_color),
            width: if options.condensed { None } else { given.or_else(own) },
        }
    }

    /// `text` in `style`, if there is colour.
    pub fn paint(self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}
