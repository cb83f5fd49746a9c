//! Runs of a command for a caller that wants its output as data.

use super::views::json::field;
use super::views::{choose, regroup};
use super::{CaptureOptions, CommandId, Display, Log, Manager, Payload};
use crate::error::{Error, Result};
use crate::option_set;

/// Each optional field of a structured error, and the properties of a thrown value that give it.
const OPTIONAL_FIELDS: [(&str, &[&str]); 4] = [
    ("guidance", &["guidance", "recoveryHint"]),
    ("recovery_command", &["recovery_command", "recoveryCommand"]),
    ("context", &["context"]),
    ("request_id", &["request_id", "requestId"]),
];

option_set! {
    /// How a command is executed. It shows nothing unless `suppress_console` is false.
    pub struct ExecuteOptions {
        /// The form of the result's data: grouped (or json, or default), simple or markdown.
        output_format: String = "grouped".into(),
    }
    including {
        /// The options of the call's own capture.
        capture: CaptureOptions,
    }
}

#[derive(Clone, Copy)]
enum Form {
    Grouped,
    Simple,
    Markdown,
}

/// One call of a command, which has a log of its own.
#[derive(Clone, Copy)]
pub struct Execution {
    form: Form,
    /// What is shown outside the call.
    outside: Display,
}

impl Execution {
    /// Makes the call's log. It starts with the settings and secrets of `outer`, if there is one.
    pub fn start(options: &ExecuteOptions, outer: Option<&Log>) -> Result<(Self, Log)> {
        let forms = [
            ("grouped", Form::Grouped),
            ("json", Form::Grouped),
            ("default", Form::Grouped),
            ("simple", Form::Simple),
            ("markdown", Form::Markdown),
        ];
        let form = choose(&options.output_format, &forms)?;
        let mut log = Log::new(&options.capture);
        let outside = outer.map(|outer| outer.display).unwrap_or_default();
        log.add_secrets(outer.map(Log::secrets).unwrap_or_default());
        log.display = outside;
        log.display.suppress_console = true;
        log.display.configure(&options.capture.display);
        Ok((Self { form, outside }, log))
    }

    /// The result as JSON. `thrown` is what the command threw, if it failed, and `manager` is the
    /// drop-in that spoke into the log, if any. The log is left empty, and shows what is said in it
    /// later as it would be shown outside the call, since no result will hold that.
    pub fn finish(
        self,
        log: &mut Log,
        manager: Option<&Manager>,
        thrown: Option<Payload<'_>>,
    ) -> Result<String> {
        let mut out = format!(r#"{{"success":{}"#, thrown.is_none());
        if let Some(thrown) = thrown {
            field(&mut out, "error", Payload::Json(&structured(log, thrown)));
        }
        let all = || Ok::<_, Error>(log.grouped(&log.family(CommandId::ROOT)?));
        match self.form {
            Form::Grouped => {
                let outermost = manager.into_iter().flat_map(Manager::outermost).copied();
                let mut own = vec![CommandId::ROOT];
                own.extend(outermost.filter(|id| log.commands.contains_key(id)));
                field(&mut out, "data", Payload::Json(&log.grouped_with_children(own)));
            }
            Form::Simple => field(&mut out, "data", Payload::Json(&regroup::simple(&all()?))),
            Form::Markdown => field(&mut out, "data", Payload::Text(&regroup::summary(&all()?))),
        }
        log.release(CommandId::ROOT);
        log.display = self.outside;
        Ok(out + "}")
    }
}

/// Any thrown value as a structured error that also has a `type`.
fn structured(log: &mut Log, thrown: Payload<'_>) -> String {
    let mut json = String::new();
    thrown.write_json(&mut json);
    let json = log.secrets.mask_json(&json);
    let thrown = Payload::Json(&json);
    let text = |name: &str| thrown.field(name)?.string().filter(|text| !text.is_empty());
    let name = text("type").unwrap_or("Error".into());
    let message = thrown.field("message").unwrap_or(thrown).to_text();
    let error = Error::from_exception(&name, &message, &text("code").unwrap_or_default());
    let mut out = format!(r#"{{"code":"{}""#, error.code);
    field(&mut out, "message", Payload::Text(&error.message));
    for (key, properties) in OPTIONAL_FIELDS {
        let fits = |value: &Payload<'_>| match key {
            "context" => value.fields().is_some_and(|fields| !fields.is_empty()),
            _ => value.string().is_some_and(|text| !text.is_empty()),
        };
        if let Some(value) = properties.iter().filter_map(|name| thrown.field(name)).find(fits) {
            field(&mut out, key, value);
        }
    }
    field(&mut out, "type", Payload::Text(&name));
    out + "}"
}
