//! `Capture`. It is a native class, since a Python frame would cost more than keeping a message.

mod call;
mod command;
mod messages;
mod section;
mod streams;

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use outcap::capture::{
    self as core, CaptureOptions, CommandId, DisplayOptions, Event, Kind, Log, Payload,
};
use outcap::options::OptionSet;
use outcap::sys::fork::Delay;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyString};

use crate::boundary::{self, enter, utf8};
use crate::{objects, values};
use call::{Call, CommandCall};
use command::{Command, Scope};
use section::Section;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Capture>()?;
    messages::add(module.py())?;
    module.add_class::<Command>()?;
    module.add_class::<CommandCall>()?;
    module.add_class::<Section>()
}

type Any<'py> = Bound<'py, PyAny>;

fn options<T: OptionSet>(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<T> {
    keywords.map_or_else(|| Ok(T::default()), boundary::options)
}

/// A logged value: a string as it is, anything else as JSON.
struct Logged<'a> {
    text: Cow<'a, str>,
    is_json: bool,
}

impl<'a> Logged<'a> {
    #[inline]
    fn of(value: &'a Any<'_>) -> PyResult<Self> {
        Ok(match value.cast_exact::<PyString>() {
            Ok(string) => Self { text: utf8(string)?, is_json: false },
            Err(_) => Self { text: values::to_logged_json(value)?.into(), is_json: true },
        })
    }

    #[inline]
    fn payload(&self) -> Payload<'_> {
        if self.is_json { Payload::Json(&self.text) } else { Payload::Text(&self.text) }
    }
}

/// A name, title or key, from whatever was passed as one.
fn label<'a>(value: Option<&'a Any<'_>>) -> PyResult<Cow<'a, str>> {
    let Some(value) = value else { return Ok("".into()) };
    match value.cast::<PyString>() {
        Ok(string) => utf8(string),
        Err(_) => Ok(Payload::Json(&values::to_logged_json(value)?).to_text().into_owned().into()),
    }
}

/// The items of an iterator, where items are expected. As a mere value it would be left unread.
fn drained<'py>(items: &Any<'py>) -> PyResult<Any<'py>> {
    match items.is_instance_of::<PyIterator>() {
        true => items.py().get_type::<PyList>().call1((items,)),
        false => Ok(items.clone()),
    }
}

/// One ordered log of what a program says: shown, kept, and readable in any view.
#[pyclass(module = "outcap", frozen, subclass, weakref)]
pub struct Capture {
    // Boxed, since Python does not align objects as far as the core asks.
    core: Box<core::Capture>,
    /// Later captures have higher numbers.
    born: u64,
    /// Set if this is the capture of an `execute_command`.
    call: Option<Call>,
    /// The address of the stream that colour was last decided for, on stdout and on stderr.
    streams: [AtomicUsize; 2],
}

impl From<Log> for Capture {
    fn from(log: Log) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (core, born) = (Box::new(log.into()), MADE.fetch_add(1, Relaxed));
        Self { core, born, call: None, streams: Default::default() }
    }
}

