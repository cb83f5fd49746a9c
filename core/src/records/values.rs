//! Counts the values at one path: exactly while they are few, and by estimate after that.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use smol_str::SmolStr;

use super::alarm::is_alarming;
use super::sample::{Samples, SightingId};
use super::sketch::shorten;

/// How many distinct values one path counts exactly.
const MAX_VALUES: usize = 256;
/// How many it may count even when the profile's shared room has run out.
const MIN_VALUES: usize = 8;
/// How much of a value is kept to show it.
const SHOWN_BYTES: usize = 100;

/// One value and how often it occurred.
#[derive(Clone)]
pub(super) struct Tally {
    hash: u64,
    pub count: u64,
    /// The value as JSON. A long string is cut, and ends in an ellipsis.
    pub json: SmolStr,
    pub sighting: Option<SightingId>,
    pub is_alarming: bool,
}

impl Tally {
    /// Adds the count to `sum`, which keeps the value that was seen first.
    fn add_to(&self, sum: &mut Option<Box<Self>>) {
        let count = self.count + sum.as_ref().map_or(0, |sum| sum.count);
        match sum {
            Some(sum) if sum.sighting <= self.sighting => sum.count = count,
            _ => *sum = Some(Self { count, ..self.clone() }.into()),
        }
    }
}

/// The values at one path.
#[derive(Clone, Default)]
pub(super) struct Values {
    tallies: HashTable<Tally>,
    /// Present once a value has gone uncounted. The tallies of earlier values stay exact.
    overflow: Option<Box<Distinct>>,
    /// The first uncounted value that sounds like a failure, with the count of all such.
    alarms: Option<Box<Tally>>,
}

/// What all the paths of a profile draw on.
pub(super) struct Shared {
    /// How many more values may be counted.
    pub room: usize,
    pub samples: Samples,
}

/// A fixed seed keeps estimates the same from run to run. Every table that uses it is bounded.
#[inline]
pub(super) fn hash(text: &str) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    hasher.write(text.as_bytes());
    hasher.finish()
}

impl Values {
    /// Counts `json`, which is the path's `seen`th value. Says whether it was known to be old.
    #[inline(always)]
    pub fn add(&mut self, json: &str, may_alarm: bool, seen: u64, shared: &mut Shared) -> bool {
        let hash = hash(json);
        if let Some(tally) = self.tallies.find_mut(hash, |tally| tally.hash == hash) {
            tally.count += 1;
            return true;
        }
        let is_alarming = may_alarm && is_alarming(json);
        match &mut self.overflow {
            Some(overflow) if !is_alarming => overflow.add(hash),
            _ => self.add_new(hash, json, is_alarming, seen, shared),
        }
        false
    }

    #[cold]
    fn add_new(
        &mut self,
        hash: u64,
        json: &str,
        is_alarming: bool,
        seen: u64,
        shared: &mut Shared,
    ) {
        let distinct = self.tallies.len();
        let mut tally = |is_notable: bool| {
            let sighting = is_notable.then(|| shared.samples.sight(is_alarming));
            Tally { hash, count: 1, json: shorten(json, SHOWN_BYTES).into(), sighting, is_alarming }
        };
        if self.is_complete() && distinct < MAX_VALUES && (distinct < MIN_VALUES || shared.room > 0)
        {
            // Where most values are new, as with ids, a new one says nothing about its record.
            let tally = tally(is_alarming || distinct < MIN_VALUES || seen > 8 * distinct as u64);
            // Values that are not few are usually many, so the table grows in larger steps.
            if distinct == self.tallies.capacity()
                && (MIN_VALUES..MAX_VALUES / 4).contains(&distinct)
            {
                self.tallies.reserve(3 * distinct, |tally| tally.hash);
            }
            self.tallies.insert_unique(hash, tally, |tally| tally.hash);
            shared.room = shared.room.saturating_sub(1);
            return;
        }
        self.start_estimate().add(hash);
        match &mut self.alarms {
            _ if !is_alarming => {}
            Some(alarms) => alarms.count += 1,
            None => self.alarms = Some(tally(true).into()),
        }
    }

