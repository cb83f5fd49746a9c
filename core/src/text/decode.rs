//! Turns bytes that are cut anywhere into valid UTF-8, and counts those that were not text.

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::repair::Repair;
use super::scan::ESC;
use crate::Result;
use crate::error::codes;

const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];

enum Mode {
    /// The start of the stream, where a byte-order mark may overrule this encoding.
    Start(&'static Encoding),
    Utf8,
    Other(Box<encoding_rs::Decoder>),
}

/// Decodes one stream.
pub struct Decoder {
    mode: Mode,
    /// The start of a character, a sequence or a byte-order mark, whose end has yet to come.
    carry: Vec<u8>,
    scratch: String,
    repair: Repair,
}

impl Decoder {
    /// A decoder for a WHATWG label, or for UTF-8.
    pub fn new(label: Option<&str>) -> Result<Self> {
        let encoding = label.map_or(Some(UTF_8), |label| {
            // The "replacement" encodings would turn the whole input into one U+FFFD.
            Encoding::for_label_no_replacement(label.as_bytes())
        });
        let expected = "a WHATWG encoding label, such as utf-16le, windows-1252 or shift_jis";
        let encoding = encoding.ok_or_else(|| codes::invalid_option("encoding", expected))?;
        let mode = Mode::Start(encoding);
        Ok(Self { mode, carry: Vec::new(), scratch: String::new(), repair: Repair::default() })
    }

    /// Says whether to drop the controls in binary data, for text that goes to a terminal.
    pub fn disarming(mut self, disarms: bool) -> Self {
        self.repair.disarms = disarms;
        self
    }

    /// How many bytes have been replaced by U+FFFD, or dropped from binary data.
    pub fn invalid_bytes(&self) -> u64 {
        self.repair.replaced
    }

    /// Decodes the next bytes. Valid UTF-8 is not copied.
    #[inline]
    pub fn decode<'a>(&'a mut self, bytes: &'a [u8], last: bool) -> &'a str {
        if !self.carry.is_empty() {
            let mut joined = std::mem::take(&mut self.carry);
            joined.extend_from_slice(bytes);
            if let Some(text) = self.convert(&joined, last) {
                text.clone_into(&mut self.scratch);
            }
            if self.carry.is_empty() {
                joined.clear();
                self.carry = joined;
            }
            return &self.scratch;
        }
        self.convert(bytes, last).unwrap_or(&self.scratch)
    }

    /// Returns the text if it is a part of `bytes`, and otherwise leaves it in `scratch`.
    #[inline]
    fn convert<'a>(&mut self, mut bytes: &'a [u8], last: bool) -> Option<&'a str> {
        if let Mode::Start(stated) = self.mode {
            let may_be = |mark: &&[u8]| mark.len() > bytes.len() && mark.starts_with(bytes);
            if !last && BYTE_ORDER_MARKS.iter().any(may_be) {
                self.carry.extend_from_slice(bytes);
                return Some("");
            }
            let (encoding, mark_len) = Encoding::for_bom(bytes).unwrap_or((stated, 0));
            bytes = &bytes[mark_len..];
            self.mode = match encoding == UTF_8 {
                true => Mode::Utf8,
                false => Mode::Other(Box::new(encoding.new_decoder_without_bom_handling())),
            };
        }
        self.scratch.clear();
        if let Mode::Other(decoder) = &mut self.mode {
            self.repair.replaced += transcode(decoder, bytes, last, &mut self.scratch);
            return None;
        }
        if !last && let Some(cut) = cut_character(bytes) {
            self.carry.extend_from_slice(&bytes[cut..]);
            bytes = &bytes[..cut];
        }
        if self.repair.is_idle()
            && let Ok(text) = simdutf8::basic::from_utf8(bytes)
        {
            return Some(text);
        }
        // In binary data, the byte after an ESC decides what becomes of it.
        if !last
            && self.carry.is_empty()
            && let [before @ .., ESC] = bytes
        {
            self.carry.push(ESC);
            bytes = before;
        }
        self.repair.run(bytes, &mut self.scratch);
        None
    }
}

/// Where the last character starts, if its end is missing.
#[inline]
fn cut_character(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [.., ..0x80] => None,
        [.., 0xc0..=0xff] => Some(bytes.len() - 1),
        [.., 0xe0..=0xff, _] => Some(bytes.len() - 2),
        [.., 0xf0..=0xff, 0x80..0xc0, _] => Some(bytes.len() - 3),
        _ => None,
    }
}

/// Appends text with U+FFFD for each invalid sequence, and returns how many bytes were invalid.
fn transcode(
    decoder: &mut encoding_rs::Decoder,
    mut bytes: &[u8],
    last: bool,
    out: &mut String,
) -> u64 {
    let mut invalid = 0;
    loop {
        // No encoding gives more than three bytes for one, and a decoder holds back only a few.
        out.reserve(bytes.len() * 3 + 32);
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, out, last);
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty => return invalid,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(length, _) => {
                out.push(char::REPLACEMENT_CHARACTER);
                invalid += u64::from(length);
            }
        }
    }
}
