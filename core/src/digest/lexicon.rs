//! The words that tools use when they report, by class. The table is built at compile time.

use super::traits::*;

const CLASSES: [(Traits, &str); 17] = [
    (ERROR, "error errors err errored fehler erreur errore erro"),
    (FAIL, "fail failed failure failures failing fails"),
    (
        FATAL,
        "fatal panic panicked abort aborted aborting segmentation segfault killed crash crashed \
         sigsegv sigabrt sigkill dumped critical deadlock terminated overflow oom",
    ),
    (EXCEPTION, "exception traceback uncaught unhandled thrown throw raised stacktrace backtrace"),
    (ASSERT, "assert assertion asserts expect expected expecting expects expectation"),
    (
        COMPARE,
        "actual got want wanted received left right but instead equal equals differ differs \
         different mismatch mismatched diff obtained",
    ),
    (
        PROBLEM,
        "cannot unable couldn undefined missing unknown invalid unexpected denied refused \
         unresolved undeclared unrecognized unsupported illegal incompatible conflict conflicts \
         conflicting unsatisfied unmet forbidden unauthorized rejected broken bad wrong incorrect \
         duplicate malformed unreachable unavailable exceeded exceeds violation violations problem \
         problems issues offenses vulnerable corrupt insufficient unused",
    ),
    (NEGATION, "not no never doesn didn isn wasn won nothing none"),
    (TIMEOUT, "timeout timed stalled hung deadline"),
    (WARNING, "warning warnings warn deprecated deprecation warnung avertissement aviso avviso"),
    (PASS, "ok pass passed passing passes success successful successfully succeeded done"),
    (
        PROGRESS,
        "download downloading downloaded compiling compiled installing installed fetching fetched \
         building built resolving unpacking selecting preparing setting collecting cloning \
         extracting copying creating generating generated linking checking running starting \
         started loading using updating processing entering leaving receiving cached adding added \
         removing writing uploading finished configuring executing satisfied get cc cxx",
    ),
    (ADVICE, "please should must try need needs required requires fix forgot consider"),
    (NOTE, "note help hint reason"),
    (TEST, "test tests spec specs suite suites examples assertions checks"),
    (CHATTER, "info debug trace verbose notice skip skipped skipping ignored pending"),
    (CAUSE, "caused cause because"),
];

const SLOTS: usize = 2048;

/// Adds a letter to a key, which holds the last twelve letters of a word without their case.
#[inline]
pub const fn extend(key: u64, letter: u8) -> u64 {
    (key << 5 | (letter & 31) as u64) & ((1 << 60) - 1)
}

/// The key of `word`.
#[inline]
pub const fn key(word: &str) -> u64 {
    let (mut key, mut at) = (0, 0);
    while at < word.len() {
        key = extend(key, word.as_bytes()[at]);
        at += 1;
    }
    key
}

/// Whether the word with `key` ends in the one with the key `suffix`.
#[inline]
pub const fn ends_with(key: u64, suffix: u64) -> bool {
    key & ((1 << (suffix.ilog2() / 5 * 5 + 5)) - 1) == suffix
}

#[inline]
const fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
}

/// An open-addressed table of keys, and the index in [`CLASSES`] of each.
static TABLE: ([u64; SLOTS], [u8; SLOTS]) = {
    let (mut keys, mut classes) = ([0; SLOTS], [0; SLOTS]);
    let mut class = 0;
    while class < CLASSES.len() {
        let words = CLASSES[class].1.as_bytes();
        let (mut key, mut at) = (0, 0);
        while at <= words.len() {
            if at < words.len() && words[at] != b' ' {
                key = extend(key, words[at]);
            } else {
                let mut slot = slot(key);
                while keys[slot] != 0 {
                    slot = (slot + 1) % SLOTS;
                }
                (keys[slot], classes[slot], key) = (key, class as u8, 0);
            }
            at += 1;
        }
        class += 1;
    }
    (keys, classes)
};

/// The class of the word with `key`, or 0.
#[inline]
pub fn class(key: u64) -> Traits {
    let (keys, classes) = &TABLE;
    let mut slot = slot(key);
    while keys[slot] != 0 {
        if keys[slot] == key {
            return CLASSES[usize::from(classes[slot])].0;
        }
        slot = (slot + 1) % SLOTS;
    }
    0
}
