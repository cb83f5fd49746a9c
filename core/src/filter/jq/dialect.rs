//! Turns a regular expression of jq's, which is in Oniguruma's Perl syntax, into fancy-regex's.

/// The POSIX classes that cover all of Unicode in jq, and only ASCII in Rust.
const CLASSES: [(&str, &str); 6] = [
    ("[:alpha:]", r"\p{Alphabetic}"),
    ("[:alnum:]", r"\p{Alphabetic}\d"),
    ("[:upper:]", r"\p{Uppercase}"),
    ("[:lower:]", r"\p{Lowercase}"),
    ("[:space:]", r"\s"),
    ("[:word:]", r"\w"),
];

/// In jq, `$` also matches before a final line feed. That is slower, so it is done only if the text
/// `ends_in_feed`.
pub fn translate(mut rest: &str, ends_in_feed: bool) -> String {
    let mut out = String::new();
    while !rest.is_empty() {
        if let Some(quoted) = rest.strip_prefix(r"\Q") {
            let literal;
            (literal, rest) = quoted.split_once(r"\E").unwrap_or((quoted, ""));
            out.push_str(&fancy_regex::escape(literal));
            continue;
        }
        match take(&mut rest) {
            "$" if ends_in_feed => out.push_str(r"(?:$|(?=\n\z))"),
            "[" => class(&mut rest, &mut out),
            other => out.push_str(other),
        }
    }
    out
}

/// Copies a class from after its `[`. Rust has nested classes and operators there, and jq has not.
fn class(rest: &mut &str, out: &mut String) {
    out.push('[');
    if rest.starts_with('^') {
        out.push_str(take(rest));
    }
    let (start, mut after_set) = (out.len(), false);
    while !rest.is_empty() {
        let posix = rest.starts_with("[:").then(|| rest.find(":]")).flatten();
        let item = match posix {
            Some(end) => split_off(rest, end + 2),
            None => take(rest),
        };
        match item {
            "]" if out.len() > start => return out.push(']'),
            "[" | "]" | "&" | "~" | " " | "#" => out.extend(["\\", item]),
            "-" if after_set => out.push_str(r"\-"),
            _ => out.push_str(CLASSES.iter().find(|class| class.0 == item).map_or(item, |c| c.1)),
        }
        after_set = posix.is_some() || [r"\w", r"\d", r"\s", r"\W", r"\D", r"\S"].contains(&item);
    }
}

/// Takes one character, or a backslash and one.
fn take<'t>(rest: &mut &'t str) -> &'t str {
    let count = 1 + usize::from(rest.starts_with('\\'));
    split_off(rest, rest.chars().take(count).map(char::len_utf8).sum())
}

fn split_off<'t>(rest: &mut &'t str, len: usize) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(len);
    taken
}
