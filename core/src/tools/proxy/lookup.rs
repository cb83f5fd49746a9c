//! Asks the server for its tools, when a client that has not asked needs us to know their names.

use std::time::Duration;

use super::{Moves, Work};
use crate::tools::Tools;
use crate::tools::node::Node;

/// The key of `_meta` that marks a request of revision 2026-07-28 or later.
pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

/// A number, since not every server takes a string, and one that no client's counter reaches.
const ID: &str = "2147483601";

/// A server that answers one request at a time may be busy with a long one.
const PATIENCE: Duration = Duration::from_secs(2);

/// A server whose cursors never end must not keep a call waiting for ever.
const MAX_PAGES: usize = 1000;

/// What waits for the list.
pub enum Held {
    /// A call that has not been passed on.
    Call(Vec<u8>),
    /// A result that has not been bounded.
    Work(Work),
}

/// Our own `tools/list`, and what waits for it.
#[derive(Default)]
pub struct Lookup {
    held: Vec<(String, Held)>,
    meta: Option<String>,
    pages: usize,
}

/// What a request of ours takes over from the `_meta` of the client's.
pub fn envelope(meta: &Node) -> String {
    meta.with(&[("progressToken", None)])
}

impl Lookup {
    pub fn hold(&mut self, id: String, held: Held, meta: Option<String>, moves: &mut Moves) {
        self.held.push((id, held));
        if self.pages == 0 {
            (self.meta, moves.wake_after) = (meta, Some(PATIENCE));
            self.ask(None, moves);
        }
    }

    pub fn is_answer(&self, id: &str) -> bool {
        self.pages > 0 && id == ID
    }

    /// Takes a page of the list, and says whether another has been asked for.
    pub fn next_page(&mut self, tools: &Tools, page: Option<&Node>, moves: &mut Moves) -> bool {
        let page = page.filter(|page| tools.list(page.text, None).is_ok());
        let cursor = page.and_then(|page| page.get("nextCursor"));
        let cursor = cursor.filter(|_| !tools.is_listed() && self.pages < MAX_PAGES);
        cursor.inspect(|cursor| self.ask(Some(cursor.text), moves)).is_some()
    }

    /// Whether the request `id` was waiting.
    pub fn cancel(&mut self, id: &str) -> bool {
        self.held.extract_if(.., |held| held.0 == id).count() > 0
    }

    pub fn take(&mut self) -> Vec<Held> {
        self.held.drain(..).map(|held| held.1).collect()
    }

    fn ask(&mut self, cursor: Option<&str>, moves: &mut Moves) {
        self.pages += 1;
        let cursor = cursor.map(|cursor| format!(r#""cursor":{cursor}"#));
        let meta = self.meta.as_ref().map(|meta| format!(r#""_meta":{meta}"#));
        let params = Vec::from_iter(cursor.into_iter().chain(meta)).join(",");
        let request =
            format!(r#"{{"jsonrpc":"2.0","id":{ID},"method":"tools/list","params":{{{params}}}}}"#);
        moves.to_server.extend(request.bytes().chain(*b"\n"));
    }
}
