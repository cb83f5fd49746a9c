//! Formatters.

use napi::Unknown;
use napi_derive::napi;
use outcap::render::{self, Format};
use outcap::sys::stream::Stream;

use crate::boundary::{enter, options, string};

fn chosen(name: Option<Unknown<'_>>) -> outcap::Result<Format> {
    name.map_or(Ok(Format::default()), |name| string("format", name)?.parse())
}

/// A JSON value in a format.
#[napi]
pub fn format(
    data: String,
    name: Option<Unknown<'_>>,
    json: Option<String>,
) -> napi::Result<String> {
    enter(|| render::format(&data, chosen(name)?, &options(json)?))
}

/// JSON lists of headers and of rows in a format.
#[napi]
pub fn format_table(
    headers: String,
    rows: String,
    name: Option<Unknown<'_>>,
    json: Option<String>,
) -> napi::Result<String> {
    enter(|| render::format_table(&headers, &rows, chosen(name)?, &options(json)?))
}

/// An error's JSON in a format.
#[napi]
pub fn format_error(
    error: String,
    name: Option<Unknown<'_>>,
    json: Option<String>,
) -> napi::Result<String> {
    enter(|| {
        render::format_error(&outcap::Error::from_json(&error)?, chosen(name)?, &options(json)?)
    })
}

/// The name of the format that flags choose.
#[napi]
pub fn resolve_format(json: Option<String>) -> napi::Result<&'static str> {
    enter(|| Ok(Format::resolve(&options(json)?)?.name()))
}

/// Whether a command prints its errors in this format to stderr.
#[napi]
pub fn errors_to_stderr(name: Option<Unknown<'_>>) -> napi::Result<bool> {
    enter(|| Ok(chosen(name)?.error_stream() == Stream::Stderr))
}

/// Whether what is printed to a stream should be coloured.
#[napi]
pub fn color_enabled(stream: Unknown<'_>, no_color: bool) -> napi::Result<bool> {
    enter(|| Ok(render::color_enabled(render::stream_named(&string("stream", stream)?)?, no_color)))
}
