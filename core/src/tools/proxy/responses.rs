//! What becomes of a line of the server.

use std::borrow::Cow;

use super::lookup::Held;
use super::{Call, Moves, Pending, Proxy, batches, frames, work};
use crate::tools::node::{Node, Shape, splice};

/// How much of a stray print is repeated on stderr.
const STRAY_BYTES: usize = 4096;

/// How many tasks are remembered, so that their results are bounded as their tools' are.
const MAX_TASKS: usize = 4096;

impl Proxy {
    pub(super) fn response(&mut self, line: Cow<[u8]>, moves: &mut Moves) {
        let text = frames::text(&line);
        let Some(message) = frames::message(&text) else { return self.stray(&line, &text, moves) };
        let Some(id) = frames::answered(&message) else {
            return moves.to_client.extend(&*self.masked(&line, &text, &message));
        };
        if self.lookup.is_answer(&id) && !self.pending.contains_key(&id) {
            if !self.lookup.next_page(&self.tools, message.get("result"), moves) {
                self.release(moves);
            }
            return;
        }
        let (call, is_task) = match (self.pending.remove(&id), message.get("result")) {
            (Some(Pending::List), Some(result)) => {
                return match self.tools.list(result.text, Some(&*self.sections)) {
                    Ok(list) => {
                        moves.to_client.extend(splice(&text, vec![(result, &list)]).bytes())
                    }
                    Err(_) => moves.to_client.extend(&*line),
                };
            }
            (Some(Pending::Call(call)), Some(result)) => {
                self.note_task(result, &call);
                (call, false)
            }
            (Some(Pending::Task(call)), Some(result)) => (call, result.get("result").is_some()),
            // Nobody waits for the answer to a cancelled request, and a large one may choke a client.
            (None, Some(_)) if line.len() > self.tools.limit => return,
            _ => return moves.to_client.extend(&*self.masked(&line, &text, &message)),
        };
        if call.arguments.is_empty() && self.tools.passes(&call.tool, line.len()) {
            return moves.to_client.extend(&*line);
        }
        drop(message);
        drop(text);
        let meta = call.meta.clone();
        let work = work::bound(self.tools.clone(), call, line.into_owned(), is_task);
        let work = self.working.add(id.clone(), None, work);
        match self.tools.is_listed() {
            true => moves.work.push(work),
            false => self.lookup.hold(id, Held::Work(work), meta, moves),
        }
    }

    /// `line`, without the secrets in what it reports: an error, a log message or progress. The
    /// rest of a message may be a handle that the client sends back.
    fn masked<'l>(&mut self, line: &'l [u8], text: &str, message: &Node) -> Cow<'l, [u8]> {
        let report = match message.string_at("method").as_deref() {
            Some("notifications/message") => message.at(&["params", "data"]),
            Some("notifications/progress") => message.at(&["params", "message"]),
            _ => message.get("error"),
        };
        match report.map(|report| (report, self.secrets.mask_json(report.text))) {
            Some((report, Cow::Owned(masked))) => {
                splice(text, vec![(report, &masked)]).into_bytes().into()
            }
            _ => line.into(),
        }
    }

    fn note_task(&mut self, result: &Node, call: &Call) {
        let task = result.get("task").and_then(|task| Node::parse(task.text, Shape::FLAT).ok());
        if let Some(id) = task.as_ref().unwrap_or(result).get("taskId") {
            if self.tasks.len() == MAX_TASKS {
                self.tasks.clear();
            }
            self.tasks.insert(frames::key(id), call.clone());
        }
    }

    /// Keeps a line that is not a message from the client, and saves a message that it runs into.
    fn stray(&mut self, line: &[u8], text: &str, moves: &mut Moves) {
        if let Some(batch) = batches::split(text) {
            return batch
                .into_iter()
                .for_each(|line| self.response(line.into_bytes().into(), moves));
        }
        let (print, message) = line.split_at(frames::message_start(line).unwrap_or(line.len()));
        let print = print.strip_prefix("\u{feff}".as_bytes()).unwrap_or(print).trim_ascii_end();
        if !print.is_empty() {
            self.strays.push(&[print, b"\n"].concat());
            let print = String::from_utf8_lossy(print);
            let print = self.secrets.mask(&print);
            let shown = &print[..print.floor_char_boundary(STRAY_BYTES)];
            moves
                .log
                .extend(format!("outcap-mcp: kept a stray print off stdout: {shown}\n").bytes());
        }
        if !message.is_empty() {
            self.response(message.into(), moves);
        }
    }
}
