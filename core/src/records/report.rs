//! A profile for programs: the top-level keys, and the statistics as JSON.

use super::paths::Path;
use super::profile::{Profile, ROOT};
use super::stats::Type;
use crate::json::write_string;

/// A path with more distinct values than this has only their number reported.
const MAX_REPORTED_VALUES: u64 = 32;

/// The top-level keys of the records, or of a document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields {
    /// The keys in order. Of thousands, only the first are certain to be here.
    pub names: Vec<String>,
    /// How many keys there are in all.
    pub count: u64,
    /// Whether `count` is an estimate.
    pub is_estimate: bool,
}

impl Profile {
    /// The sorted union of the top-level keys.
    pub fn fields(&self) -> Fields {
        let root = self.node(ROOT);
        let decode = |&id: &u32| serde_json::from_str(&self.node(id).key).ok();
        let mut names: Vec<String> = root.members.iter().filter_map(decode).collect();
        let (further, is_estimate) = self.further_keys(root);
        let count = names.len() as u64 + further;
        names.extend(self.further_top_keys.iter().cloned());
        names.sort_unstable();
        Fields { count: count.max(names.len() as u64), names, is_estimate }
    }

    /// The statistics of every path, as one compact JSON object.
    pub fn to_json(&self) -> String {
        let paths = self.paths();
        let listed = paths.iter().filter(|path| {
            path.depth > 0 || path.keys.is_some() || path.stats.of(Type::Object) < path.stats.count
        });
        let fields: Vec<String> = listed.map(field).collect();
        let more = self.has_unlisted_paths(&paths);
        format!(
            r#"{{"record_count":{},"fields":[{}]{}}}"#,
            self.record_count(),
            fields.join(","),
            if more { r#","more_fields":true"# } else { "" },
        )
    }
}

fn field(path: &Path) -> String {
    let stats = &path.stats;
    let mut json = String::from(r#"{"path":"#);
    write_string(&mut json, &path.name);
    let mut add =
        |key: &str, value: &dyn std::fmt::Display| json += &format!(r#","{key}":{value}"#);

    add("count", &stats.count);
    if path.is_partial {
        add("partial", &true);
    }
    if let Some(total) = path.out_of.filter(|&total| total > stats.count) {
        add("missing", &(total - stats.count));
    }
    let types =
        stats.types().into_iter().map(|kind| format!(r#""{}":{}"#, kind.name(), stats.of(kind)));
    add("types", &format_args!("{{{}}}", types.collect::<Vec<_>>().join(",")));
    if let Some(keys) = &path.keys {
        add(if keys.is_estimate { "keys_estimate" } else { "keys" }, &keys.distinct);
    }
    if let Some((least, greatest)) = stats.lengths {
        add("min_length", &least);
        add("max_length", &greatest);
    }
    if let Some((least, greatest)) = stats.number_range().or(stats.time_range()) {
        add("min", &least);
        add("max", &greatest);
    }
    let distinct = stats.strings.distinct() + stats.others.distinct();
    if stats.counted().count() == 2 && distinct > 0 {
        add("distinct", &distinct);
        if distinct <= MAX_REPORTED_VALUES {
            let tallies = stats.counted().flat_map(|values| values.ranked());
            let each = tallies.map(|t| format!(r#"{{"value":{},"count":{}}}"#, t.json, t.count));
            add("values", &format_args!("[{}]", each.collect::<Vec<_>>().join(",")));
        }
    } else if !stats.strings.is_complete() && stats.others.is_complete() {
        add("distinct_estimate", &distinct.min(stats.count));
    }
    json + "}"
}
