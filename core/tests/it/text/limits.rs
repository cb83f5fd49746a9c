//! How far a redraw reaches, and that no input takes more than its share.

use outcap::text::{CleanOptions, Cleaner};

use super::{cleaned_at_random, in_pieces};

fn cleaned(input: &str) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    cleaned_at_random(input.as_bytes(), 5000, &CleanOptions::default(), &mut random).0
}

#[test]
fn a_redraw_reaches_the_last_200_lines() {
    let text = cleaned(&("old\n".repeat(500) + "\x1b[999A\x1b[Jnew\n"));
    assert_eq!(text, "old\n".repeat(300) + "new\n");
}

#[test]
fn a_redraw_reaches_the_last_64_kib_of_a_line() {
    let line = "x".repeat(200_000);
    let expected = format!("first\n{}new", &line[65_536..]);
    assert!(cleaned(&format!("first\n{line}\r\x1b[Knew")) == expected);
    assert!(cleaned(&format!("first\n{line}\n\x1b[9A\x1b[Knew")) == expected + "\n");
}

#[test]
fn a_count_is_capped() {
    assert_eq!(cleaned("x\x1b[99999999999999999999b").len(), 4097);
    assert_eq!(cleaned("\x1b[65536Cx").len(), 4097);
}

#[test]
fn output_is_a_bounded_multiple_of_input() {
    for unit in
        ["🍋\x1b[4096b", "\x1b[4096Cx", "\x1b[4096Bx", "x\r\x1b[4096@", "\x1bDx", "x\x1b[99L"]
    {
        let input = format!("{}{}", "x".repeat(4000), unit.repeat(20_000));
        let length = cleaned(&input).len();
        assert!(length < input.len() * 50 + 300_000, "{unit:?} gives {length}");
    }
}

#[test]
fn little_is_held_whatever_the_shape() {
    for (start, unit) in [("", "x"), ("\r", "語"), ("a\nb\n\x1b[2A", "x\t"), ("\r", "\u{301}")] {
        let mut cleaner = Cleaner::new(&CleanOptions::default(), true).unwrap();
        let mut out = String::new();
        let line = unit.repeat(1 << 20);
        cleaner.feed(start.as_bytes(), &mut out);
        cleaner.feed(line.as_bytes(), &mut out);
        assert!(line.len() - out.len() < 700_000, "{start:?} {unit:?}");
        cleaner.finish(&mut out);
        assert!(out.starts_with(line.trim_end()), "{start:?} {unit:?}");
    }
}

#[test]
fn lines_are_released_whole_and_in_order() {
    let mut cleaner = Cleaner::new(&CleanOptions::default(), true).unwrap();
    let mut out = String::new();
    let lines: Vec<_> = (0..100_000).map(|number| format!("{number}\n")).collect();
    cleaner.feed(lines.concat().as_bytes(), &mut out);
    assert!(out == lines[..99_800].concat());
    assert_eq!(cleaner.held_lines(), 200);
    let crlf = lines.concat().replace('\n', "\r\n");
    assert!(in_pieces(crlf.as_bytes().chunks(4096), &CleanOptions::default()).0 == lines.concat());
}
