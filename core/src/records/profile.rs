//! Gathers statistics for every path of a stream of values, in one pass and bounded memory.

use std::collections::BTreeSet;

use hashbrown::HashTable;

use super::RecordSink;
use super::sample::{Detail, Sample, Samples, Sketch};
use super::stats::{Stats, Type, canonical};
use super::values::{Distinct, Shared, hash};
use crate::error::Result;
use crate::json::{Event, Scanner, Str};

/// Takes the values for which there is no room, and stands for "no node".
pub(super) const NOWHERE: u32 = 0;
pub(super) const ROOT: u32 = 1;

/// How many keys of one object get a node each. Further keys share one.
const MAX_KEYS: usize = 512;
const MAX_TOP_KEYS: usize = 4096;
const MAX_KEY_BYTES: usize = 512;
/// Shallow paths may take as many again, so that deep ones cannot crowd them out.
const MAX_NODES: usize = 12_000;
/// How many values all nodes together count exactly.
const MAX_VALUES: usize = 50_000;
/// More top-level keys than a reply has room to list.
const LISTED_KEYS: usize = 128;

/// One path.
#[derive(Default)]
pub(super) struct Node {
    /// The key that leads here, as JSON. Empty for an array's elements and for further keys.
    pub key: Box<str>,
    pub parent: u32,
    pub members: Vec<u32>,
    pub elements: u32,
    /// The node that further keys share, and how many such keys there are.
    pub further: Option<(u32, Box<Distinct>)>,
    pub stats: Stats,
}

/// An array or object that is open.
struct Frame {
    node: u32,
    /// For an object, the place in `guesses` of its next key. For an array, the count of elements
    /// before it.
    mark: u64,
}

/// A description of records or of a document: paths, types, counts, ranges and samples.
///
/// It is a [`RecordSink`], so it can be fed by the pass that splits the records.
pub struct Profile {
    pub(super) nodes: Vec<Node>,
    pub(super) shared: Shared,
    pub(super) is_document: bool,
    /// The first in order of the top-level keys that have no node.
    pub(super) further_top_keys: BTreeSet<String>,
    by_key: HashTable<u32>,
    /// For node `n`, the key that came first in it last time (at `2n`) and the key that came after
    /// it (at `2n + 1`). Records mostly repeat their order, so a key takes one comparison.
    guesses: Vec<u32>,
    open: Vec<Frame>,
    /// The node of the next value.
    pub(super) current: u32,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default(), Node::default()],
            shared: Shared { room: MAX_VALUES, samples: Samples::default() },
            is_document: false,
            further_top_keys: BTreeSet::new(),
            by_key: HashTable::new(),
            guesses: vec![NOWHERE; 4],
            open: Vec::new(),
            current: ROOT,
        }
    }
}

impl Profile {
    /// Adds one record.
    pub fn add(&mut self, json: &str) -> Result<()> {
        let mut scanner = Scanner::new(json);
        while let Some(event) = scanner.next_event()? {
            self.event(event);
        }
        self.record(json)
    }

    /// How many records there have been.
    pub fn record_count(&self) -> u64 {
        self.node(ROOT).stats.count
    }

    pub(super) fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    /// Keeps `json`, the latest value of `node`, as the sample that was asked for.
    pub(super) fn keep_sample(&mut self, node: u32, json: &str) {
        let index = self.node(node).stats.count - 1;
        self.shared.samples.keep(Sample { node, index, json: json.into() });
    }

    #[inline(always)]
    fn key(&mut self, key: Str) {
        let Some(frame) = self.open.last() else { return };
        let (parent, mark) = (frame.node, frame.mark as usize);
        self.current = self.guesses[mark];
        let guess = self.node(self.current);
        if *guess.key != *key.raw() || guess.parent != parent {
            self.current = self.find_member(parent, key);
            self.guesses[mark] = self.current;
        }
        if let Some(frame) = self.open.last_mut() {
            frame.mark = 2 * u64::from(self.current) + 1;
        }
    }

