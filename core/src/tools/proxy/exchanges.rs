//! Carries Streamable HTTP over one stdio connection: each request is an exchange with a response
//! stream of its own.

use std::collections::BTreeMap;

use super::frames;
use crate::error::{Result, codes};
use crate::tools::node::{Node, splice};

const TOKEN: [&str; 3] = ["params", "_meta", "progressToken"];
const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

/// What the client called a request and its progress. On the wire both are the exchange's number,
/// because the clients of a shared server choose the same ids.
struct Names {
    id: String,
    token: Option<String>,
}

/// The body of a POST, ready for the proxy.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Posted {
    /// The line for the server, if any.
    pub line: String,
    /// The exchange that a request opens.
    pub opens: Option<u32>,
    /// The exchange that a cancellation ends.
    pub ends: Option<u32>,
}

/// A message of the server, and where it goes.
#[derive(Debug, PartialEq, Eq)]
pub struct Delivery {
    /// The exchange whose stream it goes on, or `None` for the session's own stream.
    pub exchange: Option<u32>,
    /// The message, on one line.
    pub message: String,
    /// The HTTP status, if nothing has been sent on the stream yet.
    pub status: u16,
    /// Whether the stream ends with it.
    pub is_last: bool,
}

/// The open exchanges with one server.
pub struct Exchanges {
    is_shared: bool,
    latest: u32,
    open: BTreeMap<u32, Names>,
}

impl Exchanges {
    /// A server `is_shared` by all clients in revision 2026-07-28, which has no sessions.
    pub fn new(is_shared: bool) -> Self {
        Self { is_shared, latest: 0, open: BTreeMap::new() }
    }

    /// Takes the body of a POST.
    pub fn post(&mut self, body: &[u8]) -> Result<Posted> {
        // In valid JSON a line break is only ever white space.
        let line = frames::text(body).replace(['\r', '\n'], " ") + "\n";
        let message = frames::message(&line);
        let message =
            message.ok_or_else(|| codes::invalid_argument("body", "one JSON-RPC message"))?;
        match (message.get("id"), message.string_at("method").as_deref()) {
            (Some(id), Some(_)) => {
                self.latest = self.latest.wrapping_add(1);
                let (number, token) = (self.latest.to_string(), message.at(&TOKEN));
                let names =
                    Names { id: id.text.into(), token: token.map(|token| token.text.into()) };
                self.open.insert(self.latest, names);
                let edits = [id].into_iter().chain(token).map(|node| (node, &*number)).collect();
                Ok(Posted { line: splice(&line, edits), opens: Some(self.latest), ends: None })
            }
            (None, Some("notifications/cancelled")) => {
                // Without a session, an id does not say whose request it is.
                let id = message.at(&["params", "requestId"]).filter(|_| !self.is_shared);
                let found = id
                    .and_then(|id| Some((id, *self.open.iter().find(|it| it.1.id == id.text)?.0)));
                let Some((id, number)) = found else { return Ok(Posted::default()) };
                self.open.remove(&number);
                let line = splice(&line, vec![(id, &number.to_string())]);
                Ok(Posted { line, opens: None, ends: Some(number) })
            }
            _ => Ok(Posted { line: line.clone(), ..Posted::default() }),
        }
    }

    /// Takes the closing of an exchange's stream, and gives the line that cancels its request, if it
    /// is still open. No stream can be resumed, so nobody could get the answer.
    pub fn abandon(&mut self, exchange: u32) -> Option<String> {
        self.open.remove(&exchange)?;
        let params = format!(r#"{{"requestId":{exchange}}}"#);
        Some(format!(
            "{{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{params}}}\n"
        ))
    }

    /// Finds the stream for each of the proxy's messages to the client.
    pub fn deliver(&mut self, lines: &[u8]) -> Vec<Delivery> {
        frames::text(lines)
            .lines()
            .filter_map(|line| self.route(&line.replace('\r', " ")))
            .collect()
    }

    fn route(&mut self, line: &str) -> Option<Delivery> {
        let message = frames::message(line)?;
        let is_last = message.get("method").is_none();
        let subscription =
            ["params", "result"].iter().find_map(|it| message.at(&[it, "_meta", SUBSCRIPTION_KEY]));
        let (id, token) =
            (message.get("id").filter(|_| is_last), message.at(&["params", "progressToken"]));
        let number = |node: &Node| node.text.parse::<u32>().ok();
        let (exchange, line) = match id.or(token).or(subscription) {
            Some(link) => {
                let (exchange, names) = self.open.get_key_value(&number(link)?)?;
                let mut edits: Vec<_> =
                    id.into_iter().chain(subscription).map(|it| (it, &*names.id)).collect();
                edits.extend(token.zip(names.token.as_deref()));
                (Some(*exchange), splice(line, edits))
            }
            // A message that names no request must not reach another client.
            None if is_last || self.is_shared && self.open.len() != 1 => return None,
            None => (self.open.keys().next_back().copied(), line.to_owned()),
        };
        if is_last {
            self.open.remove(&exchange?);
        }
        // Revision 2026-07-28 gives these errors a status: no such method, no such version, and a
        // capability that the client lacks.
        let status =
            match message.at(&["error", "code"]).filter(|_| self.is_shared).map(|it| it.text) {
                Some("-32601") => 404,
                Some("-32021" | "-32022") => 400,
                _ => 200,
            };
        Some(Delivery { exchange, message: line, status, is_last })
    }
}
