//! `clean`.

use outcap::text::clean;

use crate::boundary::{Out, outcap_status, outcap_str, produce};
use crate::results::{outcap_buffer, outcap_error};

/// Gives the text that a person would have seen: no colours, and redraws in their last state.
/// `text` may be any bytes.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_clean(
    text: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || clean(text.bytes("text")?, &options.options()?).map(Into::into))
}
