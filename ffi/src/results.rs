//! What calls hand back: replies, bytes and errors.

use outcap::forms::Forms;
use outcap::json::{Event, Scanner};

use crate::boundary::{free, outcap_str, quietly};

/// A reply, a page or a report, in both of its forms.
pub struct outcap_reply {
    json: String,
    text: String,
    is_bare: bool,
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
        Self { json: result.to_json(), text: result.to_text(), is_bare: result.is_bare() }
    }

    /// The JSON at a path of keys. Bare data is the caller's own, whatever keys it has.
    fn field(&self, path: &[&str]) -> Option<&str> {
        let json = (!self.is_bare).then_some(&*self.json)?;
        quietly(|| path.iter().try_fold(json, |object, key| member(object, key)))
    }
}

fn member<'a>(object: &'a str, name: &str) -> Option<&'a str> {
    let mut scanner = Scanner::framed(object);
    scanner.next_event().ok()?;
    while let Some(Event::Key(key)) = scanner.next_event().ok()? {
        let value = scanner.next_value().ok()?;
        if key.decode() == name {
            return value;
        }
    }
    None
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

/// The id of the stored output. It is empty if the data is inline.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_id(reply: Option<&outcap_reply>) -> outcap_str {
    let id = reply.and_then(|reply| reply.field(&["file_ref", "id"]));
    outcap_str::new(id.unwrap_or_default().trim_matches('"'))
}

/// Whether the reply has a status, and that status is a failure.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_failed(reply: Option<&outcap_reply>) -> bool {
    reply.and_then(|reply| reply.field(&["status", "success"])) == Some("false")
}

/// The options that give the next page. They are empty after the last one.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_next(reply: Option<&outcap_reply>) -> outcap_str {
    let next = reply.and_then(|reply| reply.field(&["next"]));
    outcap_str::new(next.filter(|&next| next != "null").unwrap_or_default())
}

/// Whether the JSON is the data itself with no reply around it, as in the `legacy` output mode.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_is_bare(reply: Option<&outcap_reply>) -> bool {
    reply.is_some_and(|reply| reply.is_bare)
}

/// Frees a reply.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_reply_free(reply: Option<Box<outcap_reply>>) {
    free(reply);
}

/// What the buffer holds.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_buffer_str(buffer: Option<&outcap_buffer>) -> outcap_str {
    outcap_str::new(buffer.map_or(&[][..], |buffer| &buffer.0))
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_buffer_free(buffer: Option<Box<outcap_buffer>>) {
    free(buffer);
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
    free(error);
}
