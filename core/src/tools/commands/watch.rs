//! Commands that run as long as the server, each on a thread that feeds its section.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::config::Watched;
use crate::capture::{Capture, CommandId, Line};
use crate::error::{Result, codes};
use crate::options::variables;
use crate::process::{Cancel, Command, Event, Process};
use crate::text::CleanOptions;
use crate::tools::feed::Feed;

/// The running commands. Dropping them ends their process groups, and waits for that.
pub struct Watches {
    cancel: Cancel,
    threads: Vec<JoinHandle<()>>,
}

impl Watches {
    /// Starts every command. One that fails to start says why in its section.
    pub fn start(all: &[Watched], capture: &Arc<Capture>, clean: &CleanOptions) -> Result<Self> {
        let mut watches = Self { cancel: Cancel::new()?, threads: Vec::new() };
        for watched in all {
            capture.lock().open_section(&watched.section, watched.description.as_deref());
            let source = watched.source.as_deref().unwrap_or_default();
            let feed = || Feed::new(capture, &watched.section, source, clean);
            let (feeds, capture, title) =
                ([feed()?, feed()?], capture.clone(), watched.section.clone());
            let (cwd, env) = (Some(watched.cwd.clone()), variables(watched.env.clone()));
            let cancel = Some(watches.cancel.clone());
            let command = Command { cwd, env, cancel, ..Command::new(&watched.argv) };
            let thread = thread::Builder::new().name("outcap-watch".into()).spawn(move || {
                let verdict = follow(command, feeds).unwrap_or_else(|error| error.message.clone());
                capture.log(
                    CommandId::ROOT,
                    &title,
                    &Line { source: "outcap", ..Line::new(&verdict) },
                );
            });
            watches.threads.push(thread.map_err(|error| codes::internal_error(error.to_string()))?);
        }
        Ok(watches)
    }
}

/// Logs the command's output until it ends, and says how it did.
fn follow(command: Command, mut feeds: [Feed; 2]) -> Result<String> {
    let mut process = Process::start(command)?;
    loop {
        match process.next(None)? {
            Event::Output(stream, bytes) => feeds[stream as usize].push(bytes),
            Event::Idle => {}
            Event::Ended(ending) => {
                feeds.iter_mut().for_each(Feed::finish);
                return Ok(format!("The command has ended. {}", ending.status()));
            }
        }
    }
}

impl Drop for Watches {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
