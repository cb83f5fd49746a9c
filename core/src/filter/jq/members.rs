//! The members of an object, in the order in which they were added.

use foldhash::HashMap;

use super::value::{Text, Value};

/// Up to this many members are searched one by one. A filter may hold millions of such objects, and
/// a hash table in each would double its memory and its time.
const FEW: usize = 16;

#[derive(Clone, Default)]
pub struct Members {
    list: Vec<(Text, Value)>,
    /// Where each key is in the list, if there are more than a [`FEW`].
    places: Option<Box<HashMap<Text, usize>>>,
}

impl Members {
    pub fn list(&self) -> &[(Text, Value)] {
        &self.list
    }

    fn place(&self, key: &str) -> Option<usize> {
        match &self.places {
            Some(places) => places.get(key).copied(),
            None => self.list.iter().position(|member| *member.0 == *key),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.place(key).map(|at| &self.list[at].1)
    }

    /// The value of `key`, which is added as null if it is missing.
    pub fn entry(&mut self, key: Text) -> &mut Value {
        let at = self.place(&key).unwrap_or_else(|| {
            if let Some(places) = &mut self.places {
                places.insert(key.clone(), self.list.len());
            }
            self.list.push((key, Value::Null));
            if self.places.is_none() {
                self.index();
            }
            self.list.len() - 1
        });
        &mut self.list[at].1
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.list.retain(|member| keep(&member.0));
        self.index();
    }

    fn index(&mut self) {
        let places = self.list.iter().enumerate().map(|(at, member)| (member.0.clone(), at));
        self.places = (self.list.len() > FEW).then(|| Box::new(places.collect()));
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
        let mut all = Self { list: Vec::with_capacity(members.size_hint().0), places: None };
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
