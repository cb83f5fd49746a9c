//! An error as text.

use super::display::one_line;
use crate::Error;

impl Error {
    /// The condensed text form, ending in a newline.
    pub fn to_text(&self) -> String {
        let mut out = String::new();
        let mut lines = self.message.trim_end().lines();
        out.extend(["Error: ", &one_line(lines.next().unwrap_or_default(), false), "\n"]);
        // Deeper than the labels, so that a line of the message cannot pass for a `Try:` line.
        lines.for_each(|line| out.extend(["       ", &one_line(line, false), "\n"]));
        for (label, text) in self.details() {
            out.extend(["  ", label, ": ", &one_line(text, false), "\n"]);
        }
        out
    }

    /// The labelled parts that follow the message, without the empty ones.
    pub(super) fn details(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let details = [
            ("Code", &*self.code),
            ("Guidance", &self.guidance),
            ("Try", &self.recovery_command),
            ("Request ID", &self.request_id),
        ];
        details.into_iter().filter(|(_, text)| !text.is_empty())
    }
}
