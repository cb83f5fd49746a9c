//! The HTTP API, for lib/http.

use napi_derive::napi;
use outcap::error::codes;
use outcap::tools::http::{self, Endpoint};

use crate::boundary::{enter, options};

/// The gate of one server.
#[napi]
pub struct Api {
    gate: http::Api,
    turn_ms: u64,
}

/// The first line and the headers of a request.
#[napi(object)]
pub struct Head {
    /// Such as `GET`.
    pub method: String,
    /// The path.
    pub path: String,
    /// A header.
    pub host: Option<String>,
    /// A header.
    pub origin: Option<String>,
    /// A header.
    pub authorization: Option<String>,
    /// A header.
    pub content_type: Option<String>,
}

impl Head {
    fn borrowed(&self) -> http::Head<'_> {
        http::Head {
            method: &self.method,
            path: &self.path,
            host: self.host.as_deref(),
            origin: self.origin.as_deref(),
            authorization: self.authorization.as_deref(),
            content_type: self.content_type.as_deref(),
        }
    }
}

#[napi]
impl Api {
    /// Checks the options, and makes a token if one is needed.
    #[napi(constructor)]
    pub fn new(json: Option<String>) -> napi::Result<Self> {
        enter(|| Self::of(&options(json)?))
    }

    pub(super) fn of(options: &http::HandlerOptions) -> outcap::Result<Self> {
        Ok(Self { gate: http::Api::new(&options.api)?, turn_ms: options.turn_ms })
    }

    /// How long a command of a program may keep the next one waiting.
    #[napi]
    pub fn turn_ms(&self) -> u32 {
        super::delay(self.turn_ms)
    }

    /// The token that requests must carry.
    #[napi]
    pub fn token(&self) -> Option<String> {
        self.gate.token().map(Into::into)
    }

    /// What to say once the server listens.
    #[napi]
    pub fn announcement(&self, address: String, port: u16) -> String {
        self.gate.announcement(&address, port)
    }

    /// Throws unless the request may come in.
    #[napi]
    pub fn admit(&self, head: Head) -> napi::Result<()> {
        enter(|| self.gate.admit(&head.borrowed()))
    }
}

/// The largest body of a request to the API.
#[napi]
pub fn max_body_bytes() -> u32 {
    http::MAX_BODY_BYTES as u32
}

/// Throws the error for a body that passed `max_bytes`.
#[napi]
pub fn refuse_body(max_bytes: u32) -> napi::Result<()> {
    enter(|| Err(codes::body_too_large(max_bytes)))
}

/// Throws the error for a command that failed for this reason.
#[napi]
pub fn fail_command(reason: String, is_misuse: bool) -> napi::Result<()> {
    enter(|| Err(http::command_failure(&reason, is_misuse)))
}

/// Throws the error for a command that ended with this code.
#[napi]
pub fn fail_exit(code: i32) -> napi::Result<()> {
    enter(|| Err(http::exit_failure(code)))
}

/// Whether a request executes a tool, as opposed to listing them.
#[napi]
pub fn is_execute(head: Head) -> napi::Result<bool> {
    enter(|| Ok(head.borrowed().endpoint()? == Endpoint::Execute))
}

/// The tool, the arguments and the options in a body.
#[napi]
pub fn read_request(body: &[u8], tools: String) -> napi::Result<Vec<String>> {
    enter(|| http::Request::read(body, &tools).map(|it| vec![it.tool, it.args, it.options]))
}

/// Throws the failure that a `tools/call` result reports.
#[napi]
pub fn check_result(result: String) -> napi::Result<()> {
    enter(|| http::failure_in(&result))
}

/// The response for an error, both in JSON.
#[napi]
pub fn http_refusal(error: String) -> napi::Result<String> {
    enter(|| Ok(http::refusal(&outcap::Error::from_json(&error)?)))
}

/// The status for a command that failed with this code.
#[napi]
pub fn http_status(code: String) -> u16 {
    http::status(&code)
}
