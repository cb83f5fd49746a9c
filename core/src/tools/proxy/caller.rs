//! The client that the HTTP API is to the other server. It offers that server nothing.

use serde_json::json;

use super::frames;
use crate::error::{Result, codes};
use crate::tools::http::command_failure;
use crate::tools::node::quoted;

/// What follows the answer to [`initialize`].
pub const INITIALIZED: &str = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;

/// The first request, of a client called `name`.
pub fn initialize(name: &str) -> String {
    let info = json!({ "name": name, "version": crate::VERSION });
    let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info });
    request("initialize", &params.to_string())
}

/// The request for a page of tools.
pub fn list(cursor: Option<&str>) -> String {
    request("tools/list", &cursor.map_or(json!({}), |it| json!({ "cursor": it })).to_string())
}

/// The request that calls `tool`.
pub fn call(tool: &str, arguments: &str) -> String {
    request("tools/call", &format!(r#"{{"name":{},"arguments":{arguments}}}"#, quoted(tool)))
}

/// [`Exchanges`](super::Exchanges) gives it an id of its own.
fn request(method: &str, params: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":0,"method":"{method}","params":{params}}}"#)
}

/// The answer to a `message` of the server, if that is a request.
pub fn answer(message: &str) -> Option<String> {
    let message = frames::message(message)?;
    let outcome = match &*message.string_at("method")? {
        "ping" => r#""result":{}"#,
        _ => r#""error":{"code":-32601,"message":"Method not found"}"#,
    };
    Some(format!(r#"{{"jsonrpc":"2.0","id":{},{outcome}}}"#, message.get("id")?.text))
}

/// The result in `response`. There is no response if `program` has ended first.
pub fn result(response: Option<&str>, program: &str) -> Result<String> {
    let message = response.and_then(frames::message);
    let message = message.ok_or_else(|| codes::server_exited(program, "has ended"))?;
    let Some(error) = message.get("error") else {
        return Ok(message.get("result").map_or("{}", |result| result.text).into());
    };
    let code = error.get("code").map(|code| code.text);
    let reason = error.string_at("message").filter(|it| !it.trim().is_empty());
    let reason = reason.unwrap_or(error.text.into());
    let mut failure = command_failure(reason.trim_start_matches("Error: "), code == Some("-32602"));
    if reason.contains("Code: SERVER_EXITED") {
        (failure.code, failure.guidance) = ("SERVER_EXITED".into(), String::new());
    }
    Err(failure)
}
