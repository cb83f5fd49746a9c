//! Formatters.

use outcap::Result;
use outcap::render::{self, Format};
use outcap::sys::stream::Stream;

use crate::boundary::{Out, outcap_status, outcap_str, produce, required};
use crate::results::{outcap_buffer, outcap_error};

fn chosen(format: &outcap_str) -> Result<Format> {
    format.text("format")?.parse()
}

/// Gives a JSON value as a `table` (if `format` is empty), `json`, `yaml`, `jsonl` or `markdown`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_format(
    json: outcap_str,
    format: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        render::format(json.text("json")?, chosen(&format)?, &options.options()?).map(Into::into)
    })
}

/// Formats a JSON list of headers and a JSON list of rows, each a list of cells.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_format_table(
    headers: outcap_str,
    rows: outcap_str,
    format: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let (headers, rows) = (headers.text("headers")?, rows.text("rows")?);
        render::format_table(headers, rows, chosen(&format)?, &options.options()?).map(Into::into)
    })
}

/// Formats the error `subject`, which stays the caller's.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_format_error(
    subject: Option<&outcap_error>,
    format: outcap_str,
    options: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let subject = &required("subject", subject)?.error;
        render::format_error(subject, chosen(&format)?, &options.options()?).map(Into::into)
    })
}

/// Names the format that `flags` choose: `{"json": bool, "output": name, "env": variable}`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_resolve_format(
    flags: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Ok(Format::resolve(&flags.options()?)?.name().to_owned().into()))
}

/// Whether a command prints its errors in this format to stderr, rather than to stdout.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_errors_to_stderr(format: outcap_str) -> bool {
    chosen(&format).unwrap_or_default().error_stream() == Stream::Stderr
}

/// Whether what is printed to stdout, or with `for_stderr` to stderr, should be coloured.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_color_enabled(for_stderr: bool, no_color: bool) -> bool {
    render::color_enabled(if for_stderr { Stream::Stderr } else { Stream::Stdout }, no_color)
}