    #[inline(never)]
    fn find_member(&mut self, parent: u32, key: Str) -> u32 {
        if parent == NOWHERE {
            return NOWHERE;
        }
        let place = |parent: u32, key_hash: u64| key_hash ^ u64::from(parent);
        let json = canonical(key);
        let key_hash = hash(&json);
        let same = |&id: &u32| self.node(id).parent == parent && *self.node(id).key == *json;
        if let Some(&id) = self.by_key.find(place(parent, key_hash), same) {
            return id;
        }
        let max_keys = if parent == ROOT { MAX_TOP_KEYS } else { MAX_KEYS };
        if self.node(parent).members.len() < max_keys
            && json.len() <= MAX_KEY_BYTES
            && let Some(id) = self.add_node(parent, &json)
        {
            self.nodes[parent as usize].members.push(id);
            let nodes = &self.nodes;
            self.by_key.insert_unique(place(parent, key_hash), id, |&id| {
                place(nodes[id as usize].parent, hash(&nodes[id as usize].key))
            });
            return id;
        }
        if parent == ROOT && json.len() <= MAX_KEY_BYTES {
            self.list_further_top_key(&key.decode());
        }
        let further = self.nodes[parent as usize].further.take();
        let (id, mut keys) = further
            .unwrap_or_else(|| (self.add_node(parent, "").unwrap_or(NOWHERE), Box::default()));
        keys.add(key_hash);
        self.nodes[parent as usize].further = Some((id, keys));
        id
    }

    fn list_further_top_key(&mut self, key: &str) {
        let keys = &mut self.further_top_keys;
        if keys.len() < LISTED_KEYS || keys.last().is_some_and(|last| key < last.as_str()) {
            keys.insert(key.to_owned());
            if keys.len() > LISTED_KEYS {
                keys.pop_last();
            }
        }
    }

    #[cold]
    fn add_node(&mut self, parent: u32, key: &str) -> Option<u32> {
        let depth = self.open.len().clamp(1, 16) - 1;
        if parent == NOWHERE || self.nodes.len() >= MAX_NODES + (MAX_NODES >> depth) {
            return None;
        }
        self.nodes.push(Node { key: key.into(), parent, ..Node::default() });
        self.guesses.extend([NOWHERE; 2]);
        Some(self.nodes.len() as u32 - 1)
    }

    #[inline]
    fn start_array(&mut self) {
        let node = self.current;
        self.current = self.node(node).elements;
        if self.current == NOWHERE {
            self.current = self.add_node(node, "").unwrap_or(NOWHERE);
            self.nodes[node as usize].elements = self.current;
        }
        self.open.push(Frame { node, mark: self.node(self.current).stats.count });
    }

    #[inline]
    fn end(&mut self, is_array: bool) {
        let Some(Frame { node, mark }) = self.open.pop() else { return };
        if is_array && self.current != NOWHERE {
            let length = self.node(self.current).stats.count - mark;
            self.nodes[node as usize].stats.add_length(length);
        }
        self.current = node;
    }
}

impl RecordSink for Profile {
    #[inline(always)]
    fn event(&mut self, event: Event) {
        let (stats, shared) = (&mut self.nodes[self.current as usize].stats, &mut self.shared);
        match event {
            Event::Key(key) => self.key(key),
            Event::String(string) => stats.add_string(string, shared),
            Event::Number(number) => stats.add_number(number, shared),
            Event::Bool(value) => stats.add_bool(value, shared),
            Event::Null => stats.add(Type::Null, shared),
            Event::StartObject => {
                stats.add(Type::Object, shared);
                self.open.push(Frame { node: self.current, mark: 2 * u64::from(self.current) });
            }
            Event::StartArray => {
                stats.add(Type::Array, shared);
                self.start_array();
            }
            Event::EndObject => self.end(false),
            Event::EndArray => self.end(true),
        }
    }

    #[inline]
    fn record(&mut self, json: &str) -> Result<()> {
        if self.shared.samples.wanted {
            if json.len() <= Detail::KEPT.bytes {
                self.keep_sample(ROOT, json);
            } else {
                self.keep_sample(ROOT, &Sketch::of(json, Detail::KEPT));
            }
        }
        Ok(())
    }
}
