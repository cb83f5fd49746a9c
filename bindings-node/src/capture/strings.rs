//! Long strings across the boundary. V8's own UTF-8 conversions are several times slower than a
//! copy of its units and a conversion here.

use encoding_rs::mem;

/// Cuts a JavaScript string into pieces of UTF-8.
pub struct Units<'a> {
    rest: &'a [u16],
    /// All of the string if it is ASCII, where units and bytes agree; else room for one `take`.
    text: String,
    /// How much of an ASCII string has been taken.
    taken: Option<usize>,
}

impl<'a> Units<'a> {
    pub fn new(units: &'a [u16]) -> Self {
        let ascii = mem::is_basic_latin(units).then(|| units.iter().map(|&unit| unit as u8));
        let text = ascii.and_then(|bytes| String::from_utf8(bytes.collect()).ok());
        Self { rest: units, taken: text.is_some().then_some(0), text: text.unwrap_or_default() }
    }

    /// The next two pieces. Each is converted alone, so that halves of pairs never join across them.
    #[inline]
    pub fn take(&mut self, [first, second]: [usize; 2]) -> [&str; 2] {
        if let Some(taken) = &mut self.taken {
            let start = std::mem::replace(taken, *taken + first + second);
            return self.text[start..*taken].split_at(first).into();
        }
        let (pieces, rest) = self.rest.split_at(first + second);
        self.rest = rest;
        if self.text.len() < 3 * pieces.len() {
            self.text = "\0".repeat(4 * pieces.len());
        }
        let middle = mem::convert_utf16_to_str(&pieces[..first], &mut self.text);
        let end = middle + mem::convert_utf16_to_str(&pieces[first..], &mut self.text[middle..]);
        self.text[..end].split_at(middle).into()
    }
}
