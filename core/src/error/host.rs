//! Errors that a host makes: checked when built, or converted from its exceptions.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Error, Fields, Result, codes};
use crate::json::{self, Event, Scanner, Writer};

const MAX_CODE_LEN: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a code and a message")]
struct Given<'a> {
    code: String,
    message: String,
    guidance: Option<String>,
    #[serde(alias = "recoveryCommand")]
    recovery_command: Option<String>,
    #[serde(borrow)]
    context: Option<&'a RawValue>,
    #[serde(alias = "requestId")]
    request_id: Option<String>,
}

impl Error {
    /// Makes an error from its fields. `Err` says which of them is not allowed.
    pub fn new(fields: Fields) -> Result<Self> {
        Self(Box::new(fields)).checked()
    }

    /// Reads and checks an error's JSON form. `Ok` holds that error; `Err` says what is wrong with it.
    pub fn from_json(json: &str) -> Result<Self> {
        let json = json::compact(json)?;
        let given: Given = serde_json::from_str(&json)
            .map_err(|error| codes::malformed_error(without_position(&error)))?;
        Self::new(Fields {
            code: given.code,
            message: given.message,
            guidance: given.guidance.unwrap_or_default(),
            recovery_command: given.recovery_command.unwrap_or_default(),
            context: read_context(given.context.map_or("", RawValue::get))?,
            request_id: given.request_id.unwrap_or_default(),
        })
    }

    /// Converts any exception of a host, given the name of its type and its own code, if it has one.
    ///
    /// A code such as `ENOENT` is kept. Otherwise the type gives one: `TypeError` is `TYPE_ERROR`.
    pub fn from_exception(type_name: &str, message: &str, code: &str) -> Self {
        let mut names = [code.to_owned(), upper_snake(type_name)].into_iter();
        let code = names.find(|code| check_code(code).is_ok()).unwrap_or_else(|| "ERROR".into());
        let message = [message, type_name].into_iter().find(|text| !text.trim().is_empty());
        let message = message.unwrap_or("Unknown error").to_owned();
        Self(Box::new(Fields { code, message, ..Fields::default() }))
    }

    pub(super) fn checked(self) -> Result<Self> {
        check_code(&self.code)?;
        if self.message.trim().is_empty() {
            return Err(codes::empty_error_message(&*self.code));
        }
        Ok(self)
    }
}

pub(super) fn check_code(code: &str) -> Result<()> {
    let valid = code.len() <= MAX_CODE_LEN
        && code.starts_with(|c: char| c.is_ascii_uppercase())
        && code.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    if valid { Ok(()) } else { Err(codes::invalid_error_code(code, MAX_CODE_LEN)) }
}

/// Reads a context. An integer beyond 64 bits is kept as a string, since a [`Value`] would round it.
pub(super) fn read_context(json: &str) -> Result<Map<String, Value>> {
    if matches!(json, "" | "null") {
        return Ok(Map::new());
    }
    let (mut scanner, mut writer, mut exact) =
        (Scanner::new(json), Writer::new(false), String::new());
    while let Some(event) = scanner.next_event()? {
        match event {
            Event::Number(digits)
                if !digits.contains(['.', 'e', 'E'])
                    && digits.parse::<i64>().is_err()
                    && digits.parse::<u64>().is_err() =>
            {
                writer.write_raw(&mut exact, &format!("\"{digits}\""));
            }
            _ => writer.write(&mut exact, event),
        }
    }
    serde_json::from_str(&exact)
        .map_err(|_| codes::invalid_argument("context", "an object of named values"))
}

/// What serde says, without a position in text that the caller never saw.
pub(crate) fn without_position(error: &serde_json::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason).to_owned()
}

/// `JSONDecodeError` as `JSON_DECODE_ERROR`.
fn upper_snake(name: &str) -> String {
    let bytes = name.trim_start_matches('_').as_bytes();
    let mut out = String::new();
    for (at, byte) in bytes.iter().enumerate() {
        let starts_word = at > 0
            && byte.is_ascii_uppercase()
            && (!bytes[at - 1].is_ascii_uppercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        if (starts_word || !byte.is_ascii_alphanumeric()) && !out.ends_with('_') {
            out.push('_');
        }
        if byte.is_ascii_alphanumeric() {
            out.push(byte.to_ascii_uppercase().into());
        }
    }
    out.truncate(MAX_CODE_LEN);
    out
}
