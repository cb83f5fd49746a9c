//! The text form of a program's streams: each part under its marker.

use crate::forms::end_line;

/// What a printed line must not start with, lest it be read as part of the form.
const MARKERS: [&str; 6] = ["[stdout]", "[stderr]", "[warnings]", "[ERROR]", "[Backtrace]", "=>"];

/// Appends what a program printed. Stdout alone needs no marker, and is left as it is.
pub fn write(out: &mut String, stdout: &str, stderr: &str) {
    if stderr.is_empty() {
        return out.push_str(stdout);
    }
    if !stdout.is_empty() {
        write_part(out, "stdout", stdout);
        out.push('\n');
    }
    write_part(out, "stderr", stderr);
}

/// Appends `text` under the marker `[name]`.
pub fn write_part(out: &mut String, name: &str, text: &str) {
    out.extend(["[", name, "]\n"]);
    let mut escaper = Escaper::new(true);
    escaper.push(text, out);
    escaper.finish(out);
    end_line(out);
}

/// Puts a space before each line that starts like a marker, in text that is cut anywhere.
#[derive(Debug)]
pub struct Escaper {
    /// The start of the current line, while it may yet turn out to be a marker.
    undecided: Option<String>,
}

impl Escaper {
    /// An escaper of text that starts a line, or else goes on with one.
    pub fn new(starts_line: bool) -> Self {
        Self { undecided: starts_line.then(String::new) }
    }

    /// Takes the next piece, and appends all that is decided.
    pub fn push(&mut self, text: &str, out: &mut String) {
        let first = self.undecided.is_some().then_some(0);
        let joined = self.undecided.take().filter(|held| !held.is_empty()).map(|held| held + text);
        let text = joined.as_deref().unwrap_or(text);
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|feed| feed + 1);
        let (mut done, mut end) = (0, text.len());
        for start in first.into_iter().chain(later) {
            let line = &text[start..];
            if !matches!(line.bytes().next(), None | Some(b'[' | b'=')) {
                continue;
            }
            if MARKERS.iter().any(|marker| line.starts_with(marker)) {
                out.extend([&text[done..start], " "]);
                done = start;
            } else if MARKERS.iter().any(|marker| marker.starts_with(line)) {
                (self.undecided, end) = (Some(line.to_owned()), start);
            }
        }
        out.push_str(&text[done..end]);
    }

    /// Ends the text.
    pub fn finish(self, out: &mut String) {
        out.extend(self.undecided);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_the_text_is_cut_changes_nothing() {
        let mut random = fastrand::Rng::with_seed(7);
        let words = [&MARKERS[..], &["\n", "\n", "\n", "[", "[std", "=", "x"]].concat();
        for _ in 0..2000 {
            let text: String = (0..8).map(|_| words[random.usize(..words.len())]).collect();
            let indent = |line: &str| match MARKERS.iter().any(|marker| line.starts_with(marker)) {
                true => format!(" {line}"),
                false => line.to_owned(),
            };
            let (mut escaper, mut out) = (Escaper::new(true), String::new());
            for piece in text.as_bytes().chunks(random.usize(1..12)) {
                escaper.push(str::from_utf8(piece).unwrap(), &mut out);
            }
            escaper.finish(&mut out);
            assert_eq!(out, text.split_inclusive('\n').map(indent).collect::<String>());
        }
    }
}
