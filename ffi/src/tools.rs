//! The MCP tools, as the JSON text of the protocol.

use std::mem::MaybeUninit;
use std::sync::Arc;

use outcap::capture::Capture;
use outcap::tools::{Route, Sections, Tools};

use crate::boundary::{Out, free, outcap_status, outcap_str, produce, quietly, required};
use crate::capture::outcap_capture;
use crate::results::{outcap_buffer, outcap_error};
use crate::run::outcap_cancel;

/// What one MCP server gets from outcap: the retrieval tools, and bounds on its own tools' results.
pub struct outcap_tools {
    core: Tools,
    sections: Option<Arc<Capture>>,
}

impl outcap_tools {
    fn sections(&self) -> Option<&dyn Sections> {
        self.sections.as_deref().map(|capture| capture as _)
    }
}

/// Makes a server's tools. `sections` is the capture that `get_section_logs` reads, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_new(
    sections: Option<&outcap_capture>,
    options: outcap_str,
    out: Out<'_, outcap_tools>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let sections = sections.map(|capture| capture.core.clone());
        Ok(outcap_tools { core: Tools::new(options.options()?)?, sections })
    })
}

/// Gives a JSON list of the definitions of the five retrieval tools.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_definitions(
    tools: Option<&outcap_tools>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        required("tools", tools).map(|tools| tools.core.definitions(tools.sections()).into())
    })
}

/// Gives the `tools/call` result of one of the five. A tool that fails gives a result with `isError`.
/// `cancel` ends a query, and may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_call(
    tools: Option<&outcap_tools>,
    name: outcap_str,
    arguments: outcap_str,
    cancel: Option<&outcap_cancel>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let (tools, arguments) = (required("tools", tools)?, arguments.text("arguments")?);
        tools
            .core
            .call(name.text("name")?, arguments, tools.sections(), cancel.map(|it| &it.0))
            .map(Into::into)
    })
}

/// Rewrites one page of the server's `tools/list` result. The last page gains the retrieval tools,
/// under a prefix if the server has tools of their names.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_list(
    tools: Option<&outcap_tools>,
    result: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let tools = required("tools", tools)?;
        tools.core.list(result.text("result")?, tools.sections()).map(Into::into)
    })
}

/// Whether the last page has been given to `outcap_tools_list`. If a client calls a tool first, list
/// the tools yourself: clashes of names and record options depend on it.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_is_listed(tools: Option<&outcap_tools>) -> bool {
    quietly(|| tools.is_some_and(|tools| tools.core.is_listed()))
}

/// Takes any `tools/call` before the server does. If `*is_answered`, it gives the result to send.
/// Otherwise it gives the arguments for the server's tool, whose result goes to `outcap_tools_bound`.
/// `cancel` ends a query, and may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_intercept(
    tools: Option<&outcap_tools>,
    name: outcap_str,
    arguments: outcap_str,
    cancel: Option<&outcap_cancel>,
    is_answered: Option<&mut MaybeUninit<bool>>,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let (tools, is_answered) =
            (required("tools", tools)?, required("is_answered", is_answered)?);
        let (core, name, arguments) =
            (&tools.core, name.text("name")?, arguments.text("arguments")?);
        // We cannot ask the server for its list, so we go by the names that have been seen.
        core.assume_listed();
        let answer = match core.route(name) {
            Route::Own => {
                Some(core.call(name, arguments, tools.sections(), cancel.map(|it| &it.0))?)
            }
            Route::Records => core.refusal(name, arguments),
            Route::Server | Route::Unknown => None,
        };
        is_answered.write(answer.is_some());
        Ok(answer.unwrap_or_else(|| core.forwarded(name, arguments)).into())
    })
}

/// Gives what to send in place of the `result` that the server's tool gave for the client's
/// `arguments`, or nothing if it is to go as it is. `prints` is what the tool printed, or empty.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_bound(
    tools: Option<&outcap_tools>,
    name: outcap_str,
    arguments: outcap_str,
    result: outcap_str,
    prints: outcap_str,
    out: Out<'_, outcap_buffer>,
    error: Out<'_, outcap_error>,
) -> outcap_status {
    produce(out, error, || {
        let (core, name) = (&required("tools", tools)?.core, name.text("name")?);
        let (result, prints) = (result.text("result")?, prints.text("prints")?);
        if prints.is_empty() && core.route(name) == Route::Server && core.passes(name, result.len())
        {
            return Ok(String::new().into());
        }
        Ok(core
            .bound(name, arguments.text("arguments")?, result, prints)?
            .unwrap_or_default()
            .into())
    })
}

/// Frees a server's tools.
#[unsafe(no_mangle)]
pub extern "C" fn outcap_tools_free(tools: Option<Box<outcap_tools>>) {
    free(tools);
}
