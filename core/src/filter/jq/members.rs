//! The members of an object, in the order in which they were added.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::value::{Text, Value};

/// Up to this many members are searched one by one. A filter may hold millions of such objects, and
/// a hash table in each would double its memory and its time.
const FEW: usize = 16;

#[derive(Clone, Default)]
pub struct Members {
    list: Vec<(Text, Value)>,
    /// Where each key is in the list, once more than a [`FEW`] have been searched.
    places: OnceCell<Box<HashMap<Text, usize>>>,
}

impl Members {
    pub fn list(&self) -> &[(Text, Value)] {
        &self.list
    }

    fn place(&self, key: &str) -> Option<usize> {
        if self.list.len() <= FEW {
            return self.list.iter().position(|member| *member.0 == *key);
        }
        let keys = self.list.iter().map(|member| member.0.clone());
        self.places.get_or_init(|| Box::new(keys.zip(0..).collect())).get(key).copied()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.place(key).map(|at| &self.list[at].1)
    }

    /// The value of `key`, which is added as null if it is missing.
    pub fn entry(&mut self, key: Text) -> &mut Value {
        let at = self.place(&key).unwrap_or_else(|| {
            if let Some(places) = self.places.get_mut() {
                places.insert(key.clone(), self.list.len());
            }
            self.list.push((key, Value::Null));
            self.list.len() - 1
        });
        &mut self.list[at].1
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        let (mut removed, mut at) = (Vec::new(), 0);
        self.list.retain(|member| {
            let kept = keep(&member.0);
            removed.extend((!kept).then_some(at));
            at += 1;
            kept
        });
        // Moving the places up is much quicker than hashing every key again.
        if let Some(places) = self.places.get_mut() {
            places.retain(|_, at| removed.binary_search(at).map_err(|ahead| *at -= ahead).is_err());
        }
    }
}

impl Extend<(Text, Value)> for Members {
    fn extend<I: IntoIterator<Item = (Text, Value)>>(&mut self, members: I) {
        members.into_iter().for_each(|(key, value)| *self.entry(key) = value);
    }
}

impl FromIterator<(Text, Value)> for Members {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(members: I) -> Self {
        let members = members.into_iter();
        let mut all =
            Self { list: Vec::with_capacity(members.size_hint().0), places: OnceCell::new() };
        all.extend(members);
        all
    }
}

impl IntoIterator for Members {
    type Item = (Text, Value);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}
