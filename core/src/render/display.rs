//! Users' text on one line of a terminal: made harmless, measured and cut.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Ends all styling.
pub(super) const RESET: &str = "\x1b[0m";

/// Whether `text` is printable ASCII, so that it is harmless and as wide as it is long.
#[inline]
pub(crate) fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & (byte.wrapping_sub(b' ') < 95))
}

/// Whether `c` would move the cursor, command the terminal or reorder the rest of the line.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Splits `text` into pairs: a run of text, and the colour sequence (SGR) that ends it, if any.
fn runs(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let style = text.match_indices('\x1b').find_map(|(at, _)| {
            let rest = text[at + 1..].strip_prefix('[')?;
            let rest = rest.trim_start_matches(|c| matches!(c, '0'..=';')).strip_prefix('m')?;
            Some((&text[..at], &text[at..text.len() - rest.len()], rest))
        });
        let (run, style, rest) = style.unwrap_or((text, "", ""));
        (!std::mem::replace(&mut text, rest).is_empty()).then_some((run, style))
    })
}

/// `text` as one harmless line. Controls are spelled out, as `\n` or `\x07`. Escape sequences
/// are dropped, except that colours stay if `color` is set, and then cannot outlast the text.
pub fn one_line(text: &str, color: bool) -> Cow<'_, str> {
    if is_plain(text) || !text.contains(is_control) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len() + 8);
    let mut styled = false;
    for (run, style) in runs(text) {
        let run = if run.contains('\x1b') { crate::text::strip(run) } else { run.into() };
        run.chars().for_each(|c| push_visible(&mut out, c));
        if color && !style.is_empty() {
            out += style;
            styled = style != RESET;
        }
    }
    if styled {
        out += RESET;
    }
    out.into()
}

fn push_visible(out: &mut String, c: char) {
    match c {
        '\n' | '\r' | '\t' => out.extend(c.escape_default()),
        _ if !is_control(c) => out.push(c),
        ..='\u{ff}' => _ = write!(out, "\\x{:02x}", u32::from(c)),
        _ => _ = write!(out, "\\u{:04x}", u32::from(c)),
    }
}

/// The columns that one line of `text` takes on a terminal. Colour sequences take none.
#[inline]
pub fn width(text: &str) -> usize {
    if is_plain(text) { text.len() } else { runs(text).map(|(run, _)| run.width()).sum() }
}

/// The longest start of `text` that takes at most `columns`, cut between graphemes, and its width.
pub fn prefix(text: &str, columns: usize) -> (&str, usize) {
    let (mut end, mut used) = (0, 0);
    for (run, style) in runs(text) {
        for grapheme in run.graphemes(true) {
            let next = used + grapheme.width();
            if next > columns {
                return (&text[..end], width(&text[..end]));
            }
            (end, used) = (end + grapheme.len(), next);
        }
        end += style.len();
    }
    (text, width(text))
}
