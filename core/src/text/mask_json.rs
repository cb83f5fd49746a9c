//! Hides secrets in JSON, and keeps it valid.

use std::borrow::Cow;

use super::Masker;
use crate::json::{Event, Scanner, write_string};

impl Masker {
    /// Masks each string, key and number of checked JSON apart, so that escapes hide nothing. A
    /// number that held a secret becomes a string.
    pub fn mask_json<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return json.into();
        }
        let (mut scanner, mut out, mut copied) = (Scanner::framed(json), String::new(), 0);
        while let Ok(Some(event)) = scanner.next_event() {
            let text = match event {
                Event::Key(string) | Event::String(string) => string.decode(),
                Event::Number(number) => number.into(),
                _ => continue,
            };
            if let Cow::Owned(masked) = self.mask(&text) {
                out.push_str(&json[copied..scanner.span().start]);
                write_string(&mut out, &masked);
                copied = scanner.span().end;
            }
        }
        if copied == 0 { json.into() } else { (out + &json[copied..]).into() }
    }
}
