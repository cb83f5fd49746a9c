//! Captures, with their commands, sections and views.

use std::mem::MaybeUninit;
use std::sync::Arc;

use outcap::Result;
use outcap::capture::{
    Capture, CommandId, Event, ExecuteOptions, Execution, Payload, SectionOptions, View,
};
use outcap::error::codes;
use outcap::json;

use crate::boundary::{
    Out, enter, free, give, outcap_status, outcap_str, produce, quietly, required,
};
use crate::event::{self, outcap_event};
use crate::results::{outcap_buffer, outcap_error, outcap_reply};

/// One ordered log of what a program says. It shows each event on descriptor 1 or 2 as it comes.
pub struct outcap_capture {
    /// Writers and tools share it, so that handles can be freed in any order.
    pub(crate) core: Arc<Capture>,
    execution: Option<Execution>,
}

#[inline]
fn core(capture: Option<&outcap_capture>) -> Result<&Capture> {
    Ok(&required("capture", capture)?.core)
}

/// Makes an empty capture.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_new(
    options: outcap_str,
    out: Out<'_, outcap_capture>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        Ok(outcap_capture { core: Capture::new(&options.options()?).into(), execution: None })
    })
}

/// Changes what is shown. An option that is left out stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_configure(
    capture: Option<&outcap_capture>,
    options: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        core(capture)?.lock().display.configure(&options.options()?);
        Ok(())
    })
}

/// Masks the `secrets` of these options too, in what is said from now on. It ignores the other
/// options of `outcap_capture_execute`, so that a call's secrets can follow its late events.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_add_secrets(
    capture: Option<&outcap_capture>,
    options: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        let options: ExecuteOptions = options.options()?;
        core(capture)?.lock().add_secrets(&options.capture.secrets);
        Ok(())
    })
}

/// `quiet`, `normal`, `verbose` or `debug`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_verbosity(capture: Option<&outcap_capture>) -> outcap_str {
    outcap_str::new(quietly(|| capture.map_or("", |it| it.core.lock().display.verbosity())))
}

/// Says a message of an `outcap_kind` in `command`, or with 0 in no command.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_say(
    capture: Option<&outcap_capture>,
    command: u64,
    kind: u32,
    text: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        core(capture)?
            .say(CommandId(command), &Event::text(event::kind(kind)?, text.text("text")?));
        Ok(())
    })
}

/// Says any event: a value, a list, a table, or a line of a section's log.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_add(
    capture: Option<&outcap_capture>,
    event: outcap_event,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || event.say(core(capture)?))
}

/// Starts a command inside `parent`, or with 0 at the top, and gives its number. It needs no end.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_command(
    capture: Option<&outcap_capture>,
    parent: u64,
    name: outcap_str,
    out: Option<&mut MaybeUninit<u64>>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    give(out, error, || Ok(core(capture)?.lock().begin(CommandId(parent), name.text("name")?).0))
}

/// Gives the number of the newest command called `name`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_find(
    capture: Option<&outcap_capture>,
    name: outcap_str,
    out: Option<&mut MaybeUninit<u64>>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    give(out, error, || Ok(core(capture)?.lock().find(name.text("name")?)?.0))
}

/// Drops `command`, the commands inside it and all that they said, or with 0 every event.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_release(
    capture: Option<&outcap_capture>,
    command: u64,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || core(capture).map(|core| core.lock().release(CommandId(command))))
}

/// Gives a view of `command` and the commands inside it, or with 0 of the whole log: `text` (if
/// `view` is empty), `grouped`, `simple`, `markdown`, `json`, `jsonl` or `yaml`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_render(
    capture: Option<&outcap_capture>,
    command: u64,
    view: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let view = match view.text("view")? {
            "" => View::default(),
            name => name.parse()?,
        };
        core(capture)?.lock().render(CommandId(command), view).map(Into::into)
    })
}

/// Fits the text view of `command`, or with 0 of the whole log.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_fit(
    capture: Option<&outcap_capture>,
    command: u64,
    options: outcap_str,
    out: Out<'_, outcap_reply>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        outcap::fit::capture(&core(capture)?.lock(), CommandId(command), &options.options()?)
            .map(outcap_reply::new)
    })
}

/// Makes the section `title` if it is new, and sets its description unless that is empty.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_section(
    capture: Option<&outcap_capture>,
    title: outcap_str,
    description: outcap_str,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    enter(error, || {
        let description = Some(description.text("description")?).filter(|text| !text.is_empty());
        core(capture)?.lock().open_section(title.text("title")?, description);
        Ok(())
    })
}

/// Gives a JSON list with the `title` and `description` of each section, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_sections(
    capture: Option<&outcap_capture>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Ok(core(capture)?.lock().sections_json().into()))
}

/// Gives the lines of a section. Unless `cursor` is NULL, it takes the value of the option `cursor`
/// that gives only what comes after them.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_read_section(
    capture: Option<&outcap_capture>,
    title: outcap_str,
    options: outcap_str,
    cursor: Option<&mut MaybeUninit<u64>>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let SectionOptions { cursor: after, color } = options.options()?;
        let page = core(capture)?.lock().read_section(title.text("title")?, after, color)?;
        if let Some(cursor) = cursor {
            cursor.write(page.cursor);
        }
        Ok(page.text.into())
    })
}

/// Makes the capture of one call whose output is wanted as data. It shows nothing, and has the
/// other settings and the secrets of `outer`, which may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_execute(
    outer: Option<&outcap_capture>,
    options: outcap_str,
    out: Out<'_, outcap_capture>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let outer = outer.map(|outer| outer.core.lock());
        let (execution, log) = Execution::start(&options.options()?, outer.as_deref())?;
        Ok(outcap_capture { core: Arc::new(log.into()), execution: Some(execution) })
    })
}

/// Empties a capture made by `outcap_capture_execute`, and gives `{"success":…,"error":…,"data":…}`.
/// `failure` is the JSON of the call's error, or empty if it succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_result(
    capture: Option<&outcap_capture>,
    failure: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let outcap_capture { core, execution } = required("capture", capture)?;
        let execution = execution
            .ok_or_else(|| codes::invalid_argument("capture", "made by outcap_capture_execute"))?;
        let failure = Some(failure.text("failure")?).filter(|text| !text.is_empty());
        let failure = failure.map(json::compact).transpose()?;
        execution
            .finish(&mut core.lock(), None, failure.as_deref().map(Payload::Json))
            .map(Into::into)
    })
}

/// Frees a capture.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_capture_free(capture: Option<Box<outcap_capture>>) {
    free(capture);
}
