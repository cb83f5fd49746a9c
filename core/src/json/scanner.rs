//! Reads one JSON value that is in memory.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::{Cursor, Event, Grammar, Str, mend_surrogates, token};
use crate::error::Result;

/// Levels that outcap's own shapes, such as a reply, may add around a payload.
const FRAMES: u8 = 96;

/// A strict pull scanner over the text of one JSON value. It copies nothing.
///
/// ```
/// use outcap::json::{Event, Scanner};
///
/// let mut scanner = Scanner::new(r#"[1e999, {"a": null}]"#);
/// assert_eq!(scanner.next_event()?, Some(Event::StartArray));
/// assert_eq!(scanner.next_event()?, Some(Event::Number("1e999")));
/// assert_eq!(scanner.next_value()?, Some(r#"{"a": null}"#));
/// # Ok::<(), outcap::Error>(())
/// ```
pub struct Scanner<'a> {
    grammar: Grammar,
    cursor: Cursor<'a>,
}

impl<'a> Scanner<'a> {
    /// Scans a value that may nest [`MAX_DEPTH`](super::MAX_DEPTH) deep.
    pub fn new(json: &'a str) -> Self {
        Self { grammar: Grammar::one(0), cursor: Cursor::new(json, true) }
    }

    /// Scans JSON that outcap built around payloads, which may already be at the depth limit.
    pub fn framed(json: &'a str) -> Self {
        Self { grammar: Grammar::one(FRAMES), cursor: Cursor::new(json, true) }
    }

    /// The next event. `None` means that the value has ended and only white space follows it.
    #[inline]
    pub fn next_event(&mut self) -> Result<Option<Event<'a>>> {
        self.grammar.next(&mut self.cursor, |_, _| {})
    }

    /// The text of the whole next value, passing over its key if that is still to come. Where an
    /// array or object ends instead, it consumes the end and gives `None`.
    pub fn next_value(&mut self) -> Result<Option<&'a str>> {
        let depth = self.depth();
        match self.next_event()? {
            None | Some(Event::EndArray | Event::EndObject) => return Ok(None),
            Some(Event::Key(_)) => return self.next_value(),
            Some(_) => {}
        }
        let start = self.cursor.start;
        while self.depth() > depth {
            self.next_event()?;
        }
        Ok(Some(&self.cursor.text[start..self.cursor.at]))
    }

    /// Passes over the rest of the array or object that has just opened, however deep it nests.
    pub(crate) fn skip_rest(&mut self) -> Result<()> {
        let (start, outside) = (self.cursor.start, self.depth() - 1);
        while self.depth() > outside {
            let Err(error) = self.next_event() else { continue };
            // serde_json has no limit on the depth of a value that it ignores.
            let rest = serde_json::Deserializer::from_str(&self.cursor.text[start..]);
            let mut values = rest.into_iter::<IgnoredAny>();
            if !self.grammar.is_at_limit() || !matches!(values.next(), Some(Ok(_))) {
                return Err(error);
            }
            self.cursor.at = start + values.byte_offset();
            self.grammar.return_to(outside);
        }
        Ok(())
    }

    /// How many arrays and objects are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.grammar.depth()
    }

    /// Where the latest event's token is in the text.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.cursor.start..self.cursor.at
    }
}

/// The place and the text of each key, string and number in checked JSON of any depth.
pub(crate) fn texts(json: &str) -> impl Iterator<Item = (Range<usize>, Cow<'_, str>)> {
    let (bytes, mut end) = (json.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start =
            end + bytes[end..].iter().position(|b| matches!(b, b'"' | b'-' | b'0'..=b'9'))?;
        let text = if bytes[start] == b'"' {
            let found = token::string(bytes, start).ok()?;
            end = found.end;
            Str { raw: &json[start..end], escaped: found.escaped }.decode()
        } else {
            end = token::number(bytes, start).ok()?;
            json[start..end].into()
        };
        Some((start..end, text))
    })
}

/// Checks that `json` is one value within the depth limit.
pub fn validate(json: &str) -> Result<()> {
    let mut scanner = Scanner::new(json);
    while scanner.next_event()?.is_some() {}
    Ok(())
}

/// Checks one value, and gives it without white space or lone surrogates. Text that is already so
/// is borrowed.
pub fn compact(json: &str) -> Result<Cow<'_, str>> {
    let Scanner { mut grammar, mut cursor } = Scanner::new(json);
    let (mut out, mut run) = (String::new(), 0);
    let mut gap = |start, end| {
        if start < end {
            out.push_str(&json[run..start]);
            run = end;
        }
    };
    while grammar.next(&mut cursor, &mut gap)?.is_some() {}
    let text = if run == 0 { Cow::Borrowed(json) } else { Cow::Owned(out + &json[run..]) };
    if grammar.lone_surrogates > 0 {
        return Ok(Cow::Owned(mend_surrogates(&text).into_owned()));
    }
    Ok(text)
}
