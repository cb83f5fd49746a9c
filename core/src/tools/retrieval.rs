//! The five tools that give stored output back. They reach only the store, and only by id.

use serde_json::{Map, Value, json};

use super::compose;
use super::node::array;
use super::{Sections, Tools};
use crate::error::{Result, codes};
use crate::fit::{FitOptions, Input, fit};
use crate::forms::Forms;
use crate::options::{OptionSet, nearest};
use crate::page::{self, GrepOptions, PageOptions, ReadOptions};
use crate::process::Cancel;
use crate::query::{Query, QueryOptions};
use crate::store::{self, CleanupOptions};

/// The names, without a prefix.
pub(super) const NAMES: [&str; 5] =
    ["read_output", "grep_output", "query_output", "cleanup_temp_files", "get_section_logs"];

/// A model may ask for a page of up to this size, unless the server sets a cap.
const MAX_PAGE_BYTES: u64 = 64 << 10;

/// Younger files may be in use by another server that shares the store.
const SHARED_AGE_DAYS: f64 = 1.0;

/// A parameter's name, type and description.
type Parameter = (&'static str, &'static str, &'static str);

struct Definition {
    description: &'static str,
    /// How many of the parameters are required, counting from the first.
    required: usize,
    parameters: &'static [Parameter],
}

const ID: Parameter = ("id", "string", "");
const CAP: Parameter = ("max_output_bytes", "integer", "");

/// In the order of [`NAMES`].
const DEFINITIONS: [Definition; 5] = [
    Definition {
        description: "Read a page of a large output that was stored, by the id in its digest.",
        required: 1,
        parameters: &[
            ID,
            ("line", "integer", "First line, from 1; negative counts from the end"),
            ("limit", "integer", "Most lines"),
            ("offset", "integer", "Bytes to skip in that line"),
            ("stream", "string", "stdout or stderr"),
            CAP,
        ],
    },
    Definition {
        description: "Search a stored output with a regular expression. Gives numbered lines.",
        required: 2,
        parameters: &[
            ID,
            ("pattern", "string", ""),
            ("context", "integer", "Lines around each match"),
            ("ignore_case", "boolean", ""),
            ("fixed_strings", "boolean", "The pattern is plain text"),
            ("limit", "integer", "Most matches"),
            ("line", "integer", "Start at this line"),
            ("offset", "integer", "Bytes to skip in that line"),
            CAP,
        ],
    },
    Definition {
        description: "Run jq on stored JSON. A large answer is stored in turn.",
        required: 2,
        parameters: &[
            ID,
            (
                "filter",
                "string",
                "Its input is the document, or the array of all records: .[] | select(.id == 7)",
            ),
            ("offset", "integer", "Results to skip"),
            ("limit", "integer", "Most results"),
            ("stats_only", "boolean", "Give field statistics of the results"),
            CAP,
        ],
    },
    Definition {
        description: "Remove stored outputs past an age.",
        required: 0,
        parameters: &[(
            "max_age_days",
            "number",
            "Default 7. Under 1, only this server's outputs go",
        )],
    },
    Definition {
        description: "Read the live log of a section, or list the sections if none is given.",
        required: 0,
        parameters: &[
            ("section", "string", ""),
            ("cursor", "integer", "Pass 0, then the cursor returned, to get only new lines"),
        ],
    },
];

/// Each definition as JSON, `get_section_logs` last.
pub(super) fn definitions(prefix: &str, sections: Option<&dyn Sections>) -> Vec<String> {
    let titles: Vec<String> =
        sections.into_iter().flat_map(Sections::list).map(|(title, _)| title).collect();
    let define = |(name, definition): (&str, &Definition)| {
        let schema = |&(name, kind, description): &Parameter| match description {
            "" => (name.to_owned(), json!({ "type": kind })),
            _ => (name.to_owned(), json!({ "type": kind, "description": description })),
        };
        let properties: Map<_, _> = definition.parameters.iter().map(schema).collect();
        let mut input = json!({ "type": "object", "properties": properties });
        if let required @ [_, ..] = &definition.parameters[..definition.required] {
            input["required"] = required.iter().map(|parameter| parameter.0).collect();
        }
        let mut description = definition.description.to_owned();
        if name == "get_section_logs" && !titles.is_empty() {
            description = format!("{description} Sections: {}.", titles.join(", "));
            input["properties"]["section"]["enum"] = json!(titles);
        }
        let annotations = match name {
            "cleanup_temp_files" => {
                json!({ "destructiveHint": true, "idempotentHint": true, "openWorldHint": false })
            }
            _ => json!({ "readOnlyHint": true, "openWorldHint": false }),
        };
        let name = format!("{prefix}{name}");
        json!({ "name": name, "description": description, "inputSchema": input, "annotations": annotations })
            .to_string()
    };
    NAMES.into_iter().zip(&DEFINITIONS).map(define).collect()
}

impl Tools {
    /// The five MCP tool definitions, as a JSON array. The last one names the `sections`.
    pub fn definitions(&self, sections: Option<&dyn Sections>) -> String {
        array(&definitions(&self.listed().prefix.clone(), sections))
    }

    /// Answers a call of one of the five with a `tools/call` result. A failure is a result with
    /// `isError`. Only an unknown `tool` is an `Err`, as it is a protocol error in MCP.
    /// `cancel` ends the filter of a query.
    pub fn call(
        &self,
        tool: &str,
        arguments: &str,
        sections: Option<&dyn Sections>,
        cancel: Option<&Cancel>,
    ) -> Result<String> {
        Ok(match self.answer(self.own_name(tool)?, arguments, sections, cancel) {
            Ok(texts) => compose::result(&texts, false),
            Err(error) => compose::failure(&error),
        })
    }

    pub(super) fn own_name(&self, tool: &str) -> Result<&'static str> {
        let own = self.listed().own_name(tool, self.options.prefix());
        own.ok_or_else(|| codes::unknown_command_tool(tool, nearest(tool, NAMES.into_iter())))
    }

    fn answer(
        &self,
        name: &str,
        arguments: &str,
        sections: Option<&dyn Sections>,
        cancel: Option<&Cancel>,
    ) -> Result<Vec<String>> {
        let definition =
            NAMES.iter().zip(&DEFINITIONS).find(|it| *it.0 == name).expect("it is ours").1;
        let mut given = Arguments::read(arguments, definition.parameters.iter().map(|it| it.0))?;
        let mut options = self.fit_options(name);
        let ceiling = options.reply.max_output_bytes.unwrap_or(MAX_PAGE_BYTES);
        let mut page = PageOptions { hints: options.reply.hints, ..PageOptions::default() };
        page.tool_prefix.clone_from(&options.reply.tool_prefix);
        page.place = options.store.place.clone();
        page.max_output_bytes = page.max_output_bytes.min(ceiling);
        let text = match name {
            "read_output" => {
                let (id, mut read) =
                    (given.text("id")?, ReadOptions { page, ..Default::default() });
                apply(&mut read, &given.0)?;
                read.page.max_output_bytes =
                    compose::inner_cap(read.page.max_output_bytes.min(ceiling));
                page::read(&id, &read)?.to_text()
            }
            "grep_output" => {
                let (id, pattern) = (given.text("id")?, given.text("pattern")?);
                let mut grep = GrepOptions { page, ..Default::default() };
                apply(&mut grep, &given.0)?;
                grep.page.max_output_bytes =
                    compose::inner_cap(grep.page.max_output_bytes.min(ceiling));
                page::grep(&id, &pattern, &grep)?.to_text()
            }
            "query_output" => {
                let (id, filter) = (given.text("id")?, given.text("filter")?);
                apply(&mut options, &given.0)?;
                options.reply.max_output_bytes =
                    options.reply.max_output_bytes.map(|cap| cap.min(ceiling));
                compose::fitted(&options, |options| {
                    let FitOptions { select, reply, clean, store, .. } = options.clone();
                    let (timeout_ms, window) = (select.filter_timeout_ms, select.window);
                    let options =
                        QueryOptions { timeout_ms, secrets: clean.secrets, window, reply, store };
                    Query::start(&id, &filter, &options, cancel.cloned())?.finish()
                })?
            }
            "cleanup_temp_files" => {
                let mut cleanup = CleanupOptions { place: page.place, ..Default::default() };
                apply(&mut cleanup, &given.0)?;
                cleanup.session =
                    options.store.session.filter(|_| cleanup.max_age_days < SHARED_AGE_DAYS);
                store::cleanup(&cleanup)?.to_json()
            }
            _ => return section_logs(given, sections, &options),
        };
        Ok(vec![text])
    }
}