    fn start_estimate(&mut self) -> &mut Distinct {
        self.overflow.get_or_insert_with(|| {
            let mut overflow = Box::<Distinct>::default();
            self.tallies.iter().for_each(|tally| overflow.add(tally.hash));
            overflow
        })
    }

    /// Adds the values of another path. Counts that would no longer be exact become zero.
    pub fn merge(&mut self, other: &Self) {
        if self.tallies.is_empty() {
            return self.clone_from(other);
        }
        let (was_complete, hash) = (self.is_complete(), |tally: &Tally| tally.hash);
        for tally in &other.tallies {
            match self.tallies.find_mut(tally.hash, |own| own.hash == tally.hash) {
                Some(own) => own.count += tally.count,
                None => drop(self.tallies.insert_unique(tally.hash, tally.clone(), hash)),
            }
        }
        let stays_exact = other.tallies.is_empty() || (was_complete && other.is_complete());
        if !stays_exact {
            let overflow = self.start_estimate();
            other.tallies.iter().for_each(|tally| overflow.add(tally.hash));
            other.overflow.iter().for_each(|other| overflow.merge(other));
            self.alarms = self.alarms();
            other.alarms.iter().for_each(|other| other.add_to(&mut self.alarms));
            let example = self.tallies.iter().next().map(hash);
            self.tallies.retain(|tally| Some(tally.hash) == example);
            self.tallies.iter_mut().for_each(|tally| tally.count = 0);
        }
    }

    /// The first value that sounds like a failure, with the exact count of all such.
    pub fn alarms(&self) -> Option<Box<Tally>> {
        let mut all = self.alarms.clone();
        self.tallies.iter().filter(|tally| tally.is_alarming).for_each(|one| one.add_to(&mut all));
        all
    }

    /// How many values have been counted.
    pub fn total(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.count).sum()
    }

    /// How many distinct values have been counted.
    pub fn counted_distinct(&self) -> u64 {
        self.tallies.len() as u64
    }

    /// Whether every value has been counted.
    #[inline]
    pub fn is_complete(&self) -> bool {
        self.overflow.is_none()
    }

    /// How many distinct values there are: an estimate unless the count is complete.
    pub fn distinct(&self) -> u64 {
        let counted = self.counted_distinct();
        self.overflow.as_ref().map_or(counted, |overflow| overflow.estimate().max(counted + 1))
    }

    /// The counted values, commonest first.
    pub fn ranked(&self) -> Vec<&Tally> {
        self.commonest(usize::MAX)
    }

    /// The first `most` of [`ranked`](Self::ranked).
    pub fn commonest(&self, most: usize) -> Vec<&Tally> {
        let order =
            |a: &&Tally, b: &&Tally| b.count.cmp(&a.count).then_with(|| a.json.cmp(&b.json));
        let mut ranked: Vec<_> = self.tallies.iter().collect();
        if most < ranked.len() {
            ranked.select_nth_unstable_by(most, order);
            ranked.truncate(most);
        }
        ranked.sort_unstable_by(order);
        ranked
    }
}

/// Estimates how many distinct hashes there are, to about 5% (HyperLogLog).
#[derive(Clone)]
pub(super) struct Distinct([u8; 512]);

impl Default for Distinct {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Distinct {
    #[inline]
    pub fn add(&mut self, hash: u64) {
        let register = &mut self.0[hash as usize % 512];
        *register = (*register).max(hash.leading_zeros() as u8 + 1);
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = other.max(*own));
    }

    /// The estimate, to two significant digits so that nobody takes it for a count.
    pub fn estimate(&self) -> u64 {
        let size = self.0.len() as f64;
        let empty = self.0.iter().filter(|&&rank| rank == 0).count() as f64;
        let sum: f64 = self.0.iter().map(|&rank| 0.5_f64.powi(rank.into())).sum();
        let raw = 0.72 * size * size / sum;
        let estimate =
            if raw < 2.5 * size && empty > 0.0 { size * (size / empty).ln() } else { raw };
        let unit = 10_f64.powi((estimate.max(10.0).log10() as i32) - 1);
        ((estimate / unit).round() * unit) as u64
    }
}
