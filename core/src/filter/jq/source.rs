//! A file of records or lines, which a filter sees as one array.

use std::cell::{Cell, OnceCell};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;

use super::Value;
use super::lazy::{Array, Span};
use crate::error::{Error, Result, codes};
use crate::records::{Layout, Splitter};

const CHUNK_BYTES: u64 = 64 << 10;

/// After this many passes the filter is probably in a loop, and the array is loaded instead.
const MAX_PASSES: u32 = 8;

/// A file with one element a line.
pub struct Source {
    file: File,
    is_json: bool,
    passes: Cell<u32>,
    len: OnceCell<usize>,
}

impl Source {
    /// The array of the lines of `file`: as JSON values, or else as strings.
    pub fn array(file: File, is_json: bool) -> Value {
        let source = Self { file, is_json, passes: Cell::new(0), len: OnceCell::new() };
        Value::Array(Rc::new(Array::of_source(source)))
    }

    pub(super) fn may_stream(&self) -> bool {
        self.passes.replace(self.passes.get().saturating_add(1)) < MAX_PASSES
    }

    pub(super) fn len(&self) -> usize {
        *self.len.get_or_init(|| {
            let (mut chunk, mut position, mut count, mut open) = (Vec::new(), 0, 0, false);
            while self.read(&mut position, &mut chunk) > 0 {
                count += memchr::memchr_iter(b'\n', &chunk).count();
                open = chunk.last() != Some(&b'\n');
                chunk.clear();
            }
            count + usize::from(open)
        })
    }

    /// Appends the next chunk, and says how long it is. Passes may overlap, so each has a position.
    fn read(&self, position: &mut u64, buffer: &mut Vec<u8>) -> usize {
        let mut file = &self.file;
        buffer.reserve(CHUNK_BYTES as usize);
        let read = file.seek(SeekFrom::Start(*position));
        let read = read.and_then(|_| file.take(CHUNK_BYTES).read_to_end(buffer));
        let len = or_abandon(read.map_err(|e| codes::input_unreadable("stdin", e.to_string())));
        *position += len as u64;
        len
    }

    pub(super) fn values(self: Rc<Self>) -> impl Iterator<Item = Value> {
        let (mut buffer, mut position, mut ended) = (Vec::new(), 0, false);
        let mut splitter = Splitter::new(Layout::Values);
        let batches = std::iter::from_fn(move || {
            if ended {
                return None;
            }
            let read = self.read(&mut position, &mut buffer);
            ended = read == 0;
            Some(match self.is_json {
                true => or_abandon(take_records(&mut splitter, &mut buffer)),
                false => take_lines(&mut buffer, read),
            })
        });
        batches.flatten()
    }
}

/// An empty buffer ends the input.
fn take_records(splitter: &mut Splitter, buffer: &mut Vec<u8>) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    let mut keep = |record: &str| {
        values.push(Span::value_of(record.to_owned()));
        Ok(())
    };
    if buffer.is_empty() {
        splitter.finish(&mut keep)?
    } else {
        splitter.push(buffer, &mut keep)?
    }
    buffer.clear();
    Ok(values)
}

/// Takes the lines that the last `read` bytes completed. If there were none, the input has ended.
fn take_lines(buffer: &mut Vec<u8>, read: usize) -> Vec<Value> {
    let start = buffer.len() - read;
    let last_feed = memchr::memrchr(b'\n', &buffer[start..]);
    let end = if read == 0 { buffer.len() } else { last_feed.map_or(0, |at| start + at + 1) };
    let values = String::from_utf8_lossy(&buffer[..end]).lines().map(Value::from).collect();
    buffer.drain(..end);
    values
}

/// A damaged input must end the run, where an ordinary error could be caught by the filter. The
/// child takes the error from the unwinding thread.
fn or_abandon<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error: Error| std::panic::resume_unwind(Box::new(error)))
}
