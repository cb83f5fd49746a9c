//! Runs a command and fits its output.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::error::{Result, codes};
use crate::fit::{FitOptions, Output, Reply, Status};
use crate::option_set;
use crate::options::{Kind, OptionValue};
use crate::process::{
    Cancel, Command, Echo, Ending, Env, Event, Exit, Input, Process, Stop, signal_name,
};
use crate::text::Masker;

option_set! {
    /// The options of `run`.
    pub struct RunOptions {
        /// The folder to run in
        cwd: Option<PathBuf> = None,
        /// Changes to the environment
        env: Env = Env::new(),
        /// What the command reads on stdin [default: nothing]
        input: Input = Input::Null,
        /// End the command after this many milliseconds
        timeout_ms: Option<u64> = None; min 1,
        /// Give the command a pseudo-terminal for its output
        pty: bool = false,
        /// Show the output as it comes
        echo: bool = false,
    }
    including {
        /// How the output becomes a reply.
        fit: FitOptions,
    }
}

impl OptionValue for Input {
    const KIND: Kind = Kind::Text;

    fn from_value(value: &Value) -> Option<Self> {
        value.as_str().map(|text| Self::Bytes(text.into()))
    }

    fn expected() -> String {
        "text or bytes".into()
    }
}

/// Runs `argv`, which no shell reads, and returns its status with its output or a digest of it. A
/// command that fails, times out or is cancelled still gives a reply.
///
/// ```
/// let reply = outcap::run::run(["sh", "-c", "exit 3"], Default::default())?;
/// assert_eq!(reply.status.unwrap().exit_code, Some(3));
/// # Ok::<(), outcap::Error>(())
/// ```
pub fn run(
    argv: impl IntoIterator<Item = impl Into<OsString>>,
    options: RunOptions,
) -> Result<Reply> {
    Run::start(argv, options, None)?.finish()
}

/// A command that is running, for a caller that has other things to see to. Dropping it kills the
/// command's process group.
pub struct Run {
    process: Process,
    output: Output,
    echo: Option<Echo>,
    ending: Option<Ending>,
}

impl Run {
    /// Starts the command. Bad options are refused before it starts.
    pub fn start(
        argv: impl IntoIterator<Item = impl Into<OsString>>,
        options: RunOptions,
        cancel: Option<Cancel>,
    ) -> Result<Self> {
        crate::options::OptionSet::validate(&options)?;
        let RunOptions { cwd, env, input, timeout_ms, pty, echo, fit } = options;
        if fit.exit_code.is_some() {
            return Err(codes::invalid_option("exit_code", "left out: the command decides it"));
        }
        let mut output = Output::new(&fit)?;
        if pty {
            output.set_width(crate::process::COLUMNS);
        }
        let echo = echo.then(|| Echo::new(&fit.clean)).transpose()?;
        let timeout = timeout_ms.map(Duration::from_millis);
        let command = Command { cwd, env, input, pty, timeout, cancel, ..Command::new(argv) };
        let masked = |error| Masker::new(&fit.clean.secrets).mask_error(error);
        Ok(Self { process: Process::start(command).map_err(masked)?, output, echo, ending: None })
    }

    /// Sends all of the echo to stderr, for a caller whose stdout is for the reply.
    pub fn echo_to_stderr(&mut self) {
        self.echo.iter_mut().for_each(Echo::keep_off_stdout);
    }

    /// Works until the command has ended, `patience` is used up, or a signal comes to this thread.
    /// Returns how the command ended, once it has.
    pub fn step(&mut self, patience: Option<Duration>) -> Result<Option<Ending>> {
        let until = patience.and_then(|patience| Instant::now().checked_add(patience));
        loop {
            if let Some(echo) = &mut self.echo
                && let Some(room) = echo.flush()
            {
                if self.process.hold(room, until)? {
                    return Ok(None);
                }
                echo.skip();
            }
            if self.ending.is_some() {
                return Ok(self.ending);
            }
            match self.process.next(until)? {
                Event::Output(stream, bytes) => {
                    self.output.push(stream, bytes);
                    self.echo.iter_mut().for_each(|echo| echo.push(stream, bytes));
                }
                Event::Idle => return Ok(None),
                Event::Ended(ending) => {
                    self.ending = Some(ending);
                    self.echo.iter_mut().for_each(Echo::finish);
                }
            }
            if self.ending.is_none() && until.is_some_and(|until| Instant::now() >= until) {
                return Ok(None);
            }
        }
    }

    /// Starts to end the command, as a [`Cancel`] does.
    pub fn cancel(&mut self) {
        self.process.cancel();
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.process.elapsed()
    }

    /// The line that was written last, cleaned and masked.
    pub fn latest_line(&self) -> String {
        self.output.latest_line()
    }

    /// Waits for the end, and makes the reply.
    pub fn finish(mut self) -> Result<Reply> {
        loop {
            if let Some(ending) = self.step(None)? {
                return self.output.finish(ending.status());
            }
        }
    }
}

impl Ending {
    /// The verdict for a reply.
    pub fn status(&self) -> Status {
        let (exit_code, signal) = match self.exit {
            Exit::Code(code) => (Some(code.into()), None),
            Exit::Signal(signal) => (None, Some(signal_name(signal))),
            Exit::Unknown => (None, None),
        };
        Status {
            exit_code,
            signal,
            timed_out: self.stop == Some(Stop::TimedOut),
            cancelled: self.stop == Some(Stop::Cancelled),
            pipe_held: self.pipe_held,
            duration_ms: Some(self.duration.as_millis() as u64),
        }
    }
}
