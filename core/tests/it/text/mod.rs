//! Cleaning: decoding, the terminal model, its limits, and secrets.

mod cases;
mod limits;
mod model;
mod secrets;

use outcap::text::{Changes, CleanOptions, Cleaner};

fn document() -> CleanOptions {
    CleanOptions { terminal: Some(false), ..CleanOptions::default() }
}

fn in_pieces<'a>(
    pieces: impl IntoIterator<Item = &'a [u8]>,
    options: &CleanOptions,
) -> (String, Changes) {
    let mut cleaner = Cleaner::new(options, true).unwrap();
    let mut out = String::new();
    for piece in pieces {
        cleaner.feed(piece, &mut out);
    }
    cleaner.finish(&mut out);
    (out, cleaner.changes())
}

/// Cleans `input`, and checks that no way to cut it in two, or into single bytes, matters.
#[track_caller]
fn cleaned_with(input: impl AsRef<[u8]>, options: &CleanOptions) -> (String, Changes) {
    let input = input.as_ref();
    let whole = in_pieces([input], options);
    assert_eq!(in_pieces(input.chunks(1), options), whole, "{}", input.escape_ascii());
    for at in 0..=input.len() {
        let cut = in_pieces([&input[..at], &input[at..]], options);
        assert_eq!(cut, whole, "{} cut at {at}", input.escape_ascii());
    }
    whole
}

#[track_caller]
fn cleaned(input: impl AsRef<[u8]>) -> (String, Changes) {
    cleaned_with(input, &CleanOptions::default())
}

/// Cleans `input`, and checks that cutting it into random pieces of up to `most` bytes is the same.
#[track_caller]
fn cleaned_at_random(
    input: &[u8],
    most: usize,
    options: &CleanOptions,
    random: &mut fastrand::Rng,
) -> (String, Changes) {
    let mut rest = input;
    let pieces = std::iter::from_fn(|| {
        (!rest.is_empty()).then(|| rest.split_off(..random.usize(..=most).min(rest.len())).unwrap())
    });
    let (cut, whole) = (in_pieces(pieces, options), in_pieces([input], options));
    let start = input[..input.len().min(600)].escape_ascii();
    assert!(cut == whole, "cuts change {start}: {:?}, {:?}", cut.1, whole.1);
    whole
}

/// A text without trailing blanks and final line feeds, which a terminal cannot show.
fn shown(text: &str) -> String {
    let lines: Vec<_> = text.split('\n').map(str::trim_end).collect();
    lines.join("\n").trim_end().to_owned()
}
