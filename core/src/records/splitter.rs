//! Splits bytes, cut anywhere, into compact records.

use crate::error::{Error, Result, codes};
use crate::json::{Chunks, Cursor, Event, Grammar, MAX_RECORD_BYTES, Scanner, mend_surrogates};

/// How far [`Layout::Detect`] looks for a value after the first array.
const LOOKAHEAD_BYTES: usize = 1 << 20;

/// How records are laid out in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One value after another: JSON Lines, or indented values.
    Values,
    /// The elements of one array.
    Array,
    /// `Array` if the input starts with one, unless another value follows it in the first MiB.
    Detect,
}

/// Takes records from a [`Splitter`]. A closure over `&str` is one.
pub trait RecordSink {
    /// Hears the events of a record while it is being read, which saves scanning it again.
    #[inline(always)]
    fn event(&mut self, _event: Event) {}

    /// Takes one whole record as compact JSON.
    fn record(&mut self, json: &str) -> Result<()>;
}

impl<F: FnMut(&str) -> Result<()>> RecordSink for F {
    fn record(&mut self, json: &str) -> Result<()> {
        self(json)
    }
}

/// Checks a stream of JSON and hands over one record at a time. It holds one record at most.
///
/// ```
/// use outcap::records::{Layout, Splitter};
///
/// let mut records = Vec::new();
/// let mut keep = |record: &str| Ok(records.push(record.to_owned()));
/// let mut splitter = Splitter::new(Layout::Detect);
/// splitter.push(b"{\"a\": 1}\r\n\r\n{\"a\"", &mut keep)?;
/// splitter.push(b": 2}", &mut keep)?;
/// splitter.finish(&mut keep)?;
/// assert_eq!(records, [r#"{"a":1}"#, r#"{"a":2}"#]);
/// # Ok::<(), outcap::Error>(())
/// ```
pub struct Splitter {
    chunks: Chunks,
    record: Record,
    /// The start of the input, while the layout is unknown.
    lookahead: Vec<u8>,
}

/// The record that is being read.
struct Record {
    layout: Layout,
    /// The line where it starts, if it has started.
    line: Option<u64>,
    /// Its text so far, when it cannot be borrowed from the input.
    text: String,
    /// How many lone surrogates came before it.
    lone_surrogates: u64,
}

impl Splitter {
    /// A splitter at the start of its input.
    pub fn new(layout: Layout) -> Self {
        let grammar = if layout == Layout::Array { Grammar::one(1) } else { Grammar::many() };
        let record = Record { layout, line: None, text: String::new(), lone_surrogates: 0 };
        Self { chunks: Chunks::new(grammar), record, lookahead: Vec::new() }
    }

    /// The layout of the input, once it is known.
    pub fn layout(&self) -> Layout {
        self.record.layout
    }

    /// How many lone surrogate escapes were replaced with U+FFFD.
    pub fn lone_surrogates(&self) -> u64 {
        self.chunks.grammar().lone_surrogates
    }

    /// Reads more input. After an error the splitter is of no further use.
    pub fn push(&mut self, mut bytes: &[u8], sink: &mut impl RecordSink) -> Result<()> {
        if self.layout() == Layout::Detect {
            let (head, rest) =
                bytes.split_at(bytes.len().min(LOOKAHEAD_BYTES - self.lookahead.len()));
            let known = self.lookahead.is_empty() && head.first() == Some(&b'{');
            if !known {
                self.lookahead.extend_from_slice(head);
                if self.lookahead.len() < LOOKAHEAD_BYTES {
                    return Ok(());
                }
                bytes = rest;
            }
            self.detect(sink)?;
        }
        self.feed(bytes, false, sink)
    }

    /// Ends the input.
    pub fn finish(&mut self, sink: &mut impl RecordSink) -> Result<()> {
        if self.layout() == Layout::Detect {
            self.detect(sink)?;
        }
        self.feed(&[], true, sink)
    }

    fn detect(&mut self, sink: &mut impl RecordSink) -> Result<()> {
        let start = std::mem::take(&mut self.lookahead);
        let text = start.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut scanner = Scanner::framed(text);
        let is_array = text.trim_start_matches('\u{feff}').trim_start().starts_with('[')
            && (scanner.next_value().is_err() || scanner.next_event().is_ok());
        *self = Self::new(if is_array { Layout::Array } else { Layout::Values });
        self.feed(&start, false, sink)
    }

    fn feed(&mut self, bytes: &[u8], last: bool, sink: &mut impl RecordSink) -> Result<()> {
        let record = &mut self.record;
        let fed =
            self.chunks.feed(bytes, last, |grammar, cursor| record.scan(grammar, cursor, sink));
        fed.map_err(|error| record.blame(error))
    }
}

impl Record {
    fn scan(
        &mut self,
        grammar: &mut Grammar,
        cursor: &mut Cursor,
        sink: &mut impl RecordSink,
    ) -> Result<()> {
        let piece = cursor.text;
        let depth = usize::from(self.layout == Layout::Array);
        // Where the text starts that belongs to the record and is not yet in `self.text`.
        let mut run = 0;
        loop {
            if self.line.is_none() {
                let outside = grammar.depth() < depth;
                match grammar.next(cursor, |_, _| {})? {
                    None => return Ok(()),
                    Some(Event::EndArray) => continue,
                    Some(Event::StartArray) if outside => continue,
                    Some(_) if outside => {
                        return Err(grammar.invalid(cursor.start, "expected an array"));
                    }
                    Some(event) => sink.event(event),
                }
                self.line = Some(grammar.line());
                run = cursor.start;
            }
            while grammar.depth() > depth {
                let gap = |start, end| {
                    self.text.push_str(&piece[run..start]);
                    run = end;
                };
                let Some(event) = grammar.next(cursor, gap)? else {
                    self.text.push_str(&piece[run..cursor.at]);
                    return self.check_size(self.text.len());
                };
                sink.event(event);
            }
            let mut json = &piece[run..cursor.at];
            if !self.text.is_empty() {
                self.text.push_str(json);
                json = &self.text;
            }
            self.check_size(json.len())?;
            self.line = None;
            if grammar.lone_surrogates == self.lone_surrogates {
                sink.record(json)?;
            } else {
                self.lone_surrogates = grammar.lone_surrogates;
                sink.record(&mend_surrogates(json))?;
            }
            self.text.clear();
        }
    }

    fn check_size(&self, len: usize) -> Result<()> {
        if len > MAX_RECORD_BYTES {
            return Err(codes::record_too_large(MAX_RECORD_BYTES, self.line));
        }
        Ok(())
    }

    /// A line that was cut short shows only on a later line, so name the one where it started.
    fn blame(&self, error: Error) -> Error {
        let value = |name| error.context.get(name).cloned().unwrap_or_default();
        match self.line {
            Some(line)
                if self.layout == Layout::Values
                    && error.code == "INVALID_JSON"
                    && value("line") != line =>
            {
                codes::invalid_record(value("reason"), line, value("line"), value("column"))
            }
            _ => error,
        }
    }
}
