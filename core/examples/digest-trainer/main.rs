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

/// Digests each log with a model that never saw its project. Prints the scores of each set, and
/// leaves the digests in `out` to be read.
fn validate(sets: &[Vec<Case>], names: &[String], out: &Path) -> Result<(), Box<dyn Error>> {
    let fold_of = |case: &Case| case.project % FOLDS;
    let without = |fold| boost::train(sets.iter().flatten().filter(|case| fold_of(case) != fold));
    fs::create_dir_all(out)?;
    let models: Vec<_> = (0..FOLDS).map(without).collect();
    for (cases, name) in sets.iter().zip(names) {
        for reply_bytes in REPLY_BYTES {
            let (mut hits, mut recalls, mut sizes) = (0.0, 0.0, Vec::new());
            for case in cases {
                let digest = case.text.digest(&models[fold_of(case)], reply_bytes - FRAME_BYTES);
                let recall = case.recall(&digest);
                hits += f64::from(u8::from(recall > 0.0));
                recalls += recall;
                sizes.push(digest.len());
                let report = format!("recall {recall:.2}\n{digest}");
                fs::write(out.join(format!("{}.{reply_bytes}.txt", case.id)), report)?;
            }
            sizes.sort_unstable();
            let logs = cases.len() as f64;
            let (hit, recall, median) = (hits / logs, recalls / logs, sizes[sizes.len() / 2]);
            println!(
                "{name} {reply_bytes}: hit {hit:.3}, recall {recall:.3}, median {median} bytes"
            );
        }
    }
    Ok(())
}
