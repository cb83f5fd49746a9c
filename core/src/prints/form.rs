//! Writes the text form of a capture, a piece at a time.

use super::spool::{Piece, Spool};
use super::{Outcome, Printed, failed};
use crate::Result;
use crate::fit::History;
use crate::render::streams::Escaper;
use crate::store::Tally;
use crate::sys::stream::Stream;
use crate::text::{CleanOptions, Cleaner};
use Written::{Gap, Text};

/// The next piece of a text.
pub enum Written<'a> {
    /// Text, and the bytes that were read since the last.
    Text(&'a str, &'a [u8]),
    /// A stretch that was not kept, and the line that stands for it.
    Gap(Tally, &'a str),
}

impl Written<'_> {
    pub fn text(&self) -> &str {
        let (Self::Text(text, _) | Self::Gap(_, text)) = self;
        text
    }
}

pub type Sink<'a> = &'a mut dyn FnMut(Written<'_>);

/// Cleans one spool into `sink`.
pub fn clean(
    spool: &Spool,
    options: &CleanOptions,
    history: &mut History,
    sink: Sink<'_>,
) -> Result<()> {
    let mut cleaner = Cleaner::new(options, true)?;
    let (mut text, mut is_open) = (String::new(), false);
    spool
        .read(|piece| {
            text.clear();
            match piece {
                Piece::Bytes(bytes) => {
                    cleaner.feed(bytes, &mut text);
                    is_open = !bytes.ends_with(b"\n");
                    sink(Text(&text, bytes));
                }
                Piece::Gap(gap @ Tally { feeds, bytes, .. }) => {
                    cleaner.finish(&mut text);
                    sink(Text(&text, &[]));
                    history.changes += cleaner.changes();
                    cleaner = Cleaner::new(options, true).expect("it took these options before");
                    let feed = if is_open { "\n" } else { "" };
                    sink(Gap(gap, &format!("{feed}… {feeds} lines, {bytes} bytes not kept …\n")));
                }
            }
        })
        .map_err(failed)?;
    text.clear();
    cleaner.finish(&mut text);
    history.changes += cleaner.changes();
    history.binary_bytes += if cleaner.is_binary() { spool.len() } else { 0 };
    sink(Text(&text, &[]));
    Ok(())
}

/// Writes all that was printed, and then how the code ended.
pub fn write(
    printed: &Printed,
    outcome: &Outcome,
    options: &CleanOptions,
    sink: Sink<'_>,
) -> Result<History> {
    let history = History { changes: printed.changes, ..History::default() };
    let mut form = Form { options, sink, history, separator: "" };
    for stream in Stream::BOTH {
        form.part(&format!("[{}]\n", stream.name()), &printed.spools[stream as usize], false)?;
    }
    let warnings: Vec<_> = printed.warnings().iter().map(ToString::to_string).collect();
    form.words("[warnings]\n", &warnings.join("\n"))?;
    match outcome {
        Outcome::Values(values) => {
            for (number, value) in values.iter().enumerate() {
                if number > 0 {
                    form.separator = &form.separator[1..];
                }
                form.words("=> ", value)?;
            }
        }
        Outcome::Failure { kind, message, backtrace } => {
            form.words("[ERROR] ", format!("{kind}\n{message}").trim_end())?;
            form.words("[Backtrace]\n", backtrace.trim_end())?;
        }
    }
    Ok(form.history)
}

struct Form<'a> {
    options: &'a CleanOptions,
    sink: Sink<'a>,
    history: History,
    /// What leaves one empty line after the latest part.
    separator: &'static str,
}

impl Form<'_> {
    /// Writes a part that is all at hand.
    fn words(&mut self, marker: &str, words: &str) -> Result<()> {
        self.part(marker, &Spool::of(words.into()), !marker.ends_with('\n'))
    }

    /// Writes `marker` and the cleaned `spool`. An empty part is left out, unless it is `required`.
    fn part(&mut self, marker: &str, spool: &Spool, required: bool) -> Result<()> {
        if spool.len() == 0 && !required {
            return Ok(());
        }
        let mut heading = [self.separator, marker].concat();
        let (mut escaper, mut text) = (Escaper::new(marker.ends_with('\n')), String::new());
        let (sink, separator) = (&mut self.sink, &mut self.separator);
        sink(Text("", heading.as_bytes()));
        clean(spool, self.options, &mut self.history, &mut |written| {
            text.clear();
            if !written.text().is_empty() || (required && !heading.is_empty()) {
                text.push_str(&std::mem::take(&mut heading));
                *separator = if written.text().ends_with('\n') { "\n" } else { "\n\n" };
            }
            if let Text(cleaned, raw) = written {
                escaper.push(cleaned, &mut text);
                return sink(Text(&text, raw));
            }
            std::mem::replace(&mut escaper, Escaper::new(true)).finish(&mut text);
            sink(Text(&text, &[]));
            sink(written);
        })?;
        text.clear();
        escaper.finish(&mut text);
        sink(Text(&text, &[]));
        Ok(())
    }
}
