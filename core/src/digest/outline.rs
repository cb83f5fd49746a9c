//! What each line is worth in a text that is no log: its start and its shape.

use super::lines::Lines;
use super::samples::heading_mark;
use super::traits::BLANK;

/// What the digest takes at most, for a text with headings and for one without.
const WITH_HEADINGS_BYTES: usize = 2000;
const PLAIN_BYTES: usize = 1000;

/// The worth of each line, and how many bytes they deserve.
pub fn worth(lines: &Lines) -> (Vec<f32>, usize) {
    let mut worth = vec![0.0; lines.len()];
    for (rank, index) in lines.with_text().take(12).enumerate() {
        worth[index] += 1.0 / ((1 + rank) * (1 + rank)) as f32;
    }
    for (rank, index) in lines.with_text().rev().take(2).enumerate() {
        worth[index] += 0.5 / (1 + 15 * rank) as f32;
    }
    let headings = headings(lines);
    // When not all headings fit, every second or fourth does.
    for (rank, &index) in headings.iter().enumerate() {
        worth[index] += 0.02 * (1 + rank.trailing_zeros().min(10)) as f32;
    }
    if !headings.is_empty() {
        // The hunks of a diff are its shape when it has few files.
        let hunks = lines.with_text().filter(|&index| lines[index].text.starts_with("@@ "));
        if headings.len() <= 3 && !lines[0].text.starts_with("commit ") {
            hunks.for_each(|index| worth[index] += 0.004);
        }
        return (worth, WITH_HEADINGS_BYTES);
    }
    for quarter in 1..4 {
        let from = lines.partition_point(|line| line.number < lines.total() / 4 * quarter);
        let near = (from..lines.len()).take_while(|&index| index == from || lines.follows(index));
        let near = near.take(40).filter(|&index| !lines[index].is(BLANK));
        let plainness = |&index: &usize| (lines[index].text.len() < 10, lines[index].indent);
        near.min_by_key(plainness).into_iter().for_each(|index| worth[index] += 0.05);
    }
    (worth, PLAIN_BYTES)
}

/// The lines that head the parts of a list of commits, a diff or a Markdown document.
pub fn headings(lines: &Lines) -> Vec<usize> {
    let starting = |mark| lines.with_text().filter(move |&at| lines[at].text.starts_with(mark));
    match lines.first().and_then(|line| heading_mark(line.text)) {
        Some("## ") | None => {
            // A sample from a page that went has no line after it.
            let stands_alone = |at: usize| {
                at + 1 == lines.len() || !lines.follows(at + 1) || lines[at + 1].is(BLANK)
            };
            let headings: Vec<_> = starting("## ").filter(|&at| stands_alone(at)).collect();
            if headings.len() > 1 && lines[headings[0]].number < 100 {
                headings
            } else {
                Vec::new()
            }
        }
        Some(mark) => starting(mark).collect(),
    }
}
