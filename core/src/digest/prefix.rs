//! Splits off what a logger or a wrapper puts before each line, so that the form of the message shows.

use super::traits::*;

/// Takes leading times, log levels and names of sources off `text`. Returns the traits of the level.
pub fn split(mut text: &str) -> (Traits, &str) {
    let mut traits = 0;
    while let Some((more, rest)) = tag(text).or_else(|| Some((0, source(text)?))) {
        traits |= more;
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    (traits, text)
}

/// Takes off a time, a level or a name in brackets.
fn tag(text: &str) -> Option<(Traits, &str)> {
    let (tag, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is = |names: &[&str]| names.iter().any(|name| tag.eq_ignore_ascii_case(name));
    if is(&["error", "crit", "critical", "emerg"]) {
        Some((ERROR | LOUD, rest))
    } else if is(&["warn", "warning"]) {
        Some((WARNING | CAUTION, rest))
    } else {
        (is(&["info"]) || tag.bytes().all(is_of_time) || is_name(tag)).then_some((0, rest))
    }
}

/// Whether `text` could name a package or a task, and says nothing itself.
fn is_name(text: &str) -> bool {
    text.len() > 2
        && text.bytes().all(|b| b.is_ascii_lowercase() || b"@/-_:".contains(&b))
        && !text.contains("::")
        && describe(text).traits & (ALARMS | WARNING | NOTE | PASS | CHATTER) == 0
}

fn is_of_time(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b':' | b'.' | b',' | b'-' | b'T' | b'Z' | b' ')
}

/// Takes off a date, a time, a process as in `==12==`, a step of an image's build as in `#8 1.25`,
/// a container as in `web-1 |`, or a task as in `web:test:` and `packages/web test:`.
fn source(text: &str) -> Option<&str> {
    let (word, rest) = text.split_at(text.bytes().position(|b| b == b' ').unwrap_or(text.len()));
    let is_number = |text: &str| text.parse::<f32>().is_ok();
    match word.as_bytes() {
        [b'=', b'=', b'0'..=b'9', ..] => Some(&text[4 + word[2..].find("==")?..]),
        [b'#', b'0'..=b'9', ..] => {
            let time = rest.get(1..)?.split(' ').next()?;
            (time.contains('.') && is_number(time)).then(|| &rest[1 + time.len()..])
        }
        [b'0'..=b'9', ..] => {
            let marks = word.bytes().filter(|b| b":-/".contains(b)).count();
            (marks >= 2 && word.len() >= 8 && word.bytes().all(|b| b == b'/' || is_of_time(b)))
                .then_some(rest)
        }
        [b'a'..=b'z', .., b'-' | b'_', b'1'..=b'9'] => rest.trim_ascii_start().strip_prefix('|'),
        [b'@' | b'a'..=b'z', name @ .., b':'] if name.contains(&b':') => {
            is_name(word).then_some(rest)
        }
        [b'a'..=b'z', name @ .., b'a'..=b'z'] if name.contains(&b'/') => {
            let task = rest.get(1..)?.split(' ').next()?;
            (task.ends_with(':') && is_name(task) && is_name(word)).then(|| &rest[1 + task.len()..])
        }
        _ => None,
    }
}

/// Drops colour codes whose escape character is spelled `^[`.
pub fn without_spelled_escapes(text: &str) -> String {
    let mut parts = text.split("^[[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest));
    std::iter::once(first).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_go_and_messages_stay() {
        let prefixes = [
            "==12== ",
            "#8 1.25 ",
            "web-1  | ",
            "2026/01/02 03:04:05 ",
            "[12:30:45] [INFO] ",
            "[web] ",
            "web:test: ",
            "packages/web test: ",
        ];
        for prefix in prefixes {
            assert_eq!(split(&format!("{prefix}  at f")), (0, "  at f"), "{prefix}");
        }
        for text in [
            "12:5  error",
            "#8 0x12 in f",
            "3 failed",
            "==== 3 ====",
            "12 | a",
            "#1",
            "",
            "src/a error: b",
            "[fatal] a",
            "a.c:1:",
        ] {
            assert_eq!(split(text), (0, text));
        }
    }
}
