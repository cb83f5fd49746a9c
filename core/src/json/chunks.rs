//! Turns bytes that are cut anywhere into pieces of text for a [`Grammar`].

use super::{Cursor, Grammar, MAX_RECORD_BYTES};
use crate::error::{Result, codes};

/// Small enough that a piece is still in the cache when it is scanned after its UTF-8 check.
const PIECE_BYTES: usize = 128 << 10;

/// A grammar, and the bytes of the token that the latest chunk stopped in.
pub(crate) struct Chunks {
    grammar: Grammar,
    held: Vec<u8>,
    /// A long token is scanned again only once it has doubled, which keeps the time linear.
    retry_at: usize,
}

impl Chunks {
    pub fn new(grammar: Grammar) -> Self {
        Self { grammar, held: Vec::new(), retry_at: 0 }
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    /// Has `scan` take the events of `bytes`, until the grammar has no more. `last` ends the input.
    pub fn feed(
        &mut self,
        mut bytes: &[u8],
        last: bool,
        mut scan: impl FnMut(&mut Grammar, &mut Cursor) -> Result<()>,
    ) -> Result<()> {
        while self.held.is_empty() {
            let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
            let ends = piece.len() == bytes.len();
            let used = scan_piece(&mut self.grammar, piece, last && ends, &mut scan)?;
            bytes = &bytes[used..];
            if ends {
                self.held.extend_from_slice(bytes);
                return Ok(());
            }
            if used == 0 {
                break;
            }
        }
        loop {
            let (piece, rest) = bytes.split_at(bytes.len().min(PIECE_BYTES));
            bytes = rest;
            self.held.extend_from_slice(piece);
            let last = last && bytes.is_empty();
            if last || self.held.len() >= self.retry_at {
                let used = scan_piece(&mut self.grammar, &self.held, last, &mut scan)?;
                self.held.drain(..used);
                if self.held.len() > MAX_RECORD_BYTES {
                    return Err(codes::record_too_large(MAX_RECORD_BYTES, self.grammar.line()));
                }
                self.retry_at = (2 * self.held.len()).min(MAX_RECORD_BYTES + 1);
            }
            if bytes.is_empty() {
                return Ok(());
            }
        }
    }
}

/// Returns how many of `bytes` were consumed.
fn scan_piece(
    grammar: &mut Grammar,
    bytes: &[u8],
    last: bool,
    scan: &mut impl FnMut(&mut Grammar, &mut Cursor) -> Result<()>,
) -> Result<usize> {
    let (text, invalid) = match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => (text, false),
        Err(error) => {
            let valid = simdutf8::basic::from_utf8(&bytes[..error.valid_up_to()]);
            (valid.unwrap_or_default(), last || error.error_len().is_some())
        }
    };
    let mut cursor = Cursor::new(text, last && !invalid);
    scan(grammar, &mut cursor)?;
    if invalid {
        return Err(grammar.invalid(text.len(), "the text is not UTF-8"));
    }
    Ok(grammar.leave(&cursor))
}
