//! JSON-RPC batches. Their messages travel one by one, so that each is treated as any other is, and
//! the answers are joined again for the client.

use std::collections::{BTreeMap, HashMap};

use super::frames;
use crate::tools::node::{Node, Shape};

/// The client's batches that still lack an answer.
#[derive(Default)]
pub struct Batches {
    latest: u64,
    /// The batch of each request that has no answer yet.
    waiting: HashMap<String, u64>,
    open: BTreeMap<u64, Batch>,
}

#[derive(Default)]
struct Batch {
    missing: usize,
    answers: Vec<String>,
}

/// The messages of `line`, each as a line of its own, if it is a batch.
pub fn split(line: &str) -> Option<Vec<String>> {
    let list = Node::parse(line, Shape::List(&Shape::FLAT)).ok()?;
    let is_batch = list.children.iter().all(Node::is_object)
        && list.children.iter().any(|it| it.get("jsonrpc").is_some());
    is_batch.then(|| list.children.iter().map(|it| format!("{}\n", it.text)).collect())
}

impl Batches {
    /// Waits for the answers to the requests among `messages`.
    pub fn expect(&mut self, messages: &[String]) {
        self.latest += 1;
        for message in messages.iter().filter_map(|line| frames::message(line)) {
            let id = message.get("method").and(message.get("id")).map(frames::key);
            if let Some(id) = id.filter(|id| !self.waiting.contains_key(id)) {
                self.waiting.insert(id, self.latest);
                self.open.entry(self.latest).or_default().missing += 1;
            }
        }
    }

    /// Stops waiting for the answer to `id`, and gives its batch.
    fn settle(&mut self, id: &str) -> Option<&mut Batch> {
        let batch = self.open.get_mut(&self.waiting.remove(id)?)?;
        batch.missing -= 1;
        Some(batch)
    }

    /// Takes the cancellation of a request, which then gets no answer.
    pub fn cancel(&mut self, id: &str) {
        self.settle(id);
    }

    /// `lines` for the client, without the answers that must wait, and with each batch that is whole.
    pub fn gather(&mut self, lines: Vec<u8>) -> Vec<u8> {
        if self.open.is_empty() {
            return lines;
        }
        let mut out = Vec::new();
        for line in lines.split_inclusive(|&byte| byte == b'\n') {
            let text = frames::text(line);
            let id = frames::message(&text).as_ref().and_then(frames::answered);
            match id.and_then(|id| self.settle(&id)) {
                Some(batch) => batch.answers.push(text.trim_end().into()),
                None => out.extend(line),
            }
        }
        for (_, batch) in self.open.extract_if(.., |_, batch| batch.missing == 0) {
            if !batch.answers.is_empty() {
                out.extend(format!("[{}]\n", batch.answers.join(",")).bytes());
            }
        }
        out
    }
}
