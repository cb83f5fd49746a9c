//! Stands between a client and another stdio server. The host moves the bytes; a message that needs
//! no change goes on as the very bytes that came.

mod batches;
pub mod caller;
mod exchanges;
mod frames;
mod lookup;
mod requests;
mod responses;
mod work;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use exchanges::{Delivery, Exchanges, Posted};
pub use work::Work;

use super::feed::{self, Feed};
use super::node::quoted;
use super::{Tools, compose};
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
        self.gathered(moves)
    }

    /// Takes the end of the client's input. The host then closes the server's stdin.
    pub fn client_ended(&mut self) -> Moves {
        let mut moves = self.client_wrote(if self.client.is_open() { b"\n" } else { b"" });
        self.release(&mut moves);
        self.gathered(moves)
    }

    /// Stops waiting for the server's list of tools.
    pub fn wake(&mut self) -> Moves {
        let mut moves = Moves::default();
        self.release(&mut moves);
        self.gathered(moves)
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
        self.gathered(moves)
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
        self.gathered(moves)
    }

    fn gathered(&self, moves: Moves) -> Moves {
        Moves { to_client: self.working.batches(|it| it.gather(moves.to_client)), ..moves }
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
