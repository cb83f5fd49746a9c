//! Takes the events that lib/capture/book.js has queued.

use std::cell::RefCell;

use napi::{Env, JsValue, Result, Unknown, check_status, sys};
use napi_derive::napi;
use outcap::sys::vector::from_utf16;

use super::handle::Handle;
use super::{event, id};

/// Buffers that have grown past this are not kept for the next batch.
const KEPT_BYTES: usize = 256 << 10;

/// The text of one batch, read from V8 in whichever form is cheaper.
#[derive(Default)]
struct Text {
    /// All of the batch if it is ASCII, where units and bytes agree.
    bytes: Vec<u8>,
    units: Vec<u16>,
    /// Room to convert one event's units.
    converted: String,
    /// Whether the last batch was not ASCII. V8 is slow to write such text as UTF-8.
    was_wide: bool,
}

thread_local!(static TEXT: RefCell<Text> = RefCell::default());

impl Text {
    /// Reads a string of `len` units into `bytes` if it is ASCII, else into `units`.
    fn read(&mut self, env: &Env, string: sys::napi_value, len: usize) -> Result<bool> {
        let (env, mut written) = (env.raw(), 0);
        if !self.was_wide {
            // With room for any content, V8 copies without measuring first.
            self.bytes.resize(self.bytes.len().max(3 * len + 1), 0);
            let (buffer, size) = (self.bytes.as_mut_ptr().cast(), self.bytes.len());
            // SAFETY: the buffer has `size` bytes.
            check_status!(unsafe {
                sys::napi_get_value_string_utf8(env, string, buffer, size, &mut written)
            })?;
            if written == len {
                return Ok(true);
            }
        }
        self.units.resize(self.units.len().max(len + 1), 0);
        // SAFETY: the buffer has more than `len` units.
        check_status!(unsafe {
            sys::napi_get_value_string_utf16(
                env,
                string,
                self.units.as_mut_ptr(),
                len + 1,
                &mut written,
            )
        })?;
        self.was_wide = self.units[..len].iter().any(|&unit| unit > 0x7f);
        Ok(false)
    }

    /// Converts two pieces. Each is done alone, so that halves of pairs never join across them.
    #[inline]
    fn convert(&mut self, [start, middle, end]: [usize; 3]) -> (&str, &str) {
        self.converted.clear();
        if start < middle {
            from_utf16(&self.units[start..middle], &mut self.converted);
        }
        let first = self.converted.len();
        from_utf16(&self.units[middle..end], &mut self.converted);
        self.converted.split_at(first)
    }
}

/// Passes on the head, the command, the label and the payload of each event in a batch. `frames`
/// has four numbers for each: the first two of those, and the lengths in `text` of the others.
fn each(
    env: &Env,
    text: Unknown<'_>,
    frames: &[f64],
    count: u32,
    mut visit: impl FnMut(u32, f64, (&str, &str)),
) -> Result<()> {
    let frames = &frames.as_chunks::<4>().0[..count as usize];
    let len = frames.iter().map(|[.., label, payload]| (label + payload) as u32 as usize).sum();
    TEXT.with_borrow_mut(|buffers| {
        let is_ascii = buffers.read(env, text.raw(), len)?;
        let bytes = std::mem::take(&mut buffers.bytes);
        let ascii = is_ascii.then(|| str::from_utf8(&bytes[..len]).ok()).flatten();
        let mut end = 0;
        for &[head, command, label, payload] in frames {
            let (start, label) = (end, label as u32 as usize);
            end += label + payload as u32 as usize;
            let pieces = match ascii {
                Some(ascii) => ascii[start..end].split_at(label),
                None => buffers.convert([start, start + label, end]),
            };
            visit(head as u32, command, pieces);
        }
        buffers.bytes = bytes;
        if len > KEPT_BYTES {
            *buffers = Text::default();
        }
        Ok(())
    })
}

/// Keeps events without showing them. A negative command stands for the drop-in's current one.
#[napi(namespace = "log", catch_unwind)]
pub fn keep(
    env: &Env,
    handle: Handle<'_>,
    text: Unknown<'_>,
    frames: &[f64],
    count: u32,
) -> Result<()> {
    let mut state = handle.0;
    each(env, text, frames, count, |head, command, (label, payload)| {
        let event = event(head, payload, label);
        state.watch(event.payload);
        let command = if command < 0.0 { state.manager.command() } else { id(command) };
        state.log.keep_unseen(command, &event);
    })?;
    state.report_memory(env)
}
