//! Keeps cleaning from changing the values in JSON.
//!
//! A JSON string may hold DEL and the C1 controls as they are, and twice-encoded text is full of
//! them. A terminal would drop them or act on them, so they are written as `\u009b` instead.

use std::borrow::Cow;
use std::fmt::Write;

use super::scan::C1_LEAD;

/// Watches the start of one stream and, if that is JSON, respells the controls at risk.
pub struct JsonGuard {
    state: State,
    terminal: bool,
    /// The bytes of the controls that were respelt.
    pub respelt: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Blank,
    /// In an array or an object, before its first string.
    Opened,
    Json,
    Other,
}

impl JsonGuard {
    pub fn new(terminal: bool, secrets: &[String]) -> Self {
        // A secret that was respelt would no longer be found.
        let is_risky = secrets.iter().any(|secret| secret.contains(is_control));
        Self { state: if is_risky { State::Other } else { State::Blank }, terminal, respelt: 0 }
    }

    #[inline]
    pub fn pass<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut bytes = text.bytes();
        while matches!(self.state, State::Blank | State::Opened)
            && let Some(byte) = bytes.next()
        {
            self.state = match (self.state, byte) {
                (state, b' ' | b'\t' | b'\r' | b'\n') => state,
                (_, b'[' | b'{') => State::Opened,
                (State::Opened, b'"') => State::Json,
                (State::Opened, b'0'..=b'9' | b',') => State::Opened,
                (State::Opened, _) if b"]}.+-Etruefalsn".contains(&byte) => State::Opened,
                _ => State::Other,
            };
        }
        if self.state == State::Json { self.respell(text) } else { text.into() }
    }

    fn respell<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let (mut out, mut copied) = (String::new(), 0);
        for at in memchr::memchr2_iter(0x7f, C1_LEAD, text.as_bytes()) {
            let Some(c) = text[at..].chars().next() else { break };
            // Without a terminal, only the two that start a sequence would be lost.
            if is_control(c) && (self.terminal || matches!(c, '\u{9b}' | '\u{9d}')) {
                let _ = write!(out, "{}\\u{:04x}", &text[copied..at], u32::from(c));
                copied = at + c.len_utf8();
                self.respelt += c.len_utf8() as u64;
            }
        }
        if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
    }
}

fn is_control(c: char) -> bool {
    ('\x7f'..='\u{9f}').contains(&c)
}
