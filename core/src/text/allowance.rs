//! Bounds the cells that sequences make or move, so that a few bytes cannot stand for gigabytes.

use super::history::REACH_LINES;

const FULL: usize = 256 << 10;
/// What each request brings with it.
const INCOME: usize = 64;
/// What a new line costs.
const LINE: usize = 32;

/// What a stream may still ask for.
#[derive(Default)]
pub struct Allowance {
    spent: usize,
}

impl Allowance {
    /// Grants as many of `wanted` cells as it can.
    pub fn take(&mut self, wanted: usize) -> usize {
        self.spent = self.spent.saturating_sub(INCOME);
        let granted = wanted.min(FULL - self.spent);
        self.spent += granted;
        granted
    }

    /// Grants as many of `wanted` new lines as it can.
    pub fn take_lines(&mut self, wanted: usize) -> usize {
        self.take(wanted.min(REACH_LINES) * LINE) / LINE
    }
}
