//! A server whose tools are commands: declared in a file, or read from a program's help.

mod config;
mod template;
mod watch;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

pub use config::Config;

use super::call::{Call, Task};
use super::retrieval::Arguments;
use super::{Route, SharedSections, Tools, ToolsOptions, feed, lock};
use crate::error::{Result, codes, without_position};
use crate::help;
use crate::options::{nearest, variables};
use crate::process::{Command, Input};
use config::Declared;
use watch::Watches;

/// Tells a program that serves its own commands that this run of it is one of those commands. It
/// holds the server's process id, so that a deeper descendant is not misled.
const CALL_VARIABLE: &str = "OUTCAP_TOOL_CALL";

const RUN_COMMAND: &str = "run_command";

enum Source {
    Declared(Vec<Declared>),
    Help { model: help::Command, program: Vec<String> },
}

/// The tools of a server that runs commands, with the retrieval tools beside them.
pub struct Commands {
    tools: Arc<Tools>,
    source: Source,
    definitions: Vec<Value>,
    sections: Option<SharedSections>,
    watches: Mutex<Option<Watches>>,
}

impl Commands {
    /// Serves the commands of `config`, and starts those that it watches.
    pub fn declared(config: Config, allow_run: bool, mut options: ToolsOptions) -> Result<Self> {
        let records = config.tools.iter().filter(|tool| tool.records);
        options.record_tools.extend(records.map(|tool| tool.name.clone()));
        let mut definitions: Vec<_> = config.tools.iter().map(definition).collect();
        if allow_run && config.tools.iter().all(|tool| tool.name != RUN_COMMAND) {
            definitions.push(run_command());
        }
        let sections = feed::sections();
        let source = Source::Declared(config.tools);
        let commands = Self::new(source, definitions, Some(sections.clone()), options)?;
        let clean = &commands.tools.options.fit.clean;
        *lock(&commands.watches) = Some(Watches::start(&config.watch, &sections, clean)?);
        Ok(commands)
    }

    /// Serves the commands of a help `model`, by running `program` again for each call. The
    /// subcommand in `started_with`, the server's own arguments, is not among them.
    pub fn of_program(
        mut model: help::Command,
        program: Vec<String>,
        started_with: &[String],
        options: ToolsOptions,
    ) -> Result<Self> {
        remove_subcommand(&mut model, started_with);
        let definitions = model.tools();
        Self::new(Source::Help { model, program }, definitions, None, options)
    }

    /// Whether this process, whose parent is `parent_id`, was started by
    /// [`of_program`](Self::of_program) to run one command.
    pub fn is_call(parent_id: u32) -> bool {
        std::env::var(CALL_VARIABLE).is_ok_and(|id| id == parent_id.to_string())
    }

    fn new(
        source: Source,
        definitions: Vec<Value>,
        sections: Option<SharedSections>,
        options: ToolsOptions,
    ) -> Result<Self> {
        let tools = Arc::new(Tools::new(options)?);
        let commands = Self { tools, source, definitions, sections, watches: Mutex::default() };
        commands.list()?;
        Ok(commands)
    }

    /// The `tools/list` result.
    pub fn list(&self) -> Result<String> {
        self.tools.list(
            &json!({ "tools": self.definitions }).to_string(),
            self.sections.as_deref().map(|it| it as _),
        )
    }

    /// Checks a call. `UNKNOWN_TOOL` is a protocol error; any other goes to [`Call::refusal`].
    pub fn prepare(&self, tool: &str, arguments: &str) -> Result<Call> {
        if self.tools.route(tool) == Route::Own {
            return self.tools.prepare(tool, arguments, self.sections.clone());
        }
        let names = self.definitions.iter().filter_map(|definition| definition["name"].as_str());
        if names.clone().all(|name| name != tool) {
            return Err(codes::unknown_command_tool(tool, nearest(tool, names)));
        }
        let asked = self.tools.asked(tool, arguments)?;
        let mut options = asked.unwrap_or_else(|| self.tools.fit_options(tool));
        let arguments = self.tools.forwarded(tool, arguments);
        let command = match &self.source {
            Source::Help { model, program } => {
                let env =
                    [(CALL_VARIABLE.into(), Some(std::process::id().to_string().into()))].into();
                Command {
                    env,
                    ..Command::new([program.clone(), model.argv(tool, &arguments)?].concat())
                }
            }
            Source::Declared(tools) => match tools.iter().find(|it| it.name == tool) {
                Some(declared) => Command {
                    cwd: Some(declared.cwd.clone()),
                    env: variables(declared.env.clone()),
                    timeout: declared.timeout_ms.map(|ms| Duration::from_millis(ms.get())),
                    ..Command::new(declared.parameters.fill(&declared.argv, &arguments)?)
                },
                None => any_command(&arguments, &mut options.reply.focus)?,
            },
        };
        Call::new(Task::Run(Box::new((command, options))))
    }

    /// Ends the watched commands, and waits for them.
    pub fn close(&self) {
        lock(&self.watches).take();
    }
}

fn definition(tool: &Declared) -> Value {
    let input = tool.parameters.schema();
    let mut definition =
        json!({ "name": tool.name, "description": tool.description, "inputSchema": input });
    if let Some(annotations) = &tool.annotations {
        definition["annotations"] = json!(annotations);
    }
    definition
}

fn run_command() -> Value {
    json!({
        "name": RUN_COMMAND,
        "description": "Run a program, with no shell. Gives its exit status, and its output or a digest of it.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "argv": { "type": "array", "items": { "type": "string" }, "description": "The program and its arguments" },
                "cwd": { "type": "string" },
                "input": { "type": "string", "description": "Text for its stdin" },
                "timeout_ms": { "type": "integer", "minimum": 1 },
                "focus": { "type": "string", "description": "Words that a digest should favour" },
            },
            "required": ["argv"],
        },
        "annotations": { "destructiveHint": true, "openWorldHint": true },
    })
}

/// The command that a call of `run_command` asks for.
fn any_command(arguments: &str, focus: &mut Option<String>) -> Result<Command> {
    let given =
        Arguments::read(arguments, ["argv", "cwd", "input", "timeout_ms", "focus"].into_iter())?.0;
    fn read<T: for<'a> Deserialize<'a>>(
        given: &serde_json::Map<String, Value>,
        name: &str,
    ) -> Result<Option<T>> {
        let wrong = |error| {
            codes::invalid_argument(
                name,
                format!("as its schema says: {}", without_position(&error)),
            )
        };
        given.get(name).map(|value| T::deserialize(value).map_err(wrong)).transpose()
    }
    let argv: Vec<String> =
        read(&given, "argv")?.ok_or_else(|| codes::invalid_argument("argv", "given"))?;
    *focus = read(&given, "focus")?.or(focus.take());
    Ok(Command {
        cwd: read(&given, "cwd")?,
        input: read(&given, "input")?.map_or(Input::Null, |text: String| Input::Bytes(text.into())),
        timeout: read(&given, "timeout_ms")?
            .map(|ms: std::num::NonZeroU64| Duration::from_millis(ms.get())),
        ..Command::new(argv)
    })
}

/// Removes the subcommand that `words` select, and a group that is then empty.
fn remove_subcommand(command: &mut help::Command, words: &[String]) {
    let named = |word: &String| command.subcommands.iter().position(|it| it.name == *word);
    let Some((at, index)) =
        words.iter().enumerate().find_map(|(at, word)| Some((at, named(word)?)))
    else {
        return;
    };
    remove_subcommand(&mut command.subcommands[index], &words[at + 1..]);
    if command.subcommands[index].subcommands.is_empty() {
        command.subcommands.remove(index);
    }
}
