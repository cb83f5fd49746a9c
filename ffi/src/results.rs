//! What calls hand back: replies, bytes and errors.

use outcap::forms::Forms;

use crate::boundary::outcap_str;

/// A reply or a page, in both of its forms.
pub struct outcap_reply {
    json: String,
    text: String,
}

/// Owned text or bytes.
pub struct outcap_buffer(pub(crate) Vec<u8>);

/// A structured error.
pub struct outcap_error {
    pub(crate) error: outcap::Error,
    json: String,
}

impl outcap_reply {
    pub(crate) fn new(result: impl Forms) -> Self {
        Self { json: result.to_json(), text: result.to_text() }
    }
}

impl From<String> for outcap_buffer {
    fn from(text: String) -> Self {
        Self(text.into_bytes())
    }
}

impl From<outcap::Error> for outcap_error {
    fn from(error: outcap::Error) -> Self {
        Self { json: error.to_json(), error }
    }
}

/// The reply as compact JSON.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_json(reply: Option<&outcap_reply>) -> outcap_str {
    outcap_str::new(reply.map_or("", |reply| &reply.json))
}

/// The reply as text, for a person or a model.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_text(reply: Option<&outcap_reply>) -> outcap_str {
    outcap_str::new(reply.map_or("", |reply| &reply.text))
}

/// Frees a reply.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_free(reply: Option<Box<outcap_reply>>) {
    drop(reply);
}

/// What the buffer holds.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_buffer_str(buffer: Option<&outcap_buffer>) -> outcap_str {
    outcap_str::new(buffer.map_or(&[][..], |buffer| &buffer.0))
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_buffer_free(buffer: Option<Box<outcap_buffer>>) {
    drop(buffer);
}

/// The error's code, such as `OUTPUT_EXPIRED`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_error_code(error: Option<&outcap_error>) -> outcap_str {
    outcap_str::new(error.map_or("", |error| &error.error.code))
}

/// What went wrong.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_error_message(error: Option<&outcap_error>) -> outcap_str {
    outcap_str::new(error.map_or("", |error| &error.error.message))
}

/// The whole error as compact JSON, with its guidance and context.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_error_json(error: Option<&outcap_error>) -> outcap_str {
    outcap_str::new(error.map_or("", |error| &error.json))
}

/// Frees an error.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_error_free(error: Option<Box<outcap_error>>) {
    drop(error);
}
