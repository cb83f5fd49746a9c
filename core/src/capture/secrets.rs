//! Masks secrets in events, before they are shown or stored.

use std::borrow::Cow;

use super::{Event, Kind, Payload};
use crate::json;
use crate::text::Masker;

/// The secrets of one capture.
#[derive(Default)]
pub(crate) struct Secrets {
    values: Vec<String>,
    masker: Option<Box<Masker>>,
}

impl Secrets {
    pub fn values(&self) -> &[String] {
        &self.values
    }

    pub fn add(&mut self, values: &[String]) {
        let before = self.values.len();
        for value in values.iter().filter(|value| !value.is_empty()) {
            if !self.values.contains(value) {
                self.values.push(value.clone());
            }
        }
        if self.values.len() > before {
            self.masker = Some(Box::new(Masker::new(&self.values)));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.masker.is_none()
    }

    pub fn mask<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        self.masker.as_mut().map_or(text.into(), |masker| masker.mask(text))
    }

    /// Masks each string, key and number apart, so that escapes hide nothing and the JSON stays
    /// valid. A number that held a secret becomes a string.
    pub fn mask_json<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        let (bytes, mut out, mut copied, mut at) = (json.as_bytes(), String::new(), 0, 0);
        while at < bytes.len() && !self.is_empty() {
            let len = match bytes[at] {
                b'"' => string_len(&bytes[at..]),
                b'-' | b'0'..=b'9' => {
                    bytes[at..].iter().take_while(|byte| !b",]}".contains(byte)).count()
                }
                _ => {
                    at += 1;
                    continue;
                }
            };
            if let Cow::Owned(masked) = self.mask(&Payload::Json(&json[at..at + len]).to_text()) {
                out.push_str(&json[copied..at]);
                json::write_string(&mut out, &masked);
                copied = at + len;
            }
            at += len;
        }
        if copied == 0 { json.into() } else { (out + &json[copied..]).into() }
    }

    pub(super) fn mask_event<'a>(&mut self, event: &Event<'a>) -> Masked<'a> {
        let payload = match event.payload {
            Payload::Text(text) => self.mask(text),
            Payload::Json(json) => self.mask_json(json),
        };
        let label = match event.kind {
            Kind::List | Kind::Table => self.mask_json(event.label),
            _ => self.mask(event.label),
        };
        Masked { original: *event, payload, label }
    }
}

/// The length of the JSON string that `bytes` starts with.
fn string_len(bytes: &[u8]) -> usize {
    let mut at = 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

/// An event without its secrets.
pub(super) struct Masked<'a> {
    original: Event<'a>,
    payload: Cow<'a, str>,
    label: Cow<'a, str>,
}

impl Masked<'_> {
    pub fn event(&self) -> Event<'_> {
        let payload = match self.original.payload {
            Payload::Text(_) => Payload::Text(&self.payload),
            Payload::Json(_) => Payload::Json(&self.payload),
        };
        Event { kind: self.original.kind, payload, label: &self.label }
    }
}
