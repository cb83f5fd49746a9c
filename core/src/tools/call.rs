//! One call of a tool that runs a command, or of one of ours.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::compose::{self, FRAME_BYTES};
use super::{SharedSections, Tools, lock};
use crate::error::{Error, Result, codes};
use crate::fit::{FitOptions, Output};
use crate::json::prefix_within;
use crate::process::{Cancel, Command, Event, Process};

/// How often a host reports the progress of a call.
pub const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

const PROGRESS_BYTES: usize = 200;

type Answer = dyn FnOnce(&Cancel) -> Result<String> + Send;

pub(super) enum Task {
    Run(Box<(Command, FitOptions)>),
    Answer(Box<Answer>),
}

/// A call whose arguments have been checked. One thread runs it, while others watch or cancel it.
pub struct Call {
    task: Mutex<Option<Task>>,
    cancel: Cancel,
    started: Instant,
    latest_line: Mutex<String>,
}

impl Tools {
    /// [`call`](Self::call), for a host that runs it on another thread and may cancel it.
    pub fn prepare(
        self: &Arc<Self>,
        tool: &str,
        arguments: &str,
        sections: Option<SharedSections>,
    ) -> Result<Call> {
        self.own_name(tool)?;
        let (tools, tool, arguments) = (self.clone(), tool.to_owned(), arguments.to_owned());
        Call::new(Task::Answer(Box::new(move |cancel| {
            tools.call(&tool, &arguments, sections.as_deref().map(|it| it as _), Some(cancel))
        })))
    }
}

impl Call {
    pub(super) fn new(task: Task) -> Result<Self> {
        let (task, cancel) = (Mutex::new(Some(task)), Cancel::new()?);
        Ok(Self { task, cancel, started: Instant::now(), latest_line: Mutex::default() })
    }

    /// Runs the call to its end, and gives the `tools/call` result.
    pub fn run(&self) -> String {
        let task = lock(&self.task).take();
        let result = match task {
            Some(Task::Run(run)) => self.launch(run.0, &run.1),
            Some(Task::Answer(answer)) => answer(&self.cancel),
            None => Err(codes::invalid_argument("call", "run only once")),
        };
        result.unwrap_or_else(|error| compose::failure(&error))
    }

    /// The result for arguments that were refused.
    pub fn refusal(error: &Error) -> String {
        compose::failure(error)
    }

    /// Ends the command's process group, or the filter of a query.
    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    /// The seconds since the start, and the command's latest line.
    pub fn progress(&self) -> (f64, String) {
        (self.started.elapsed().as_millis() as f64 / 1000.0, lock(&self.latest_line).clone())
    }

    fn launch(&self, command: Command, options: &FitOptions) -> Result<String> {
        let mut output = Output::new(&compose::inner(options))?;
        let mut process = Process::start(Command { cancel: Some(self.cancel.clone()), ..command })?;
        let mut next_look = Instant::now();
        let status = loop {
            match process.next(Some(next_look))? {
                Event::Output(stream, bytes) => output.push(stream, bytes),
                Event::Idle => {}
                Event::Ended(ending) => break ending.status(),
            }
            if Instant::now() >= next_look {
                *lock(&self.latest_line) =
                    prefix_within(&output.latest_line(), PROGRESS_BYTES).into();
                next_look = Instant::now() + PROGRESS_INTERVAL / 4;
            }
        };
        if status.cancelled {
            // Nobody reads the result of a cancelled call, so nothing is stored for it.
            return Ok(compose::result(&[status.to_string()], true));
        }
        let (succeeded, reply) = (status.success(), output.finish(status)?);
        // With a file, an error says that the record options could not be applied.
        let failed = !succeeded || reply.error.is_some() && reply.file_ref().is_some();
        let text = compose::text_within(reply, options.file_reply_cap() - FRAME_BYTES);
        Ok(compose::result(&[text], failed))
    }
}
