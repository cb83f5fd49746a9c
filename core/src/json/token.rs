//! Finds where a string or a number ends, and checks it on the way.

use wide::u8x16;

/// Why a token has no end.
pub(super) enum Fault {
    /// The text stops inside the token.
    Cut,
    /// The byte at this offset is wrong, for this reason.
    At(usize, &'static str),
}

/// What a scan found in a string.
pub(super) struct StringEnd {
    /// The offset after the closing quote.
    pub end: usize,
    pub escaped: bool,
    pub lone_surrogates: u64,
}

/// Scans the string whose opening quote is at `start`.
#[inline(always)]
pub(super) fn string(bytes: &[u8], start: usize) -> Result<StringEnd, Fault> {
    let at = next_special(bytes, start + 1);
    if bytes.get(at) == Some(&b'"') {
        return Ok(StringEnd { end: at + 1, escaped: false, lone_surrogates: 0 });
    }
    escaped_string(bytes, at)
}

fn escaped_string(bytes: &[u8], mut at: usize) -> Result<StringEnd, Fault> {
    let mut lone_surrogates = 0;
    loop {
        at += match bytes[at..] {
            [] | [b'\\'] => return Err(Fault::Cut),
            [b'"', ..] => return Ok(StringEnd { end: at + 1, escaped: true, lone_surrogates }),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', ref rest @ ..] => match unicode_escape(&bytes[at..]) {
                Some(Unicode::Char(_, len)) => len,
                Some(Unicode::Lone) => {
                    lone_surrogates += 1;
                    6
                }
                None if rest.iter().all(u8::is_ascii_hexdigit) => return Err(Fault::Cut),
                None => return Err(Fault::At(at, "\\u needs four hex digits")),
            },
            [b'\\', ..] => return Err(Fault::At(at, "unknown escape in a string")),
            [b'\n' | b'\r', ..] => return Err(Fault::At(at, "the line ends inside a string")),
            _ => return Err(Fault::At(at, "a control character in a string must be escaped")),
        };
        at = next_special(bytes, at);
    }
}

/// The offset of the next quote, backslash or control character, or else the end.
#[inline(always)]
fn next_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(block) = bytes[at..].first_chunk::<16>() {
        let block = u8x16::from_array(*block);
        let special = block.simd_eq(u8x16::splat(b'"'))
            | block.simd_eq(u8x16::splat(b'\\'))
            | block.simd_eq(block.min(u8x16::splat(0x1f)));
        match special.to_bitmask() {
            0 => at += 16,
            mask => return at + mask.trailing_zeros() as usize,
        }
    }
    at + bytes[at..].iter().take_while(|&&b| b >= 0x20 && b != b'"' && b != b'\\').count()
}

/// What a `\u` escape stands for.
pub(super) enum Unicode {
    /// A character, and the bytes that its escape or pair of escapes takes.
    Char(char, usize),
    /// Half of a surrogate pair.
    Lone,
}

/// Reads the `\u` escape at the start of `bytes`, if there is one.
pub(super) fn unicode_escape(bytes: &[u8]) -> Option<Unicode> {
    let unit = |at: usize| {
        let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    };
    let first = unit(0)?;
    Some(match char::from_u32(first) {
        Some(c) => Unicode::Char(c, 6),
        None => match (first, unit(6)) {
            (..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                Unicode::Char(char::from_u32(0x10000 + ((first & 0x3ff) << 10 | low & 0x3ff))?, 12)
            }
            _ => Unicode::Lone,
        },
    })
}

/// The offset after the number that starts at `at`.
#[inline(always)]
pub(super) fn number(bytes: &[u8], mut at: usize) -> Result<usize, Fault> {
    at += usize::from(bytes[at] == b'-');
    let first = at;
    at = digits(bytes, at)?;
    if bytes[first] == b'0' && at > first + 1 {
        return Err(Fault::At(first, "a number cannot have a leading zero"));
    }
    if bytes.get(at) == Some(&b'.') {
        at = digits(bytes, at + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(at) {
        at = digits(bytes, at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

#[inline(always)]
fn digits(bytes: &[u8], start: usize) -> Result<usize, Fault> {
    let mut at = start;
    while bytes.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    if at > start {
        Ok(at)
    } else if at == bytes.len() {
        Err(Fault::Cut)
    } else {
        Err(Fault::At(at, "expected a digit"))
    }
}

/// The offset after `word`, which must start at `at`.
#[inline(always)]
pub(super) fn literal(bytes: &[u8], at: usize, word: &[u8]) -> Result<usize, Fault> {
    if bytes[at..].starts_with(word) {
        Ok(at + word.len())
    } else if word.starts_with(&bytes[at..]) {
        Err(Fault::Cut)
    } else {
        Err(Fault::At(at, "expected a value"))
    }
}
