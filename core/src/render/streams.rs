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
    for line in text.split_inclusive('\n') {
        if MARKERS.iter().any(|marker| line.starts_with(marker)) {
            out.push(' ');
        }
        out.push_str(line);
    }
    end_line(out);
}
