//! Gradient boosting of the trees that `digest::model` reads. The loss is the cross-entropy between
//! a softmax over a log's lines and the share of its labels that each line holds.

use std::ops::Range;

use outcap::digest::training::{DEPTH, LEAF_SCALE, LEVELS};

use crate::corpus::Case;

const TREES: usize = 256;
const LEARNING_RATE: f32 = 0.09;
/// Pulls the leaves that few lines reach towards 0.
const L2: f32 = 2.0;
/// The share of the features that each question may choose from.
const FEATURE_SHARE: f32 = 0.12;
/// The share of the projects that each tree sees.
const PROJECT_SHARE: f32 = 0.6;
/// Lines with a smaller gradient than this are sampled, and weighted to make up for it.
const SURE_GRADIENT: f32 = 0.01;

/// The gradient and the curvature of the loss, for one line or summed over several.
#[derive(Clone, Copy, Default)]
struct Slope(f32, f32);

impl Slope {
    fn add(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }

    fn gain(self) -> f32 {
        self.0 * self.0 / (self.1 + L2)
    }
}

/// The lines that one tree learns from.
#[derive(Default)]
struct Sample {
    /// The features of each line, one line after another.
    values: Vec<u8>,
    slopes: Vec<Slope>,
}

/// Trains a model and returns its bytes. The same cases give the same bytes.
pub fn train<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<u8> {
    let cases: Vec<_> = cases.filter(|case| case.shares.iter().any(|&share| share > 0.0)).collect();
    let count = cases[0].features.count();
    let mut scores: Vec<_> = cases.iter().map(|case| vec![1.0; case.shares.len()]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut model = Vec::new();
    for _ in 0..TREES {
        let seen: Vec<_> = cases.iter().map(|_| random.f32() < PROJECT_SHARE).collect();
        let mut sample = Sample::default();
        for (case, scores) in
            cases.iter().zip(&scores).filter(|(case, _)| seen[case.project % seen.len()])
        {
            sample.draw(case, scores, &mut random);
        }
        let mut paths = vec![0; sample.slopes.len()];
        let mut questions = Vec::new();
        for depth in 0..DEPTH {
            let (feature, threshold) = sample.best_question(&paths, depth, count, &mut random);
            for (path, row) in paths.iter_mut().zip(sample.values.chunks(count)) {
                *path = *path << 1 | u8::from(row[feature] > threshold);
            }
            questions.push((feature, threshold));
        }
        let mut sums = [Slope::default(); 1 << DEPTH];
        paths
            .iter()
            .zip(&sample.slopes)
            .for_each(|(&path, &slope)| sums[usize::from(path)].add(slope));
        let step = |sum: Slope| (-sum.0 / (sum.1 + L2)).clamp(-3.0, 3.0) * LEARNING_RATE;
        let leaves = sums.map(|sum| (step(sum) * LEAF_SCALE).round() as i8);
        for (case, scores) in cases.iter().zip(&mut scores) {
            apply(case, &questions, &leaves, scores);
        }
        model.extend(questions.iter().flat_map(|&(feature, threshold)| [feature as u8, threshold]));
        model.extend(leaves.map(i8::cast_unsigned));
    }
    model
}

/// Adds a tree to the running `scores` of a case, which are kept as exponentials.
fn apply(case: &Case, questions: &[(usize, u8)], leaves: &[i8; 1 << DEPTH], scores: &mut [f32]) {
    let mut paths = vec![0_u8; scores.len()];
    for &(feature, threshold) in questions {
        for (path, &value) in paths.iter_mut().zip(case.features.column(feature)) {
            *path = *path << 1 | u8::from(value > threshold);
        }
    }
    let factors = leaves.map(|leaf| (f32::from(leaf) / LEAF_SCALE).exp());
    for (score, path) in scores.iter_mut().zip(paths) {
        *score *= factors[usize::from(path) % factors.len()];
    }
}

impl Sample {
    /// Draws the lines of `case` on which the model is most wrong, and a few of the others.
    fn draw(&mut self, case: &Case, scores: &[f32], random: &mut fastrand::Rng) {
        // A project with few logs counts for nearly as much as one with ten.
        let weight = (10.0 / case.siblings as f32).sqrt();
        let labelled: f32 = case.shares.iter().sum();
        let scale = labelled / scores.iter().sum::<f32>();
        let mut due = random.f32();
        for (row, (score, share)) in scores.iter().zip(&case.shares).enumerate() {
            let expected = score * scale;
            let chance = if *share > 0.0 { 1.0 } else { (expected / SURE_GRADIENT).min(1.0) };
            due += chance;
            if due >= 1.0 {
                due -= 1.0;
                let weight = weight / chance;
                self.slopes.push(Slope((expected - share) * weight, expected * weight));
                let features = &case.features;
                self.values
                    .extend((0..features.count()).map(|feature| features.column(feature)[row]));
            }
        }
    }

    /// The feature and threshold that best split all the leaves that `paths` lead to.
    fn best_question(
        &self,
        paths: &[u8],
        depth: usize,
        count: usize,
        random: &mut fastrand::Rng,
    ) -> (usize, u8) {
        let levels = usize::from(LEVELS);
        let mut best = (f32::MIN, 0, 0);
        for feature in (0..count).filter(|_| random.f32() < FEATURE_SHARE) {
            let mut histogram = vec![Slope::default(); levels << depth];
            for ((&path, row), &slope) in
                paths.iter().zip(self.values.chunks(count)).zip(&self.slopes)
            {
                histogram[usize::from(path) * levels + usize::from(row[feature])].add(slope);
            }
            for threshold in 0..levels - 1 {
                let gain_of = |leaf: &[Slope], range: Range<usize>| {
                    let mut sum = Slope::default();
                    leaf[range].iter().for_each(|&slope| sum.add(slope));
                    sum.gain()
                };
                let split =
                    |leaf| gain_of(leaf, 0..threshold + 1) + gain_of(leaf, threshold + 1..levels);
                let gain: f32 = histogram.chunks(levels).map(split).sum();
                if gain > best.0 {
                    best = (gain, feature, threshold as u8);
                }
            }
        }
        (best.1, best.2)
    }
}
