//! What each line is worth in a text that is no log: its start and its shape.

use super::lines::{Line, Lines};
use super::samples::{SUBJECT, heading_mark};
use super::traits::{BLANK, LOUD, OPENS};

/// What the digest takes at most, for a text with headings and for one without.
const WITH_HEADINGS_BYTES: usize = 2000;
const PLAIN_BYTES: usize = 1000;

/// What the lines of a unified diff start with.
const DIFF_STARTS: [&str; 7] = [" ", "+", "-", "@@ ", "\\ ", "diff ", "index "];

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
    if !headings.is_empty() {
        let is_history = lines[0].text.starts_with("commit ");
        // A commit is known by its subject.
        let subject = |&at: &usize| {
            let mut header = lines.below(at).take(if is_history { 8 } else { 0 });
            header.find(|&at| lines[at].text.starts_with(SUBJECT)).unwrap_or(at)
        };
        spread(&mut worth, headings.iter().map(subject), 0.02);
        // With few commits their files are the shape, and with few files their hunks.
        if headings.len() <= 3 {
            let part = if is_history { "diff " } else { "@@ " };
            spread(
                &mut worth,
                lines.with_text().filter(|&at| lines[at].text.starts_with(part)),
                0.004,
            );
        }
        return (worth, WITH_HEADINGS_BYTES);
    }
    let blocks: Vec<_> = lines.with_text().filter(|&at| opens_block(lines, at)).collect();
    if blocks.len() > 3 {
        spread(&mut worth, blocks.into_iter(), 0.02);
        return (worth, PLAIN_BYTES);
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

/// Gives worth to a row of lines, so that when not all fit, every second or fourth does.
fn spread(worth: &mut [f32], indexes: impl Iterator<Item = usize>, weight: f32) {
    for (rank, index) in indexes.enumerate() {
        worth[index] += weight * (1 + rank.trailing_zeros().min(10)) as f32;
    }
}

/// Whether the line `at` starts a definition at the top level of code, a section of a manual, or
/// a folder in a listing.
fn opens_block(lines: &Lines, at: usize) -> bool {
    let line = &lines[at];
    let is_in_prose = lines.follows(at) && lines[at - 1].words > 3 && lines[at - 1].indent == 0;
    let is_title = || {
        !line.text.contains(char::is_lowercase)
            && lines.below(at).next().is_some_and(|next| lines[next].indent > 0)
    };
    let is_statement = matches!(
        line.text.split([' ', ':']).next(),
        Some("if" | "elif" | "else" | "try" | "except")
    );
    line.text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '.'))
        && !is_statement
        && (line.text.ends_with(['{', '(']) || !is_in_prose && (line.is(OPENS) || is_title()))
}

/// Whether nearly all lines have as many commas, or tabs, as the first, which names the columns.
pub fn is_table(lines: &Lines) -> bool {
    [',', '\t'].into_iter().any(|mark| {
        let count = |line: &Line| line.text.matches(mark).count();
        let header = lines.first().filter(|line| !line.text.contains([':', '{']));
        header.map(count).is_some_and(|columns| {
            columns > 1
                && lines.iter().filter(|line| count(line) < columns).count() * 10 < lines.len()
        })
    })
}

/// Whether the text is a unified diff from its start, and reports no failure beside that.
pub fn is_diff(lines: &Lines) -> bool {
    let is_other = |line: &&Line| {
        line.before == 0
            && !line.is(BLANK)
            && !DIFF_STARTS.iter().any(|start| line.text.starts_with(start))
    };
    let others = || lines.iter().filter(is_other);
    lines
        .first()
        .is_some_and(|line| line.text.starts_with("diff ") || line.text.starts_with("--- "))
        && lines.iter().take(10).any(|line| line.text.starts_with("@@ "))
        && others().count() * 5 < lines.len()
        && !others().any(|line| line.is(LOUD))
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
