//! The calls on a log, as the namespace `log`. Each takes the log's handle first.

mod batch;
mod drop_in;
mod handle;

use napi::bindgen_prelude::Object;
use napi::{Env, JsString, Result, Unknown};
use napi_derive::napi;
use outcap::capture::{
    self, CommandId, Event, Execution, Kind, Line, Manager, Payload, SectionOptions, View,
};
use outcap::error::codes;
use outcap::render::color_enabled_in;
use outcap::sys::stream::Stream;

use crate::boundary::{enter, into_js, options, pack, string};
use crate::strings::Builder;
use handle::{Handle, State};

/// In an event's head, the bit that says its payload is JSON. The bits below are its kind.
const JSON: u32 = 16;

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
    enter(|| Err(codes::invalid_argument("fn", "a function")))
}

/// Writes to descriptor 1 or 2, and waits until it is written.
#[napi(catch_unwind)]
pub fn write_now(to_stderr: bool, bytes: &[u8]) {
    // A reader that has gone is no fault of the program.
    _ = if to_stderr { Stream::Stderr } else { Stream::Stdout }.write_all_unguarded(bytes);
}

/// Whether descriptors 1 and 2 lead to the same place.
#[napi(catch_unwind)]
pub fn streams_are_joined() -> bool {
    Stream::are_joined()
}

/// The lines of a section.
#[napi(object, object_from_js = false)]
pub struct SectionPage {
    /// The lines.
    pub text: String,
    /// Where the next read starts.
    pub cursor: f64,
}

/// A capture's log, or with `call`, the log of one execution of that command.
#[napi(namespace = "log", catch_unwind)]
pub fn open(
    json: Option<String>,
    call: Option<String>,
    outer: Option<Handle<'_>>,
) -> Result<State> {
    let (execution, mut log) = if call.is_some() {
        let outer = outer.as_ref().map(|outer| &outer.0.log);
        let (execution, log) = enter(|| Execution::start(&options(json)?, outer))?;
        (Some(execution), log)
    } else {
        (None, capture::Log::new(&enter(|| options(json))?))
    };
    let mut manager = Manager::new(&log);
    manager.set(&mut log, &call.unwrap_or_default());
    Ok(State { log, manager, execution, has_long_number: false, reported_bytes: 0 })
}

/// [`open`] for a call, in the handle of one that has finished.
#[napi(namespace = "log", catch_unwind)]
pub fn reopen(
    handle: Handle<'_>,
    json: Option<String>,
    call: String,
    outer: Handle<'_>,
) -> Result<()> {
    let mut state = handle.0;
    *state = State { reported_bytes: state.reported_bytes, ..open(json, Some(call), Some(outer))? };
    Ok(())
}

/// Ends an execution, and returns its result as JSON.
#[napi(namespace = "log", catch_unwind)]
pub fn finish<'env>(
    env: &'env Env,
    handle: Handle<'_>,
    thrown: Option<String>,
) -> Result<JsString<'env>> {
    let mut borrow = handle.0;
    let state = &mut *borrow;
    let execution = state.execution.expect("only a call's log is finished");
    let thrown = thrown.as_deref().map(Payload::Json);
    thrown.inspect(|thrown| state.watch(*thrown));
    let result = enter(|| execution.finish(&mut state.log, Some(&state.manager), thrown))?;
    state.report_memory(env)?;
    into_js(env, state.parsable(result))
}

/// One bit for each kind that is shown.
#[napi(namespace = "log", catch_unwind)]
pub fn shown_kinds(handle: Handle<'_>) -> u32 {
    let state = handle.0;
    state.log.display.shown_kinds()
}

