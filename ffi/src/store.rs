//! `read`, `grep`, `query` and `cleanup`.

use outcap::page::{grep, read, read_whole};
use outcap::query::Query;
use outcap::store::cleanup;

use crate::boundary::{Out, outcap_status, outcap_str, produce};
use crate::results::{outcap_buffer, outcap_error, outcap_reply};
use crate::run::outcap_cancel;

/// Gives a page of the stored output `id`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_read(
    id: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || read(id.text("id")?, &options.options()?).map(outcap_reply::new))
}

/// Gives all the text of the stored output `id` or, with the option `raw`, its original bytes.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_read_all(
    id: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        read_whole(id.text("id")?, &options.options()?)?.into_bytes().map(outcap_buffer)
    })
}

/// Gives a page of the lines of the stored output `id` that match a regular expression.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_grep(
    id: outcap_str,
    pattern: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        grep(id.text("id")?, pattern.text("pattern")?, &options.options()?).map(outcap_reply::new)
    })
}

/// Runs a jq filter on the stored output `id`, and fits the result. `cancel` may be NULL.
///
/// A filter runs in the `outcap` command: the one installed with the shared library, or else the one
/// on PATH.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_query(
    id: outcap_str,
    filter: outcap_str,
    options: outcap_str,
    cancel: Option<&outcap_cancel>,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let cancel = cancel.map(|cancel| cancel.0.clone());
        let query =
            Query::start(id.text("id")?, filter.text("filter")?, &options.options()?, cancel);
        query?.finish().map(outcap_reply::new)
    })
}

/// Removes old stored outputs.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_cleanup(
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || cleanup(&options.options()?).map(outcap_reply::new))
}
