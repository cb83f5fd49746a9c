//! Writes and measures JSON strings.

use wide::u8x16;

/// Bytes that an escape adds to `byte`. Written without branches, so that loops over it vectorise.
#[inline]
fn extra(byte: u8) -> u8 {
    let short = (byte == b'"') | (byte == b'\\') | (byte.wrapping_sub(8) < 3) | (byte & 0xfe == 12);
    u8::from(short) + 5 * u8::from((byte < 0x20) & !short)
}

/// The size of `text` inside a JSON string, without the quotes.
///
/// A reply is capped both as text and as JSON. This is the larger of the two, so budgets use it.
pub fn escaped_len(text: &str) -> usize {
    let (blocks, rest) = text.as_bytes().as_chunks::<BLOCK>();
    blocks.iter().map(|block| block_len(block)).sum::<usize>() + block_len(rest)
}

/// This many escapes of 5 bytes cannot overflow the byte that sums them.
const BLOCK: usize = 32;

#[inline(always)]
fn block_len(block: &[u8]) -> usize {
    block.len() + usize::from(block.iter().map(|&byte| extra(byte)).sum::<u8>())
}

/// The longest start of `text`, in whole characters, whose [`escaped_len`] is at most `budget`.
pub fn prefix_within(text: &str, mut budget: usize) -> &str {
    let mut spend = |cost| budget.checked_sub(cost).map(|left| budget = left).is_some();
    let blocks = text.as_bytes().as_chunks::<BLOCK>().0.iter();
    let start = blocks.take_while(|block| spend(block_len(*block))).count() * BLOCK;
    let rest = text.as_bytes()[start..].iter().take_while(|&&byte| spend(block_len(&[byte])));
    &text[..text.floor_char_boundary(start + rest.count())]
}

/// Appends `text` as a JSON string.
#[inline(always)]
pub fn write_string(out: &mut String, text: &str) {
    out.reserve(text.len() + 2);
    out.push('"');
    if needs_escape(text.as_bytes()) {
        write_escaped(out, text)
    } else {
        out.push_str(text)
    }
    out.push('"');
}

/// Most strings are short and plain. Overlapping loads look at all of one without a loop of bytes.
#[inline]
fn needs_escape(bytes: &[u8]) -> bool {
    let special = |block: [u8; 16]| {
        let (block, all) = (u8x16::from_array(block), u8x16::splat);
        let control = block.min(all(0x1f)).simd_eq(block);
        (control | block.simd_eq(all(b'"')) | block.simd_eq(all(b'\\'))).to_bitmask() != 0
    };
    if let Some(last) = bytes.last_chunk() {
        return bytes.as_chunks().0.iter().any(|block| special(*block)) || special(*last);
    }
    let (low, high) = if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let both =
            u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last));
        (both, both)
    } else {
        return bytes.iter().any(|&byte| extra(byte) > 0);
    };
    special((u128::from(high) << 64 | u128::from(low)).to_le_bytes())
}

/// Appends `text` as the inside of a JSON string.
pub fn write_escaped(out: &mut String, mut text: &str) {
    while let Some(at) = find_escape(text.as_bytes()) {
        out.push_str(&text[..at]);
        match text.as_bytes()[at] {
            b'"' => out.push_str("\\\""),
            b'\\' => out.push_str("\\\\"),
            b'\n' => out.push_str("\\n"),
            b'\r' => out.push_str("\\r"),
            b'\t' => out.push_str("\\t"),
            8 => out.push_str("\\b"),
            12 => out.push_str("\\f"),
            control => {
                out.push_str("\\u00");
                for digit in [control >> 4, control & 15] {
                    out.push(char::from(b"0123456789abcdef"[usize::from(digit)]));
                }
            }
        }
        text = &text[at + 1..];
    }
    out.push_str(text);
}

#[inline]
fn find_escape(bytes: &[u8]) -> Option<usize> {
    let special = |byte: u8| (byte < 0x20) | (byte == b'"') | (byte == b'\\');
    let blocks = bytes.as_chunks::<16>().0.iter();
    let plain = blocks.take_while(|block| !block.iter().fold(false, |any, &b| any | special(b)));
    let start = plain.count() * 16;
    bytes[start..].iter().position(|&byte| special(byte)).map(|at| start + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_serde_json() {
        let mut rng = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = ('\0'..='\u{7f}').chain("é語🍋".chars()).collect();
        for _ in 0..2000 {
            // Mostly plain, so that a lone escape falls at every place.
            let odds = rng.u8(1..30);
            let text: String = (0..rng.usize(..90) >> rng.u8(..3))
                .map(|_| if rng.u8(..odds) == 0 { *rng.choice(&alphabet).unwrap() } else { 'a' })
                .collect();
            let mut written = String::new();
            write_string(&mut written, &text);
            assert_eq!(written, serde_json::to_string(&text).unwrap());
            assert_eq!(escaped_len(&text), written.len() - 2);

            let budget = rng.usize(..120);
            let prefix = prefix_within(&text, budget);
            assert!(escaped_len(prefix) <= budget);
            if let Some(next) = text[prefix.len()..].chars().next() {
                assert!(escaped_len(&format!("{prefix}{next}")) > budget);
            }
        }
    }
}
