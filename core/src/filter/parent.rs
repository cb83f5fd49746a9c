//! Starts the child that runs a filter, and reads how it went.

use std::ffi::OsString;
use std::fs::File;
use std::time::{Duration, Instant};

use once_cell::race::OnceBox;

use super::{Answer, Request, SUBCOMMAND};
use crate::error::{Error, Result, codes};
use crate::process::{Cancel, Command, Ending, Event, Exit, Input, Process, Stop, signal_name};
use crate::sys::library::installed_command;
use crate::sys::stream::Stream;

/// Far more than any filter needs, and less than systems allow one argument.
const MAX_FILTER_BYTES: usize = 64 << 10;
/// How much of the child's stderr is kept.
const MAX_COMPLAINT_BYTES: usize = 256 << 10;

static COMMAND: OnceBox<Command> = OnceBox::new();

/// Says how this process starts the `outcap` command, such as through its own interpreter. Only the
/// first call counts. Without one, it is the one installed with the shared C library, or on `PATH`.
pub fn set_command(command: Command) {
    let _ = COMMAND.set(command.into());
}

/// A filter that is running. Dropping it kills the child.
pub struct Filter {
    process: Process,
    program: OsString,
    timeout_ms: u64,
    /// The start of stdout, until it has named the answer.
    first_line: Vec<u8>,
    answer: Option<Answer>,
    stderr: Vec<u8>,
}

/// How far a [`Filter`] has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Running,
    Done,
}

impl Filter {
    pub fn start(request: &Request, data: File, cancel: Option<Cancel>) -> Result<Self> {
        let argument = serde_json::to_string(request).expect("a request holds plain values");
        if argument.len() > MAX_FILTER_BYTES {
            return Err(codes::invalid_argument("filter", "shorter than 64 KiB"));
        }
        let installed = || Command::new([installed_command().unwrap_or("outcap".into())]);
        let mut command = COMMAND.get().cloned().unwrap_or_else(installed);
        let program = command.argv.first().cloned().unwrap_or_default();
        command.argv.extend([SUBCOMMAND.into(), argument.into()]);
        let (input, timeout_ms) = (Input::File(data.into()), request.timeout_ms);
        let timeout = Some(Duration::from_millis(timeout_ms));
        let process = Process::start(Command { input, timeout, cancel, ..command });
        let unavailable = |error: Error| match &*error.code {
            // The host is out of descriptors or processes, which no installation would mend.
            "RUN_FAILED" => error,
            _ => codes::filter_unavailable(program.to_string_lossy(), error.to_string()),
        };
        let process = process.map_err(unavailable)?;
        Ok(Self { process, program, timeout_ms, first_line: vec![], answer: None, stderr: vec![] })
    }

    /// Passes the child's JSON to `take`, until it ends, the time is `until`, or a signal comes.
    /// `take` is called at least once for a filter that succeeds.
    pub fn step(
        &mut self,
        until: Option<Instant>,
        mut take: impl FnMut(Answer, &[u8]) -> Result<()>,
    ) -> Result<Progress> {
        loop {
            match self.process.next(until)? {
                Event::Output(Stream::Stdout, mut bytes) => {
                    if self.answer.is_none() {
                        let (start, rest) =
                            bytes.split_at(bytes.len().min(2 - self.first_line.len()));
                        self.first_line.extend_from_slice(start);
                        let mut answers = [Answer::Records, Answer::Value].into_iter();
                        self.answer = answers.find(|answer| self.first_line == answer.line());
                        bytes = rest;
                    }
                    self.answer.map_or(Ok(()), |answer| take(answer, bytes))?;
                }
                Event::Output(Stream::Stderr, bytes) if self.stderr.len() < MAX_COMPLAINT_BYTES => {
                    self.stderr.extend_from_slice(bytes);
                }
                Event::Output(..) => {}
                Event::Idle => return Ok(Progress::Running),
                Event::Ended(ending) => return self.verdict(ending).map(|()| Progress::Done),
            }
            if until.is_some_and(|until| Instant::now() >= until) {
                return Ok(Progress::Running);
            }
        }
    }

    fn verdict(&self, ending: Ending) -> Result<()> {
        let stderr = String::from_utf8_lossy(&self.stderr);
        let own_error = stderr.lines().rev().find_map(|line| Error::from_json(line).ok());
        let signal = if let Exit::Signal(signal) = ending.exit {
            signal_name(signal)
        } else {
            String::new()
        };
        Err(match (ending.stop, own_error, &*signal) {
            (Some(Stop::Cancelled), ..) => codes::filter_cancelled(),
            (Some(Stop::TimedOut), ..) | (.., "SIGXCPU") => codes::filter_timeout(self.timeout_ms),
            (_, Some(error), _) => error,
            _ if stderr.lines().any(|line| line == super::DONE) && self.answer.is_some() => {
                return Ok(());
            }
            _ if stderr.contains("memory allocation") => codes::filter_too_costly("memory"),
            (.., "SIGKILL") => codes::filter_too_costly("memory"),
            // An overflow is SIGABRT where Rust started the process, and a fault in an interpreter.
            (.., "SIGABRT" | "SIGSEGV" | "SIGBUS") => codes::filter_too_costly("stack"),
            _ => {
                let said =
                    stderr.lines().find(|line| !line.is_empty()).unwrap_or("it gave no answer");
                codes::filter_unavailable(
                    self.program.to_string_lossy(),
                    crate::json::prefix_within(said, 200),
                )
            }
        })
    }
}
