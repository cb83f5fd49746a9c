//! Takes one JSON document to a reply: compact if it is inline, else indented, so that it can be
//! read and searched by line.

use std::borrow::Cow;

use super::kept::{Kept, Purpose};
use crate::error::Result;
use crate::json::{Chunks, Event, Grammar, Scanner, Writer};
use crate::records::{self, Profile};

/// A document on its way to a reply.
pub struct Document {
    chunks: Chunks,
    pub out: Out,
}

pub struct Out {
    pub kept: Kept,
    writer: Writer,
    /// The compact text, while the document may yet be inline.
    pub compact: Option<String>,
    description: Option<Box<records::Document>>,
}

impl Document {
    pub fn new(kept: Kept) -> Self {
        let compact = (kept.purpose == Purpose::Reply).then(String::new);
        let description = (kept.purpose == Purpose::Stats).then(Box::default);
        let out = Out { kept, writer: Writer::new(false), compact, description };
        Self { chunks: Chunks::new(Grammar::one(0)), out }
    }

    pub fn push(&mut self, bytes: &[u8], last: bool) -> Result<()> {
        if let Some(compact) = &mut self.out.compact {
            compact.reserve(bytes.len());
        }
        self.chunks.feed(bytes, last, |grammar, cursor| {
            while let Some(event) = grammar.next(cursor, |_, _| {})? {
                self.out.mask(event);
            }
            Ok(())
        })?;
        if self.out.compact.as_ref().is_some_and(|text| self.out.kept.needs_description(text.len()))
        {
            self.out.expand();
        }
        Ok(())
    }

    pub fn lone_surrogates(&self) -> u64 {
        self.chunks.grammar().lone_surrogates
    }
}

impl Out {
    #[inline]
    fn mask(&mut self, event: Event) {
        let token = match event {
            _ if self.kept.masker.is_empty() => return self.write(event),
            Event::Key(string) | Event::String(string) => string.raw(),
            Event::Number(number) => number,
            _ => return self.write(event),
        };
        let Cow::Owned(masked) = self.kept.masker.mask_json(token) else {
            return self.write(event);
        };
        if let Ok(Some(Event::String(string))) = Scanner::new(&masked).next_event() {
            self.write(if let Event::Key(_) = event {
                Event::Key(string)
            } else {
                Event::String(string)
            });
        }
    }

    fn write(&mut self, event: Event) {
        if let Some(description) = &mut self.description {
            description.event(event);
        }
        if self.kept.purpose != Purpose::Stats {
            self.writer
                .write(self.compact.as_mut().unwrap_or(&mut self.kept.spool.batch.text), event);
        }
    }

    /// Starts again, for a file. The scan stops without harm where the text so far does.
    fn expand(&mut self) {
        let Some(compact) = self.compact.take() else { return };
        (self.writer, self.description) = (Writer::new(true), Some(Box::default()));
        let mut scanner = Scanner::new(&compact);
        while let Ok(Some(event)) = scanner.next_event() {
            self.write(event);
        }
    }

    /// Completes the text for a file, and gives its description.
    pub fn take_profile(&mut self) -> Box<Profile> {
        self.expand();
        self.kept.spool.batch.text.push('\n');
        self.description.take().unwrap_or_default().finish().into()
    }
}