impl Capture {
    /// Reads the log, and lets other threads run if it is large.
    fn read<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Log) -> outcap::Result<T> + Send,
    ) -> PyResult<T> {
        // Only here is the log locked while another thread can fork, and leave it locked for ever.
        let size = self.core.lock().memory_bytes();
        let delay = Delay::start();
        boundary::sized(py, size, move || {
            let _delay = delay;
            work(&mut self.core.lock())
        })
    }

    /// Runs `work` on the capture and the command that take what is said here.
    #[inline]
    fn here<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Capture, CommandId) -> PyResult<T>,
    ) -> PyResult<T> {
        let scope = Scope::current(py)?;
        let scope = scope.as_ref().map(Bound::get);
        let capture = self.stand_in(scope).map_or(self, Py::get);
        work(capture, Scope::command_of(scope, capture))
    }

    #[inline]
    fn say_event(&self, py: Python<'_>, event: &Event<'_>) -> PyResult<()> {
        self.here(py, |capture, command| {
            capture.show(py, event.kind, |log, shown| log.say(command, event, shown))
        })
    }

    #[inline]
    fn say(&self, kind: Kind, value: &Any<'_>, label: &str) -> PyResult<()> {
        self.say_event(value.py(), &Event { kind, payload: Logged::of(value)?.payload(), label })
    }

    /// The command of that name, or without one, the whole log.
    fn find(this: &Bound<'_, Self>, name: Option<&Any<'_>>) -> PyResult<Command> {
        let scope = Scope::current(this.py())?;
        let stand_in = this.get().stand_in(scope.as_ref().map(Bound::get));
        let capture = stand_in.filter(|_| !this.get().is_over()).unwrap_or(this.as_unbound());
        let text = label(name)?;
        let id = match name {
            Some(_) => enter(this.py(), || capture.get().core.lock().find(&text))?,
            None => CommandId::ROOT,
        };
        Ok(Command::new(capture.clone_ref(this.py()), id, text.into_owned()))
    }
}

#[pymethods]
impl Capture {
    #[new]
    #[pyo3(signature = (**keywords))]
    fn new(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        Ok(Log::new(&options::<CaptureOptions>(keywords)?).into())
    }

    /// Change what is shown. An option that is left out stays as it was.
    #[pyo3(signature = (**keywords))]
    fn configure(&self, py: Python<'_>, keywords: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
        let options: DisplayOptions = options(keywords)?;
        self.here(py, |capture, _| {
            capture.core.lock().display.configure(&options);
            Ok(())
        })
    }

    /// "quiet", "normal", "verbose" or "debug".
    #[getter]
    fn verbosity(&self, py: Python<'_>) -> PyResult<&'static str> {
        self.here(py, |capture, _| Ok(capture.core.lock().display.verbosity()))
    }

    /// Report a failure, on stderr and even when quiet. An exception gives its own type.
    #[pyo3(signature = (message, r#type = None))]
    fn error(&self, message: &Any<'_>, r#type: Option<&Any<'_>>) -> PyResult<()> {
        self.say(Kind::Error, message, &label(r#type)?)
    }

    /// Give a value for programs: `data(value)` or `data(name, value)`.
    #[pyo3(signature = (first, /, *value))]
    fn data(&self, first: &Any<'_>, value: &Bound<'_, pyo3::types::PyTuple>) -> PyResult<()> {
        match value.len() {
            0 => self.say(Kind::Data, first, ""),
            1 => self.say(Kind::Data, &value.get_item(0)?, &label(Some(first))?),
            _ => self.say(Kind::Data, value, &label(Some(first))?),
        }
    }

    /// Say a list.
    #[pyo3(signature = (items, *, numbered = false))]
    fn list(&self, items: &Any<'_>, numbered: bool) -> PyResult<()> {
        self.say_event(items.py(), &Event::list(Logged::of(&drained(items)?)?.payload(), numbered))
    }

    /// Say a table, whose rows are sequences of cells or dicts: `table(rows)` or
    /// `table(headers, rows)`.
    #[pyo3(signature = (first = None, /, rows = None, *, header = false))]
    fn table<'py>(
        &self,
        py: Python<'py>,
        first: Option<&Any<'py>>,
        rows: Option<&Any<'py>>,
        header: bool,
    ) -> PyResult<()> {
        let (rows, header) = match (first, rows) {
            (Some(headers), Some(rows)) => {
                let all = py.get_type::<PyList>().call1((rows,))?;
                all.call_method1("insert", (0, headers))?;
                (all, true)
            }
            (Some(rows), None) | (None, Some(rows)) => (drained(rows)?, header),
            (None, None) => (PyList::empty(py).into_any(), header),
        };
        self.say_event(py, &Event::table(Logged::of(&rows)?.payload(), header))
    }

    /// Say a heading.
    fn header(&self, text: &Any<'_>) -> PyResult<()> {
        self.say(Kind::Header, text, "")
    }

    /// Say a lesser heading.
    fn subheader(&self, text: &Any<'_>) -> PyResult<()> {
        self.say(Kind::Subheader, text, "")
    }

    /// Say a value on one line with its key.
    fn key_value(&self, key: &Any<'_>, value: &Any<'_>) -> PyResult<()> {
        self.say(Kind::KeyValue, value, &label(Some(key))?)
    }

    /// Say an indented line.
    fn detail(&self, text: &Any<'_>) -> PyResult<()> {
        self.say(Kind::Detail, text, "")
    }

    /// Say an empty line.
    fn blank(&self, py: Python<'_>) -> PyResult<()> {
        self.say_event(py, &Event::text(Kind::Blank, ""))
    }

    /// The section `title`, which is made if it is new. `content` is said under the title.
    #[pyo3(signature = (title, content = None, *, description = None))]
    fn section(
        this: &Bound<'_, Self>,
        title: &Any<'_>,
        content: Option<&Any<'_>>,
        description: Option<&Any<'_>>,
    ) -> PyResult<Section> {
        let (title, text) = (label(Some(title))?, label(description)?);
        if let Some(content) = content {
            this.get().say(Kind::Section, &drained(content)?, &title)?;
        }
        if content.is_none() || description.is_some() {
            this.get().core.lock().open_section(&title, description.and(Some(&text)));
        }
        Ok(Section { capture: this.clone().unbind(), title: title.into_owned() })
    }

    /// The title and the description of each section, oldest first.
    fn sections<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        let json = self.core.lock().sections_json();
        objects::from_json(py, &json)
    }

    /// The `text` of a section's lines since `cursor`, and the next `cursor`.
    #[pyo3(signature = (title, **keywords))]
    fn read_section<'py>(
        &self,
        title: &Any<'py>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        section::read(title.py(), self, &label(Some(title))?, keywords)
    }

