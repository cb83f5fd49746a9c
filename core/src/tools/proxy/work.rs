//! What the proxy does beside the relay, so that a large result holds up no other message.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::batches::Batches;
use super::{Call, error_response, frames};
use crate::error::{Result, guard};
use crate::tools::node::splice;
use crate::tools::{self, Tools, compose, lock};

/// Slow work that ends in one response. Any thread may run it.
pub struct Work {
    id: String,
    handle: Arc<Handle>,
    shared: Working,
    respond: Box<dyn FnOnce() -> Result<Vec<u8>> + Send>,
}

/// What a cancellation acts on.
struct Handle {
    is_cancelled: AtomicBool,
    call: Option<Arc<tools::Call>>,
}

impl Work {
    /// Whether it may wait for a child process, and so should have a thread to itself.
    pub fn may_wait(&self) -> bool {
        self.handle.call.is_some()
    }

    /// What is now due to the client. A cancelled request gets no response.
    pub fn run(self) -> Vec<u8> {
        let is_wanted = || !self.handle.is_cancelled.load(Ordering::Relaxed);
        let response = is_wanted().then(|| guard(self.respond)).filter(|_| is_wanted());
        let failed = |error| error_response(&self.id, &compose::error_text(&error));
        let response = response.map(|response| response.unwrap_or_else(failed));
        let mut shared = lock(&self.shared.0);
        shared.handles.remove(&self.id);
        shared.batches.gather(response.unwrap_or_default())
    }
}

/// What the relay shares with the work that has not ended.
#[derive(Clone, Default)]
pub(super) struct Working(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    handles: HashMap<String, Arc<Handle>>,
    batches: Batches,
}

impl Working {
    /// The work for the request `id`, whose cancellation also ends `call`.
    pub fn add(
        &self,
        id: String,
        call: Option<Arc<tools::Call>>,
        respond: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) -> Work {
        let handle = Arc::new(Handle { is_cancelled: false.into(), call });
        lock(&self.0).handles.insert(id.clone(), handle.clone());
        Work { id, handle, shared: self.clone(), respond: Box::new(respond) }
    }

    /// Whether the request `id` was being worked on.
    pub fn cancel(&self, id: &str) -> bool {
        let mut shared = lock(&self.0);
        shared.batches.cancel(id);
        let Some(handle) = shared.handles.remove(id) else { return false };
        handle.is_cancelled.store(true, Ordering::Relaxed);
        handle.call.iter().for_each(|call| call.cancel());
        true
    }

    pub fn batches<T>(&self, work: impl FnOnce(&mut Batches) -> T) -> T {
        work(&mut lock(&self.0).batches)
    }
}

/// Bounds the tool result in the response `line`. In the state of a task it lies one level deeper.
pub(super) fn bound(
    tools: Arc<Tools>,
    call: Call,
    line: Vec<u8>,
    is_task: bool,
) -> impl FnOnce() -> Result<Vec<u8>> {
    move || {
        let text = frames::text(&line);
        let message = frames::message(&text).expect("it was read before");
        let result = message.at(if is_task { &["result", "result"] } else { &["result"] });
        let result = result.expect("it was found before");
        let bounded = tools.bound(&call.tool, &call.arguments, result.text, "")?;
        let changed = bounded.map(|bounded| splice(&text, vec![(result, &bounded)]).into_bytes());
        Ok(changed.unwrap_or(line))
    }
}
