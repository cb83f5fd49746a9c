//! Generated input: cuts never matter, and the result is that of a terminal written the plain way.

use fastrand::Rng;
use outcap::text::{CleanOptions, Cleaner};

use super::{cleaned_at_random, document, shown};

/// A grid of strings, in which the second column of a wide character is empty.
#[derive(Default)]
struct Grid {
    lines: Vec<Vec<String>>,
    row: usize,
    column: usize,
    lost: usize,
}

impl Grid {
    fn line(&mut self) -> &mut Vec<String> {
        self.lines.resize(self.lines.len().max(self.row + 1), Vec::new());
        let line = &mut self.lines[self.row];
        line.resize(line.len().max(self.column + 10), " ".into());
        line
    }

    fn set(&mut self, column: usize, text: &str) {
        let old = std::mem::replace(&mut self.line()[column], text.into());
        self.lost += if old == text { 0 } else { old.trim().len() };
    }

    fn split(&mut self, column: usize) {
        if self.line().get(column).is_some_and(String::is_empty) {
            self.set(column - 1, " ");
            self.set(column, " ");
        }
    }

    fn erase(&mut self, from: usize, to: usize) {
        self.split(from);
        self.split(to);
        (from..to.min(self.line().len())).for_each(|column| self.set(column, " "));
    }

    fn print(&mut self, cells: &[&str]) {
        self.split(self.column);
        self.split(self.column + cells.len());
        for cell in cells {
            self.set(self.column, cell);
            self.column += 1;
        }
    }

    /// Does one thing at random, and returns the input that asks for it.
    fn step(&mut self, random: &mut Rng) -> String {
        let (count, column) = (random.usize(1..6), self.column);
        self.line();
        let mut csi = |letter: char, change: &dyn Fn(&mut Self)| {
            change(self);
            format!("\x1b[{count}{letter}")
        };
        let (input, cells): (&str, &[&str]) = match random.u8(..26) {
            0 => return csi('A', &|grid| grid.row = grid.row.saturating_sub(count)),
            1 => return csi('B', &|grid| grid.row += count),
            2 => return csi('C', &|grid| grid.column += count),
            3 => return csi('D', &|grid| grid.column = column.saturating_sub(count)),
            4 => return csi('G', &|grid| grid.column = count - 1),
            5 => return csi('X', &|grid| grid.erase(column, column + count)),
            6 => return csi('m', &|_| {}),
            7 => {
                return csi('P', &|grid| {
                    grid.erase(column, column + count);
                    grid.line().drain(column..column + count);
                });
            }
            8 => {
                return csi('@', &|grid| {
                    grid.split(column);
                    grid.line().splice(column..column, vec![" ".into(); count]);
                });
            }
            9 => {
                let part = random.usize(..3);
                self.erase([column, 0, 0][part], [usize::MAX, column + 1, usize::MAX][part]);
                return format!("\x1b[{part}K");
            }
            10..=14 => {
                let input = ["\r", "\n", "\r\n"][random.usize(..3)];
                (self.row, self.column) = (self.row + usize::from(input != "\r"), 0);
                return input.into();
            }
            15 => {
                self.column = column.saturating_sub(1);
                return "\x08".into();
            }
            16 => ("語", &["語", ""]),
            17 => ("🍋", &["🍋", ""]),
            18 => ("£", &["£"]),
            19 => (" ", &[" "]),
            20..=22 => ("abc", &["a", "b", "c"]),
            _ => ("x", &["x"]),
        };
        self.print(cells);
        input.into()
    }
}

#[test]
fn redraws_match_a_plain_grid() {
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let mut grid = Grid::default();
        let input: String = (0..random.usize(..150)).map(|_| grid.step(&mut random)).collect();
        let options = CleanOptions::default();
        let (text, changes) = cleaned_at_random(input.as_bytes(), 40, &options, &mut random);
        let lines: Vec<_> = grid.lines.iter().map(|line| line.concat()).collect();
        assert_eq!(shown(&text), shown(&lines.join("\n")), "{input:?}");
        assert_eq!(changes.overwritten_bytes, grid.lost as u64, "{input:?}");
    }
}

