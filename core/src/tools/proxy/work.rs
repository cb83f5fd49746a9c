//! What the proxy does beside the relay, so that a large result holds up no other message.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use super::{Call, error_response, frames};
use crate::error::{Result, guard};
use crate::tools::node::splice;
use crate::tools::{Tools, compose};

/// Slow work that ends in one response. Any thread may run it.
pub struct Work {
    id: String,
    cancelled: Arc<AtomicBool>,
    respond: Box<dyn FnOnce() -> Result<Vec<u8>> + Send>,
}

impl Work {
    /// The response for the client, or nothing if it has cancelled the request.
    pub fn run(self) -> Vec<u8> {
        let is_wanted = || !self.cancelled.load(Ordering::Relaxed);
        let response = is_wanted().then(|| guard(self.respond)).filter(|_| is_wanted());
        let failed = |error| error_response(&self.id, &compose::error_text(&error));
        response.map(|response| response.unwrap_or_else(failed)).unwrap_or_default()
    }
}

/// The work that has not ended, by request.
#[derive(Default)]
pub(super) struct Working(Vec<(String, Weak<AtomicBool>)>);

impl Working {
    pub fn add(
        &mut self,
        id: String,
        respond: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
    ) -> Work {
        let cancelled = Arc::new(AtomicBool::new(false));
        self.0.retain(|(_, flag)| flag.strong_count() > 0);
        self.0.push((id.clone(), Arc::downgrade(&cancelled)));
        Work { id, cancelled, respond: Box::new(respond) }
    }

    /// Whether the request `id` was being worked on.
    pub fn cancel(&mut self, id: &str) -> bool {
        let flag = self.0.iter().filter(|it| it.0 == id).find_map(|it| it.1.upgrade());
        flag.inspect(|flag| flag.store(true, Ordering::Relaxed)).is_some()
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