/// The name of the verbosity.
#[napi(namespace = "log", catch_unwind)]
pub fn verbosity(handle: Handle<'_>) -> &'static str {
    let state = handle.0;
    state.log.display.verbosity()
}

/// Changes what is shown.
#[napi(namespace = "log", catch_unwind)]
pub fn configure(handle: Handle<'_>, json: Option<String>) -> Result<()> {
    let mut state = handle.0;
    state.log.display.configure(&enter(|| options(json))?);
    Ok(())
}

/// Decides on colour from `process.env` and from which streams are terminals.
#[napi(namespace = "log", catch_unwind)]
pub fn detect_color(handle: Handle<'_>, variables: Object, stdout: bool, stderr: bool) {
    let mut state = handle.0;
    let variable = |name: &str| Some(variables.get::<String>(name).ok()??.into());
    for (stream, is_terminal) in [(Stream::Stdout, stdout), (Stream::Stderr, stderr)] {
        state.log.display.set_color(stream, color_enabled_in(variable, || is_terminal));
    }
}

/// Whether anything is masked.
#[napi(namespace = "log", catch_unwind)]
pub fn has_secrets(handle: Handle<'_>) -> bool {
    !handle.0.log.secrets().is_empty()
}

/// Masks the secrets of `other` too.
#[napi(namespace = "log", catch_unwind)]
pub fn share_secrets(handle: Handle<'_>, other: Handle<'_>) {
    let mut state = handle.0;
    state.log.add_secrets(other.0.log.secrets());
}

/// Keeps an event and shows it: on its descriptor if `direct`, else by returning the lines.
#[napi(namespace = "log", catch_unwind)]
pub fn say(
    handle: Handle<'_>,
    head: u32,
    command: f64,
    text: String,
    label: Option<String>,
    direct: bool,
) -> Option<String> {
    let mut state = handle.0;
    let event = event(head, &text, label.as_deref().unwrap_or_default());
    let mut shown = String::with_capacity(text.len() + 64);
    state.watch(event.payload);
    state.log.say(id(command), &event, &mut shown);
    deliver(event.kind, shown, direct)
}

/// Adds a message to a section's log. It is shown as by `say`, and not at all without `direct`.
#[napi(namespace = "log", catch_unwind)]
#[allow(clippy::too_many_arguments, reason = "an object would cost a lookup for each field")]
pub fn add_line(
    handle: Handle<'_>,
    head: u32,
    command: f64,
    title: String,
    text: String,
    source: Option<String>,
    key: Option<String>,
    time_ms: Option<f64>,
    direct: bool,
) -> Result<Option<String>> {
    if time_ms.is_some_and(f64::is_nan) {
        return enter(|| Err(codes::invalid_option("time", "a date or a timestamp")));
    }
    let mut state = handle.0;
    let Event { kind, payload, label: source } =
        event(head, &text, source.as_deref().unwrap_or_default());
    let (key, time_ms) = (key.as_deref().unwrap_or_default(), time_ms.map(|ms| ms as u64));
    let mut shown = String::new();
    state.watch(payload);
    state.log.log(id(command), &title, &Line { kind, payload, source, key, time_ms }, &mut shown);
    Ok(deliver(kind, shown, direct))
}

/// Starts a command.
#[napi(namespace = "log", catch_unwind)]
pub fn begin(handle: Handle<'_>, parent: f64, name: String) -> f64 {
    let mut state = handle.0;
    state.log.begin(id(parent), &name).0 as f64
}

/// The newest command of that name.
#[napi(namespace = "log", catch_unwind)]
pub fn find(handle: Handle<'_>, name: String) -> Result<f64> {
    let mut state = handle.0;
    enter(|| Ok(state.log.find(&name)?.0 as f64))
}

/// Frees a command.
#[napi(namespace = "log", catch_unwind)]
pub fn release(env: &Env, handle: Handle<'_>, command: f64) -> Result<()> {
    let mut state = handle.0;
    state.log.release(id(command));
    state.report_memory(env)
}

/// A view of a command.
#[napi(namespace = "log", catch_unwind)]
pub fn render<'env>(
    env: &'env Env,
    handle: Handle<'_>,
    command: f64,
    format: Option<Unknown<'_>>,
) -> Result<JsString<'env>> {
    let state = handle.0;
    let view =
        enter(|| format.map_or(Ok(View::default()), |name| string("format", name)?.parse()))?;
    if view != View::Markdown {
        return into_js(env, enter(|| state.log.render(id(command), view))?);
    }
    // Its marks are never ASCII, so it need not exist as UTF-8 first.
    let mut text = Builder::new(enter(|| state.log.markdown_size(id(command)))?);
    enter(|| state.log.markdown_pieces(id(command), |piece| text.push(piece)))?;
    text.into_js(env)
}

/// A reply for a command.
#[napi(namespace = "log")]
pub fn fit(handle: Handle<'_>, command: f64, json: Option<String>) -> Result<String> {
    let state = handle.0;
    enter(|| pack(&outcap::fit::capture(&state.log, id(command), &options(json)?)?))
}

/// Makes sure that a section exists.
#[napi(namespace = "log", catch_unwind)]
pub fn open_section(handle: Handle<'_>, title: String, description: Option<String>) {
    let mut state = handle.0;
    state.log.open_section(&title, description.as_deref());
}

/// The sections, as JSON.
#[napi(namespace = "log", catch_unwind)]
pub fn sections(handle: Handle<'_>) -> String {
    let state = handle.0;
    state.log.sections_json()
}

/// What is new in a section.
#[napi(namespace = "log", catch_unwind)]
pub fn read_section(
    handle: Handle<'_>,
    title: String,
    json: Option<String>,
) -> Result<SectionPage> {
    let mut state = handle.0;
    enter(|| {
        let SectionOptions { cursor, color } = options(json)?;
        let page = state.log.read_section(&title, cursor, color)?;
        Ok(SectionPage { text: page.text, cursor: page.cursor as f64 })
    })
}

fn deliver(kind: Kind, lines: String, direct: bool) -> Option<String> {
    if direct && !lines.is_empty() {
        // The event is in the log whether or not anyone still reads the stream.
        _ = kind.stream().write_all_unguarded(lines.as_bytes());
    }
    Some(lines).filter(|lines| !direct && !lines.is_empty())
}
