//! The handle of one log. lib/capture/book.js is its only user.

mod drop_in;
mod strings;

use napi::bindgen_prelude::{Object, ObjectFinalize, Utf16String};
use napi::{Env, JsString, Result, Unknown};
use napi_derive::napi;
use outcap::capture::{
    self, CommandId, Event, Execution, Kind, Line, Manager, Payload, SectionOptions, View,
};
use outcap::render::color_enabled_in;
use outcap::sys::stream::Stream;

use crate::boundary::{enter, options, pack, string, to_js};
use strings::Units;

/// In an event's head, the bit that says its payload is JSON. The bits below are its kind.
const JSON: u32 = 16;
/// V8 is told of the log's memory in steps of this size.
const MEMORY_STEP: usize = 16 << 10;

fn event<'a>(head: u32, text: &'a str, label: &'a str) -> Event<'a> {
    let payload = if head & JSON == 0 { Payload::Text(text) } else { Payload::Json(text) };
    Event { kind: Kind::ALL[(head % JSON) as usize], payload, label }
}

fn id(command: f64) -> CommandId {
    CommandId(command as u64)
}

/// The name of each kind of event, in order, and whether stderr shows it.
#[napi(catch_unwind)]
pub fn event_kinds() -> Vec<(&'static str, bool)> {
    Kind::ALL.iter().map(|kind| (kind.name(), kind.stream() == Stream::Stderr)).collect()
}

/// Throws the core's error for a command that is not a function.
#[napi]
pub fn refuse_command() -> Result<()> {
    enter(|| Err(outcap::error::codes::invalid_argument("fn", "a function")))
}

/// Writes to descriptor 1 or 2, and waits until it is written.
#[napi(catch_unwind)]
pub fn write_now(to_stderr: bool, bytes: &[u8]) {
    // A reader that has gone is no fault of the program.
    _ = if to_stderr { Stream::Stderr } else { Stream::Stdout }.write_all(bytes);
}

/// A log, and the drop-in's state in it.
#[napi(custom_finalize)]
pub struct Log {
    log: capture::Log,
    manager: Manager,
    execution: Option<Execution>,
    /// Whether any payload may hold an integer that `JSON.parse` would round.
    has_long_number: bool,
    reported_bytes: i64,
}

impl ObjectFinalize for Log {
    fn finalize(self, env: Env) -> Result<()> {
        env.adjust_external_memory(-self.reported_bytes).map(drop)
    }
}

/// The lines of a section.
#[napi(object, object_from_js = false)]
pub struct SectionPage {
    /// The lines.
    pub text: String,
    /// Where the next read starts.
    pub cursor: f64,
}

#[napi]
impl Log {
    /// A capture's log, or with `call`, the log of one execution of that command.
    #[napi(constructor, catch_unwind)]
    pub fn new(json: Option<String>, call: Option<String>, outer: Option<&Log>) -> Result<Self> {
        let (execution, mut log) = if call.is_some() {
            let outer = outer.map(|outer| &outer.log);
            let (execution, log) = enter(|| Execution::start(&options(json)?, outer))?;
            (Some(execution), log)
        } else {
            (None, capture::Log::new(&enter(|| options(json))?))
        };
        let mut manager = Manager::new(&log);
        manager.set(&mut log, &call.unwrap_or_default());
        Ok(Self { log, manager, execution, has_long_number: false, reported_bytes: 0 })
    }

