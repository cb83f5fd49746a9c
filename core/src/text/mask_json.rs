//! Hides secrets in JSON, and keeps it valid.

use std::borrow::Cow;

use super::Masker;
use crate::json::{texts, write_string};

impl Masker {
    /// Masks each string, key and number of checked JSON apart, so that escapes hide nothing. A
    /// number that held a secret becomes a string.
    pub fn mask_json<'a>(&mut self, json: &'a str) -> Cow<'a, str> {
        if self.is_empty() {
            return json.into();
        }
        let (mut out, mut copied) = (String::new(), 0);
        for (place, text) in texts(json) {
            if let Cow::Owned(masked) = self.mask(&text) {
                out.push_str(&json[copied..place.start]);
                write_string(&mut out, &masked);
                copied = place.end;
            }
        }
        if copied == 0 { json.into() } else { (out + &json[copied..]).into() }
    }
}
