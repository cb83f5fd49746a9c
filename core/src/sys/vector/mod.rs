//! Work on text that wide vectors, chosen at run time, do several times as fast.

#[cfg(target_arch = "x86_64")]
mod avx512;

use encoding_rs::mem;

/// What a function of `avx512` gives, or `None` on a processor that cannot run it.
macro_rules! accelerated {
    ($name:ident($($argument:expr),*)) => {{
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the processor has the features that the function is compiled for.
        let result = avx512::is_supported().then(|| unsafe { avx512::$name($($argument),*) });
        #[cfg(not(target_arch = "x86_64"))]
        let result = (None, $(&$argument),*).0;
        result
    }};
}

/// The same as `drop_styles` in `text::scan`, with no branch for each control. `None` if this processor
/// cannot do it.
#[inline]
pub(crate) fn drop_styles(from: &[u8], to: &mut [u8], terminal: bool) -> Option<(usize, usize)> {
    accelerated!(drop_styles(from, to, terminal))
}

/// `bytes` as a string, if they are UTF-8.
#[inline]
pub(crate) fn into_text(bytes: Vec<u8>) -> Option<String> {
    simdutf8::basic::from_utf8(&bytes).ok()?;
    // SAFETY: they have just been checked.
    Some(unsafe { String::from_utf8_unchecked(bytes) })
}

/// Appends `text` as UTF-16, for a host whose strings are that.
#[inline]
pub fn to_utf16(text: &str, out: &mut Vec<u16>) {
    accelerated!(to_utf16(text, out)).unwrap_or_else(|| portable_to_utf16(text, out));
}

fn portable_to_utf16(text: &str, out: &mut Vec<u16>) {
    let start = out.len();
    out.resize(start + text.len(), 0);
    let len = mem::convert_str_to_utf16(text, &mut out[start..]);
    out.truncate(start + len);
}

/// Appends `units` as text, with U+FFFD for each lone surrogate.
#[inline]
pub fn from_utf16(units: &[u16], out: &mut String) {
    // SAFETY: both steps append whole characters.
    let bytes = unsafe { out.as_mut_vec() };
    let read = accelerated!(from_utf16(units, bytes)).unwrap_or(0);
    if let rest @ [_, ..] = &units[read..] {
        let start = bytes.len();
        bytes.resize(start + 3 * rest.len(), 0);
        let len = mem::convert_utf16_to_utf8(rest, &mut bytes[start..]);
        bytes.truncate(start + len);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conversions_agree_with_std() {
        let edges: Vec<char> =
            "\0\x7f\u{80}\u{7ff}\u{800}\u{ffff}\u{10000}\u{10ffff}".chars().collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (odds, last) = (rng.u8(2..60), *rng.choice(&edges).unwrap());
            let text: String = (0..rng.usize(..150))
                .map(|_| match rng.u8(..odds) {
                    0 => rng.char(..=last),
                    1 => last.min(*rng.choice(&edges).unwrap()),
                    _ => 'a',
                })
                .collect();
            let mut units: Vec<u16> = format!(">{text}").encode_utf16().collect();
            for convert in [to_utf16, portable_to_utf16] {
                let mut converted = vec![u16::from(b'>')];
                convert(&text, &mut converted);
                assert_eq!(converted, units);
            }
            if rng.bool() {
                units.insert(rng.usize(..=units.len()), rng.u16(0xd800..0xe000));
            }
            let mut converted = "<".to_owned();
            from_utf16(&units, &mut converted);
            assert_eq!(converted[1..], String::from_utf16_lossy(&units));
        }
    }
}
