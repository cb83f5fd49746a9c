//! The reference to a stored file.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::json::escaped_len;
use crate::records::{Fields, Profile};
use crate::store::FileKind;

/// A reference stays under this size, unless its folder's path is unusually long.
const MAX_BYTES: usize = 500;
/// Room for `"omitted_fields_estimate":` and a count.
const OMITTED_BYTES: usize = 44;

/// Where the data of a reply is, and how large.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FileRef {
    /// Names the output to `read`, `grep` and `query`.
    pub id: String,
    /// The file.
    pub path: String,
    /// The file's size.
    pub size_bytes: u64,
    /// The file's lines.
    pub line_count: u64,
    /// The records' top-level keys, sorted, as many as fit.
    pub fields: Vec<String>,
    /// `record_count` for records, and `omitted_fields` if `fields` is not all of them.
    pub summary: Map<String, Value>,
    /// What the file holds.
    #[serde(skip)]
    pub kind: FileKind,
}

impl FileRef {
    /// Adds what `profile` found, with as many of the fields as fit.
    pub(super) fn describe(&mut self, profile: &Profile) {
        if self.kind == FileKind::Records {
            self.summary.insert("record_count".into(), profile.record_count().into());
        }
        let Fields { names, count: total, is_estimate } = profile.fields();
        let sorted = names.iter().map(String::as_str);
        let used = serde_json::to_string(self).map_or(0, |json| json.len());
        let mut room = MAX_BYTES.saturating_sub(used + OMITTED_BYTES).max(80);
        let fitting = sorted.take_while(|name| {
            room.checked_sub(escaped_len(name) + 3).inspect(|&left| room = left).is_some()
        });
        self.fields = fitting.map(str::to_owned).collect();
        if let omitted @ 1.. = total.saturating_sub(self.fields.len() as u64) {
            self.summary.insert(
                if is_estimate { "omitted_fields_estimate" } else { "omitted_fields" }.into(),
                omitted.into(),
            );
        }
    }
}