fn section_logs(
    mut given: Arguments,
    sections: Option<&dyn Sections>,
    options: &FitOptions,
) -> Result<Vec<String>> {
    let title = given.0.contains_key("section").then(|| given.text("section")).transpose()?;
    let Some(title) = title.filter(|title| !title.is_empty()) else {
        let line = |(title, description): (String, String)| match &*description {
            "" => format!("- {title}\n"),
            _ => format!("- {title}: {description}\n"),
        };
        let lines: Option<String> = sections.map(|it| it.list().into_iter().map(line).collect());
        let list = match lines.filter(|lines| !lines.is_empty()) {
            Some(lines) => format!("Available sections:\n{lines}"),
            None => "There are no sections yet.".into(),
        };
        return Ok(vec![compose::fitted(options, |options| {
            fit(Input::Text, list.as_bytes(), options)
        })?]);
    };
    let not_a_cursor = || codes::invalid_argument("cursor", "0, or a cursor that a call returned");
    let cursor =
        given.0.get("cursor").map(|it| it.as_u64().ok_or_else(not_a_cursor)).transpose()?;
    let sections = sections.ok_or_else(|| codes::no_sections(&*title))?;
    let page = sections.read(&title, cursor.unwrap_or(0))?;
    let text = match (&*page.text, cursor) {
        ("", None | Some(0)) => format!("Section '{title}' has no logs yet."),
        ("", Some(_)) => format!("Section '{title}' has no new logs."),
        (text, _) => {
            compose::fitted(options, |options| fit(Input::Text, text.as_bytes(), options))?
        }
    };
    Ok([text].into_iter().chain(cursor.map(|_| format!("[cursor={}]", page.cursor))).collect())
}

