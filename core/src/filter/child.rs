//! The process that runs one filter.

use std::fs::File;
use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::jq::{Outputs, Program, Source, Value};
use super::{Answer, Request};
use crate::error::{Error, Result, codes};
use crate::store::FileKind;
use crate::sys::limits;
use crate::sys::stream::Stream;

const STACK_BYTES: usize = 128 << 20;
/// A filter may take this much memory, and [`MEMORY_PER_INPUT_BYTE`] times its input.
const MEMORY_BYTES: u64 = 1 << 30;
const MEMORY_PER_INPUT_BYTE: u64 = 12;
const WATCH_INTERVAL: Duration = Duration::from_millis(20);
const WRITE_BYTES: usize = 64 << 10;

/// Runs the filter that `request` describes on stdin, and gives the exit code.
///
/// It puts lasting limits on the process, so call it only from [`SUBCOMMAND`](super::SUBCOMMAND).
pub fn serve(request: &str) -> u8 {
    let failure = confined(request).err().map(|error| error.to_json());
    let last_line = format!("\n{}\n", failure.as_deref().unwrap_or(super::DONE));
    u8::from(Stream::Stderr.write_all(last_line.as_bytes()).is_err() || failure.is_some())
}

fn confined(request: &str) -> Result<()> {
    let request = serde_json::from_str::<Request>(request).ok();
    let request = request.filter(|request| request.version == crate::VERSION);
    let other_version = || format!("it is version {}", crate::VERSION);
    let request = request.ok_or_else(|| codes::filter_unavailable("outcap", other_version()))?;

    let input = limits::stdin_file().map_err(system)?;
    let size = input.metadata().map_err(system)?.len();
    let memory = MEMORY_BYTES.saturating_add(size.saturating_mul(MEMORY_PER_INPUT_BYTE));
    // The parent keeps the time. The limit on the processor matters only if the parent is stuck.
    limits::confine(memory, request.timeout_ms / 1000 + 5).map_err(system)?;
    limits::share_one_heap();

    watched(memory, move || run(&request, input))
}

/// Does `work` on a deep stack, and gives up on it if the process grows by more than `memory`.
fn watched(memory: u64, work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    let most = limits::peak_memory_bytes().saturating_add(memory);
    let (running, watch) = mpsc::channel::<()>();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let _until_the_end = running;
        work()
    });
    while watch.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if limits::peak_memory_bytes() > most {
            return Err(codes::filter_too_costly("memory"));
        }
    }
    let ended = thread.map_err(system)?.join();
    ended.unwrap_or_else(|payload| match payload.downcast::<Error>() {
        Ok(error) => Err(*error),
        Err(panic) => crate::error::guard(|| std::panic::resume_unwind(panic)),
    })
}

fn system(error: std::io::Error) -> Error {
    codes::filter_unavailable("outcap", error.to_string())
}

fn run(request: &Request, mut file: File) -> Result<()> {
    let program = Program::compile(&request.filter)?;
    let (input, about) = match request.kind {
        FileKind::Records => {
            (Source::array(file, true), "the array of all records; .[] | f or map(f) reaches each")
        }
        FileKind::Text => (Source::array(file, false), "the array of all lines, each a string"),
        FileKind::Document => {
            let mut text = String::new();
            file.read_to_string(&mut text).map_err(system)?;
            (Value::parse(&text)?, "the whole document")
        }
    };
    let mut out = Out { text: String::new(), answer: Some(Answer::Records), hold: WRITE_BYTES };
    let spread = request.max_record_bytes.map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
    match program.run(input.clone(), about) {
        _ if request.max_outputs == 0 => {}
        Outputs::Elements(elements) => out.only_array(elements, spread)?,
        Outputs::Values(values) => {
            let mut values = values.take(request.max_outputs.try_into().unwrap_or(usize::MAX));
            let first = values.next().transpose()?;
            match (first, values.next().transpose()?) {
                (Some(Value::Array(array)), None) => {
                    out.only_array(array.into_items().map(Ok), spread)?
                }
                (Some(object @ Value::Object(_)), None) => {
                    out.expect_one(spread);
                    out.add(&object, "\n")?;
                }
                (first, second) => {
                    let mut all = first.into_iter().chain(second).map(Ok).chain(values);
                    all.try_for_each(|value| out.add(&value?, "\n"))?;
                }
            }
        }
    }
    // Freeing a large input would only delay the answer.
    std::mem::forget(input);
    out.answer = out.answer.map(|_| Answer::Records);
    out.flush()
}

/// The child's stdout.
struct Out {
    text: String,
    /// What the answer is called if the text outgrows `hold`. `None` once that has been said.
    answer: Option<Answer>,
    hold: usize,
}

impl Out {
    fn expect_one(&mut self, spread: Option<usize>) {
        if let Some(bytes) = spread {
            (self.answer, self.hold) = (Some(Answer::Value), bytes);
        }
    }

    fn only_array(
        &mut self,
        elements: impl Iterator<Item = Result<Value>>,
        spread: Option<usize>,
    ) -> Result<()> {
        self.expect_one(spread);
        self.text.push('[');
        for (index, element) in elements.enumerate() {
            self.text.push_str(if index == 0 { "" } else { "," });
            self.add(&element?, "")?;
        }
        self.end_with("]\n")
    }

    fn add(&mut self, value: &Value, ending: &str) -> Result<()> {
        value.write(&mut self.text);
        self.end_with(ending)
    }

    fn end_with(&mut self, ending: &str) -> Result<()> {
        self.text.push_str(ending);
        if self.text.len() > self.hold { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if let Some(answer) = self.answer.take() {
            Stream::Stdout.write_all(answer.line()).map_err(system)?;
        }
        Stream::Stdout.write_all(self.text.as_bytes()).map_err(system)?;
        self.text.clear();
        self.hold = WRITE_BYTES;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This is all that stops a filter where the system has no limit on memory.
    #[test]
    fn work_that_keeps_growing_is_given_up() {
        let (_until_the_end, stop) = mpsc::channel::<()>();
        let ended = watched(1 << 20, move || {
            let mut held = Vec::new();
            while stop.recv_timeout(Duration::from_millis(1)) == Err(RecvTimeoutError::Timeout) {
                held.push(std::hint::black_box(vec![1_u8; 1 << 20]));
            }
            Ok(())
        });
        assert_eq!(ended.unwrap_err().code, "FILTER_TOO_COSTLY");
    }
}
