//! Trains the digest's model and measures it by cross-validation over projects.
//!
//!     cargo run --release --example digest-trainer -- train core/src/digest/weights.bin DIR…
//!     cargo run --release --example digest-trainer -- validate OUT_DIR DIR…
//!
//! Each DIR holds `ID.log` files and a `labels.jsonl`; docs/digest.md says where they come from.

mod boost;
mod corpus;

use std::error::Error;
use std::fs;
use std::path::Path;

use corpus::Case;

const FOLDS: usize = 5;
/// How many times the projects are dealt into folds. One deal alone moves recall by a point.
const DEALS: u64 = 3;
const REPLY_BYTES: [usize; 3] = [2048, 4096, 8192];
/// What a reply takes around its digest, rounded up.
const FRAME_BYTES: usize = 256;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [command, out, folders @ ..] = &args[..] else {
        return Err("usage: digest-trainer train FILE DIR… | validate OUT_DIR DIR…".into());
    };
    let sets = folders.iter().map(|folder| corpus::load(Path::new(folder)));
    let sets = sets.collect::<Result<Vec<_>, _>>()?;
    match command.as_str() {
        "train" => Ok(fs::write(out, boost::train(sets.iter().flatten()))?),
        "validate" => validate(&sets, folders, Path::new(out)),
        _ => Err(format!("unknown command {command}").into()),
    }
}

/// One way to deal the projects into folds, and for each fold the model that never saw it.
struct Deal {
    folds: Vec<usize>,
    models: Vec<Vec<u8>>,
}

impl Deal {
    fn new(sets: &[Vec<Case>], seed: u64) -> Self {
        let cases = || sets.iter().flatten();
        let last = cases().map(|case| case.project).max().unwrap_or(0);
        let mut folds: Vec<_> = (0..=last).map(|project| project % FOLDS).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut folds);
        let without = |fold| boost::train(cases().filter(|case| folds[case.project] != fold));
        Self { models: (0..FOLDS).map(without).collect(), folds }
    }

    fn model_for(&self, case: &Case) -> &[u8] {
        &self.models[self.folds[case.project]]
    }
}

/// Digests each log with models that never saw its project. Prints the scores of each set, and
/// leaves the models, and the digests of the last deal, in `out`.
fn validate(sets: &[Vec<Case>], names: &[String], out: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(out)?;
    let deals: Vec<_> = (0..DEALS).map(|seed| Deal::new(sets, seed)).collect();
    for (fold, model) in deals.iter().flat_map(|deal| &deal.models).enumerate() {
        fs::write(out.join(format!("model-{fold}.bin")), model)?;
    }
    for (cases, name) in sets.iter().zip(names) {
        for reply_bytes in REPLY_BYTES {
            let (mut hits, mut recalls, mut sizes) = (0.0, 0.0, Vec::new());
            for case in cases {
                let mut report = String::new();
                for deal in &deals {
                    let digest = case.text.digest(deal.model_for(case), reply_bytes - FRAME_BYTES);
                    let recall = case.recall(&digest);
                    hits += f64::from(u8::from(recall > 0.0));
                    recalls += recall;
                    sizes.push(digest.len());
                    report = format!("recall {recall:.2}\n{digest}");
                }
                fs::write(out.join(format!("{}.{reply_bytes}.txt", case.id)), report)?;
            }
            sizes.sort_unstable();
            let count = sizes.len() as f64;
            let (hit, recall, median) = (hits / count, recalls / count, sizes[sizes.len() / 2]);
            println!(
                "{name} {reply_bytes}: hit {hit:.3}, recall {recall:.3}, median {median} bytes"
            );
        }
    }
    Ok(())
}
