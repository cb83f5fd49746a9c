//! Applies expiry and the quota as outputs are stored, without a look through the folder each time.
//!
//! A small ledger holds the store's size. It is only a hint: each sweep corrects it, and a writer
//! that cannot use it sweeps instead.

use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime};

use super::StoreOptions;
use super::sweep::{SECONDS_A_DAY, Sweep, scan};
use crate::sys::folder::{Folder, read_at};

const LEDGER: &str = ".outcap-usage";
/// So few outputs are quicker to look through than to reason about.
const FEW: u64 = 16;
/// The longest time between sweeps, in seconds.
const PERIOD: f64 = 3600.0;

#[derive(Clone, Copy, Default)]
struct Ledger {
    bytes: u64,
    outputs: u64,
    swept_at: u64,
}

/// Counts a new output of `bytes`, and sweeps if that is due.
pub fn add(folder: &Folder, bytes: u64, options: &StoreOptions) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let period = PERIOD.min(options.max_age_days * SECONDS_A_DAY);
    let mut due = true;
    let before = update(folder, |ledger| {
        ledger.bytes = ledger.bytes.saturating_add(bytes);
        ledger.outputs = ledger.outputs.saturating_add(1);
        due = ledger.outputs <= FEW
            || ledger.bytes > options.max_total_bytes
            || now.abs_diff(ledger.swept_at) as f64 >= period;
        if due {
            ledger.swept_at = now;
        }
    });
    if due && let Ok(found) = sweep(folder, options) {
        // Other writers may have added to the ledger meanwhile.
        let before = before.unwrap_or_default();
        let _ = update(folder, |ledger| {
            ledger.bytes = found.bytes.saturating_add(ledger.bytes.saturating_sub(before.bytes));
            ledger.outputs = found.outputs;
        });
    }
}

/// Sweeps if `failure` says that the disk is full. No output is counted until there is room again,
/// so nothing else would remove those that have expired.
pub fn make_room(failure: &io::Error, options: &StoreOptions) {
    if matches!(failure.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) {
        let _ = options.place.open(false).and_then(|folder| sweep(&folder, options));
    }
}

/// Removes what has expired, then the oldest while the quota is passed. Gives what is left.
fn sweep(folder: &Folder, options: &StoreOptions) -> io::Result<Ledger> {
    let mut sweep = Sweep::default();
    let mut entries = scan(folder, Some(&mut sweep))?;
    entries.retain(|e| !(e.is_older_than(options.max_age_days) && e.remove(folder, &mut sweep)));
    let mut bytes = entries.iter().fold(0_u64, |sum, entry| sum.saturating_add(entry.bytes));
    if bytes > options.max_total_bytes {
        // Some room to spare, or a full store would be swept for every output.
        let spare = if entries.len() as u64 > FEW { options.max_total_bytes / 16 } else { 0 };
        entries.retain(|entry| {
            let gone = bytes > options.max_total_bytes - spare && entry.remove(folder, &mut sweep);
            bytes = bytes.saturating_sub(if gone { entry.bytes } else { 0 });
            !gone
        });
    }
    Ok(Ledger { bytes, outputs: entries.len() as u64, swept_at: 0 })
}

fn update(folder: &Folder, change: impl FnOnce(&mut Ledger)) -> io::Result<Ledger> {
    let file = folder.update(LEDGER)?;
    // A blocking lock would let one stopped process hang every writer.
    let mut tries = 0;
    while let Err(error) = file.file().try_lock() {
        tries += 1;
        if tries == 50 {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    let mut words = [[0; 8]; 3];
    // A new ledger is empty, and reads as zeros.
    let _ = read_at(file.file(), words.as_flattened_mut(), 0);
    let [bytes, outputs, swept_at] = words.map(u64::from_le_bytes);
    let mut ledger = Ledger { bytes, outputs, swept_at };
    change(&mut ledger);
    let words = [ledger.bytes, ledger.outputs, ledger.swept_at].map(u64::to_le_bytes);
    file.write_at(words.as_flattened(), 0).and(file.file().unlock()).map(|()| ledger)
}
