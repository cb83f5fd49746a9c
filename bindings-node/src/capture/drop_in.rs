//! The calls behind `outcap/output-manager`.

use napi::{Env, JsString, Result};
use napi_derive::napi;
use outcap::capture::{CommandId, DisplayOptions, Manager};

use super::{Log, event};
use crate::boundary::{enter, to_js};

#[napi]
impl Log {
    /// Changes settings, and returns the kinds that are now shown. `flags` has two bits, "given" and
    /// "on", for each name of `FLAGS` in lib/output-manager.js.
    #[napi(catch_unwind)]
    pub fn configure_drop_in(&mut self, flags: u32, secrets: Option<Vec<String>>) -> u32 {
        let [quiet, verbose, debug, no_color, json, suppress_console, capture_output] =
            std::array::from_fn(|at| {
                (flags >> (2 * at) & 1 == 1).then_some(flags >> (2 * at) & 2 == 2)
            });
        let [quiet, verbose, debug] = [quiet, verbose, debug].map(|flag| flag == Some(true));
        let options = DisplayOptions {
            verbosity: None,
            quiet,
            verbose,
            debug,
            no_color,
            json,
            suppress_console,
        };
        Manager::configure(&mut self.log, options, capture_output);
        self.log.add_secrets(&secrets.unwrap_or_default());
        self.shown_kinds()
    }

    /// Forgets everything, and returns the kinds that are now shown.
    #[napi(catch_unwind)]
    pub fn reset(&mut self, env: &Env) -> Result<u32> {
        self.manager.reset(&mut self.log);
        self.has_long_number = false;
        self.report_memory(env).map(|()| self.shown_kinds())
    }

    /// The argument of each console call that shows an event.
    #[napi(catch_unwind)]
    pub fn prints(
        &mut self,
        head: u32,
        text: String,
        label: String,
        spoken: Option<String>,
    ) -> Vec<String> {
        Manager::prints(&mut self.log, &event(head, &text, &label), spoken.as_deref())
    }

    /// An event as styled text.
    #[napi(catch_unwind)]
    pub fn format(&mut self, head: u32, text: String, label: String) -> Option<String> {
        Manager::format(&mut self.log.display, &event(head, &text, &label))
    }

    /// Makes `name` the only command in progress.
    #[napi(catch_unwind)]
    pub fn set_command(&mut self, name: String) {
        self.manager.set(&mut self.log, &name);
    }

    /// Enters a child command.
    #[napi(catch_unwind)]
    pub fn push_command(&mut self, name: String) {
        self.manager.push(&mut self.log, &name);
    }

    /// Leaves a child command.
    #[napi(catch_unwind)]
    pub fn pop_command(&mut self) -> Option<String> {
        self.manager.pop(&self.log)
    }

    /// The name of the current command.
    #[napi(catch_unwind)]
    pub fn current_command(&self) -> Option<String> {
        self.manager.current().map(str::to_owned)
    }

    /// Forgets a command's output.
    #[napi(catch_unwind)]
    pub fn forget_command(&mut self, name: String) {
        self.manager.forget(&name);
    }

    /// The grouped output of a command, or without a name of the whole log, as JSON.
    #[napi(catch_unwind)]
    pub fn output<'env>(
        &self,
        env: &'env Env,
        name: Option<String>,
    ) -> Result<Option<JsString<'env>>> {
        let json = match name {
            Some(name) => self.manager.output(&self.log, &name),
            None => Some(enter(|| self.log.render(CommandId::ROOT, super::View::Grouped))?),
        };
        json.map(|json| self.parsable(env, json)).transpose()
    }
}

/// Grouped output as a JSON array of typed items.
#[napi(catch_unwind)]
pub fn grouped_to_simple(env: &Env, grouped: String) -> Result<JsString<'_>> {
    to_js(env, &Manager::to_simple(&grouped))
}

/// Grouped output as Markdown.
#[napi(catch_unwind)]
pub fn grouped_to_markdown(env: &Env, grouped: String) -> Result<JsString<'_>> {
    to_js(env, &Manager::to_markdown(&grouped))
}

/// `text` trimmed, with one final newline.
#[napi(catch_unwind)]
pub fn standardize(text: String) -> String {
    Manager::standardize(&text)
}
