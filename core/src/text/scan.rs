//! Vector scans for control characters. Every function takes valid UTF-8.

use wide::u8x16;

use super::NUL_MARK;
use crate::sys::vector;

/// How many bytes one step looks at, and so how far [`copy_text`] may write past its text.
pub const STEP: usize = 64;

const BACKSPACE: u8 = 0x08;
pub const ESC: u8 = 0x1b;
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
fn suspects(bytes: [u8; 16]) -> u64 {
    let bytes = u8x16::from_array(bytes);
    let is = |byte| bytes.simd_eq(u8x16::splat(byte));
    let low = bytes.min(u8x16::splat(0x1f)).simd_eq(bytes);
    ((low ^ (is(b'\t') | is(b'\n'))) | is(DEL) | is(C1_LEAD)).to_bitmask().into()
}

/// The start of `bytes`, or all of them in `spare`. The NULs after them stop a scan at their end.
#[inline]
fn ahead<'a, const N: usize>(bytes: &'a [u8], spare: &'a mut Option<[u8; N]>) -> &'a [u8; N] {
    bytes.first_chunk().unwrap_or_else(|| {
        let spare = spare.insert([0; N]);
        spare[..bytes.len()].copy_from_slice(bytes);
        spare
    })
}

/// How many bytes come before the first control character other than tab and line feed.
#[inline]
pub fn plain_len(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        let found = suspects(*ahead(&bytes[at..], &mut None));
        if found == 0 {
            at += 16;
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
/// NULs, and stops at any control that needs more thought.
///
/// `to` must have room for a mark for each byte, and a [`STEP`] more: whole blocks are copied,
/// which is cheaper than copying an exact length.
#[inline]
pub fn copy_text(from: &[u8], to: &mut [u8], terminal: bool) -> Copied {
    let (mut read, mut written, mut nuls) = (0, 0, 0);
    loop {
        let (rest, room) = (&from[read..], &mut to[written..]);
        let (taken, put) = vector::drop_styles(rest, room, terminal)
            .unwrap_or_else(|| drop_styles(rest, room, terminal));
        read += taken;
        written += put;
        read += match from[read..] {
            [ESC, b'[', b'0', b'K', ..] => 4,
            [b'\r', b'\r', b'\n', ..] if terminal => 2,
            [0, ..] => {
                let count = from[read..].iter().take_while(|&&byte| byte == 0).count();
                let marks = &mut to[written..][..count * NUL_MARK.len()];
                for mark in marks.chunks_exact_mut(NUL_MARK.len()) {
                    mark.copy_from_slice(NUL_MARK.as_bytes());
                }
                written += marks.len();
                nuls += count as u64;
                count
            }
            _ => return Copied { read, written, nuls },
        };
    }
}

/// The part of [`copy_text`] that meets the commonest controls: colours, `ESC [ K` and CRLF.
/// Returns how much it read and wrote.
fn drop_styles(from: &[u8], to: &mut [u8], terminal: bool) -> (usize, usize) {
    let (mut start, mut read, mut written) = (0, 0, 0);
    let mut spare = None;
    // Blocks are a fixed step apart, so that the scan of one need not wait for the one before it.
    loop {
        let block: &[u8; 2 * STEP] = ahead(&from[start..], &mut spare);
        let (vectors, _) = block.as_chunks();
        let part = |index: usize| suspects(vectors[index]) << (16 * index);
        let mut found = part(0) | part(1) | part(2) | part(3);
        while found != 0 {
            let at = start + found.trailing_zeros() as usize;
            found &= found - 1;
            if at < read {
                continue;
            }
            to[written..][..STEP].copy_from_slice(&block[(read - start) % STEP..][..STEP]);
            written += at - read;
            let dropped = match style_len(&from[at..]) {
                Some(length) => length,
                None => match from[at..] {
                    [ESC, b'[', b'K', ..] => 3,
                    [b'\r', b'\n', ..] if terminal => 1,
                    [b'\r' | BACKSPACE, ..] if !terminal => 0,
                    [C1_LEAD, 0xa0..=0xff, ..] => 0,
                    _ => return (at, written),
                },
            };
            read = at + dropped;
        }
        if read < start + STEP {
            to[written..][..STEP].copy_from_slice(&block[(read - start) % STEP..][..STEP]);
            written += start + STEP - read;
            read = start + STEP;
        }
        start += STEP;
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each way to scan that this processor has, against a reading of one control at a time.
    #[test]
    fn every_scan_drops_the_same_styles() {
        let usual = ["word 12;m[K", "\x1b[m", "\x1b[1;32m", "\x1b[K", "\r\n", "\t", "£", "語", "0"];
        let rare = ["\x1b", "\x1b[", "\x1b[2K", "\x1b[?1m", "\r", "\x08", "\0", "\x7f", "\u{9b}"];
        let long = format!("\x1b[{}m", "38:5;".repeat(30));
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (count, terminal) = (rng.usize(..80), rng.bool());
            let pieces = (0..count).map(|_| match rng.u8(..50) {
                0 => *rng.choice(&rare).unwrap(),
                1 => &long,
                _ => rng.choice(&usual).unwrap(),
            });
            let text: String = pieces.collect();
            let (from, mut read, mut kept) = (text.as_bytes(), 0, Vec::new());
            while let rest @ [byte, ..] = &from[read..] {
                read += match style_len(rest) {
                    Some(length) => length,
                    None if rest.starts_with(b"\x1b[K") => 3,
                    None if terminal && rest.starts_with(b"\r\n") => 1,
                    None if starts_with_control(rest)
                        && (terminal || !b"\r\x08".contains(byte)) =>
                    {
                        break;
                    }
                    None => {
                        kept.push(*byte);
                        1
                    }
                };
            }
            let mut to = vec![0; from.len() + STEP];
            assert_eq!(drop_styles(from, &mut to, terminal), (read, kept.len()), "{text:?}");
            assert_eq!(to[..kept.len()], kept);
            to.fill(0);
            if let Some(done) = vector::drop_styles(from, &mut to, terminal) {
                assert_eq!((done, &to[..kept.len()]), ((read, kept.len()), &kept[..]), "{text:?}");
            }
        }
    }
}
