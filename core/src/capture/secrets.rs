//! Masks secrets in events, before they are shown or stored.

use std::borrow::Cow;

use super::{Event, Kind, Payload};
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

    pub fn mask_json<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        self.masker.as_mut().map_or(json.into(), |masker| masker.mask_json(json))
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
