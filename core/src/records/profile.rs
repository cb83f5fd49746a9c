//! Gathers statistics for every path of a stream of values, in one pass and bounded memory.

use std::collections::BTreeSet;

use hashbrown::HashTable;

use super::RecordSink;
use super::sample::{Samples, Start};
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
/// Nothing below a longer path gets a node, since each would repeat that path in its name.
const MAX_PATH_BYTES: usize = 2048;
/// Shallow paths may take as many again, so that deep ones cannot crowd them out.
const MAX_NODES: usize = 12_000;
/// An object whose members are this many objects, and little else, is likely a map.
pub(super) const MAP_MEMBERS: usize = 16;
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
    path_bytes: usize,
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
    current: u32,
    /// Where the record that is being read starts.
    record: Start,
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
            record: Start::default(),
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

    #[inline]
    pub(super) fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    fn key(&mut self, key: Str) {
        let Some(frame) = self.open.last() else { return };
        let (parent, mark) = (frame.node, frame.mark as usize);
        self.current = self.guesses[mark];
        let guess = self.node(self.current);
        if !is_same(guess.key.as_bytes(), key.raw().as_bytes()) || guess.parent != parent {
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
        if self.takes_keys(parent)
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

    /// Whether a new key of `parent` gets a node. When nodes run short, a map stops early, so that
    /// there is room for the paths that its further members share.
    fn takes_keys(&self, parent: u32) -> bool {
        let Node { members, .. } = self.node(parent);
        let is_map = || {
            let is_object = |&&id: &&u32| self.node(id).stats.of(Type::Object) > 0;
            let latest = members.last_chunk::<MAP_MEMBERS>();
            latest.is_some_and(|latest| latest.iter().filter(is_object).count() >= MAP_MEMBERS - 1)
        };
        members.len() < if parent == ROOT { MAX_TOP_KEYS } else { MAX_KEYS }
            && (self.nodes.len() < MAX_NODES / 3 || !is_map())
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
        let above = self.node(parent).path_bytes;
        let is_full = self.nodes.len() >= MAX_NODES + (MAX_NODES >> depth);
        if parent == NOWHERE || is_full || above > MAX_PATH_BYTES {
            return None;
        }
        let path_bytes = above + key.len();
        self.nodes.push(Node { key: key.into(), parent, path_bytes, ..Node::default() });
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

/// Keys are short, and comparing both ends of one is quicker than a call of `memcmp`.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            4..8 => ends::<4>(a, b),
            8..=16 => ends::<8>(a, b),
            _ => a == b,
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
        if self.shared.samples.is_wanted(self.record) {
            let line = self.record_count();
            self.shared.samples.keep(self.record, || format!("line {line}"), Some(json));
        }
        self.record = self.shared.samples.start();
        Ok(())
    }
}
