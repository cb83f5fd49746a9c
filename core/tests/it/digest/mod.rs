//! Digests of recorded tools and of made-up output, and the properties that every digest has.

mod forms;
mod made_up;
mod recorded;

use std::fmt::Write;

use outcap::digest::Outcome::{Failure, Interrupted, Success, Unknown};
use outcap::digest::{Digester, Outcome};
use outcap::json::escaped_len;

/// What a default reply leaves for its digest.
const BUDGET: usize = 3700;

fn digest(text: &str, outcome: Outcome) -> String {
    focused(text, outcome, None)
}

fn focused(text: &str, outcome: Outcome, focus: Option<&str>) -> String {
    let mut digester = Digester::new(focus);
    digester.push(text);
    let digest = digester.finish(outcome, BUDGET);
    assert_faithful(text, &digest);
    digest
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn routine(count: usize) -> String {
    lines(count, |n| format!("[{n}] Compiling module_{n} for the release profile"))
}

/// A word of letters that is different for each `n`.
fn word(n: usize) -> String {
    n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
}

#[track_caller]
fn assert_shows(digest: &str, parts: &[&str]) {
    for part in parts {
        assert!(digest.contains(part), "{part:?} is not in:\n{digest}");
    }
}

/// Takes a mark such as `…[12 bytes]` off the end of `text`, and returns its count.
fn take_mark(text: &mut &str, open: &str, close: &str) -> Option<usize> {
    let (rest, count) = text.strip_suffix(close)?.rsplit_once(open)?;
    let count = count.parse().ok()?;
    *text = rest;
    Some(count)
}

/// Checks that every quote is where it claims to be, and that the marks account for all the rest.
#[track_caller]
fn assert_faithful(text: &str, digest: &str) {
    let source: Vec<_> = text.split_terminator('\n').collect();
    let mut last = 0;
    let stamped = digest.strip_prefix("(timestamps left out)\n");
    for row in stamped.unwrap_or(digest).split_terminator('\n') {
        if let Some(gap) = row.strip_prefix("… ") {
            last += gap.split(' ').next().unwrap().parse::<usize>().unwrap();
            continue;
        }
        let (number, quote) = row.split_once(':').unwrap();
        let number: usize = number.parse().unwrap();
        let mut quote = quote.strip_prefix(' ').unwrap_or(quote);
        take_mark(&mut quote, " [+", " similar]");
        let after = take_mark(&mut quote, "…[", " bytes]").unwrap_or(0);
        let cut = quote.strip_prefix('[').and_then(|quote| quote.split_once(" bytes]…"));
        let (before, quote) =
            cut.map_or((0, quote), |(count, rest)| (count.parse().unwrap(), rest));
        assert!(number == last + 1 || number == last && before > 0, "{row:?} in:\n{digest}");
        last = number;
        let line = source[number - 1];
        let stamp = if stamped.is_some() && before == 0 {
            line.find("Z ").map_or(0, |at| at + 2)
        } else {
            0
        };
        let rest = line[before + stamp..].strip_prefix(quote).unwrap_or_else(|| panic!("{row:?}"));
        assert!(
            (rest.trim_ascii_end().len()..=rest.len()).contains(&after),
            "{row:?}: {}",
            rest.len()
        );
    }
    assert_eq!(last, source.len(), "{digest}");
}

fn random_text(random: &mut fastrand::Rng) -> String {
    const PARTS: [&str; 26] = [
        "error: ",
        "FAILED",
        "warning: ",
        "ok",
        " ",
        "    ",
        "\t",
        "a.rs:1:2",
        "語🍋é",
        "\"q\\",
        "at ",
        "____ t ____",
        "● ",
        "1) ",
        "3 failed",
        "Error",
        "^[[1m",
        "[INFO] ",
        "##[error]",
        "The command \"",
        "exited with 1.",
        "needle",
        "diff ",
        "## ",
        "\r",
        "$ ",
    ];
    let size = [200, 5000, 60_000, 700_000][random.usize(..4)];
    let calm = [0, 50, 2000][random.usize(..3)];
    let mut text = String::new();
    while text.len() < size {
        match random.usize(..calm + 20) {
            0 if random.u8(..8) == 0 => {
                text += &PARTS[random.usize(..PARTS.len())].repeat(random.usize(..3000))
            }
            0..=5 => text.push('\n'),
            6..20 => text += PARTS[random.usize(..PARTS.len())],
            n => writeln!(text, "step {n}").unwrap(),
        }
    }
    text
}

#[test]
fn any_digest_is_faithful_fits_its_budget_and_ignores_chunking() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = random_text(&mut random);
        let outcome = [Success, Failure, Interrupted, Unknown][random.usize(..4)];
        let focus = random.bool().then_some("needle 語");
        let budget = random.usize(300..[400, 2000, 20_000][seed as usize % 3]);
        let mut whole = Digester::new(focus);
        whole.push(&text);
        let digest = whole.finish(outcome, budget);
        assert!(escaped_len(&digest) <= budget, "seed {seed}");
        assert_faithful(&text, &digest);

        let (mut chunked, mut rest) = (Digester::new(focus), text.as_str());
        let longest = [9, 5000, 300_000][random.usize(..3)];
        while !rest.is_empty() {
            let (chunk, after) = rest.split_at(rest.ceil_char_boundary(random.usize(..longest)));
            chunked.push(chunk);
            rest = after;
        }
        assert_eq!(chunked.finish(outcome, budget), digest, "seed {seed}");
    }
}
