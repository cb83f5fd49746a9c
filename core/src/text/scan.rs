//! Vector scans for control characters. Every function takes valid UTF-8.

use wide::u8x16;

use super::NUL_MARK;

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

/// The next block of `bytes`. Past their end it holds NULs, which stop a scan there.
#[inline]
fn block(bytes: &[u8]) -> [u8; STEP] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut block = [0; STEP];
        block[..bytes.len()].copy_from_slice(bytes);
        block
    })
}

/// How many bytes come before the first control character other than tab and line feed.
#[inline]
pub fn plain_len(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        let found = suspects(&block(&bytes[at..]));
        if found == 0 {
            at += STEP;
            continue;
        }
        at += found.trailing_zeros() as usize;
        match bytes[at..] {
            [C1_LEAD, 0xa0..=0xff, ..] => at += 2,
            _ => return at,
        }
    }
}

/// The length of the colour sequence that `bytes` starts with, if a whole one is there.
#[inline]
pub fn style_len(bytes: &[u8]) -> Option<usize> {
    let [ESC, b'[', rest @ ..] = bytes else { return None };
    let end = rest.iter().position(|byte| !(b'0'..=b';').contains(byte))?;
    (rest[end] == b'm').then_some(end + 3)
}

/// What [`copy_text`] did.
pub struct Copied {
    pub read: usize,
    pub written: usize,
    pub nuls: u64,
}

/// Copies text that is written at the end of a line, and leaves out what has no effect there:
/// colours, erasures to the right and, if `terminal`, carriage returns before a line feed. It marks
/// NULs, and stops at any other control.
///
/// `to` must have room for a mark for each byte, and a [`STEP`] more: whole blocks are copied,
/// which is cheaper than copying an exact length.
pub fn copy_text(from: &[u8], to: &mut [u8], terminal: bool) -> Copied {
    let (mut rest, mut written, mut nuls) = (from, 0, 0);
    loop {
        let block = block(rest);
        to[written..][..STEP].copy_from_slice(&block);
        let found = suspects(&block);
        if found == 0 {
            rest = &rest[STEP..];
            written += STEP;
            continue;
        }
        rest = &rest[found.trailing_zeros() as usize..];
        written += found.trailing_zeros() as usize;
        let mut put = |bytes: &[u8]| {
            to[written..][..bytes.len()].copy_from_slice(bytes);
            written += bytes.len();
        };
        match rest {
            [b'\r', b'\n', after @ ..] | [b'\r', b'\r', b'\n', after @ ..] if terminal => {
                put(b"\n");
                rest = after;
            }
            [b'\r', after @ ..] if !terminal => {
                put(b"\r");
                rest = after;
            }
            [ESC, ..] => {
                rest = match (style_len(rest), rest) {
                    (Some(length), _) => &rest[length..],
                    (_, [_, b'[', b'K', after @ ..] | [_, b'[', b'0', b'K', after @ ..]) => after,
                    _ => break,
                }
            }
            [C1_LEAD, second @ 0xa0..=0xff, after @ ..] => {
                put(&[C1_LEAD, *second]);
                rest = after;
            }
            [0, ..] => {
                while let [0, after @ ..] = rest {
                    put(NUL_MARK.as_bytes());
                    nuls += 1;
                    rest = after;
                }
            }
            _ => break,
        }
    }
    Copied { read: from.len() - rest.len(), written, nuls }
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