    /// Start a command. What is said inside its `with` block belongs to it.
    fn command(this: &Bound<'_, Self>, name: &Any<'_>) -> PyResult<Command> {
        let (py, name) = (this.py(), label(Some(name))?);
        let scope = Scope::current(py)?;
        let scope = scope.as_ref().map(Bound::get);
        let capture = this.get().stand_in(scope).unwrap_or(this.as_unbound());
        let id = capture.get().core.lock().begin(Scope::command_of(scope, capture.get()), &name);
        Ok(Command::new(capture.clone_ref(py), id, name.into_owned()))
    }

    /// A view of the whole log, or of the newest command called `command`.
    #[pyo3(signature = (format = None, command = None))]
    fn render(
        this: &Bound<'_, Self>,
        format: Option<&Any<'_>>,
        command: Option<&Any<'_>>,
    ) -> PyResult<String> {
        Self::find(this, command)?.render(this.py(), format)
    }

    /// The text view as a reply. Its digest trusts what was said as an error or a warning.
    #[pyo3(signature = (*, command = None, **keywords))]
    fn fit<'py>(
        this: &Bound<'py, Self>,
        command: Option<&Any<'_>>,
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Any<'py>> {
        Self::find(this, command)?.fit(this.py(), keywords)
    }

    /// Free the newest command called `command`, or without one, all events.
    #[pyo3(signature = (command = None))]
    fn release(this: &Bound<'_, Self>, command: Option<&Any<'_>>) -> PyResult<()> {
        Self::find(this, command)?.release(this.py())
    }

    /// Say a record of `logging`.
    fn _say_record(&self, level: i64, text: &Any<'_>, r#type: Option<&Any<'_>>) -> PyResult<()> {
        let kind = Kind::of_logging_level(level);
        self.say(kind, text, &label(r#type.filter(|_| kind == Kind::Error))?)
    }
}
