//! Reads labelled logs, and scores a digest against their labels.

use std::error::Error;
use std::fs;
use std::path::Path;

use outcap::digest::training::{Features, Sifted};
use outcap::text::{CleanOptions, clean};
use serde::Deserialize;

#[derive(Deserialize)]
struct Label {
    id: String,
    project: String,
    evidence: Vec<String>,
    lines: Vec<u64>,
}

/// A failing log and the lines that explain it.
pub struct Case {
    pub id: String,
    /// Numbers the projects of a folder in the order that they first come.
    pub project: usize,
    /// How many logs of its folder are of its project.
    pub siblings: usize,
    pub text: Sifted,
    pub features: Features,
    /// The share of the labelled lines that each kept line holds.
    pub shares: Vec<f32>,
    evidence: Vec<String>,
}

impl Case {
    /// The share of the labelled lines whose first 100 characters are in `digest`, spaces aside.
    pub fn recall(&self, digest: &str) -> f64 {
        let shown = squeeze(digest);
        let found = self.evidence.iter().filter(|line| shown.contains(*line)).count();
        found as f64 / self.evidence.len() as f64
    }
}

/// Reads the logs that `labels.jsonl` in `folder` lists.
pub fn load(folder: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let labels = fs::read_to_string(folder.join("labels.jsonl"))?;
    let labels = labels.lines().map(serde_json::from_str).collect::<Result<Vec<Label>, _>>()?;
    let mut projects = Vec::new();
    let mut cases = Vec::new();
    for label in &labels {
        if !projects.contains(&&label.project) {
            projects.push(&label.project);
        }
        let raw = fs::read(folder.join(format!("{}.log", label.id)))?;
        let text = Sifted::new(&clean(&raw, &CleanOptions::default())?);
        let starts = label.evidence.iter().map(|line| line.chars().take(100).collect::<String>());
        let mut evidence: Vec<_> = starts.map(|start| squeeze(&start)).collect();
        evidence.sort();
        evidence.dedup();
        let (rows, features) = text.rows();
        cases.push(Case {
            id: label.id.clone(),
            project: projects.iter().position(|name| **name == label.project).unwrap_or(0),
            siblings: labels.iter().filter(|other| other.project == label.project).count(),
            shares: shares(&rows, &evidence, &label.lines),
            text,
            features,
            evidence,
        });
    }
    Ok(cases)
}

/// Gives each labelled line's share to the row that holds it and is nearest to a labelled number.
/// The numbers alone won't do, since cleaning can remove lines.
fn shares(rows: &[(u64, &str)], evidence: &[String], numbers: &[u64]) -> Vec<f32> {
    let mut order: Vec<_> = rows.iter().enumerate().collect();
    order.sort_by_cached_key(|(_, (number, _))| numbers.iter().map(|n| n.abs_diff(*number)).min());
    let order: Vec<_> =
        order.iter().take(600).map(|(row, (_, text))| (*row, squeeze(text))).collect();
    let mut shares = vec![0.0; rows.len()];
    for line in evidence {
        if let Some((row, _)) = order.iter().find(|(_, text)| text.contains(line)) {
            shares[*row] += 1.0 / evidence.len() as f32;
        }
    }
    shares
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}
