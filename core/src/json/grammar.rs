//! The grammar of JSON, as a state machine that can stop between any two tokens and resume.

use super::token::{self, Fault};
use super::{Event, MAX_DEPTH, Str};
use crate::error::{Error, Result, codes};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A place in one piece of the input.
pub(crate) struct Cursor<'a> {
    pub text: &'a str,
    /// Where the latest event's token starts.
    pub start: usize,
    /// How much of `text` has been consumed.
    pub at: usize,
    /// Whether the input ends with this piece.
    last: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, last: bool) -> Self {
        Self { text, start: 0, at: 0, last }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expect {
    Value,
    FirstElement,
    NextElement,
    Key,
    FirstMember,
    NextMember,
    Colon,
    End,
}

/// What has been read so far of an input that may come in pieces.
pub(crate) struct Grammar {
    expect: Expect,
    /// What follows a value at each depth.
    after: [Expect; 256],
    depth: u8,
    max_depth: u8,
    line: u64,
    /// The offset in the whole input of the current line, and of the current piece.
    line_offset: u64,
    piece_offset: u64,
    /// How many lone surrogate escapes have gone by.
    pub lone_surrogates: u64,
}

impl Grammar {
    /// Reads exactly one value, which has up to `frames` levels of its own around payloads.
    pub fn one(frames: u8) -> Self {
        Self {
            expect: Expect::Value,
            after: [Expect::End; 256],
            depth: 0,
            max_depth: MAX_DEPTH as u8 + frames,
            line: 1,
            line_offset: 0,
            piece_offset: 0,
            lone_surrogates: 0,
        }
    }

    /// Reads any number of values.
    pub fn many() -> Self {
        Self { after: [Expect::Value; 256], ..Self::one(0) }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        usize::from(self.depth)
    }

    /// Whether no further array or object may open.
    #[inline(always)]
    pub fn is_at_limit(&self) -> bool {
        self.depth == self.max_depth
    }

    /// Goes on as after a value at `depth`, whose rest the caller has passed over.
    pub fn return_to(&mut self, depth: usize) {
        (self.depth, self.expect) = (depth as u8, self.after[depth]);
    }

    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Notes that the next piece starts where `cursor` stopped, and returns that offset.
    pub fn leave(&mut self, cursor: &Cursor) -> usize {
        self.piece_offset += cursor.at as u64;
        cursor.at
    }

    /// The next event, or `None` when the piece holds no more whole tokens. `gap` hears the range
    /// of each run of white space.
    #[inline(always)]
    pub fn next<'a>(
        &mut self,
        cursor: &mut Cursor<'a>,
        mut gap: impl FnMut(usize, usize),
    ) -> Result<Option<Event<'a>>> {
        let bytes = cursor.text.as_bytes();
        macro_rules! peek {
            () => {
                match bytes.get(cursor.at) {
                    Some(&byte) if byte > b' ' && byte.is_ascii() => byte,
                    _ => {
                        let start = cursor.at;
                        cursor.at = self.skip_space(bytes, start);
                        gap(start, cursor.at);
                        match bytes.get(cursor.at) {
                            Some(&byte) => byte,
                            None => return self.out_of_text(cursor).map(|()| None),
                        }
                    }
                }
            };
        }

        let mut byte = peek!();
        match (self.expect, byte) {
            (Expect::Colon, b':') | (Expect::NextElement, b',') => {
                self.expect = Expect::Value;
                cursor.at += 1;
                byte = peek!();
            }
            (Expect::NextMember, b',') => {
                self.expect = Expect::Key;
                cursor.at += 1;
                return match peek!() {
                    b'"' => self.key(cursor),
                    _ => Err(self.unexpected(cursor)),
                };
            }
            (Expect::FirstMember | Expect::Key, b'"') => return self.key(cursor),
            (Expect::FirstMember | Expect::NextMember, b'}') => {
                return Ok(Some(self.close(cursor, Event::EndObject)));
            }
            (Expect::FirstElement | Expect::NextElement, b']') => {
                return Ok(Some(self.close(cursor, Event::EndArray)));
            }
            (Expect::Value | Expect::FirstElement, _) => {}
            _ => return Err(self.unexpected(cursor)),
        }
        self.value(cursor, byte)
    }

    #[inline(always)]
    fn key<'a>(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Event<'a>>> {
        let Some(key) = self.string(cursor)? else { return Ok(None) };
        self.expect = Expect::Colon;
        Ok(Some(Event::Key(key)))
    }

    #[inline(always)]
    fn string<'a>(&mut self, cursor: &mut Cursor<'a>) -> Result<Option<Str<'a>>> {
        match token::string(cursor.text.as_bytes(), cursor.at) {
            Ok(found) => {
                (cursor.start, cursor.at) = (cursor.at, found.end);
                self.lone_surrogates += found.lone_surrogates;
                Ok(Some(Str { raw: &cursor.text[cursor.start..found.end], escaped: found.escaped }))
            }
            Err(fault) => self.fault(cursor, fault).map(|()| None),
        }
    }

    #[inline(always)]
    fn value<'a>(&mut self, cursor: &mut Cursor<'a>, byte: u8) -> Result<Option<Event<'a>>> {
        let (text, start) = (cursor.text, cursor.at);
        let bytes = text.as_bytes();
        let literal = |word, event| token::literal(bytes, start, word).map(|end| (end, event));
        let bare = match byte {
            b'"' => {
                let Some(string) = self.string(cursor)? else { return Ok(None) };
                self.expect = self.after[self.depth()];
                return Ok(Some(Event::String(string)));
            }
            b'{' => {
                self.open(cursor, Expect::FirstMember, Expect::NextMember)?;
                return Ok(Some(Event::StartObject));
            }
            b'[' => {
                self.open(cursor, Expect::FirstElement, Expect::NextElement)?;
                return Ok(Some(Event::StartArray));
            }
            b'-' | b'0'..=b'9' => {
                token::number(bytes, start).map(|end| (end, Event::Number(&text[start..end])))
            }
            b't' => literal(b"true", Event::Bool(true)),
            b'f' => literal(b"false", Event::Bool(false)),
            b'n' => literal(b"null", Event::Null),
            _ => return Err(self.unexpected(cursor)),
        };
        let (end, event) = match bare {
            Ok(found) => found,
            Err(fault) => return self.fault(cursor, fault).map(|()| None),
        };
        match bytes.get(end) {
            None if !cursor.last => return Ok(None),
            // Otherwise `1-2` and `truefalse` would each pass for two values.
            Some(next) if self.depth == 0 && !next.is_ascii_whitespace() => {
                return Err(self.invalid(end, "unexpected text after the value"));
            }
            _ => {}
        }
        (cursor.start, cursor.at) = (start, end);
        self.expect = self.after[self.depth()];
        Ok(Some(event))
    }

    #[inline(always)]
    fn open(&mut self, cursor: &mut Cursor, first: Expect, next: Expect) -> Result<()> {
        if self.is_at_limit() {
            return Err(codes::json_too_deep(MAX_DEPTH, self.line, self.column(cursor.at)));
        }
        self.depth += 1;
        self.after[self.depth()] = next;
        self.expect = first;
        (cursor.start, cursor.at) = (cursor.at, cursor.at + 1);
        Ok(())
    }

    #[inline(always)]
    fn close<'a>(&mut self, cursor: &mut Cursor, event: Event<'a>) -> Event<'a> {
        self.depth -= 1;
        self.expect = self.after[self.depth()];
        (cursor.start, cursor.at) = (cursor.at, cursor.at + 1);
        event
    }

    #[inline]
    fn skip_space(&mut self, bytes: &[u8], mut at: usize) -> usize {
        loop {
            match bytes.get(at) {
                Some(b' ' | b'\t' | b'\r') => at += 1,
                Some(b'\n') => {
                    at += 1;
                    self.line += 1;
                    self.line_offset = self.piece_offset + at as u64;
                }
                // Files that were joined have a mark before each part.
                Some(0xef) if self.depth == 0 && bytes[at..].starts_with(BYTE_ORDER_MARK) => {
                    at += BYTE_ORDER_MARK.len();
                    self.line_offset += BYTE_ORDER_MARK.len() as u64;
                }
                _ => return at,
            }
        }
    }

    #[inline]
    fn out_of_text(&self, cursor: &Cursor) -> Result<()> {
        if self.depth == 0 && self.expect == self.after[0] {
            return Ok(());
        }
        self.fault(cursor, Fault::Cut)
    }

    #[cold]
    fn fault(&self, cursor: &Cursor, fault: Fault) -> Result<()> {
        match fault {
            Fault::Cut if !cursor.last => Ok(()),
            Fault::Cut => {
                Err(self.invalid(cursor.text.len(), "the text ends before the value does"))
            }
            Fault::At(at, reason) => Err(self.invalid(at, reason)),
        }
    }

    #[cold]
    fn unexpected(&self, cursor: &Cursor) -> Error {
        let (byte, follower) = (cursor.text.as_bytes()[cursor.at], self.after[self.depth()]);
        let reason = match self.expect {
            _ if byte == b'/' => "JSON has no comments",
            Expect::Key if byte == b'}' => "a comma cannot end an object",
            Expect::Value if byte == b']' && follower == Expect::NextElement => {
                "a comma cannot end an array"
            }
            Expect::Value | Expect::FirstElement
                if self.depth > 0 && matches!(byte, b'N' | b'I') =>
            {
                "expected a value, and JSON has no NaN, None or Infinity"
            }
            Expect::Value | Expect::FirstElement => "expected a value",
            Expect::NextElement => "expected ',' or ']'",
            Expect::Key | Expect::FirstMember => "expected a key in double quotes",
            Expect::NextMember => "expected ',' or '}'",
            Expect::Colon => "expected ':'",
            Expect::End => "unexpected text after the value",
        };
        self.invalid(cursor.at, reason)
    }

    /// An `INVALID_JSON` at this offset of the current piece, which is on the current line.
    #[cold]
    pub fn invalid(&self, at: usize, reason: &str) -> Error {
        codes::invalid_json(reason, self.line, self.column(at))
    }

    fn column(&self, at: usize) -> u64 {
        self.piece_offset + at as u64 - self.line_offset + 1
    }
}
