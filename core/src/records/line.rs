//! Says in one line what is at one path.

use std::fmt::Write;

use super::nesting::Nesting;
use super::paths::Path;
use super::sketch::shorten;
use super::stats::Type;
use super::values::{Tally, Values};

/// How many values of one path are listed in full.
const MAX_LISTED: usize = 12;
/// A reader should know of a longer string before asking for it.
const LONG_BYTES: usize = 500;

/// The line of each path, unless other lines say all that it would.
pub(super) fn lines(paths: &[Path], nesting: &[Nesting]) -> Vec<Option<String>> {
    let first_below = |index: usize| paths.get(index + 1).filter(|next| next.parent == index);
    // The scalars of an array or a map are described in its own line.
    let is_item = |index: usize| {
        let Path { key, stats, parent, .. } = &paths[index];
        key.is_empty() && index == parent + 1 && stats.of(Type::Object) + stats.of(Type::Array) == 0
    };
    let line = |(index, path): (usize, &Path)| {
        let (stats, below) = (&path.stats, first_below(index));
        let always = path.out_of.is_none_or(|total| total == stats.count);
        let plain = stats.of(Type::Object) == stats.count && path.keys.is_none();
        let details = match nesting[index] {
            Nesting::Again { like, levels } => {
                vec![format!("recursive, like {}, up to {levels} levels", paths[like].name)]
            }
            Nesting::Echo => return None,
            _ if stats.count == 0 || is_item(index) => return None,
            _ if below.is_some() && always && plain => return None,
            Nesting::New => {
                let items = below.filter(|_| is_item(index + 1));
                let mut all = details(path);
                all.extend(items.map(|items| describe("each", items, &details(items))));
                all
            }
        };
        Some(describe(&path.name, path, &details))
    };
    paths.iter().enumerate().map(line).collect()
}

/// `.status string in 90 of 100: "ok" ×87, "error" ×3`
fn describe(name: &str, path: &Path, details: &[String]) -> String {
    let (stats, types) = (&path.stats, path.stats.types());
    let mut line = String::with_capacity(128) + name;
    for (index, &kind) in types.iter().enumerate() {
        let is_map = kind == Type::Object && path.keys.is_some();
        line.extend([
            if index == 0 { " " } else { " | " },
            if is_map { "map" } else { kind.name() },
        ]);
        if types.len() > 1 {
            let _ = write!(line, " {}", stats.of(kind));
        }
    }
    if let Some(total) = path.out_of.filter(|&total| total != stats.count) {
        let _ = write!(line, " in {} of {total}", stats.count);
    }
    if path.is_partial {
        line.push_str(" (not all counted)");
    }
    for (index, detail) in details.iter().enumerate() {
        line.extend([if index == 0 { ": " } else { "; " }, detail]);
    }
    line
}

fn details(path: &Path) -> Vec<String> {
    let stats = &path.stats;
    let span = |(least, greatest): (&str, &str)| {
        if least == greatest { least.to_owned() } else { format!("{least} to {greatest}") }
    };
    let mut details = Vec::new();
    if let Some(keys) = &path.keys {
        let examples: Vec<_> = keys.examples.iter().map(|key| shorten(key, 32)).collect();
        let about = if keys.is_estimate { "~" } else { "" };
        details.push(format!("{about}{} keys such as {}", keys.distinct, examples.join(", ")));
    }
    if let Some((least, greatest)) = stats.lengths {
        details.push(format!("length {}", span((&least.to_string(), &greatest.to_string()))));
    }
    let strings = stats.of(Type::String);
    if strings > 0 {
        let listed = || list(&stats.strings, strings);
        let summary = || summarise(&stats.strings, strings);
        details.push(stats.time_range().map(span).or_else(listed).unwrap_or_else(summary));
        if stats.longest > LONG_BYTES {
            details.push(format!("up to {} bytes", stats.longest));
        }
    }
    let others = stats.of(Type::Number) + stats.of(Type::Boolean);
    if others > 0 {
        let few = stats.others.counted_distinct() <= MAX_LISTED as u64;
        let listed = few.then(|| list(&stats.others, others)).flatten();
        details.extend(listed.or_else(|| stats.number_range().map(span)));
    }
    details
}

/// The values with their counts, if they are few and recur.
fn list(values: &Values, total: u64) -> Option<String> {
    let distinct = values.counted_distinct();
    if !values.is_complete() || (distinct > 3 && distinct * 3 > total) {
        return None;
    }
    let ranked = values.ranked();
    let all = join(&ranked);
    Some(match ranked[..] {
        [only] if total == 1 => shorten(&only.json, 60).into_owned(),
        _ if ranked.len() <= 5 || (ranked.len() <= MAX_LISTED && all.len() <= 200) => all,
        [ref first @ .., last] => {
            format!("{} distinct: {}, …, {}", ranked.len(), join(&first[..3]), join(&[last]))
        }
        [] => return None,
    })
}

/// How many values there are, with the dominant ones or else an example.
fn summarise(values: &Values, total: u64) -> String {
    let ranked = values.commonest(3);
    let about = if values.is_complete() { "" } else { "~" };
    let distinct = format!("{about}{} distinct", values.distinct().min(total));
    let dominant = ranked.iter().take_while(|tally| tally.count > (total / 10).max(1));
    match (dominant.count(), ranked.first()) {
        (0, Some(example)) => format!("{distinct}, such as {}", shorten(&example.json, 40)),
        (count, _) => format!("{distinct}: {}, …", join(&ranked[..count])),
    }
}

fn join(tallies: &[&Tally]) -> String {
    let each = tallies.iter().map(|tally| format!("{} ×{}", shorten(&tally.json, 40), tally.count));
    each.collect::<Vec<_>>().join(", ")
}
