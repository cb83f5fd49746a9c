//! Tells which lines repeat each other.

use std::collections::HashMap;

use foldhash::fast::FixedState;

/// How much of a line decides what it repeats.
pub const COMPARED_BYTES: usize = 240;

/// Up to this many repeats are separate failures, and more are a flood.
const FEW: u32 = 5;

/// A map from hashes of lines.
pub type ByHash<V> = HashMap<u64, V, FixedState>;

const SPACE: u8 = 1;
const VARIES: u8 = 2;
const DIGIT: u8 = 4;
const CAPITAL: u8 = 8;

const KINDS: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        kinds[byte] = match byte as u8 {
            b' ' | b'\t' => SPACE,
            b'0'..=b'9' => DIGIT,
            b'A'..=b'Z' => CAPITAL,
            b'/' | b'\\' | b'\'' | b'"' | b'`' | 0xE2 => VARIES,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

/// A message that is a field is in quotes, so there quotes only part words.
const FIELD_KINDS: [u8; 256] = {
    let mut kinds = KINDS;
    kinds[b'"' as usize] = SPACE;
    kinds
};

/// Whether `line` starts as one of JSON or of logfmt does.
#[inline]
pub fn has_fields(line: &[u8]) -> bool {
    matches!(line, [b'{', ..] | [b't', b'=', ..] | [b't', b's', b'=', ..])
        || line.starts_with(b"time=")
        || line.starts_with(b"level=")
}

/// A hash of a line's fixed words: those with no slash, no quote, and no number but a code such as
/// `E0308`. It is 0 if there are none.
pub fn shape(line: &[u8]) -> u64 {
    let (mut hash, mut settled, mut varies, mut in_code) = (0_u64, 0, 0, 0);
    let kinds = if has_fields(line) { &FIELD_KINDS } else { &KINDS };
    for &byte in &line[..line.len().min(COMPARED_BYTES)] {
        // Selects rather than branches: words end too irregularly to predict.
        let kind = kinds[usize::from(byte)];
        let ends = kind == SPACE;
        varies |= kind & (VARIES | DIGIT) & !in_code;
        in_code = kind & in_code | (kind & CAPITAL) >> 1;
        let whole = std::hint::select_unpredictable(varies == 0, hash, settled);
        settled = std::hint::select_unpredictable(ends, whole, settled);
        hash = std::hint::select_unpredictable(ends, whole, hash.rotate_left(7) ^ u64::from(byte));
        varies = std::hint::select_unpredictable(ends, 0, varies);
    }
    if varies == 0 { hash } else { settled }
}

/// A line's place among the lines that share a hash with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Repeat {
    /// The index of the first such line.
    pub first: u32,
    /// How many come before this one.
    pub earlier: u32,
    /// How many there are.
    pub count: u32,
}

/// Groups equal hashes.
pub fn group(hashes: impl ExactSizeIterator<Item = u64>) -> Vec<Repeat> {
    let mut firsts = ByHash::with_capacity_and_hasher(hashes.len(), FixedState::default());
    let mut repeats: Vec<Repeat> = Vec::with_capacity(hashes.len());
    for (index, hash) in (0..).zip(hashes) {
        let first = *firsts.entry(hash).or_insert(index);
        repeats.push(Repeat { first, earlier: 0, count: 0 });
        repeats[index as usize].earlier = repeats[first as usize].count;
        repeats[first as usize].count += 1;
    }
    for index in 0..repeats.len() {
        repeats[index].count = repeats[repeats[index].first as usize].count;
    }
    repeats
}

/// Where a thing stands among its repeats. Those with little worth are not counted, so that a
/// harmless copy elsewhere in the log cannot push out the one that matters.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// How many come before it.
    pub earlier: f32,
    /// Whether there are more than a few.
    pub is_flood: bool,
    /// The worth of the best of them.
    pub best: f32,
}

/// The standing of each thing, given how they repeat and what each is worth.
pub fn standings(repeats: &[Repeat], worth: &[f32]) -> Vec<Standing> {
    let mut groups = vec![(0.0_f32, 0); repeats.len()];
    for (repeat, &worth) in repeats.iter().zip(worth) {
        let best = &mut groups[repeat.first as usize].0;
        *best = best.max(worth);
    }
    let standings = repeats.iter().zip(worth).map(|(repeat, &worth)| {
        let (best, seen) = &mut groups[repeat.first as usize];
        let counts = worth >= 0.1 * *best;
        let earlier = if counts { *seen } else { repeat.earlier.max(*seen + 1) };
        *seen += u32::from(counts);
        Standing { earlier: earlier as f32, is_flood: repeat.count > FEW, best: *best }
    });
    standings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_paths_and_quoted_names_do_not_change_a_shape() {
        let first = shape(b"src/a.c:1:2: warning: unused variable 'x'");
        assert_eq!(first, shape(b"  lib/b.c:10:20: warning: unused variable 'other'"));
        assert_ne!(first, shape(b"src/a.c:1:2: warning: unused function 'x'"));
        assert_ne!(shape(b"error[E0425]: cannot find"), shape(b"error[E0433]: cannot find"));
    }
}
