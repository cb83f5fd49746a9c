//! The proxy over HTTP, for mcp-server/lib/relay.js.

use napi_derive::napi;
use outcap::error::codes;
use outcap::tools::proxy::{self, caller};

use crate::boundary::enter;

/// The open HTTP exchanges with one run of the other server.
#[napi]
pub struct Exchanges(proxy::Exchanges);

/// The body of a POST, ready for the proxy.
#[napi(object)]
pub struct Posted {
    /// The line for the server.
    pub line: String,
    /// The exchange that it opens.
    pub opens: Option<u32>,
    /// The exchange that it ends.
    pub ends: Option<u32>,
}

/// A message of the server, and where it goes.
#[napi(object)]
pub struct Delivery {
    /// Its exchange, unless it is for the session's own stream.
    pub exchange: Option<u32>,
    /// The message.
    pub message: String,
    /// The status, if nothing has been sent yet.
    pub status: u16,
    /// Whether the stream ends with it.
    pub is_last: bool,
}

#[napi]
impl Exchanges {
    /// `is_shared` tells a server for all clients from that of one session.
    #[napi(constructor)]
    pub fn new(is_shared: bool) -> Self {
        Self(proxy::Exchanges::new(is_shared))
    }

    /// Takes the body of a POST.
    #[napi]
    pub fn post(&mut self, body: &[u8]) -> napi::Result<Posted> {
        let proxy::Posted { line, opens, ends } = enter(|| self.0.post(body))?;
        Ok(Posted { line, opens, ends })
    }

    /// The line that cancels an exchange whose client has gone.
    #[napi]
    pub fn abandon(&mut self, exchange: u32) -> Option<String> {
        self.0.abandon(exchange)
    }

    /// Finds the stream for each message.
    #[napi(catch_unwind)]
    pub fn deliver(&mut self, lines: &[u8]) -> Vec<Delivery> {
        let convert = |proxy::Delivery { exchange, message, status, is_last }| Delivery {
            exchange,
            message,
            status,
            is_last,
        };
        self.0.deliver(lines).into_iter().map(convert).collect()
    }
}

/// Throws the error for a method that Streamable HTTP does not use.
#[napi]
pub fn refuse_method(method: String) -> napi::Result<()> {
    enter(|| Err(codes::method_not_allowed(method, "GET, POST, DELETE")))
}

/// The API's first request to the other server, and what follows its answer.
#[napi]
pub fn greeting(name: String) -> Vec<String> {
    vec![caller::initialize(&name), caller::INITIALIZED.into()]
}

/// The API's request for a page of tools.
#[napi]
pub fn list_request(cursor: Option<String>) -> String {
    caller::list(cursor.as_deref())
}

/// The API's request for a call.
#[napi]
pub fn call_request(tool: String, arguments: String) -> String {
    caller::call(&tool, &arguments)
}

/// The API's answer to a message, if that is a request.
#[napi(catch_unwind)]
pub fn answer_to(message: String) -> Option<String> {
    caller::answer(&message)
}

/// The result in a response of `program`. It throws an error, or the lack of a response.
#[napi]
pub fn result_in(response: Option<String>, program: String) -> napi::Result<String> {
    enter(|| caller::result(response.as_deref(), &program))
}
