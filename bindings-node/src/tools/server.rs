//! What only `outcap-mcp` needs: its command line, and the proxy.

use std::cell::RefCell;
use std::collections::VecDeque;

use napi::bindgen_prelude::{AsyncTask, Buffer, Object};
use napi::{Either, Env};
use napi_derive::napi;
use outcap::error::codes;
use outcap::tools::{self, Limits, proxy};
use outcap_cli::mcp::Settings;

use super::commands::Commands;
use super::delay;
use super::http::Api;
use crate::boundary::{Job, enter, later};
use crate::run::on_own_thread;

/// What a command line asks for.
#[napi]
pub struct Server(Settings);

/// The settings that JavaScript acts on.
#[napi(object)]
pub struct Plan {
    /// The server's name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// Whether it speaks HTTP.
    pub http: bool,
    /// The address to listen on.
    pub host: String,
    /// The port to listen on.
    pub port: u32,
    /// The other server's command line, or nothing.
    pub upstream: Vec<String>,
    /// How long the other server has to end.
    pub grace_ms: u32,
    /// How long its pipes may outlast it.
    pub drain_ms: u32,
    /// How long an event stream may be silent.
    pub keep_alive_ms: u32,
    /// How long a session may be idle.
    pub session_idle_ms: u32,
    /// How many sessions are kept.
    pub max_sessions: f64,
    /// How many cancellations a session remembers.
    pub max_cancelled: u32,
}

/// Reads a command line. A number is the code to exit with.
#[napi(catch_unwind)]
pub fn read_server(args: Vec<String>) -> Either<Server, u8> {
    let settings = outcap_cli::mcp::settings(args.into_iter().map(Into::into));
    settings.map_or_else(Either::B, |settings| Either::A(Server(settings)))
}

/// Throws the error for a request whose session does not exist, or that names none.
#[napi]
pub fn refuse_session(is_named: bool) -> napi::Result<()> {
    enter(|| Err(if is_named { codes::session_ended() } else { codes::no_session() }))
}

#[napi]
impl Server {
    /// The settings that JavaScript acts on.
    #[napi]
    pub fn plan(&self) -> Plan {
        let Settings { options, config, upstream } = &self.0;
        Plan {
            name: config.name().into(),
            version: outcap::VERSION.into(),
            http: options.http,
            host: options.host.clone(),
            port: options.port as u32,
            upstream: upstream.clone(),
            grace_ms: delay(options.limits.grace_ms),
            drain_ms: Limits::DRAIN_MS,
            keep_alive_ms: Limits::KEEP_ALIVE_MS,
            session_idle_ms: delay(options.limits.session_idle_ms),
            max_sessions: options.limits.max_sessions as f64,
            max_cancelled: Limits::MAX_CANCELLED,
        }
    }

    /// The declared commands. The watched ones start now.
    #[napi]
    pub fn commands(&mut self) -> napi::Result<Commands> {
        let (config, options) = (std::mem::take(&mut self.0.config), &self.0.options);
        enter(|| {
            tools::Commands::declared(config, options.allow_run, options.tools.clone())
                .map(Commands)
        })
    }

    /// The gate for HTTP.
    #[napi]
    pub fn api(&self) -> napi::Result<Api> {
        enter(|| Api::of(&self.0.options.for_handler()))
    }

    /// A proxy for one run of the other server.
    #[napi]
    pub fn proxy(&self) -> napi::Result<Proxy> {
        enter(|| {
            let tools = tools::Tools::new(self.0.options.tools.clone())?;
            let proxy =
                proxy::Proxy::new(tools.into(), self.0.upstream.first().map_or("", |it| it))?;
            Ok(Proxy { proxy: Some(proxy).into(), work: RefCell::default() })
        })
    }
}

/// One connection to the other server. It is spent once the server has ended.
#[napi]
pub struct Proxy {
    // napi holds a method's borrow of `self` until its task is done, so none may be `&mut`.
    proxy: RefCell<Option<proxy::Proxy>>,
    work: RefCell<VecDeque<proxy::Work>>,
}

/// What JavaScript must do next. Whatever is empty is left out.
#[napi(object)]
pub struct Moves {
    /// Bytes for the client.
    pub to_client: Option<Buffer>,
    /// Bytes for the server.
    pub to_server: Option<Buffer>,
    /// Bytes for stderr.
    pub log: Option<Buffer>,
    /// How often to call `work`.
    pub work: Option<u32>,
    /// Milliseconds after which to call `wake`.
    pub wake_after: Option<u32>,
}

#[napi]
impl Proxy {
    fn step(&self, step: impl FnOnce(&mut proxy::Proxy) -> proxy::Moves) -> napi::Result<Moves> {
        let moves = enter(|| Ok(self.proxy.borrow_mut().as_mut().map(step).unwrap_or_default()))?;
        let buffer = |bytes: Vec<u8>| (!bytes.is_empty()).then(|| bytes.into());
        let work = Some(moves.work.len() as u32).filter(|&count| count > 0);
        self.work.borrow_mut().extend(moves.work);
        let [to_client, to_server, log] = [moves.to_client, moves.to_server, moves.log].map(buffer);
        let wake_after = moves.wake_after.map(|wait| wait.as_millis() as u32);
        Ok(Moves { to_client, to_server, log, work, wake_after })
    }

    /// Takes bytes of the client, or their end.
    #[napi]
    pub fn client_wrote(&self, bytes: Option<&[u8]>) -> napi::Result<Moves> {
        self.step(|proxy| match bytes {
            Some(bytes) => proxy.client_wrote(bytes),
            None => proxy.client_ended(),
        })
    }

    /// Ends a wait.
    #[napi]
    pub fn wake(&self) -> napi::Result<Moves> {
        self.step(proxy::Proxy::wake)
    }

    /// Takes bytes of the server's stdout.
    #[napi]
    pub fn server_wrote(&self, bytes: &[u8]) -> napi::Result<Moves> {
        self.step(|proxy| proxy.server_wrote(bytes))
    }

    /// Takes bytes of the server's stderr.
    #[napi]
    pub fn server_logged(&self, bytes: &[u8]) -> napi::Result<Moves> {
        self.step(|proxy| proxy.server_logged(bytes))
    }

    /// Takes the server's end.
    #[napi]
    pub fn server_ended(
        &self,
        code: Option<i32>,
        signal: Option<String>,
        failure: String,
    ) -> napi::Result<Moves> {
        let moves = self.step(|proxy| proxy.server_ended(code, signal.as_deref(), &failure));
        self.proxy.take();
        moves
    }

    /// A promise of the bytes for the client that the next piece of work gives.
    #[napi]
    pub fn work<'env>(
        &self,
        env: &'env Env,
    ) -> napi::Result<Either<Object<'env>, AsyncTask<Job<Buffer>>>> {
        let work = self.work.borrow_mut().pop_front();
        let may_wait = work.as_ref().is_some_and(proxy::Work::may_wait);
        let run = move || Ok(Buffer::from(work.map(proxy::Work::run).unwrap_or_default()));
        if may_wait { on_own_thread(env, run).map(Either::A) } else { Ok(Either::B(later(run))) }
    }
}