    /// Ends an execution, and returns its result as JSON.
    #[napi(catch_unwind)]
    pub fn finish<'env>(
        &mut self,
        env: &'env Env,
        thrown: Option<String>,
    ) -> Result<JsString<'env>> {
        let execution = self.execution.expect("only a call's log is finished");
        let thrown = thrown.as_deref().map(Payload::Json);
        thrown.inspect(|thrown| self.watch(*thrown));
        let result = enter(|| execution.finish(&mut self.log, Some(&self.manager), thrown))?;
        self.report_memory(env)?;
        self.parsable(env, result)
    }

    /// One bit for each kind that is shown.
    #[napi(catch_unwind)]
    pub fn shown_kinds(&self) -> u32 {
        self.log.display.shown_kinds()
    }

    /// The name of the verbosity.
    #[napi(catch_unwind)]
    pub fn verbosity(&self) -> &'static str {
        self.log.display.verbosity()
    }

    /// Changes what is shown.
    #[napi(catch_unwind)]
    pub fn configure(&mut self, json: Option<String>) -> Result<()> {
        self.log.display.configure(&enter(|| options(json))?);
        Ok(())
    }

    /// Decides on colour from `process.env` and from which streams are terminals.
    #[napi(catch_unwind)]
    pub fn detect_color(&mut self, variables: Object, stdout: bool, stderr: bool) {
        let variable = |name: &str| Some(variables.get::<String>(name).ok()??.into());
        for (stream, is_terminal) in [(Stream::Stdout, stdout), (Stream::Stderr, stderr)] {
            self.log.display.set_color(stream, color_enabled_in(variable, || is_terminal));
        }
    }

    /// Masks the secrets of `other` too.
    #[napi(catch_unwind)]
    pub fn share_secrets(&mut self, other: &Log) {
        self.log.add_secrets(other.log.secrets());
    }

    /// Keeps events that are not to be shown here. `frames` has four numbers for each: its head, its
    /// command (negative for the drop-in's current one), and the lengths in `text` of its label and
    /// its payload.
    #[napi(catch_unwind)]
    pub fn keep(&mut self, env: &Env, text: Utf16String, frames: &[f64], count: u32) -> Result<()> {
        let mut units = Units::new(&text);
        for &[head, command, label, payload] in frames.as_chunks().0.iter().take(count as usize) {
            let [label, payload] = units.take([label as usize, payload as usize]);
            let event = event(head as u32, payload, label);
            self.watch(event.payload);
            let command = if command < 0.0 { self.manager.command() } else { id(command) };
            self.log.keep_unseen(command, &event);
        }
        self.report_memory(env)
    }

    /// Keeps an event and shows it: on its descriptor if `direct`, else by returning the lines.
    #[napi(catch_unwind)]
    pub fn say(
        &mut self,
        head: u32,
        command: f64,
        text: String,
        label: Option<String>,
        direct: bool,
    ) -> Option<String> {
        let event = event(head, &text, label.as_deref().unwrap_or_default());
        let mut shown = String::with_capacity(text.len() + 64);
        self.watch(event.payload);
        self.log.say(id(command), &event, &mut shown);
        deliver(event.kind, shown, direct)
    }

    /// Adds a message to a section's log. It is shown as by `say`, and not at all without `direct`.
    #[napi(catch_unwind)]
    #[allow(clippy::too_many_arguments, reason = "an object would cost a lookup for each field")]
    pub fn log(
        &mut self,
        head: u32,
        command: f64,
        title: String,
        text: String,
        source: Option<String>,
        key: Option<String>,
        time_ms: Option<f64>,
        direct: bool,
    ) -> Option<String> {
        let Event { kind, payload, label: source } =
            event(head, &text, source.as_deref().unwrap_or_default());
        let (key, time_ms) = (key.as_deref().unwrap_or_default(), time_ms.map(|ms| ms as u64));
        let mut shown = String::new();
        self.watch(payload);
        self.log.log(
            id(command),
            &title,
            &Line { kind, payload, source, key, time_ms },
            &mut shown,
        );
        deliver(kind, shown, direct)
    }

    /// Starts a command.
    #[napi(catch_unwind)]
    pub fn begin(&mut self, parent: f64, name: String) -> f64 {
        self.log.begin(id(parent), &name).0 as f64
    }

    /// The newest command of that name.
    #[napi(catch_unwind)]
    pub fn find(&mut self, name: String) -> Result<f64> {
        enter(|| Ok(self.log.find(&name)?.0 as f64))
    }

    /// Frees a command.
    #[napi(catch_unwind)]
    pub fn release(&mut self, env: &Env, command: f64) -> Result<()> {
        self.log.release(id(command));
        self.report_memory(env)
    }

    /// A view of a command.
    #[napi(catch_unwind)]
    pub fn render<'env>(
        &self,
        env: &'env Env,
        command: f64,
        format: Option<Unknown<'_>>,
    ) -> Result<JsString<'env>> {
        let view = || format.map_or(Ok(View::default()), |name| string("format", name)?.parse());
        to_js(env, &enter(|| self.log.render(id(command), view()?))?)
    }

    /// A reply for a command.
    #[napi]
    pub fn fit(&self, command: f64, json: Option<String>) -> Result<String> {
        enter(|| pack(&outcap::fit::capture(&self.log, id(command), &options(json)?)?))
    }

    /// Makes sure that a section exists.
    #[napi(catch_unwind)]
    pub fn open_section(&mut self, title: String, description: Option<String>) {
        self.log.open_section(&title, description.as_deref());
    }

    /// The sections, as JSON.
    #[napi(catch_unwind)]
    pub fn sections(&self) -> String {
        self.log.sections_json()
    }

    /// What is new in a section.
    #[napi(catch_unwind)]
    pub fn read_section(&mut self, title: String, json: Option<String>) -> Result<SectionPage> {
        enter(|| {
            let SectionOptions { cursor, color } = options(json)?;
            let page = self.log.read_section(&title, cursor, color)?;
            Ok(SectionPage { text: page.text, cursor: page.cursor as f64 })
        })
    }
}

impl Log {
    #[inline]
    fn watch(&mut self, payload: Payload<'_>) {
        if let Payload::Json(json) = payload {
            let mut runs = json.as_bytes().split(|byte| !byte.is_ascii_digit());
            self.has_long_number = self.has_long_number || runs.any(|digits| digits.len() > 15);
        }
    }

    /// JSON for `JSON.parse`, in which integers that it would round are strings.
    fn parsable<'env>(&self, env: &'env Env, json: String) -> Result<JsString<'env>> {
        let quoted = self.has_long_number.then(|| outcap::json::quote_unsafe_integers(&json));
        to_js(env, &quoted.and_then(|quoted| quoted.ok()).unwrap_or(json))
    }

    /// Without this, V8 would see no reason to collect a large log behind a small handle.
    fn report_memory(&mut self, env: &Env) -> Result<()> {
        let bytes = (self.log.memory_bytes() / MEMORY_STEP * MEMORY_STEP) as i64;
        if bytes != self.reported_bytes {
            env.adjust_external_memory(bytes - std::mem::replace(&mut self.reported_bytes, bytes))?;
        }
        Ok(())
    }
}

fn deliver(kind: Kind, lines: String, direct: bool) -> Option<String> {
    if direct {
        capture::show(kind, &lines);
    }
    Some(lines).filter(|lines| !direct && !lines.is_empty())
}
