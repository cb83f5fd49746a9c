//! Builds `tools/call` results. Ours hold only text, so every client shows its model all of it.

use super::node::{array, quoted};
use crate::error::{Error, Result};
use crate::fit::{Body, FitOptions, Input, OutputMode, Reply, fit};
use crate::forms::Forms;
use crate::json::{escaped_len, prefix_within};

/// What a text block takes besides its text.
pub const BLOCK_BYTES: usize = r#"{"type":"text","text":""}"#.len();

/// Room for the rest of a result around its text, with what an SDK adds to it.
pub const FRAME_BYTES: usize = 192;

/// The smallest cap that `fit` takes.
pub const MIN_CAP: usize = 1024;

/// The key in `_meta` of the code of one of our errors.
pub const CODE_KEY: &str = "outcap/code";

/// An error may repeat what the caller sent, so its message is cut to this size.
const MESSAGE_BYTES: usize = 500;

/// A content block that holds `text`.
pub fn block(text: &str) -> String {
    format!(r#"{{"type":"text","text":{}}}"#, quoted(text))
}

/// A result with a block for each of `texts`.
pub fn result(texts: &[String], is_error: bool) -> String {
    let blocks: Vec<_> = texts.iter().map(|text| block(text)).collect();
    format!(
        r#"{{"content":{}{}}}"#,
        array(&blocks),
        if is_error { r#","isError":true"# } else { "" }
    )
}

/// The result of a call that failed. A program finds the error's code in its `_meta`.
pub fn failure(error: &Error) -> String {
    let (block, code) = (block(&error_text(error)), quoted(&error.code));
    format!(r#"{{"content":[{block}],"_meta":{{"{CODE_KEY}":{code}}},"isError":true}}"#)
}

/// An error for a reader who has tools, but no shell.
pub fn error_text(error: &Error) -> String {
    let mut error = error.clone();
    error.recovery_command.clear();
    let kept = prefix_within(&error.message, MESSAGE_BYTES);
    if kept.len() < error.message.len() {
        error.message = format!("{kept}…");
    }
    error.to_text()
}

/// The cap for a reply or a page that is the only text of a result capped at `cap`.
pub fn inner_cap(cap: u64) -> u64 {
    cap.saturating_sub(FRAME_BYTES as u64).max(MIN_CAP as u64)
}

/// `options`, for a reply that is the only text of a result.
pub fn inner(options: &FitOptions) -> FitOptions {
    let mut inner = options.clone();
    inner.reply.max_output_bytes = options.reply.max_output_bytes.map(inner_cap);
    inner
}

/// The text of the reply that `make` gives, within the cap of a whole result.
pub fn fitted(
    options: &FitOptions,
    make: impl FnOnce(&FitOptions) -> Result<Reply>,
) -> Result<String> {
    Ok(text_within(make(&inner(options))?, options.file_reply_cap() - FRAME_BYTES))
}

/// Stores `text` and digests it in `room` escaped bytes. JSON is stored as records.
pub fn digest(text: &str, options: &FitOptions, room: usize) -> String {
    let mut options = options.clone();
    options.reply.output_mode = OutputMode::FileRef;
    options.reply.max_output_bytes = Some(room.max(MIN_CAP) as u64);
    match fit(Input::Text, text.as_bytes(), &options) {
        Ok(reply) => text_within(reply, room),
        Err(error) => error_text(&error),
    }
}

/// The text form of `reply`. Where `room` is less than `fit` can aim for, a digest loses its first
/// lines; the totals and the id stay.
pub fn text_within(mut reply: Reply, room: usize) -> String {
    loop {
        let text = reply.to_text();
        match &mut reply.body {
            Body::Digest { digest, .. } if !digest.is_empty() && escaped_len(&text) > room => {
                digest.drain(..digest.find('\n').map_or(digest.len(), |end| end + 1));
            }
            _ => return text,
        }
    }
}
