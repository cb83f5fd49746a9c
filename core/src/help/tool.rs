//! Commands as MCP tools.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::{Command, Parameter, Type};

/// The longest name of a tool or a property that every client accepts.
const MAX_NAME_LEN: usize = 64;

/// Boolean flags that are of no use in a tool call.
const LEFT_OUT: &[&str] = &["help", "help-json", "version", "no-color"];

/// A command that has no subcommands, and the way to it.
pub(super) struct Tool<'a> {
    pub name: String,
    /// The commands from the program down to this one.
    pub path: Vec<&'a Command>,
}

/// A parameter as a property of a tool's input.
pub(super) struct Property<'a> {
    pub key: String,
    pub parameter: &'a Parameter,
    pub positional: bool,
    /// The place in the tool's path of the command that it belongs to.
    pub level: usize,
}

impl Command {
    /// The MCP definition (`name`, `description`, `inputSchema`) of each command that has no
    /// subcommands. A tool also takes the parameters of the commands above it.
    pub fn tools(&self) -> Vec<Value> {
        self.leaves().iter().map(Tool::definition).collect()
    }

    /// [`tools`](Self::tools) as a JSON list.
    pub fn tools_json(&self) -> String {
        Value::Array(self.tools()).to_string()
    }

    pub(super) fn leaves(&self) -> Vec<Tool<'_>> {
        let (mut tools, mut names, mut paths) = (Vec::new(), HashSet::new(), vec![vec![self]]);
        while let Some(path) = paths.pop() {
            let below = &path[path.len() - 1].subcommands;
            paths.extend(below.iter().rev().map(|command| [&path[..], &[command]].concat()));
            if below.is_empty() {
                // A server is the program, so only a program with no subcommands lends its name.
                let named = &path[usize::from(path.len() > 1)..];
                let words: Vec<_> = named.iter().map(|command| &*command.name).collect();
                tools.push(Tool { name: unique(&words.join("_"), &mut names), path });
            }
        }
        tools
    }
}

impl<'a> Tool<'a> {
    /// The properties, those of the command itself first.
    pub fn properties(&self) -> Vec<Property<'a>> {
        let (mut properties, mut keys, mut flags) = (Vec::new(), HashSet::new(), HashSet::new());
        for (level, command) in self.path.iter().enumerate().rev() {
            let wanted = command.flags.iter().filter(|flag| {
                let useless = flag.kind == Type::Boolean && LEFT_OUT.contains(&&*flag.name);
                // A flag that a subcommand repeats is one flag, unless it is needed at both levels.
                !useless && (flags.insert(flag.typed()) || flag.required)
            });
            let arguments = command.arguments.iter().map(|argument| (argument, true));
            for (parameter, positional) in arguments.chain(wanted.map(|flag| (flag, false))) {
                let key = unique(&parameter.name, &mut keys);
                properties.push(Property { key, parameter, positional, level });
            }
        }
        properties
    }

    fn definition(&self) -> Value {
        let (command, properties) = (self.path[self.path.len() - 1], self.properties());
        let schemas: Map<_, _> =
            properties.iter().map(|it| (it.key.clone(), schema(it.parameter))).collect();
        let mut input =
            json!({ "type": "object", "properties": schemas, "additionalProperties": false });
        let required: Vec<_> =
            properties.iter().filter(|it| it.parameter.required).map(|it| &it.key).collect();
        if !required.is_empty() {
            input["required"] = json!(required);
        }
        let description = Some(&command.description).filter(|text| !text.is_empty());
        let description = description.unwrap_or(&command.usage);
        json!({ "name": self.name, "description": description, "inputSchema": input })
    }
}

fn schema(parameter: &Parameter) -> Value {
    let mut schema = match parameter.kind {
        Type::Count => {
            json!({ "type": "integer", "minimum": 0, "maximum": super::argv::MAX_COUNT })
        }
        kind => json!({ "type": kind }),
    };
    if let Some(choices) = parameter.choices.iter().map(|text| typed(parameter, text)).collect()
        && !parameter.choices.is_empty()
    {
        schema["enum"] = Value::Array(choices);
    }
    if let Some(arity) = parameter.arity {
        schema = json!({ "type": "array", "items": schema, "minItems": arity, "maxItems": arity });
    } else if parameter.variadic {
        schema = json!({ "type": "array", "items": schema });
    }
    if parameter.repeats() {
        schema = json!({ "type": "array", "items": schema });
    }
    if !parameter.description.is_empty() {
        schema["description"] = json!(parameter.description);
    }
    if let Some(default) = typed(parameter, &parameter.default)
        && !parameter.default.is_empty()
        && schema["type"] != "array"
    {
        schema["default"] = default;
    }
    schema
}

/// A default or a choice as a value of the parameter's type, if it is one.
fn typed(parameter: &Parameter, text: &str) -> Option<Value> {
    match parameter.kind {
        Type::String => Some(text.into()),
        Type::Boolean => text.parse::<bool>().ok().map(Value::from),
        Type::Count | Type::Integer => text.parse::<i64>().ok().map(Value::from),
        Type::Number => text.parse().ok().map(Value::Number),
    }
}

/// `name` in the characters that clients accept, numbered if it is in `used` already.
fn unique(name: &str, used: &mut HashSet<String>) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let base: String = name.chars().map(allowed).take(MAX_NAME_LEN).collect();
    let (mut name, mut number) = (base.clone(), 1);
    while !used.insert(name.clone()) {
        number += 1;
        let suffix = format!("_{number}");
        name = format!("{base:.0$}{suffix}", MAX_NAME_LEN - suffix.len());
    }
    name
}
