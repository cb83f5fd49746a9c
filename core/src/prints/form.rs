//! Writes the text form of a capture, a piece at a time.

use super::spool::{Gap, Piece, Spool};
use super::{Outcome, Printed, failed};
use crate::Result;
use crate::fit::History;
use crate::render::streams::Escaper;
use crate::sys::stream::Stream;
use crate::text::{CleanOptions, Cleaner};

/// Takes the next text, and the bytes that were read since its last call.
pub type Sink<'a> = &'a mut dyn FnMut(&str, &[u8]);

/// Cleans one spool into `sink`. A line marks the gap, if there is one.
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
                    sink(&text, bytes);
                }
                Piece::Gap(Gap { lines, bytes }) => {
                    cleaner.finish(&mut text);
                    history.changes += cleaner.changes();
                    cleaner = Cleaner::new(options, true).expect("it took these options before");
                    let feed = if is_open { "\n" } else { "" };
                    let mark = format!("{feed}… {lines} lines, {bytes} bytes not kept …\n");
                    history.dropped.lines += lines;
                    history.dropped.bytes += bytes;
                    history.marks.lines += 1 + u64::from(is_open);
                    history.marks.bytes += mark.len() as u64;
                    text.push_str(&mark);
                    sink(&text, mark.as_bytes());
                }
            }
        })
        .map_err(failed)?;
    text.clear();
    cleaner.finish(&mut text);
    history.changes += cleaner.changes();
    history.binary_bytes += if cleaner.is_binary() { spool.len() } else { 0 };
    sink(&text, &[]);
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
        sink("", heading.as_bytes());
        clean(spool, self.options, &mut self.history, &mut |cleaned, raw| {
            text.clear();
            if !cleaned.is_empty() || (required && !heading.is_empty()) {
                text.push_str(&std::mem::take(&mut heading));
                escaper.push(cleaned, &mut text);
                *separator = if cleaned.ends_with('\n') { "\n" } else { "\n\n" };
            }
            sink(&text, raw);
        })?;
        text.clear();
        escaper.finish(&mut text);
        sink(&text, &[]);
        Ok(())
    }
}
