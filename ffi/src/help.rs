//! The help model.

use outcap::help::{Command, standard_flags_json};

use crate::boundary::{Out, free, outcap_status, outcap_str, produce, required};
use crate::results::{outcap_buffer, outcap_error};

/// A checked description of a command.
pub struct outcap_help(Command);

/// Reads a command in the shape of `--help-json`. Its subcommands may be whole commands.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_help_new(
    json: outcap_str,
    out: Out<'_, outcap_help>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Command::from_json(json.text("json")?).map(outcap_help))
}

/// Gives what `--help-json` prints.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_help_json(
    help: Option<&outcap_help>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Ok(required("help", help)?.0.to_json().into()))
}

/// Gives a JSON list with an MCP tool definition for each command that has no subcommands.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_help_tools(
    help: Option<&outcap_help>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || Ok(required("help", help)?.0.tools_json().into()))
}

/// Gives a JSON list of the words that run `tool` with the JSON object `arguments`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_help_argv(
    help: Option<&outcap_help>,
    tool: outcap_str,
    arguments: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let argv =
            required("help", help)?.0.argv(tool.text("tool")?, arguments.text("arguments")?)?;
        Ok(serde_json::json!(argv).to_string().into())
    })
}

/// Frees a help model.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_help_free(help: Option<Box<outcap_help>>) {
    free(help);
}

/// Gives a JSON list of the flags for an adapter to add, each with its `role`. `taken` is a JSON
/// list of the host's own flags as typed, such as `["-o"]`.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_standard_flags(
    taken: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || standard_flags_json(taken.text("taken")?).map(Into::into))
}
