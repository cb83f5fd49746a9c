//! The columns of one line, stored so that ASCII is written, counted and read a vector at a time.

use std::ops::Range;

use wide::u8x16;

/// The UTF-8 of a character and of the marks on it, with the first byte lowest.
pub type Cell = u64;

/// A later column of a wide character or of a tab.
pub const TAIL: Cell = 0;
pub const SPACE: Cell = b' ' as Cell;

/// The byte of a cell that is not one ASCII character.
const OTHER: u8 = 0x80;
const LANES: usize = 16;

/// How many bytes a cell holds.
#[inline]
pub fn size(cell: Cell) -> usize {
    (Cell::BITS + 7 - cell.leading_zeros()) as usize / 8
}

/// How many of those bytes are visible text.
#[inline]
pub fn visible(cell: Cell) -> usize {
    size(cell).saturating_sub(usize::from(cell as u8 <= b' '))
}

#[inline]
fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    bytes.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(bytes)
}

/// A bit for each of the first `count` lanes.
#[inline]
fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
}

/// A row of cells, in which every column past the length reads as a space.
#[derive(Default)]
pub struct Cells {
    /// A byte for each column, and then spaces: at least a vector of them, once there is a column.
    bytes: Vec<u8>,
    /// By column, the cells whose byte is [`OTHER`].
    others: Vec<Cell>,
    len: usize,
}

impl Cells {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, column: usize) -> Cell {
        match self.bytes.get(column) {
            Some(&OTHER) => self.others[column],
            Some(&byte) => byte.into(),
            None => SPACE,
        }
    }

    #[inline]
    pub fn is_tail(&self, column: usize) -> bool {
        self.bytes.get(column) == Some(&(TAIL as u8))
    }

    #[inline(always)]
    pub fn set(&mut self, column: usize, cell: Cell) {
        self.extend_to(column + 1);
        self.bytes[column] = cell.min(OTHER.into()) as u8;
        if cell >= OTHER.into() {
            if self.others.len() <= column {
                self.others.resize(column + LANES, TAIL);
            }
            self.others[column] = cell;
        }
    }

    /// Puts printable ASCII in the place of the same, and returns that. Other cells stay.
    #[inline]
    pub fn swap_ascii(&mut self, column: usize, new: u8) -> Option<u8> {
        self.extend_to(column + 1);
        let old = &mut self.bytes[column];
        (b' '..=b'~').contains(old).then(|| std::mem::replace(old, new))
    }

    /// Adds spaces until there are `len` columns.
    #[inline]
    pub fn extend_to(&mut self, len: usize) {
        self.len = self.len.max(len);
        if self.bytes.len() < len + LANES {
            self.bytes.resize(len + 8 * LANES, b' ');
        }
    }

    #[inline]
    fn load(&self, column: usize) -> u8x16 {
        u8x16::from_array(*self.bytes[column..].first_chunk().expect("spaces follow the columns"))
    }

    /// Writes `text` at `column` for as long as printable ASCII lands on the same, and a vector of
    /// it is left. Returns how much it wrote, and how many visible characters that changed.
    #[inline]
    pub fn write_ascii(&mut self, column: usize, text: &[u8]) -> (usize, u64) {
        let lanes = u8x16::from_array(std::array::from_fn(|lane| lane as u8 + 1));
        let (mut at, mut lost) = (0, 0);
        while let Some(&new) = text[at..].first_chunk() {
            self.extend_to(column + at);
            let (old, new) = (self.load(column + at), u8x16::from_array(new));
            let fit = (within(old, b' ', b'~') & within(new, b' ', b'~')).to_bitmask();
            let count = fit.trailing_ones() as usize;
            let merged = within(lanes, 0, count as u8).select(new, old);
            self.bytes[column + at..][..LANES].copy_from_slice(merged.as_array());
            let kept = (old.simd_eq(merged) | old.simd_eq(u8x16::splat(b' '))).to_bitmask();
            if kept != first_lanes(LANES) {
                lost += LANES as u64 - u64::from(kept.count_ones());
            }
            if count < LANES {
                at += count;
                break;
            }
            at += LANES;
        }
        self.extend_to(column + at);
        (at, lost)
    }

    /// How many bytes of visible text `columns` hold.
    #[inline]
    pub fn weight(&self, columns: Range<usize>) -> u64 {
        let ascii = columns.clone().step_by(LANES).map(|column| {
            let shown = within(self.load(column), b'!', b'~').to_bitmask();
            (shown & first_lanes(columns.end - column)).count_ones() as usize
        });
        let others = self.bytes[..columns.end].iter().zip(&self.others).skip(columns.start);
        let others = others.map(|(&byte, &cell)| if byte == OTHER { visible(cell) } else { 0 });
        (ascii.sum::<usize>() + others.sum::<usize>()) as u64
    }

    /// Turns `columns` into spaces.
    #[inline]
    pub fn blank(&mut self, columns: Range<usize>) {
        self.bytes[columns].fill(b' ');
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.blank(len..self.len);
        self.others.truncate(len);
        self.len = len;
    }

    /// Puts `count` spaces in the place of `columns`, and moves what follows.
    pub fn replace(&mut self, columns: Range<usize>, count: usize) {
        let others = columns.start..columns.end.min(self.others.len());
        if others.start < self.others.len() {
            self.others.splice(others, std::iter::repeat_n(TAIL, count));
        }
        self.len = self.len - columns.len() + count;
        self.bytes.splice(columns, std::iter::repeat_n(b' ', count));
    }

    /// The room that [`Self::encode`] may need.
    #[inline]
    pub fn encoded_bound(&self) -> usize {
        self.len + size_of_val(self.others.as_slice()) + LANES
    }

    /// Writes `columns` as UTF-8, and returns the length.
    #[inline]
    pub fn encode(&self, columns: Range<usize>, room: &mut [u8]) -> usize {
        let (mut column, mut at) = (columns.start, 0);
        while column < columns.end {
            let (read, written) = match self.bytes[column] {
                0 => (1, 0),
                OTHER => {
                    let cell = self.others[column];
                    room[at..][..size_of::<Cell>()].copy_from_slice(&cell.to_le_bytes());
                    (1, size(cell))
                }
                _ => {
                    let bytes = self.load(column);
                    room[at..][..LANES].copy_from_slice(bytes.as_array());
                    let ascii = within(bytes, 1, 0x7f).to_bitmask();
                    let count = (ascii & first_lanes(columns.end - column)).trailing_ones();
                    (count as usize, count as usize)
                }
            };
            column += read;
            at += written;
        }
        at
    }
}
