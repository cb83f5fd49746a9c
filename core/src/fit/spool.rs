//! Holds data in memory while it may still be inline, streams it to the store once it cannot, and
//! chooses the form of the reply.

use std::fs::File;
use std::io;

use super::sink::{Batch, Readers, Sink};
use super::{Body, Data, FileRef, FitOptions, OutputMode, Reply, Status, Totals};
use crate::digest::Digester;
use crate::error::{Error, Result, codes};
use crate::forms::{Caller, Hints};
use crate::store::{self, Draft, FileKind, Original, Stored, Tally};
use crate::text::Changes;

/// The size at which a batch goes to the sink, and the most that is taken in at a time.
pub const BATCH: usize = 256 << 10;

/// Data on its way to a reply.
pub struct Spool {
    pub options: FitOptions,
    /// The text that the sink has not had yet. Until `spilled`, that is all of it.
    pub batch: Batch,
    /// The output that holds what the program said on stderr while it printed this JSON.
    pub stderr_id: Option<String>,
    kind: FileKind,
    /// Whether the original is being given to us. JSON from a host has none.
    has_original: bool,
    inline_limit: Option<u64>,
    spilled: bool,
    original: Original,
    open: Option<(Sink, io::Result<Draft>)>,
}

/// Data that went to the store, or could not.
pub struct Spilled {
    /// The reply, whose digest is still empty.
    pub reply: Reply,
    /// It has read all of a text.
    pub digester: Option<Digester>,
    pub options: FitOptions,
}

impl Spool {
    pub fn new(kind: FileKind, options: &FitOptions) -> Result<Self> {
        Ok(Self {
            batch: Batch::default(),
            stderr_id: None,
            kind,
            has_original: kind == FileKind::Text,
            inline_limit: options.inline_limit()?,
            spilled: false,
            original: match options.clean.secrets[..] {
                [] => Original::new(options.store.max_file_bytes),
                _ => Original::withheld(),
            },
            open: None,
            options: options.clone(),
        })
    }

    /// Notes that `input` made the text of the batch from `start` on, for the raw copy.
    pub fn made_from(&mut self, input: &[u8], start: usize) {
        self.has_original = true;
        if self.original.needs_draft() {
            self.open();
        }
        let draft = match &self.open {
            Some((_, Err(_))) => return,
            Some((_, Ok(draft))) => Some(draft),
            None => None,
        };
        if let Err(error) = self.original.record(input, &self.batch.text[start..], draft)
            && let Some((_, draft)) = &mut self.open
        {
            *draft = Err(error);
        }
    }

    /// Passes the batch on if it is full. Call it after adding to the batch.
    pub fn advance(&mut self) {
        let size = self.batch.text.len();
        if size >= BATCH / 2 && !self.may_be_inline(size) {
            self.spill();
        }
    }

    /// Passes over a stretch of a text that its writer could not keep. The file will be partial.
    pub fn skip(&mut self, stretch: Tally) {
        self.original.skip(stretch.bytes);
        self.batch.skipped = Some(stretch);
        self.spill();
    }

    fn spill(&mut self) {
        self.spilled = true;
        self.open();
        if let Some((sink, _)) = &mut self.open {
            sink.send(&mut self.batch);
        }
    }

    fn open(&mut self) {
        self.open.get_or_insert_with(|| start(self.kind, &self.options));
    }

    /// Whether all the data is still in the batch, and data of `size` may be inline.
    pub fn may_be_inline(&self, size: usize) -> bool {
        !self.spilled && self.inline_limit.is_some_and(|limit| size as u64 <= limit)
    }

    /// The inline reply, or the spool again if that reply would pass the cap.
    pub fn inline(
        mut self: Box<Self>,
        data: Data,
        status: Option<&Status>,
        changes: Changes,
    ) -> Result<Reply, Box<Self>> {
        let bare = self.options.reply.output_mode == OutputMode::Legacy;
        let body = if bare { Body::Bare(data) } else { Body::Inline(data) };
        let mut reply = self.reply(body, status, changes);
        let cap = self.options.reply.max_output_bytes;
        let fits = |reply: &Reply| cap.is_none_or(|cap| reply.size() as u64 <= cap);
        let keep_raw = !bare && self.has_raw_to_show(changes);
        if keep_raw {
            self.open();
            match &self.open {
                Some((_, Ok(draft))) => reply.raw_id = Some(store::raw_id(draft.id())),
                Some((_, Err(error))) => reply.error = Some(unwritable(&self.options, error)),
                None => {}
            }
        }
        if !fits(&reply) {
            return Err(self);
        }
        if keep_raw && let Some(error) = self.store(None, changes).reply.error {
            // The data matters more than the news that its original was lost.
            (reply.raw_id, reply.error) = (None, Some(error));
            reply.error = reply.error.clone().filter(|_| fits(&reply));
        }
        Ok(reply)
    }

    fn has_raw_to_show(&self, changes: Changes) -> bool {
        changes != Changes::default() && self.has_original && !self.original.is_withheld()
    }

    fn reply(&self, body: Body, status: Option<&Status>, changes: Changes) -> Reply {
        let (status, caller) = (status.cloned(), self.options.caller());
        Reply { status, body, changes, raw_id: None, error: None, caller }
    }

