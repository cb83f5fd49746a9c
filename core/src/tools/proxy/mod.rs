//! Stands between a client and another stdio server. The host moves the bytes; a message that needs
//! no change goes on as the very bytes that came.

mod exchanges;
mod frames;
mod lookup;
mod work;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use exchanges::{Delivery, Exchanges, Posted};
pub use work::Work;

use super::feed::{self, Feed};
use super::node::{Node, Shape, quoted, splice};
use super::{Route, Tools, compose};
use crate::capture::Capture;
use crate::error::{Error, Result, codes};
use crate::process::Shown;
use crate::sys::stream::Stream;
use crate::text::Masker;
use frames::{Line, Lines, MAX_FRAME_BYTES};
use lookup::{Held, Lookup};
use work::Working;

/// The section that holds what the server prints.
const SECTION: &str = "server";

/// How much of the end of that section explains a crash.
const LAST_WORDS_BYTES: usize = 400;

/// How much of a stray print is repeated on stderr.
const STRAY_BYTES: usize = 4096;

/// How many tasks are remembered, so that their results are bounded as their tools' are.
const MAX_TASKS: usize = 4096;

/// What the host must do next.
#[derive(Default)]
pub struct Moves {
    /// Whole messages for the client.
    pub to_client: Vec<u8>,
    /// Whole messages for the server's stdin.
    pub to_server: Vec<u8>,
    /// Text for the host's stderr.
    pub log: Vec<u8>,
    /// Slow work, to run beside the relay.
    pub work: Vec<Work>,
    /// When to call [`Proxy::wake`].
    pub wake_after: Option<Duration>,
}

/// A request that the server has not answered.
#[derive(Clone)]
enum Pending {
    List,
    Call(Call),
    /// `tasks/result` or `tasks/get`, for the task that this call began.
    Task(Call),
    Other,
}

#[derive(Clone, Default)]
struct Call {
    tool: String,
    /// The arguments, if they may hold record options.
    arguments: String,
    /// The `_meta` that a request of our own would need, until the server's tools are known.
    meta: Option<String>,
}

/// One connection to one server.
pub struct Proxy {
    tools: Arc<Tools>,
    program: String,
    sections: Arc<Capture>,
    stderr: Feed,
    strays: Feed,
    /// Masks what is repeated on the host's stderr.
    shown: Shown,
    secrets: Masker,
    client: Lines,
    server: Lines,
    pending: HashMap<String, Pending>,
    tasks: HashMap<String, Call>,
    lookup: Lookup,
    working: Working,
}

impl Proxy {
    /// A proxy for the server that the host started as `program`.
    pub fn new(tools: Arc<Tools>, program: &str) -> Result<Self> {
        let sections = feed::sections();
        sections.lock().open_section(SECTION, Some("What the server has logged"));
        let feed = |source| Feed::new(&sections, SECTION, source, &tools.options.fit.clean);
        Ok(Self {
            stderr: feed("stderr")?,
            strays: feed("stdout")?,
            shown: Shown::new(&tools.options.fit.clean)?,
            secrets: Masker::new(&tools.options.fit.clean.secrets),
            tools,
            program: program.into(),
            sections,
            client: Lines::new(MAX_FRAME_BYTES),
            server: Lines::new(MAX_FRAME_BYTES),
            pending: HashMap::new(),
            tasks: HashMap::new(),
            lookup: Lookup::default(),
            working: Working::default(),
        })
    }

    /// Takes the next bytes of the client, cut anywhere.
    pub fn client_wrote(&mut self, mut bytes: &[u8]) -> Moves {
        let mut moves = Moves::default();
        while let Some(line) = self.client.next(&mut bytes) {
            match line {
                Line::Whole(line) => self.request(&line, &mut moves),
                Line::Ends(_) => moves.report(&codes::message_too_large(MAX_FRAME_BYTES)),
            }
        }
        moves
    }

    /// Takes the end of the client's input. The host then closes the server's stdin.
    pub fn client_ended(&mut self) -> Moves {
        let mut moves = self.client_wrote(if self.client.is_open() { b"\n" } else { b"" });
        self.release(&mut moves);
        moves
    }

    /// Stops waiting for the server's list of tools.
    pub fn wake(&mut self) -> Moves {
        let mut moves = Moves::default();
        self.release(&mut moves);
        moves
    }

