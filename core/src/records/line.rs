//! Says in one line what is at one path.

use super::paths::Path;
use super::sample::shorten;
use super::stats::Type;
use super::values::{Tally, Values};

/// How many values of one path are listed in full.
const MAX_LISTED: usize = 12;

/// `.status string in 90 of 100: "ok" ×87, "error" ×3`
pub(super) fn describe(path: &Path) -> String {
    let (stats, types) = (&path.stats, path.stats.types());
    let name =
        |kind: Type| if kind == Type::Object && path.keys.is_some() { "map" } else { kind.name() };
    let types: Vec<String> = match types[..] {
        [only] => vec![name(only).to_owned()],
        _ => types.iter().map(|&kind| format!("{} {}", name(kind), stats.of(kind))).collect(),
    };
    let mut line = format!("{} {}", path.name, types.join(" | "));
    if let Some(total) = path.out_of.filter(|&total| total != stats.count) {
        line += &format!(" in {} of {total}", stats.count);
    }
    let details = details(path);
    if details.is_empty() { line } else { format!("{line}: {}", details.join("; ")) }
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
    }
    let others = stats.of(Type::Number) + stats.of(Type::Boolean);
    if others > 0 {
        let few = stats.others.distinct() <= MAX_LISTED as u64;
        let listed = few.then(|| list(&stats.others, others)).flatten();
        details.extend(listed.or_else(|| stats.number_range().map(span)));
    }
    details
}

/// The values with their counts, if they are few and recur.
fn list(values: &Values, total: u64) -> Option<String> {
    let ranked = values.ranked();
    let recurring = ranked.len() <= 3 || ranked.len() as u64 * 3 <= total;
    if !values.is_complete() || !recurring {
        return None;
    }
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
    let ranked = values.ranked();
    let about = if values.is_complete() { "" } else { "~" };
    let distinct = format!("{about}{} distinct", values.distinct().min(total));
    let dominant = ranked.iter().take(3).take_while(|tally| tally.count > (total / 10).max(1));
    match (dominant.count(), ranked.first()) {
        (0, Some(example)) => format!("{distinct}, such as {}", shorten(&example.json, 40)),
        (count, _) => format!("{distinct}: {}, …", join(&ranked[..count])),
    }
}

fn join(tallies: &[&Tally]) -> String {
    let each = tallies.iter().map(|tally| format!("{} ×{}", shorten(&tally.json, 40), tally.count));
    each.collect::<Vec<_>>().join(", ")
}
