//! Gets shown lines out of the process, in order with the host's own prints.

use std::sync::atomic::Ordering::Relaxed;

use outcap::capture::{Kind, Log};
use outcap::render::color_enabled_in;
use outcap::sys::stream::Stream;
use pyo3::exceptions::{PyOSError, PyUnicodeEncodeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use super::{Any, Capture};

impl Capture {
    /// Lets `say` add an event of `kind` to the log, and prints the lines that it gives.
    #[inline]
    pub(super) fn show(
        &self,
        py: Python<'_>,
        kind: Kind,
        say: impl FnOnce(&mut Log, &mut String),
    ) -> PyResult<()> {
        let mut log = self.core.lock();
        if !log.display.shows(kind) {
            say(&mut log, &mut String::new());
            return Ok(());
        }
        // Python code may say something too, so none runs while the log is locked.
        drop(log);
        let (stream, is_original) = self.stream(py, kind.stream())?;
        let mut lines = String::with_capacity(256);
        say(&mut self.core.lock(), &mut lines);
        match stream {
            // Python's buffer is left empty, so that a closed pipe is quiet at exit as well.
            Some(stream) if is_original => {
                excuse(py, stream.call_method0(intern!(py, "flush")))?;
                let mut rest = lines.as_bytes();
                while let Ok(left @ [_, ..]) = py.detach(|| kind.stream().write_until_signal(rest))
                {
                    py.check_signals()?;
                    rest = left;
                }
                Ok(())
            }
            Some(stream) => excuse(py, write(&stream, &lines)),
            None => Ok(()),
        }
    }

    /// `sys.stdout` or `sys.stderr` as it is now, and whether it is the interpreter's own with
    /// nothing put in place of its `write`, as `capture` does.
    fn stream<'py>(&self, py: Python<'py>, which: Stream) -> PyResult<(Option<Any<'py>>, bool)> {
        static SYS: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
        let sys =
            SYS.get_or_try_init(py, || PyResult::Ok(py.import("sys")?.dict().unbind()))?.bind(py);
        let (name, original) = match which {
            Stream::Stdout => (intern!(py, "stdout"), intern!(py, "__stdout__")),
            Stream::Stderr => (intern!(py, "stderr"), intern!(py, "__stderr__")),
        };
        let Some(stream) = sys.get_item(name)?.filter(|stream| !stream.is_none()) else {
            return Ok((None, false));
        };
        let address = stream.as_ptr().addr();
        if self.streams[which as usize].swap(address, Relaxed) != address {
            let is_terminal = || stream.call_method0("isatty").and_then(|it| it.is_truthy());
            let color =
                color_enabled_in(|name| std::env::var_os(name), || is_terminal().unwrap_or(false));
            self.core.lock().display.set_color(which, color);
        }
        // A capture of prints covers the stream's `write` with an attribute.
        let is_covered = || stream.getattr(intern!(py, "__dict__"))?.contains(intern!(py, "write"));
        let is_original = sys.get_item(original)?.is_some_and(|original| original.is(&stream))
            && !is_covered().unwrap_or(false);
        Ok((Some(stream), is_original))
    }
}

fn write<'py>(stream: &Any<'py>, lines: &str) -> PyResult<Any<'py>> {
    let py = stream.py();
    stream.call_method1(intern!(py, "write"), (lines,)).or_else(|error| {
        if !error.is_instance_of::<PyUnicodeEncodeError>(py) {
            return Err(error);
        }
        let encoding = stream.getattr("encoding")?;
        let bytes =
            lines.into_pyobject(py)?.call_method1("encode", (&encoding, "backslashreplace"))?;
        stream.call_method1("write", (bytes.call_method1("decode", (encoding,))?,))
    })?;
    let flush = stream.getattr_opt(intern!(py, "flush"))?;
    flush.map_or_else(|| Ok(stream.clone()), |flush| flush.call0())
}

/// A closed stream or pipe is no fault of the program, and the event is in the log.
fn excuse(py: Python<'_>, result: PyResult<Any<'_>>) -> PyResult<()> {
    match result {
        Err(error)
            if !error.is_instance_of::<PyOSError>(py)
                && !error.is_instance_of::<PyValueError>(py) =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}