    /// The data as a file that has no name, and so needs no cleaning up.
    pub fn into_file(mut self) -> Result<(FileKind, File)> {
        let (sink, draft) = self.open.take().unwrap_or_else(|| start(self.kind, &self.options));
        let written = sink.finish(&mut self.batch).file;
        let file = draft.and_then(|draft| written.and_then(|_| draft.reopen()));
        let file = file.inspect_err(|error| store::make_room(error, &self.options.store));
        Ok((self.kind, file.map_err(|error| self.options.store.place.unwritable(&error))?))
    }

    /// Stores the data. If that fails, the reply says so and still has room for a digest.
    pub fn store(mut self, status: Option<&Status>, changes: Changes) -> Spilled {
        let (sink, draft) = self.open.take().unwrap_or_else(|| start(self.kind, &self.options));
        let Readers { digester, file, tally } = sink.finish(&mut self.batch);
        let mut totals = Totals { lines: tally.lines(), bytes: tally.bytes, dropped_bytes: 0 };
        let has_raw = self.has_raw_to_show(changes);
        let original = std::mem::take(&mut self.original);
        let stored = draft.and_then(|draft| {
            let (id, path) = (draft.id().to_owned(), draft.path().to_string_lossy().into_owned());
            let contents = draft.commit(
                file?.finish()?,
                original,
                self.stderr_id.take(),
                &self.options.store,
            )?;
            totals.dropped_bytes = contents.gap.map_or(0, |gap| gap.dropped_bytes);
            let (size_bytes, line_count, kind) =
                (contents.size_bytes, contents.line_count, self.kind);
            let (fields, summary) = Default::default();
            Ok(Box::new(FileRef { id, path, size_bytes, line_count, fields, summary, kind }))
        });
        let stored = stored.inspect_err(|error| store::make_room(error, &self.options.store));
        let error = stored.as_ref().err().map(|error| unwritable(&self.options, error));
        let raw_id = stored.as_ref().ok().filter(|_| has_raw).map(|file| store::raw_id(&file.id));
        let body = Body::Digest { file_ref: stored.ok(), totals, digest: String::new() };
        let reply = Reply { raw_id, error, ..self.reply(body, status, changes) };
        Spilled { reply, digester, options: self.options }
    }
}

fn start(kind: FileKind, options: &FitOptions) -> (Sink, io::Result<Draft>) {
    let (draft, file) = match Draft::create(&options.store, kind) {
        Ok((draft, file)) => (Ok(draft), Ok(file)),
        Err(error) => (Err(error), Err(io::ErrorKind::NotFound.into())),
    };
    let digester = (kind == FileKind::Text).then(|| Digester::new(options.reply.focus.as_deref()));
    (Sink::new(Readers { digester, file, tally: Tally::default() }), draft)
}

/// The error without its context, which only repeats the message and would cost the digest room.
fn unwritable(options: &FitOptions, error: &io::Error) -> Error {
    let mut error = options.store.place.unwritable(error);
    error.context.clear();
    error
}

impl Spilled {
    /// The reference to the file, if one was stored.
    pub fn file_ref(&mut self) -> Option<&mut FileRef> {
        match &mut self.reply.body {
            Body::Digest { file_ref, .. } => file_ref.as_deref_mut(),
            _ => None,
        }
    }

    /// Removes the file, for a reply that will never be given.
    pub fn discard(self) {
        let place = &self.options.store.place;
        if let Some(Ok(stored)) = self.reply.file_ref().map(|f| Stored::open(&f.id, place, false)) {
            stored.remove(place);
        }
    }

    /// Completes the reply with a digest that `describe` writes within a budget of escaped bytes.
    pub fn finish(mut self, describe: impl FnOnce(usize) -> String) -> Result<Reply> {
        let cap = self.options.file_reply_cap();
        // A digest may add a colon and a line feed around itself.
        let budget = cap.checked_sub(self.reply.size() + 2);
        let forced = match self.options.reply.output_mode {
            OutputMode::Inline | OutputMode::Legacy => self.options.inline_limit()?,
            OutputMode::Auto | OutputMode::FileRef => None,
        };
        match (budget, &mut self.reply.body) {
            (Some(budget), Body::Digest { digest, .. }) if forced.is_none() => {
                *digest = describe(budget);
                Ok(self.reply)
            }
            _ => Err(self.refusal(forced.unwrap_or(cap as u64))),
        }
    }

    /// Says that the reply cannot fit, and keeps the id and the status within reach.
    fn refusal(mut self, limit: u64) -> Error {
        let id = self.file_ref().map(|file| file.id.clone());
        let too_large = || codes::output_too_large(limit, id.as_deref().unwrap_or_default());
        let mut error = self.reply.error.take().unwrap_or_else(too_large);
        if let Some(id) = id {
            error.recovery_command = Caller::new(
                Hints::Cli,
                None,
                self.options.store.place.dir.as_deref(),
            )
            .call("read", &id, &[]);
            error.context.insert("id".into(), id.into());
        }
        if let Some(status) = self.reply.status {
            error.context.insert("status".into(), serde_json::json!(status));
        }
        error
    }
}
