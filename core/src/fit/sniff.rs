//! Gives text that is really JSON the treatment of JSON. Text that only looks like it stays text.
//!
//! Only its end proves that a stream is JSON. So a stream is stored as text first, and read back if
//! it starts like JSON. Text that is all at hand can try JSON first.

use std::sync::Arc;

use super::provenance::Provenance;
use super::spool::{BATCH, Spilled};
use super::stderr::Stderr;
use super::structured::{Shape, Structured, first_token};
use super::{FitOptions, OutputMode, Reply};
use crate::error::{Error, Result, codes};
use crate::records::Layout;
use crate::store::Stored;
use crate::sys::stream::Stream;

/// How far into a stored text its first token is looked for.
const SNIFFED_BYTES: u64 = 4096;

/// Whether `start` could begin records or a document. Lines of bare numbers are not worth it.
fn looks_like_json(start: &[u8]) -> bool {
    matches!(first_token(start, true), Some(b'{' | b'['))
}

/// The reply for a whole text that is large JSON and needs no cleaning, if it is one.
pub fn at_hand(text: &[u8], options: &FitOptions) -> Option<Reply> {
    let is_plain = options.clean.secrets.is_empty() && options.select.first_set().is_none();
    let is_large =
        || matches!(options.inline_limit(), Ok(limit) if limit < Some(text.len() as u64));
    if !(looks_like_json(text) && is_plain && options.may_be_stored() && is_large()) {
        return None;
    }
    let read = |structured: &mut Structured| structured.push(text);
    convert(&for_a_file(options), true, read, || Ok(Provenance::default())).ok()
}

/// The reply for a text that has been stored, if its stdout is JSON. The text is then removed.
///
/// `breaks` are the offsets in stdout of line feeds that the program did not write. `Err` says
/// why an option that needs JSON could not be applied.
pub fn stored(spilled: &mut Spilled, is_program: bool, breaks: &[u64]) -> Result<Option<Reply>> {
    let demand = spilled.options.select.first_set();
    match (read_back(spilled, is_program, demand.is_some(), breaks), demand) {
        (Ok(reply), _) => Ok(reply),
        (Err(error), Some(option)) if error.code == "INVALID_JSON" => {
            Err(codes::option_needs_json(option, error.to_string()))
        }
        (Err(error), Some(_)) => Err(error),
        (Err(_), None) => Ok(None),
    }
}

fn read_back(
    spilled: &mut Spilled,
    is_program: bool,
    is_demanded: bool,
    breaks: &[u64],
) -> Result<Option<Reply>> {
    let Some(id) = spilled.file_ref().map(|file| file.id.clone()) else {
        return spilled.reply.error.take_if(|_| is_demanded).map_or(Ok(None), Err);
    };
    if !is_demanded && !spilled.options.may_be_stored() {
        return Ok(None);
    }
    let mut options =
        if is_demanded { spilled.options.clone() } else { for_a_file(&spilled.options) };
    options.clean.encoding = None;
    let text = Arc::new(Stored::open(&id, &options.store.place, false)?);
    let start = text.stretch_from(0, Some(Stream::Stdout))?.map_or(0, |stretch| stretch.start);
    if !is_demanded && !looks_like_json(&text.bytes(start..start + SNIFFED_BYTES)?) {
        return Ok(None);
    }
    if text.is_partial() {
        return Err(codes::file_too_large(options.store.max_file_bytes));
    }
    let raw = Stored::open(&id, &options.store.place, true).ok().filter(Stored::has_raw_file);
    // The raw file mixes both streams, so it is the better original only if cleaning lost something.
    let is_alone = text.stretch_from(0, Some(Stream::Stderr))?.is_none();
    let raw = raw.filter(|_| is_alone || spilled.reply.changes != Default::default());
    let read = |structured: &mut Structured| {
        let (mut start, mut breaks) = (0, breaks);
        each_piece(&text, Some(Stream::Stdout), |piece| {
            start += piece.len() as u64;
            // An added line feed ends a stretch, and so a piece.
            let is_broken = breaks.first() == Some(&(start - 1));
            breaks = &breaks[usize::from(is_broken)..];
            structured.push(&piece[..piece.len() - usize::from(is_broken)])
        })?;
        raw.as_ref().filter(|_| !is_demanded).map_or(Ok(()), |raw| {
            each_piece(raw, None, |piece| {
                structured.push_original(piece);
                Ok(())
            })
        })
    };
    let Reply { status, changes, .. } = &spilled.reply;
    let provenance = || {
        let stderr = is_program.then(|| Stderr::of(text.clone())).transpose()?;
        Ok(Provenance { status: status.clone(), changes: *changes, stderr })
    };
    let reply = convert(&options, raw.is_none(), read, provenance)?;
    // Where there is no room for the JSON as well, the text is the only copy.
    if let (None, Some(error)) = (reply.file_ref(), &reply.error) {
        return Err(error.clone());
    }
    text.remove(&options.store.place);
    Ok(Some(reply))
}

/// Reads the text as one value or else, if more follows the first, as records.
fn convert(
    options: &FitOptions,
    keeps_input: bool,
    read: impl Fn(&mut Structured) -> Result<()>,
    provenance: impl Fn() -> Result<Provenance>,
) -> Result<Reply> {
    let attempt = |shape| {
        let mut structured = Structured::new(shape, options.clone(), keeps_input)?;
        read(&mut structured)?;
        structured.finish(provenance()?)
    };
    let is_not_one_value =
        |error: &Error| ["INVALID_JSON", "INVALID_OPTION"].contains(&&*error.code);
    match attempt(Shape::Value) {
        Err(error) if is_not_one_value(&error) => attempt(Shape::Records(Layout::Values)),
        other => other,
    }
}

/// Text that was too large to be inline does not come back inline as values once it is compact.
fn for_a_file(options: &FitOptions) -> FitOptions {
    let mut options = options.clone();
    options.reply.output_mode = OutputMode::FileRef;
    options
}

/// Passes one stream of a stored text, or all of it, to `take`.
pub fn each_piece(
    stored: &Stored,
    stream: Option<Stream>,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (mut buffer, mut position) = (vec![0; BATCH.min(stored.size() as usize)], 0);
    while let Some(stretch) = stored.stretch_from(position, stream)? {
        let piece = &mut buffer[..(stretch.end - stretch.start).min(BATCH as u64) as usize];
        stored.read_at(piece, stretch.start)?;
        take(piece)?;
        position = stretch.start + piece.len() as u64;
    }
    Ok(())
}