    /// Takes the next bytes of the server's stdout, cut anywhere.
    pub fn server_wrote(&mut self, mut bytes: &[u8]) -> Moves {
        let mut moves = Moves::default();
        while let Some(line) = self.server.next(&mut bytes) {
            match line {
                Line::Whole(line) => self.response(line, &mut moves),
                Line::Ends(ends) => {
                    let error = codes::message_too_large(MAX_FRAME_BYTES);
                    let lost = self.pending.extract_if(|id, _| frames::names_id(&ends, id));
                    lost.for_each(|(id, _)| moves.fail(&id, &compose::error_text(&error)));
                    moves.report(&error);
                }
            }
        }
        moves
    }

    /// Takes the next bytes of the server's stderr.
    pub fn server_logged(&mut self, bytes: &[u8]) -> Moves {
        self.stderr.push(bytes);
        Moves { log: self.shown.feed(Stream::Stderr, bytes.into()).into(), ..Moves::default() }
    }

    /// Takes the server's end, and answers each request that it left open. With neither an exit
    /// `code` nor a `signal`, it never started, for the reason `failure`.
    pub fn server_ended(
        &mut self,
        code: Option<i32>,
        signal: Option<&str>,
        failure: &str,
    ) -> Moves {
        let mut moves = self.server_wrote(if self.server.is_open() { b"\n" } else { b"" });
        self.release(&mut moves);
        self.stderr.finish();
        moves.log.extend(self.shown.finish().concat());
        let ending = match (code, signal) {
            (Some(code), _) => format!("exited with code {code}"),
            (None, Some(signal)) => format!("was killed by {signal}"),
            (None, None) => format!("did not start: {failure}"),
        };
        let error = codes::server_exited(&*self.program, ending);
        let log = self.sections.lock().read_section(SECTION, 0, false).map(|page| page.text);
        let mut message = compose::error_text(&error);
        if let Some(log) = log.ok().filter(|log| !log.is_empty()) {
            let tail = &log[log.ceil_char_boundary(log.len().saturating_sub(LAST_WORDS_BYTES))..];
            message = format!("{message}Its log ends:\n{tail}");
        }
        if code != Some(0) || !self.pending.is_empty() {
            moves.report(&error);
        }
        self.pending.drain().for_each(|(id, _)| moves.fail(&id, &message));
        moves
    }

    fn request(&mut self, line: &[u8], moves: &mut Moves) {
        let text = frames::text(line);
        let message = frames::message(&text);
        let Some((message, method)) =
            message.and_then(|it| it.string_at("method").map(|method| (it, method)))
        else {
            return moves.to_server.extend(line);
        };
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
                let (tools, sections, given) =
                    (self.tools.clone(), self.sections.clone(), given.to_owned());
                let (key, id) = (frames::key(id), id.text.to_owned());
                return moves.work.push(self.working.add(key, move || {
                    let result = tools.call(&call.tool, &given, Some(&*sections))?;
                    Ok(own_response(&id, &result, is_modern))
                }));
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

    fn response(&mut self, line: Cow<[u8]>, moves: &mut Moves) {
        let text = frames::text(&line);
        let Some(message) = frames::message(&text) else { return self.stray(&line, &text, moves) };
        let id = message.get("id").filter(|_| message.get("method").is_none()).map(frames::key);
        let Some(id) = id else {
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
        let work = self.working.add(id.clone(), work);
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
        if frames::is_opaque(text) {
            return moves.to_client.extend(line);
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

    /// Goes on with what waited for the server's list of tools.
    fn release(&mut self, moves: &mut Moves) {
        self.tools.assume_listed();
        for held in self.lookup.take() {
            match held {
                Held::Call(line) => self.request(&line, moves),
                Held::Work(work) => moves.work.push(work),
            }
        }
    }
}

impl Moves {
    fn report(&mut self, error: &Error) {
        self.log.extend(format!("outcap-mcp: {error}\n").bytes());
    }

    fn fail(&mut self, id: &str, message: &str) {
        self.to_client.extend(error_response(id, message));
    }
}

fn error_response(id: &str, message: &str) -> Vec<u8> {
    let error = format!(r#"{{"code":-32603,"message":{}}}"#, quoted(message.trim_end()));
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"error\":{error}}}\n").into()
}

fn own_response(id: &str, result: &str, is_modern: bool) -> Vec<u8> {
    let kind = if is_modern { r#""resultType":"complete","# } else { "" };
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{{{kind}{}}}\n", &result[1..]).into()
}
