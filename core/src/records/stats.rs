//! What is known about the values at one path.

use std::borrow::Cow;

use super::range::{NumberKey, Range, TimeKey, add_number, time_key};
use super::sample::SightingId;
use super::values::{Shared, Values};
use crate::json::{Str, write_string};

/// The types of JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl Type {
    const ALL: [Self; 6] =
        [Self::Object, Self::Array, Self::String, Self::Number, Self::Boolean, Self::Null];

    /// The name that jq gives it.
    pub fn name(self) -> &'static str {
        ["object", "array", "string", "number", "boolean", "null"][self as usize]
    }
}

#[derive(Clone, Default)]
pub(super) struct Stats {
    pub count: u64,
    types: [u64; 6],
    /// Where each type was first seen.
    firsts: [Option<SightingId>; 6],
    pub strings: Values,
    /// The bytes of the longest string, as it is written.
    pub longest: usize,
    /// Numbers and booleans.
    pub others: Values,
    numbers: Option<Box<Range<NumberKey>>>,
    times: Option<Box<Range<TimeKey>>>,
    time_count: u64,
    /// The lengths of the shortest and the longest array.
    pub lengths: Option<(u64, u64)>,
}

impl Stats {
    #[inline(always)]
    pub fn add(&mut self, kind: Type, shared: &mut Shared) {
        shared.samples.values += 1;
        self.count += 1;
        self.types[kind as usize] += 1;
        if self.types[kind as usize] == 1 {
            self.firsts[kind as usize] = Some(shared.samples.sight(false));
        }
    }

    #[inline(always)]
    pub fn add_string(&mut self, string: Str, shared: &mut Shared) {
        let time =
            if self.time_count == self.of(Type::String) { time_key(string.raw()) } else { None };
        if let Some(key) = time {
            self.time_count += 1;
            Range::widen(&mut self.times, key, string.raw());
        }
        self.add(Type::String, shared);
        self.longest = self.longest.max(string.raw().len() - 2);
        self.strings.add(&canonical(string), time.is_none(), self.count, shared);
    }

    #[inline(always)]
    pub fn add_number(&mut self, number: &str, shared: &mut Shared) {
        self.add(Type::Number, shared);
        if !(self.others.is_complete() && self.others.add(number, false, self.count, shared)) {
            add_number(&mut self.numbers, number);
        }
    }

    #[inline]
    pub fn add_bool(&mut self, value: bool, shared: &mut Shared) {
        self.add(Type::Boolean, shared);
        self.others.add(if value { "true" } else { "false" }, false, self.count, shared);
    }

    #[inline]
    pub fn add_length(&mut self, length: u64) {
        let (least, greatest) = self.lengths.unwrap_or((length, length));
        self.lengths = Some((least.min(length), greatest.max(length)));
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        for kind in 0..Type::ALL.len() {
            self.types[kind] += other.types[kind];
            self.firsts[kind] = self.firsts[kind].into_iter().chain(other.firsts[kind]).min();
        }
        self.strings.merge(&other.strings);
        self.longest = self.longest.max(other.longest);
        self.others.merge(&other.others);
        Range::merge(&mut self.numbers, other.numbers.as_deref());
        Range::merge(&mut self.times, other.times.as_deref());
        self.time_count += other.time_count;
        other.lengths.iter().flat_map(|&(a, b)| [a, b]).for_each(|length| self.add_length(length));
    }

    /// How many values have this type.
    #[inline]
    pub fn of(&self, kind: Type) -> u64 {
        self.types[kind as usize]
    }

    /// The types that occur, commonest first.
    pub fn types(&self) -> Vec<Type> {
        let mut types: Vec<_> = Type::ALL.into_iter().filter(|&kind| self.of(kind) > 0).collect();
        types.sort_by_key(|&kind| std::cmp::Reverse(self.of(kind)));
        types
    }

    /// Where a type was first seen.
    pub fn first(&self, kind: Type) -> Option<SightingId> {
        self.firsts[kind as usize]
    }

    pub fn number_range(&self) -> Option<(&str, &str)> {
        self.numbers.as_deref().map(Range::ends)
    }

    /// The earliest and the latest time, if every string is one.
    pub fn time_range(&self) -> Option<(&str, &str)> {
        self.times.as_deref().filter(|_| self.time_count == self.of(Type::String)).map(Range::ends)
    }

    /// The sets of values in which every value was counted.
    pub fn counted(&self) -> impl Iterator<Item = &Values> {
        [&self.strings, &self.others].into_iter().filter(|values| values.is_complete())
    }
}

/// One spelling for a string, so that `"\u00e9"` and `"é"` count as the same.
#[inline]
pub(super) fn canonical(string: Str<'_>) -> Cow<'_, str> {
    if string.is_escaped() { respell(string) } else { Cow::Borrowed(string.raw()) }
}

fn respell(string: Str<'_>) -> Cow<'_, str> {
    let bytes = string.raw().as_bytes();
    if !memchr::memchr_iter(b'\\', bytes).any(|at| matches!(bytes[at + 1], b'u' | b'/')) {
        return Cow::Borrowed(string.raw());
    }
    let mut json = String::new();
    write_string(&mut json, &string.decode());
    Cow::Owned(json)
}
