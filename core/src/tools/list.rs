//! Rewrites a server's list of tools, and keeps clear of the names in it.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::node::{Node, Shape, array, splice};
use super::retrieval::{self, NAMES};
use super::schema::{self, Place};
use super::{Sections, Tools};
use crate::error::{Result, codes};
use crate::fit::FitOptions;

const TOOL: Shape =
    Shape::Object(&[("inputSchema", Shape::Object(&[("properties", Shape::FLAT)]))]);
const LIST: Shape = Shape::Object(&[("tools", Shape::List(&TOOL))]);

/// What a tool that returns records takes besides its own arguments.
const RECORD_OPTIONS: [(&str, &str); 6] = [
    (
        "jq_filter",
        r#"{"type":"string","description":"jq filter; its input is the array of all records"}"#,
    ),
    ("offset", r#"{"type":"integer","description":"Records to skip"}"#),
    ("limit", r#"{"type":"integer","description":"Most records to give"}"#),
    (
        "stats_only",
        r#"{"type":"boolean","description":"Give field statistics in place of the records"}"#,
    ),
    ("output_mode", r#"{"type":"string","enum":["auto","inline","file_ref","legacy"]}"#),
    ("max_output_bytes", r#"{"type":"integer","minimum":1024}"#),
];

/// What the server's lists have shown so far.
pub(super) struct Listed {
    /// Whether the last page of a list has been seen.
    pub is_whole: bool,
    /// Starts the names of our tools.
    pub prefix: String,
    /// The server's names that one of ours could clash with. None is forgotten, so that our names
    /// never change back.
    taken: HashSet<String>,
    /// The record options that a tool has a parameter of its own for.
    shadowed: HashMap<String, Vec<&'static str>>,
    /// For each tool, where its listed `outputSchema` admits our member, if it has one.
    places: HashMap<String, Option<Place>>,
}

impl Listed {
    pub fn new(options: &FitOptions) -> Self {
        let prefix = options.reply.tool_prefix.clone().unwrap_or_default();
        Self {
            is_whole: false,
            prefix,
            taken: HashSet::new(),
            shadowed: HashMap::new(),
            places: HashMap::new(),
        }
    }

    /// Where a result of `tool` needs `structuredContent`. A tool that we have not seen may need it.
    pub fn place(&self, tool: &str) -> Option<Place> {
        self.places.get(tool).copied().unwrap_or(Some(Place::Root))
    }

    /// Which of our tools `tool` is. A name from before a clash works on, unless the server has it.
    pub fn own_name(&self, tool: &str, first_prefix: &str) -> Option<&'static str> {
        let name = NAMES.into_iter().find(|name| tool.ends_with(name))?;
        let prefix = &tool[..tool.len() - name.len()];
        let is_ours =
            prefix.trim_start_matches("outcap_") == first_prefix.trim_start_matches("outcap_");
        (is_ours && !self.taken.contains(tool)).then_some(name)
    }

    fn note(&mut self, tool: &str) {
        if NAMES.iter().any(|name| tool.ends_with(name)) {
            self.taken.insert(tool.to_owned());
        }
        while NAMES.iter().any(|name| self.taken.contains(&format!("{}{name}", self.prefix))) {
            self.prefix.insert_str(0, "outcap_");
        }
    }
}

impl Tools {
    /// Rewrites one page of a `tools/list` result, and adds our tools to the last page.
    /// `get_section_logs` is among them if there are `sections`.
    ///
    /// Unless a tool is exempt, its `outputSchema` is widened to admit a digest.
    pub fn list(&self, result: &str, sections: Option<&dyn Sections>) -> Result<String> {
        let page = Node::parse(result, LIST)?;
        let tools = page.get("tools").filter(|tools| tools.text.starts_with('['));
        let tools = tools.ok_or_else(|| codes::invalid_argument("result", "a list of tools"))?;
        let mut all: Vec<String> = tools.children.iter().map(|tool| self.adapt(tool)).collect();
        if page.string_at("nextCursor").is_none_or(|cursor| cursor.is_empty()) {
            self.assume_listed();
            let own = retrieval::definitions(&self.listed().prefix.clone(), sections);
            all.extend(own.into_iter().take(NAMES.len() - usize::from(sections.is_none())));
        }
        Ok(splice(result, vec![(tools, &array(&all))]))
    }

    /// Whether the server's whole list has been seen. Until then, a digest could name a tool of the
    /// server's in place of one of ours.
    pub fn is_listed(&self) -> bool {
        self.listed().is_whole
    }

    /// Goes by the names seen so far, for a server that does not give its list.
    pub fn assume_listed(&self) {
        self.listed().is_whole = true;
    }

    fn adapt(&self, tool: &Node) -> String {
        let Some(name) = tool.string_at("name") else { return tool.text.to_owned() };
        self.listed().note(&name);
        let input = tool.get("inputSchema").filter(|input| input.is_object());
        let input = input.filter(|_| self.options.takes_record_options(&name));
        let input = input.map(|input| self.with_record_options(&name, input));
        let output = tool.get("outputSchema").filter(|output| output.is_object());
        let output = output.filter(|_| !self.options.is_exempt(&name));
        let (output, place) = output.map(|output| schema::widen(output.text)).unzip();
        self.listed().places.insert(name.into(), place);
        let mut changes =
            vec![("inputSchema", input.as_deref()), ("outputSchema", output.as_deref())];
        changes.retain(|change| change.1.is_some());
        if changes.is_empty() { tool.text.to_owned() } else { tool.with(&changes) }
    }

    fn with_record_options(&self, tool: &str, input: &Node) -> String {
        let none = Node::empty();
        let own = input.get("properties").unwrap_or(&none);
        let (shadowed, added): (Vec<_>, Vec<_>) =
            RECORD_OPTIONS.iter().partition(|(name, _)| own.get(name).is_some());
        self.listed()
            .shadowed
            .insert(tool.into(), shadowed.iter().map(|it: &&(_, _)| it.0).collect());
        let added: Vec<_> = added.iter().map(|(name, schema)| (*name, Some(*schema))).collect();
        input.with(&[("properties", Some(&own.with(&added)))])
    }

    /// The `arguments` of a call, without the record options that were added to `tool`.
    pub fn forwarded(&self, tool: &str, arguments: &str) -> String {
        let removed: Vec<_> = self.added_to(tool).into_iter().map(|name| (name, None)).collect();
        match Node::parse(arguments, Shape::FLAT) {
            Ok(node) if node.is_object() => node.with(&removed),
            _ => arguments.to_owned(),
        }
    }

    /// The options for the output of one call, if its `arguments` hold any record option. A caller
    /// may lower the server's cap, but not raise it.
    pub(super) fn asked(&self, tool: &str, arguments: &str) -> Result<Option<FitOptions>> {
        let (added, Ok(node)) = (self.added_to(tool), Node::parse(arguments, Shape::FLAT)) else {
            return Ok(None);
        };
        // What serde_json cannot hold, such as 1e999, stands as a list, which no option takes.
        let read = |json| serde_json::from_str(json).unwrap_or(Value::Array(Vec::new()));
        let value = |name: &str| Some((name.to_owned(), read(node.get(name)?.text)));
        let given: Map<String, Value> = added.into_iter().filter_map(value).collect();
        if given.is_empty() {
            return Ok(None);
        }
        let mut options = self.fit_options(tool);
        let cap = options.reply.max_output_bytes;
        retrieval::apply(&mut options, &given)?;
        options.reply.max_output_bytes =
            options.reply.max_output_bytes.into_iter().chain(cap).min();
        Ok(Some(options))
    }

    /// The result to give at once, before the tool runs, if the record options are wrong.
    pub fn refusal(&self, tool: &str, arguments: &str) -> Option<String> {
        self.asked(tool, arguments).err().map(|error| super::compose::failure(&error))
    }

    fn added_to(&self, tool: &str) -> Vec<&'static str> {
        let listed = self.listed();
        let Some(shadowed) = listed.shadowed.get(tool) else { return Vec::new() };
        RECORD_OPTIONS.iter().map(|it| it.0).filter(|name| !shadowed.contains(name)).collect()
    }
}
