//! The calls behind `outcap/output-manager`.

use napi::{Env, JsString, Result};
use napi_derive::napi;
use outcap::capture::{CommandId, DisplayOptions, Manager};

use super::event;
use super::handle::Handle;
use crate::boundary::{enter, into_js};

/// Changes settings, and returns the kinds that are now shown. `flags` has two bits, "given" and
/// "on", for each setting in the order below.
#[napi(namespace = "log", catch_unwind)]
pub fn configure_drop_in(
    handle: Handle<'_>,
    flags: u32,
    secrets: Option<Vec<String>>,
    command: Option<String>,
) -> u32 {
    let mut borrow = handle.0;
    let state = &mut *borrow;
    let [quiet, verbose, debug, no_color, json, suppress_console, capture_output] =
        std::array::from_fn(|at| {
            (flags >> (2 * at) & 1 == 1).then_some(flags >> (2 * at) & 2 == 2)
        });
    let [quiet, verbose, debug] = [quiet, verbose, debug].map(|flag| flag == Some(true));
    let options =
        DisplayOptions { verbosity: None, quiet, verbose, debug, no_color, json, suppress_console };
    Manager::configure(&mut state.log, options, capture_output);
    state.log.add_secrets(&secrets.unwrap_or_default());
    if let Some(name) = command {
        state.manager.set(&mut state.log, &name);
    }
    state.log.display.shown_kinds()
}

/// Forgets everything, and returns the kinds that are now shown.
#[napi(namespace = "log", catch_unwind)]
pub fn reset(env: &Env, handle: Handle<'_>) -> Result<u32> {
    let mut borrow = handle.0;
    let state = &mut *borrow;
    state.manager.reset(&mut state.log);
    state.has_long_number = false;
    state.report_memory(env).map(|()| state.log.display.shown_kinds())
}

/// The argument of each console call that shows an event.
#[napi(namespace = "log", catch_unwind)]
pub fn prints(
    handle: Handle<'_>,
    head: u32,
    text: String,
    label: String,
    spoken: Option<String>,
) -> Vec<String> {
    let mut state = handle.0;
    Manager::prints(&mut state.log, &event(head, &text, &label), spoken.as_deref())
}

/// An event as styled text.
#[napi(namespace = "log", catch_unwind)]
pub fn format(handle: Handle<'_>, head: u32, text: String, label: String) -> Option<String> {
    let mut state = handle.0;
    Manager::format(&mut state.log, &event(head, &text, &label))
}

/// Makes `name` the only command in progress.
#[napi(namespace = "log", catch_unwind)]
pub fn set_command(handle: Handle<'_>, name: String) {
    let mut borrow = handle.0;
    let state = &mut *borrow;
    state.manager.set(&mut state.log, &name);
}

/// Enters a child command.
#[napi(namespace = "log", catch_unwind)]
pub fn push_command(handle: Handle<'_>, name: String) {
    let mut borrow = handle.0;
    let state = &mut *borrow;
    state.manager.push(&mut state.log, &name);
}

/// Leaves a child command.
#[napi(namespace = "log", catch_unwind)]
pub fn pop_command(handle: Handle<'_>) -> Option<String> {
    let mut borrow = handle.0;
    let state = &mut *borrow;
    state.manager.pop(&state.log)
}

/// The name of the current command.
#[napi(namespace = "log", catch_unwind)]
pub fn current_command(handle: Handle<'_>) -> Option<String> {
    let state = handle.0;
    state.manager.current().map(str::to_owned)
}

/// Forgets a command's output.
#[napi(namespace = "log", catch_unwind)]
pub fn forget_command(handle: Handle<'_>, name: String) {
    let mut state = handle.0;
    state.manager.forget(&name);
}

/// The grouped output of a command, or without a name of the whole log, as JSON.
#[napi(namespace = "log", catch_unwind)]
pub fn output<'env>(
    env: &'env Env,
    handle: Handle<'_>,
    name: Option<String>,
) -> Result<Option<JsString<'env>>> {
    let state = handle.0;
    let json = match name {
        Some(name) => state.manager.output(&state.log, &name),
        None => Some(enter(|| state.log.render(CommandId::ROOT, super::View::Grouped))?),
    };
    json.map(|json| into_js(env, state.parsable(json))).transpose()
}

/// Grouped output as a JSON array of typed items.
#[napi(catch_unwind)]
pub fn grouped_to_simple(env: &Env, grouped: String) -> Result<JsString<'_>> {
    into_js(env, Manager::to_simple(&grouped))
}

/// Grouped output as Markdown.
#[napi(catch_unwind)]
pub fn grouped_to_markdown(env: &Env, grouped: String) -> Result<JsString<'_>> {
    into_js(env, Manager::to_markdown(&grouped))
}

/// `text` trimmed, with one final newline.
#[napi(catch_unwind)]
pub fn standardize(text: String) -> String {
    Manager::standardize(&text)
}
