//! Loops over 512-bit vectors. A mask has a bit for each lane, and lanes past the end read as 0.

use std::arch::x86_64::*;

const ESC: u8 = 0x1b;

/// Whether this processor runs the functions below.
#[inline]
pub fn is_supported() -> bool {
    is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

/// The lanes, of 64, that lie within `len` items when the first is at `at`.
#[inline]
#[target_feature(enable = "bmi2")]
fn present(len: usize, at: usize) -> u64 {
    _bzhi_u64(u64::MAX, len.saturating_sub(at).min(64) as u32)
}

#[inline]
#[target_feature(enable = "avx512bw,bmi2")]
fn load(bytes: &[u8], at: usize) -> __m512i {
    let start = bytes.as_ptr().wrapping_add(at).cast();
    // SAFETY: only the lanes that lie within `bytes` are read.
    unsafe { _mm512_maskz_loadu_epi8(present(bytes.len(), at), start) }
}

/// Writes a whole vector after the end of `out`, and appends the first `count` items of it.
#[inline]
#[target_feature(enable = "avx512f")]
fn append<T: Into<u16>>(out: &mut Vec<T>, vector: __m512i, count: u32) {
    let room = &mut out.spare_capacity_mut()[..64 / size_of::<T>()];
    let count = room.len().min(count as usize);
    // SAFETY: the vector fills `room`, and `T` is an integer, for which any bits will do.
    unsafe {
        _mm512_storeu_epi8(room.as_mut_ptr().cast(), vector);
        out.set_len(out.len() + count);
    }
}

/// See [`super::drop_styles`].
#[target_feature(enable = "avx512bw,avx512vbmi2,bmi2,popcnt")]
pub fn drop_styles(from: &[u8], to: &mut [u8], terminal: bool) -> (usize, usize) {
    let all = |byte: u8| _mm512_set1_epi8(byte as i8);
    let (mut start, mut written) = (0, 0);
    // Whether the last block ended after an ESC, after its `[`, or among its numbers.
    let (mut after_escape, mut after_bracket, mut in_numbers) = (0, 0, 0);
    loop {
        let block = load(from, start);
        let is = |byte| _mm512_cmpeq_epi8_mask(block, all(byte));
        let room = &mut to[written..][..64];
        // SAFETY: `room` has the 64 bytes that are written.
        let mut store = |text| unsafe { _mm512_storeu_epi8(room.as_mut_ptr().cast(), text) };
        let low = _mm512_cmplt_epu8_mask(block, all(b' ')) & !(is(b'\t') | is(b'\n'));
        if low | is(0x7f) | is(0xc2) | after_escape | after_bracket | in_numbers == 0 {
            store(block);
            (start, written) = (start + 64, written + 64);
            continue;
        }

        let escapes = is(ESC);
        let brackets = escapes << 1 | after_escape;
        let firsts = brackets << 1 | after_bracket;
        let numbers = _mm512_cmple_epu8_mask(_mm512_sub_epi8(block, all(b'0')), all(11));
        // Adding a bit to the start of a run clears the run, and sets the bit after it.
        let (sum, carry) = numbers.overflowing_add(firsts | in_numbers);
        let letters = sum & !numbers;
        let broken = (brackets & !is(b'[')) | (letters & !(is(b'm') | (firsts & is(b'K'))));

        let next = load(from, start + 1);
        let before_feed = _mm512_cmpeq_epi8_mask(next, all(b'\n'));
        let (returns, kept) =
            if terminal { (is(b'\r') & before_feed, 0) } else { (0, is(b'\r') | is(8)) };
        let c1 = is(0xc2) & _mm512_cmplt_epu8_mask(next, all(0xa0));
        let stops = broken | (low & !(kept | returns | escapes)) | is(0x7f) | c1;

        let dropped = escapes | brackets | (numbers & !sum) | letters | returns;
        let text = !dropped & !stops & stops.wrapping_sub(1);
        store(_mm512_maskz_compress_epi8(text, block));
        written += text.count_ones() as usize;
        if stops != 0 {
            let lane = stops.trailing_zeros();
            let mut read = start + lane as usize;
            if broken >> lane & 1 == 1 {
                read = from[..read].iter().rposition(|&byte| byte == ESC).unwrap_or(0);
            }
            return (read, written);
        }
        (after_escape, after_bracket, in_numbers) = (escapes >> 63, brackets >> 63, carry.into());
        start += 64;
    }
}

/// Appends `text` as UTF-16.
#[target_feature(enable = "avx512bw,avx512vbmi2,bmi2,popcnt")]
pub fn to_utf16(text: &str, out: &mut Vec<u16>) {
    let (bytes, all) = (text.as_bytes(), |unit: u16| _mm512_set1_epi16(unit as i16));
    let wide = |at| _mm512_cvtepu8_epi16(_mm512_castsi512_si256(load(bytes, at)));
    let join =
        |high, low| _mm512_or_si512(_mm512_slli_epi16(high, 6), _mm512_and_si512(low, all(0x3f)));
    out.reserve(bytes.len() + 32);
    // Whether the last block ended with the first of four bytes.
    let mut carried = 0;
    for at in (0..bytes.len()).step_by(32) {
        let (first, present) = (wide(at), present(bytes.len(), at) as u32);
        let from = |byte| _mm512_cmpge_epu16_mask(first, all(byte));
        if from(0x80) == 0 {
            append(out, first, present.count_ones());
            continue;
        }
        // Each lane works out the unit of a character that starts there.
        let two = join(first, wide(at + 1));
        let three = join(two, wide(at + 2));
        let mut units = _mm512_mask_mov_epi16(first, from(0xc0), _mm512_and_si512(two, all(0x7ff)));
        units = _mm512_mask_mov_epi16(units, from(0xe0), three);
        // A character of four bytes takes its first two lanes, one for each surrogate.
        let (highs, lows) = (from(0xf0), from(0xf0) << 1 | carried);
        let high = _mm512_srli_epi16(three, 4);
        units = _mm512_mask_add_epi16(units, highs, high, all(0xd800 - 0x40));
        units =
            _mm512_mask_add_epi16(units, lows, _mm512_and_si512(three, all(0x3ff)), all(0xdc00));
        carried = highs >> 31;
        let starts = (!from(0x80) | from(0xc0) | lows) & present;
        append(out, _mm512_maskz_compress_epi16(starts, units), starts.count_ones());
    }
}

/// Appends `units` as UTF-8, up to the first surrogate. Returns how many that is.
#[target_feature(enable = "avx512bw,avx512vbmi2,bmi2,popcnt")]
pub fn from_utf16(units: &[u16], out: &mut Vec<u8>) -> usize {
    let all = |value: u32| _mm512_set1_epi32(value as i32);
    out.reserve(3 * units.len() + 64);
    let mut at = 0;
    while at < units.len() {
        let present = present(units.len(), at) as u32;
        // SAFETY: only the lanes that lie within `units` are read.
        let block = unsafe { _mm512_maskz_loadu_epi16(present, units[at..].as_ptr().cast()) };
        if _mm512_test_epi16_mask(block, _mm512_set1_epi16(!0x7f)) == 0 {
            append(out, _mm512_castsi256_si512(_mm512_cvtepi16_epi8(block)), present.count_ones());
            at += 32;
            continue;
        }
        // Each unit gets four bytes, and its UTF-8 takes the first of them.
        let wide = _mm512_cvtepu16_epi32(_mm512_castsi512_si256(block));
        let bits = |value, mask| _mm512_and_si512(value, all(mask));
        let from = |unit| _mm512_cmpge_epu32_mask(wide, all(unit));
        let three = _mm512_or_si512(
            _mm512_or_si512(_mm512_srli_epi32(wide, 12), bits(_mm512_slli_epi32(wide, 2), 0x3f00)),
            bits(_mm512_slli_epi32(wide, 16), 0x3f_0000),
        );
        let mut utf8 =
            _mm512_mask_or_epi32(wide, from(0x80), _mm512_srli_epi32(three, 8), all(0x80c0));
        utf8 = _mm512_mask_or_epi32(utf8, from(0x800), three, all(0x80_80e0));
        let surrogates = _mm512_cmpeq_epi32_mask(bits(wide, 0xf800), all(0xd800));
        let count = surrogates.trailing_zeros().min(present.count_ones());
        let used = _bzhi_u64(_mm512_movepi8_mask(utf8) | 0x1111_1111_1111_1111, 4 * count);
        append(out, _mm512_maskz_compress_epi8(used, utf8), used.count_ones());
        if surrogates != 0 {
            return at + count as usize;
        }
        at += 16;
    }
    units.len()
}
