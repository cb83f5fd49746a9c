//! The Rust sides of `benches/suites/clean.py`: `clean-bench outcap|anstream FILE [WRITE_SIZE]`.

use std::hint::black_box;
use std::time::Instant;

use anstream::adapter::StripBytes;
use outcap::text::{CleanOptions, Cleaner};

const SECONDS: f64 = 0.1;

/// Cleans `input` in writes of `size` bytes, and passes on the text of each.
type Job = fn(input: &[u8], size: usize, take: &mut dyn FnMut(&[u8]));

fn outcap(input: &[u8], size: usize, take: &mut dyn FnMut(&[u8])) {
    let mut cleaner = Cleaner::new(&CleanOptions::default(), true).expect("default options");
    let mut text = String::with_capacity(size.min(input.len()));
    for piece in input.chunks(size) {
        cleaner.feed(piece, &mut text);
        take(text.as_bytes());
        text.clear();
    }
    cleaner.finish(&mut text);
    take(text.as_bytes());
}

fn anstream(input: &[u8], size: usize, take: &mut dyn FnMut(&[u8])) {
    let mut stripper = StripBytes::new();
    let mut text = Vec::with_capacity(size.min(input.len()));
    for piece in input.chunks(size) {
        stripper.strip_next(piece).for_each(|run| text.extend_from_slice(run));
        take(&text);
        text.clear();
    }
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let job: Job = if args[1] == "outcap" { outcap } else { anstream };
    let input = std::fs::read(&args[2]).expect("a readable input");
    let size = args.get(3).map_or(64 << 10, |size| size.parse().expect("a size"));

    let (mut length, mut escapes) = (0, false);
    job(&input, size, &mut |text| {
        length += text.len();
        escapes |= text.contains(&0x1b);
    });
    assert!(length > 0 && !escapes, "{args:?} did not do its job");

    let (mut calls, mut best, mut spent) = (1, f64::INFINITY, 0.0);
    while spent < SECONDS {
        let start = Instant::now();
        for _ in 0..calls {
            job(black_box(&input), size, &mut |text| _ = black_box(text));
        }
        let seconds = start.elapsed().as_secs_f64();
        (best, spent) = (best.min(seconds / f64::from(calls)), spent + seconds);
        calls *= if seconds < SECONDS / 15.0 { 2 } else { 1 };
    }
    println!("{{\"seconds\": {best:e}}}");
}
