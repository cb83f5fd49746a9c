//! Makes text of bytes that are not valid UTF-8, and keeps binary data from acting on a terminal.
//!
//! In binary data a carriage return or an ESC is one more byte. Obeyed, it would overwrite the text
//! before the data, or swallow or garble the text after it. So controls are dropped from where a
//! stray one follows an invalid byte, until text resumes. Text in another encoding has invalid bytes
//! but no stray controls, and keeps its redraws.

use std::hint::select_unpredictable;

use super::NUL_MARK;
use super::scan::{C1_LEAD, ESC};

/// How near a stray control must be to an invalid byte, and how many bytes with neither end the data.
const NEAR: usize = 32;

/// Repairs one stream, whose pieces end between characters.
#[derive(Default)]
pub struct Repair {
    /// Whether controls in binary data are dropped.
    pub disarms: bool,
    /// Bytes that were replaced or dropped.
    pub replaced: u64,
    in_data: bool,
    /// How many more bytes are near the last one that was not text.
    near: usize,
    room: Vec<u8>,
}

impl Repair {
    /// Whether valid bytes would come out as they are.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.near == 0
    }

    /// Appends `bytes`, with U+FFFD for each invalid sequence.
    pub fn run(&mut self, mut bytes: &[u8], out: &mut String) {
        while !bytes.is_empty() {
            let read = if self.in_data { self.data(bytes, out) } else { self.text(bytes, out) };
            bytes = &bytes[read..];
        }
    }

    /// Reads up to the start of binary data, and returns how much that is.
    fn text(&mut self, bytes: &[u8], out: &mut String) -> usize {
        let mut read = 0;
        for chunk in bytes.utf8_chunks() {
            let (valid, invalid) = (chunk.valid(), chunk.invalid().len());
            if let Some(at) = valid.bytes().take(self.near).position(is_stray) {
                out.push_str(&valid[..at]);
                (self.in_data, self.near) = (true, NEAR);
                return read + at;
            }
            out.push_str(valid);
            self.near = self.near.saturating_sub(valid.len());
            if invalid > 0 {
                out.push(char::REPLACEMENT_CHARACTER);
                self.replaced += invalid as u64;
                self.near = if self.disarms { NEAR } else { 0 };
            }
            read += valid.len() + invalid;
        }
        read
    }

    /// Reads up to the end of binary data, and returns how much that is. What comes next in such
    /// data cannot be predicted, so most bytes take no branch.
    fn data(&mut self, bytes: &[u8], out: &mut String) -> usize {
        self.room.resize(self.room.len().max(3 * bytes.len() + 4), 0);
        let room = &mut self.room[..];
        let (mut at, mut written, mut replaced, mut end) = (0, 0, 0, self.near);
        while at < end && at < bytes.len() {
            let Byte { mut text, mut len, mut is_junk, lost, pair } = BYTES[usize::from(bytes[at])];
            let (mut read, mut lost) = (1, usize::from(lost));
            if bytes.get(at + 1).is_some_and(|next| next & pair.0 == pair.1) {
                if bytes[at] == ESC {
                    // Far likelier the first colour of the text that follows than chance.
                    end = at;
                    break;
                }
                let is_valid;
                (read, is_valid) = sequence(&bytes[at..]);
                lost = read;
                if is_valid && matches!(bytes[at..], [C1_LEAD, ..=0x9f, ..]) {
                    len = 0;
                } else if is_valid {
                    text[..read].copy_from_slice(&bytes[at..at + read]);
                    (len, is_junk, lost) = (read as u8, false, 0);
                }
            }
            room[written..][..4].copy_from_slice(&text);
            written += usize::from(len);
            replaced += lost;
            at += read;
            end = select_unpredictable(is_junk, at + NEAR, end);
        }
        self.replaced += replaced as u64;
        self.near = end.saturating_sub(at);
        self.in_data = self.near > 0;
        out.push_str(simdutf8::basic::from_utf8(&room[..written]).expect("whole characters"));
        at
    }
}

/// A control that no program means for a terminal.
const fn is_stray(byte: u8) -> bool {
    matches!(byte, 0..=6 | 0x10..=0x1a | 0x1c..=0x1f)
}

/// The length of the character, or of the invalid sequence, that starts with a lead byte and a
/// continuation byte; and whether it is a character.
#[inline]
fn sequence(bytes: &[u8]) -> (usize, bool) {
    if let [0xe0, ..0xa0, ..]
    | [0xed, 0xa0..=0xff, ..]
    | [0xf0, ..0x90, ..]
    | [0xf4, 0x90..=0xff, ..] = bytes
    {
        return (1, false);
    }
    let width = bytes[0].leading_ones() as usize;
    let len =
        2 + bytes[2..].iter().take(width - 2).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    (len, len == width)
}

/// What a byte of binary data becomes by itself.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Byte {
    text: [u8; 4],
    len: u8,
    /// Whether it shows that the data goes on.
    is_junk: bool,
    /// 1 if it is replaced or dropped.
    lost: u8,
    /// A mask, and the bits under it of a next byte with which it means something else.
    pair: (u8, u8),
}

static BYTES: [Byte; 256] = {
    const fn mark(text: &str) -> ([u8; 4], u8) {
        let bytes = text.as_bytes();
        ([bytes[0], bytes[1], bytes[2], 0], 3)
    }
    let mut table = [Byte { text: [0; 4], len: 0, is_junk: false, lost: 0, pair: (0, 1) }; 256];
    let mut index = 0;
    while index < table.len() {
        let (byte, entry) = (index as u8, &mut table[index]);
        (entry.text, entry.len) = match byte {
            0 => mark(NUL_MARK),
            b'\t' | b'\n' | b' '..=b'~' => ([byte, 0, 0, 0], 1),
            0x80.. => mark("\u{fffd}"),
            _ => ([0; 4], 0),
        };
        entry.is_junk = byte >= 0x80 || is_stray(byte);
        entry.lost = (entry.len != 1) as u8;
        match byte {
            ESC => entry.pair = (0xff, b'['),
            0xc2..=0xf4 => entry.pair = (0xc0, 0x80),
            _ => {}
        }
        index += 1;
    }
    table
};
