//! What becomes of a line of the client.

use std::sync::Arc;

use super::lookup::{self, Held};
use super::{Call, Moves, Pending, Proxy, batches, frames};
use crate::tools::Route;
use crate::tools::node::{Node, splice};

impl Proxy {
    pub(super) fn request(&mut self, line: &[u8], moves: &mut Moves) {
        let text = frames::text(line);
        let Some(message) = frames::message(&text) else {
            let Some(batch) = batches::split(&text) else { return moves.to_server.extend(line) };
            self.working.batches(|it| it.expect(&batch));
            return batch.iter().for_each(|line| self.request(line.as_bytes(), moves));
        };
        let Some(method) = message.string_at("method") else { return moves.to_server.extend(line) };
        let pending = match (message.get("id"), &*method) {
            (Some(id), "tools/call") => return self.call(line, &text, &message, id, moves),
            (Some(_), "tools/list") => Pending::List,
            (Some(_), "tasks/result" | "tasks/get") => {
                let task = message.at(&["params", "taskId"]).map(frames::key);
                task.and_then(|task| self.tasks.get(&task).cloned())
                    .map_or(Pending::Other, Pending::Task)
            }
            (None, "notifications/cancelled") => {
                if let Some(id) = message.at(&["params", "requestId"]).map(frames::key) {
                    self.pending.remove(&id);
                    if self.working.cancel(&id) | self.lookup.cancel(&id) {
                        return;
                    }
                }
                Pending::Other
            }
            _ => Pending::Other,
        };
        self.pending.extend(message.get("id").map(|id| (frames::key(id), pending)));
        moves.to_server.extend(line);
    }

    fn call(&mut self, line: &[u8], text: &str, message: &Node, id: &Node, moves: &mut Moves) {
        let tool = message.at(&["params", "name"]).and_then(Node::string).unwrap_or_default();
        let (arguments, meta) =
            (message.at(&["params", "arguments"]), message.at(&["params", "_meta"]));
        let given = arguments.map_or("", |arguments| arguments.text);
        let is_modern = meta.is_some_and(|meta| meta.get(lookup::VERSION_KEY).is_some());
        let meta = meta.filter(|_| !self.tools.is_listed()).map(lookup::envelope);
        let mut call = Call { tool: tool.into(), arguments: String::new(), meta };
        match (self.tools.route(&call.tool), arguments) {
            (Route::Unknown, _) => {
                return self.lookup.hold(
                    frames::key(id),
                    Held::Call(line.to_vec()),
                    call.meta,
                    moves,
                );
            }
            (Route::Own, _) => {
                let (key, id) = (frames::key(id), id.text.to_owned());
                let own = self.tools.prepare(&call.tool, given, Some(self.sections.clone()));
                let own = own.map(Arc::new);
                let cancellable = own.as_ref().ok().cloned();
                let respond = move || Ok(own_response(&id, &own?.run(), is_modern));
                return moves.work.push(self.working.add(key, cancellable, respond));
            }
            (Route::Records, Some(arguments)) => {
                if let Some(refusal) = self.tools.refusal(&call.tool, given) {
                    return moves.to_client.extend(own_response(id.text, &refusal, is_modern));
                }
                let forwarded = self.tools.forwarded(&call.tool, given);
                moves.to_server.extend(splice(text, vec![(arguments, &forwarded)]).bytes());
                call.arguments = given.to_owned();
            }
            _ => moves.to_server.extend(line),
        }
        self.pending.insert(frames::key(id), Pending::Call(call));
    }
}

fn own_response(id: &str, result: &str, is_modern: bool) -> Vec<u8> {
    let kind = if is_modern { r#""resultType":"complete","# } else { "" };
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{{{kind}{}}}\n", &result[1..]).into()
}
