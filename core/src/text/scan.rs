//! Vector scans for control characters. Every function takes valid UTF-8.

use wide::u8x16;

/// How many bytes one step looks at, and so how far [`copy_text`] may write past its text.
pub const STEP: usize = 32;

const ESC: u8 = 0x1b;
const DEL: u8 = 0x7f;
/// The first byte of U+0080 to U+00BF, of which the first 32 are controls.
pub const C1_LEAD: u8 = 0xc2;

/// Whether `bytes` starts with a control character other than tab and line feed.
#[inline]
pub fn starts_with_control(bytes: &[u8]) -> bool {
    matches!(bytes, [0..=8 | 0x0b..=0x1f | DEL, ..] | [C1_LEAD, ..=0x9f, ..])
}

/// A bit for each byte that may start a control character.
#[inline]
fn suspects(block: &[u8; STEP]) -> u32 {
    let (halves, _) = block.as_chunks::<16>();
    let half = |bytes: [u8; 16]| {
        let bytes = u8x16::from_array(bytes);
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let low = bytes.min(u8x16::splat(0x1f)).simd_eq(bytes);
        ((low ^ (is(b'\t') | is(b'\n'))) | is(DEL) | is(C1_LEAD)).to_bitmask()
    };
    half(halves[0]) | half(halves[1]) << 16
}

/// How many bytes come before the first control character other than tab and line feed.
#[inline]
pub fn plain_len(bytes: &[u8]) -> usize {
    let mut at = 0;
    while at < bytes.len() {
        if let Some(block) = bytes[at..].first_chunk() {
            let found = suspects(block);
            if found == 0 {
                at += STEP;
                continue;
            }
            at += found.trailing_zeros() as usize;
        }
        if starts_with_control(&bytes[at..]) {
            break;
        }
        at += 1;
    }
    at
}

/// The length of the colour sequence that `bytes` starts with, if a whole one is there.
#[inline]
pub fn style_len(bytes: &[u8]) -> Option<usize> {
    let [ESC, b'[', rest @ ..] = bytes else { return None };
    let end = rest.iter().position(|byte| !(b'0'..=b';').contains(byte))?;
    (rest[end] == b'm').then_some(end + 3)
}

/// Copies text that is written at the end of a line, and leaves out what has no effect there:
/// colours, erasures to the right and, if `terminal`, carriage returns before a line feed.
///
/// It stops at any other control, and returns the bytes read and written. `to` must be [`STEP`]
/// longer than `from`: whole blocks are copied, which is cheaper than copying an exact length.
pub fn copy_text(from: &[u8], to: &mut [u8], terminal: bool) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    loop {
        if let Some(block) = from[read..].first_chunk() {
            to[written..written + STEP].copy_from_slice(block);
            let found = suspects(block);
            if found == 0 {
                read += STEP;
                written += STEP;
                continue;
            }
            read += found.trailing_zeros() as usize;
            written += found.trailing_zeros() as usize;
        }
        let rest = &from[read..];
        let (length, kept) = match rest {
            [] => break,
            [b'\r', b'\n', ..] if terminal => (2, b'\n'),
            [b'\r', b'\r', b'\n', ..] if terminal => (3, b'\n'),
            [b'\r', ..] if !terminal => (1, b'\r'),
            [ESC, ..] => {
                read += match (style_len(rest), rest) {
                    (Some(length), _) => length,
                    (_, [_, b'[', b'K', ..]) => 3,
                    (_, [_, b'[', b'0', b'K', ..]) => 4,
                    _ => break,
                };
                continue;
            }
            _ if starts_with_control(rest) => break,
            [byte, ..] => (1, *byte),
        };
        to[written] = kept;
        read += length;
        written += 1;
    }
    (read, written)
}

/// How many line feeds `bytes` holds.
#[inline]
pub fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// The length of the first `count` lines of `bytes`, which must have that many and at least one.
pub fn lines_len(bytes: &[u8], mut count: usize) -> usize {
    // Counting is many times faster than finding, so most of the way is counted.
    const STRIDE: usize = 512;
    let mut at = 0;
    while count > 4
        && let Some(stride) = bytes.get(at..at + STRIDE)
        && let Some(left @ 1..) = count.checked_sub(count_lines(stride))
    {
        count = left;
        at += STRIDE;
    }
    memchr::memchr_iter(b'\n', &bytes[at..]).nth(count - 1).map_or(bytes.len(), |end| at + end + 1)
}
