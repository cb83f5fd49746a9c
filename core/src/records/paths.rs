//! Turns a profile's tree into the list of paths that a reader should see.
//!
//! An object whose keys are data, such as package names, is a map. Its members are described
//! together under `[]`, which is also how jq reaches them.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::profile::{MAP_MEMBERS, NOWHERE, Node, Profile, ROOT};
use super::stats::{Stats, Type};
use super::values::Distinct;

type Map<K, V> = HashMap<K, V, foldhash::fast::RandomState>;

/// One path, in jq's syntax, and what was found there.
pub(super) struct Path<'a> {
    pub name: String,
    /// Its last key, as JSON. Empty for the root and for the items of an array or a map.
    pub key: &'a str,
    pub depth: usize,
    /// The index of the path above. The root is its own.
    pub parent: usize,
    pub stats: Cow<'a, Stats>,
    /// Some of its values may have gone uncounted, for want of room.
    pub is_partial: bool,
    /// For the member of an object: how many objects could have had it.
    pub out_of: Option<u64>,
    /// Set if the objects here are maps.
    pub keys: Option<Keys<'a>>,
    /// How many values there are here and below.
    pub weight: u64,
}

/// The keys of a map.
pub(super) struct Keys<'a> {
    pub distinct: u64,
    pub is_estimate: bool,
    /// The first few, as JSON.
    pub examples: Vec<&'a str>,
}

/// A key, as JSON, and the nodes that have it.
type Member<'a> = (&'a str, Vec<u32>);

impl Profile {
    /// Every path, each before those below it. The first is the root.
    pub(super) fn paths(&self) -> Vec<Path<'_>> {
        let mut walk = Walk { profile: self, paths: Vec::new(), map_keys: Vec::new() };
        walk.visit(String::new(), None, vec![ROOT], None, false);
        walk.paths
    }

    /// Whether some values are in no path, for want of room.
    pub(super) fn has_unlisted_paths(&self, paths: &[Path]) -> bool {
        self.node(NOWHERE).stats.count > 0
            || (paths[0].keys.is_none() && self.node(ROOT).further.is_some())
    }

    /// How many keys of a node have no node of their own, and whether that is an estimate.
    pub(super) fn further_keys(&self, node: &Node) -> (u64, bool) {
        match node.further {
            None => (0, false),
            Some((id, _)) if id != NOWHERE && node.stats.count == 1 => {
                (self.node(id).stats.count, false)
            }
            Some((_, ref keys)) => (keys.estimate(), true),
        }
    }

    /// The members of `nodes`, grouped by key, in order of first appearance.
    fn members(&self, nodes: &[u32]) -> Vec<Member<'_>> {
        let (mut members, mut places) = (Vec::<Member>::new(), Map::default());
        for &id in nodes.iter().flat_map(|&id| &self.node(id).members) {
            let key = &*self.node(id).key;
            let place = *places.entry(key).or_insert(members.len());
            if place == members.len() {
                members.push((key, Vec::new()));
            }
            members[place].1.push(id);
        }
        members
    }
}

struct Walk<'a> {
    profile: &'a Profile,
    paths: Vec<Path<'a>>,
    /// The keys above that led to maps. In a recursive shape the same key leads to a map again.
    map_keys: Vec<&'a str>,
}

impl<'a> Walk<'a> {
    fn visit(
        &mut self,
        name: String,
        above: Option<usize>,
        nodes: Vec<u32>,
        out_of: Option<u64>,
        is_partial: bool,
    ) -> u64 {
        let profile = self.profile;
        let (parent, depth) = above.map_or((0, 0), |above| (above, self.paths[above].depth + 1));
        let each = || nodes.iter().map(|&id| profile.node(id));
        let Some(first) = each().next() else { return 0 };
        let mut stats = Cow::Borrowed(&first.stats);
        each().skip(1).for_each(|node| stats.to_mut().merge(&node.stats));
        if stats.count == 0 && depth > 0 {
            return 0;
        }
        let (objects, mut weight) = (stats.of(Type::Object), stats.count);
        let key = if out_of.is_some() { &*first.key } else { "" };
        let mut members = profile.members(&nodes);
        let further: Vec<_> = each().filter_map(|node| node.further.as_ref()).collect();
        let mut below: Vec<u32> = each().map(|node| node.elements).collect();

        let is_map = if depth == 0 && !profile.is_document {
            self.are_keyed_records(&members, objects)
        } else {
            each().any(has_many_keys)
                || self.map_keys.contains(&key)
                || self.looks_like_a_map(&members, objects)
        };
        let keys = is_map.then(|| match profile.further_keys(first) {
            (more, false) if nodes.len() == 1 => keys(&members, more),
            _ => estimated_keys(&members, further.iter().map(|further| &*further.1)),
        });
        // Where nodes ran out, the members of a map did not all get the same paths.
        let has_lost = |node: &Node| {
            node.further.as_ref().is_some_and(|further| further.0 == NOWHERE)
                || (node.elements == NOWHERE && node.stats.of(Type::Array) > 0)
        };
        let is_partial_below = is_partial || ((is_map || nodes.len() > 1) && each().any(has_lost));
        if is_map {
            below.extend(members.drain(..).flat_map(|member| member.1));
            below.extend(further.iter().map(|further| further.0));
        }
        below.retain(|&id| id != NOWHERE);

        let (place, maps_above) = (self.paths.len(), self.map_keys.len());
        let shown = if depth == 0 { ".".to_owned() } else { name.clone() };
        self.paths.push(Path {
            name: shown,
            key,
            depth,
            parent,
            stats,
            is_partial,
            out_of,
            keys,
            weight,
        });
        if is_map && !key.is_empty() {
            self.map_keys.push(key);
        }
        for (key, nodes) in members {
            weight +=
                self.visit(step(&name, key), Some(place), nodes, Some(objects), is_partial_below);
        }
        weight += self.visit(step(&name, ""), Some(place), below, None, is_partial_below);
        self.map_keys.truncate(maps_above);
        self.paths[place].weight = weight;
        weight
    }

