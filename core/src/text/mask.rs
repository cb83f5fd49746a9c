//! Hides secrets in text.

use std::borrow::Cow;

/// What stands where a secret stood.
pub const MASK: &str = "***";

/// Replaces secrets with [`MASK`], in whole strings or in a stream that is cut anywhere.
#[derive(Clone, Debug, Default)]
pub struct Masker {
    secrets: Vec<String>,
    held: String,
    masked: u64,
}

impl Masker {
    /// A masker of `secrets`. Empty ones are ignored.
    pub fn new(secrets: &[String]) -> Self {
        let secrets = secrets.iter().filter(|secret| !secret.is_empty()).cloned().collect();
        Self { secrets, ..Self::default() }
    }

    /// Whether there is nothing to mask.
    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    /// Masks one whole string, apart from the stream.
    pub fn mask<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for secret in &self.secrets {
            let found = text.matches(secret).count();
            if found > 0 {
                self.masked += found as u64;
                text = Cow::Owned(text.replace(secret, MASK));
            }
        }
        text
    }

    /// Takes the next piece of the stream, and appends what cannot be part of a secret.
    pub fn feed(&mut self, text: &str, out: &mut String) {
        if self.is_empty() { out } else { &mut self.held }.push_str(text);
    }

    /// Ends the stream, and appends what was held back.
    pub fn finish(&mut self, out: &mut String) {
        let held = std::mem::take(&mut self.held);
        out.push_str(&self.mask(&held));
    }

    /// How many places have been masked.
    pub fn masked(&self) -> u64 {
        self.masked
    }
}
