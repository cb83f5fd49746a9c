//! Masks secrets on both sides of a [`View`].
//!
//! Masking comes first, since a redraw may leave part of a secret that would no longer be
//! recognised. It comes again afterwards, since a redraw may also put a secret together.

use super::mask::{HIDDEN, MASK, Masker};
use super::view::View;

/// Stands around the view of a stream that has secrets.
pub struct Shield {
    before: Masker,
    after: Masker,
    /// Whether the last column written was hidden.
    in_secret: bool,
    masked_once: String,
    seen: String,
    masked_twice: String,
}

impl Shield {
    /// `None` if there is nothing to mask.
    pub fn new(secrets: &[String], terminal: bool) -> Option<Box<Self>> {
        if secrets.is_empty() {
            return None;
        }
        let after = Some(Masker::new(secrets)).filter(|masker| !masker.is_empty())?;
        Some(Box::new(Self {
            before: after.sibling(terminal),
            after,
            in_secret: false,
            masked_once: String::new(),
            seen: String::new(),
            masked_twice: String::new(),
        }))
    }

    pub fn feed(&mut self, view: &mut View, text: &str, out: &mut String) {
        self.before.feed(text, &mut self.masked_once);
        self.pass(view, |_, _| {}, out);
    }

    pub fn settle(&mut self, view: &mut View, out: &mut String) {
        self.pass(view, View::settle, out);
    }

    pub fn finish(&mut self, view: &mut View, out: &mut String) {
        self.before.finish(&mut self.masked_once);
        self.pass(view, View::finish, out);
        self.after.finish(&mut self.masked_twice);
        self.write(out);
    }

    fn pass(&mut self, view: &mut View, then: fn(&mut View, &mut String), out: &mut String) {
        view.feed(&self.masked_once, &mut self.seen);
        then(view, &mut self.seen);
        self.after.feed(&self.seen, &mut self.masked_twice);
        self.masked_once.clear();
        self.seen.clear();
        self.write(out);
    }

    fn write(&mut self, out: &mut String) {
        collapse(&self.masked_twice, &mut self.in_secret, out);
        self.masked_twice.clear();
    }

    /// Masks a line that was taken from the view.
    pub fn mask_line(&self, line: &str) -> String {
        let mut out = String::new();
        collapse(&self.after.sibling(false).mask(line), &mut false, &mut out);
        out
    }

    pub fn masked(&self) -> u64 {
        self.before.masked() + self.after.masked()
    }
}

/// Appends `text` with one mask for each run of hidden columns, so that no length shows.
fn collapse(text: &str, in_secret: &mut bool, out: &mut String) {
    let mut from = 0;
    let mut utf8 = [0; 4];
    let hidden = HIDDEN.encode_utf8(&mut utf8).as_bytes();
    for at in memchr::memmem::find_iter(text.as_bytes(), hidden) {
        if at > from || !*in_secret {
            out.push_str(&text[from..at]);
            out.push_str(MASK);
        }
        (from, *in_secret) = (at + hidden.len(), true);
    }
    *in_secret &= from == text.len();
    out.push_str(&text[from..]);
}