/// Pieces that meet in every way that the parser, the decoder and the masker can be surprised by.
const PIECES: &str = "\x1b|\x1b[|\x1b]|\x1bP|\x1b\\|\x1b(0|\x1b(B|\x1b)0|\x0e|\x0f|\x07|\x18|\0|\x7f|\
    \x08|\t|\r|\n|\r\n|\x0c|\u{9b}|\u{9c}|\u{9d}|\u{a0}|\u{301}|\u{200d}|\u{feff}|語|🍋|0|2|300|;|?|m|K|\
    hun|ter| |\r\x1b[K|\r\x1b[2K|\
    \x1b[K|\x1b[1K|\x1b[2K|\x1b[J|\x1b[2J|\x1b[A|\x1b[250A|\x1b[3B|\x1b[250B|\x1b[9C|\x1b[H|\
    \x1b[4;2H|\x1b[2L|\x1b[250L|\x1b[2M|\x1b[3P|\x1b[3@|\x1b[9b|\x1b7|\x1b8|\x1bc|\x1b[?1049h|\
    \x1b[?1049l|\x1b[31m|a line of text that is longer than one step of a scan";

fn soup(random: &mut Rng, count: usize, longest_run: usize) -> Vec<u8> {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut input = Vec::new();
    for _ in 0..count {
        let piece = random.choice(&pieces).unwrap();
        match random.u8(..20) {
            0 => input.push(random.u8(0x80..)),
            1 => input.extend(piece.repeat(random.usize(..longest_run) / piece.len()).bytes()),
            _ => input.extend(piece.bytes()),
        }
    }
    input
}

#[test]
fn cuts_change_neither_text_nor_counts() {
    let mut random = Rng::with_seed(2);
    let secrets = ["hunter", "terhun", "語\n2", "mm"].map(String::from).to_vec();
    let all = [
        CleanOptions::default(),
        document(),
        CleanOptions { secrets: secrets.clone(), ..CleanOptions::default() },
        CleanOptions { secrets, ..document() },
        CleanOptions { encoding: Some("gb18030".into()), ..CleanOptions::default() },
    ];
    for round in 0..4000 {
        let options = &all[round % all.len()];
        let (count, run, most) = if round < 60 { (300, 200_000, 9000) } else { (120, 60, 9) };
        let (text, _) =
            cleaned_at_random(&soup(&mut random, count, run), most, options, &mut random);
        assert!(!text.contains(['\x1b', '\0', '\u{9b}']));
        assert!(options.secrets.iter().all(|secret| !text.contains(secret)));
    }
}

#[test]
fn invalid_bytes_are_replaced_as_the_standard_says() {
    let mut random = Rng::with_seed(3);
    let bytes = b"a\x80\x8f\x90\xa0\xbf\xc0\xc3\xe0\xe1\xed\xf0\xf1\xf4\xf5\xff";
    for _ in 0..3000 {
        let input: Vec<_> = (0..60).map(|_| *random.choice(bytes).unwrap()).collect();
        let (text, changes) = cleaned_at_random(&input, 20, &document(), &mut random);
        assert_eq!(text, String::from_utf8_lossy(&input));
        let invalid: usize = input.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
        assert_eq!(changes.replaced_bytes, invalid as u64);
    }
}

#[test]
fn a_known_width_keeps_redraws_off_earlier_lines() {
    let clean = |pieces: &mut dyn Iterator<Item = &[u8]>| {
        let (mut cleaner, mut text) =
            (Cleaner::new(&CleanOptions::default(), true).unwrap(), String::new());
        cleaner.set_width(10);
        pieces.for_each(|piece| cleaner.feed(piece, &mut text));
        cleaner.finish(&mut text);
        (text, cleaner.changes())
    };
    let mut random = Rng::with_seed(4);
    for _ in 0..1000 {
        let mut input = "first\nsecond\n".to_owned();
        for _ in 0..3 {
            let lines: Vec<_> =
                (0..random.usize(1..4)).map(|_| "x".repeat(random.usize(1..35))).collect();
            let up = lines.iter().map(|line| line.len().div_ceil(10)).sum::<usize>() - 1;
            input += &lines.join("\n");
            input += &match random.u8(..3) {
                0 => "\r\x1b[K".to_owned() + &"\x1b[A\x1b[K".repeat(up),
                1 => "\x1b[2K\x1b[1A".repeat(up) + "\x1b[2K\x1b[G",
                _ => format!("\n\x1b[{0}A\x1b[{0}B\x1b[{0}F\x1b[J", up + 1),
            };
        }
        input += "done";
        assert_eq!(
            clean(&mut [input.as_bytes()].into_iter()).0.trim_end(),
            "first\nsecond\ndone",
            "{input:?}"
        );
        let input = soup(&mut random, 60, 60);
        let whole = clean(&mut [&input[..]].into_iter());
        assert_eq!(clean(&mut input.chunks(1)), whole, "{}", input.escape_ascii());
    }
}
