//! Scores lines with boosted trees. Each level of a tree asks one question of every line, so a
//! tree is a few vector comparisons and one look-up a line.

use super::features::Features;

/// The questions that a tree asks.
pub const DEPTH: usize = 6;
/// A leaf holds its score times this.
pub const LEAF_SCALE: f32 = 128.0;

/// A tree is a feature and a threshold for each question, then a signed byte for each leaf. The
/// answer to the first question is the highest bit of a leaf's index.
const TREE_BYTES: usize = 2 * DEPTH + (1 << DEPTH);

/// Trees, as the trainer writes them.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a>(pub &'a [u8]);

impl Model<'_> {
    /// The model that ships with the library.
    pub const BUILT_IN: Model<'static> = Model(include_bytes!("weights.bin"));

    /// The share of the explanation that each line is expected to hold. The shares add up to 1.
    pub fn shares(self, features: &Features) -> Vec<f32> {
        let mut sums = vec![0_i32; features.rows()];
        let mut paths = vec![0_u8; features.rows()];
        for tree in self.0.as_chunks::<TREE_BYTES>().0 {
            let (questions, leaves) = tree.split_at(2 * DEPTH);
            for &[feature, threshold] in questions.as_chunks().0 {
                for (path, &value) in paths.iter_mut().zip(features.column(feature.into())) {
                    *path = *path << 1 | u8::from(value > threshold);
                }
            }
            for (sum, path) in sums.iter_mut().zip(&paths) {
                *sum += i32::from(leaves[usize::from(*path) % (1 << DEPTH)].cast_signed());
            }
        }
        let top = sums.iter().copied().max().unwrap_or(0);
        let mut shares: Vec<f32> =
            sums.iter().map(|sum| exp((sum - top) as f32 / LEAF_SCALE)).collect();
        let total: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
    }
}

/// Close to `e` to the power of `x`, for `x` up to 0. Unlike the system's, it gives the same bits
/// on every platform.
fn exp(x: f32) -> f32 {
    (0..8).fold(1.0 + x.max(-40.0) / 256.0, |power, _| power * power)
}