    /// Records are maps only if they have a great many keys, and none is usual.
    fn are_keyed_records(&self, members: &[Member], objects: u64) -> bool {
        let count = |member: &Member| self.profile.node(member.1[0]).stats.count;
        members.len() > 100
            && members.iter().all(|member| count(member) * 10 < objects)
            && self.looks_like_a_map(members, objects)
    }

    /// Maps have values of one type, under keys that seldom recur or that are not names.
    fn looks_like_a_map(&self, members: &[Member], objects: u64) -> bool {
        let nodes: Vec<u32> = members.iter().flat_map(|member| member.1.iter().copied()).collect();
        let stats = || nodes.iter().map(|&id| &self.profile.node(id).stats);
        let values: u64 = stats().map(|stats| stats.count).sum();
        let all = |kind| stats().all(|s| s.of(kind) + s.of(Type::Null) == s.count);
        let (keys, unlike_names) =
            (members.len(), members.iter().filter(|member| !is_name(member.0)).count());
        if all(Type::Object) {
            let inner = self.profile.members(&nodes);
            let uses: usize = inner.iter().map(|member| member.1.len()).sum();
            let alike =
                uses >= 3 * inner.len() || (unlike_names > 0 && 2 * uses >= 3 * inner.len());
            if keys >= 2 && alike && (keys >= 6 || unlike_names > 0) {
                return true;
            }
        }
        let uniform = [Type::Object, Type::Array, Type::String, Type::Number, Type::Boolean];
        let sparse = values * 5 < objects * keys as u64;
        let is_data = keys > 100
            || (keys >= 24 && (sparse || unlike_names > 4))
            || (keys >= 12
                && unlike_names > 2
                && (sparse || members.iter().any(|m| m.0.contains('@'))));
        is_data && uniform.into_iter().any(all)
    }
}

/// Whether some keys had to share a node for being so many, and not only for want of room.
fn has_many_keys(node: &Node) -> bool {
    node.further.as_ref().is_some_and(|(id, _)| *id != NOWHERE || node.members.len() >= MAP_MEMBERS)
}

/// The keys of `members`, and `more`.
fn keys<'a>(members: &[Member<'a>], more: u64) -> Keys<'a> {
    let examples = members.iter().take(3).map(|member| member.0).collect();
    Keys { distinct: members.len() as u64 + more, is_estimate: false, examples }
}

fn estimated_keys<'a, 'b>(
    members: &[Member<'a>],
    further: impl ExactSizeIterator<Item = &'b Distinct>,
) -> Keys<'a> {
    if further.len() == 0 {
        return keys(members, 0);
    }
    let mut all = Distinct::default();
    further.for_each(|keys| all.merge(keys));
    members.iter().for_each(|member| all.add(super::values::hash(member.0)));
    Keys { distinct: all.estimate(), is_estimate: true, ..keys(members, 0) }
}

/// Whether jq takes the JSON string `key` after a dot without its quotes.
fn is_name(key: &str) -> bool {
    let name = &key[1..key.len() - 1];
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The path below `parent` by a key, or for an empty key, by `[]`.
pub(super) fn step(parent: &str, key: &str) -> String {
    match key {
        "" if parent.is_empty() => ".[]".to_owned(),
        "" => format!("{parent}[]"),
        _ if is_name(key) => format!("{parent}.{}", &key[1..key.len() - 1]),
        _ => format!("{parent}.{key}"),
    }
}
