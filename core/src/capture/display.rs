//! Decides what is shown. Nothing here changes what is kept.

use super::Kind;
use super::event::Entry;
use super::views::{json, text};
use crate::render::color_enabled;
use crate::sys::stream::Stream;
use crate::{option_choice, option_set};

option_choice! {
    /// How much is shown.
    #[derive(PartialOrd, Ord)]
    pub enum Verbosity {
        /// Only errors.
        Quiet = "quiet",
        /// Everything but debug messages.
        Normal = "normal",
        /// As normal. A program may read it, and say more.
        Verbose = "verbose",
        /// Everything.
        Debug = "debug",
    }
}

option_set! {
    /// What a capture shows. An option that is left out stays as it was.
    pub struct DisplayOptions {
        /// How much is shown.
        verbosity: Option<Verbosity> = None,
        /// Sets the verbosity to quiet.
        quiet: bool = false,
        /// Sets the verbosity to verbose. It wins over quiet.
        verbose: bool = false,
        /// Sets the verbosity to debug. It wins over the other two.
        debug: bool = false,
        /// Show nothing.
        suppress_console: Option<bool> = None,
        /// Show each event as a line of JSON.
        json: Option<bool> = None,
        /// Never use colour.
        no_color: Option<bool> = None,
    }
}

/// The settings that decide what is shown.
#[derive(Clone, Copy, Debug)]
pub struct Display {
    verbosity: Verbosity,
    pub(super) suppress_console: bool,
    pub(super) json: bool,
    pub(super) no_color: bool,
    /// Whether stdout and stderr take colour, once that has been asked.
    color: [Option<bool>; 2],
}

impl Default for Display {
    fn default() -> Self {
        Self {
            verbosity: Verbosity::Normal,
            suppress_console: false,
            json: false,
            no_color: false,
            color: [None; 2],
        }
    }
}

impl Display {
    /// Changes the settings that `options` names.
    pub fn configure(&mut self, options: &DisplayOptions) {
        let flags = [
            (options.debug, Verbosity::Debug),
            (options.verbose, Verbosity::Verbose),
            (options.quiet, Verbosity::Quiet),
        ];
        let flagged = flags.into_iter().find_map(|(on, level)| on.then_some(level));
        self.verbosity = flagged.or(options.verbosity).unwrap_or(self.verbosity);
        self.suppress_console = options.suppress_console.unwrap_or(self.suppress_console);
        self.json = options.json.unwrap_or(self.json);
        self.no_color = options.no_color.unwrap_or(self.no_color);
    }

    /// The verbosity's name.
    pub fn verbosity(&self) -> &'static str {
        ["quiet", "normal", "verbose", "debug"][self.verbosity as usize]
    }

    /// Whether events of `kind` are shown.
    #[inline]
    pub fn shows(&self, kind: Kind) -> bool {
        !self.suppress_console
            && match kind {
                Kind::Error => true,
                Kind::Debug => self.verbosity == Verbosity::Debug,
                Kind::Blank if self.json => false,
                _ => self.verbosity > Verbosity::Quiet,
            }
    }

    /// One bit for each [`Kind`] that is shown, so that a host can batch the others.
    pub fn shown_kinds(&self) -> u32 {
        Kind::ALL.iter().map(|&kind| u32::from(self.shows(kind)) << kind as u32).sum()
    }

    /// Says whether `stream` takes colour, for a host whose stream is not this process's own.
    pub fn set_color(&mut self, stream: Stream, color: bool) {
        self.color[stream as usize] = Some(color);
    }

    pub(super) fn color(&mut self, stream: Stream) -> bool {
        let color = &mut self.color[stream as usize];
        !self.no_color && *color.get_or_insert_with(|| color_enabled(stream, false))
    }

    /// Appends the lines that show `entry`, if it is shown.
    #[inline]
    pub(super) fn write(&mut self, entry: &Entry<'_>, out: &mut String) {
        if !self.shows(entry.event.kind) {
        } else if self.json {
            json::write(out, entry);
            out.push('\n');
        } else {
            let color = self.color(entry.event.kind.stream());
            text::write(out, entry, text::Look { color, verbatim: false });
        }
    }
}
