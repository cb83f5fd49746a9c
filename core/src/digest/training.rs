//! What the trainer in `examples/digest-trainer` needs of the digest. This is not a stable API.

pub use super::features::{Features, LEVELS};
use super::lines::Lines;
use super::model::Model;
pub use super::model::{DEPTH, LEAF_SCALE};
use super::sieve::{Kept, Sieve};
use super::{Outcome, digest};

/// A text as the digest keeps it.
#[derive(Debug)]
pub struct Sifted(Kept);

impl Sifted {
    /// Sifts cleaned text.
    pub fn new(text: &str) -> Self {
        let mut sieve = Sieve::default();
        sieve.push(text);
        Self(sieve.finish())
    }

    /// The number and the text of each kept line, and their features.
    pub fn rows(&self) -> (Vec<(u64, &str)>, Features) {
        let lines = Lines::new(&self.0);
        (lines.iter().map(|line| (line.number, line.text)).collect(), Features::new(&lines))
    }

    /// The digest of a failure, with `weights` in place of the built-in model.
    pub fn digest(&self, weights: &[u8], budget: usize) -> String {
        digest(&self.0, Model(weights), Outcome::Failure, budget)
    }
}