/// The arguments of a call, without those that are null.
pub(super) struct Arguments(pub Map<String, Value>);

impl Arguments {
    /// Reads a JSON object that may hold only the `known` names.
    pub fn read<'a>(json: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<Self> {
        let json = crate::json::compact(if json.is_empty() { "null" } else { json })?;
        let given: Option<Map<_, _>> = serde_json::from_str(&json)
            .map_err(|_| codes::invalid_argument("arguments", "an object"))?;
        let mut given = given.unwrap_or_default();
        if let Some(key) = given.keys().find(|key| known.clone().all(|name| name != *key)) {
            return Err(match nearest(key, known) {
                "" => codes::invalid_argument("arguments", "empty"),
                nearest => codes::unknown_option(&**key, nearest),
            });
        }
        given.retain(|_, value| !value.is_null());
        Ok(Self(given))
    }

    /// Takes out a string that must be there.
    fn text(&mut self, name: &str) -> Result<String> {
        match self.0.remove(name) {
            Some(Value::String(text)) => Ok(text),
            _ => Err(codes::invalid_argument(name, "a string")),
        }
    }
}

/// Sets `options` from the arguments of a call.
pub(super) fn apply(options: &mut impl OptionSet, given: &Map<String, Value>) -> Result<()> {
    let refused = |it: crate::options::Invalid| codes::invalid_argument(it.name, it.expected);
    for (name, value) in given {
        options.set(name, value).map_err(refused)?;
    }
    options.check().map_err(refused)
}
