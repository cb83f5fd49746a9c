use outcap::page::{Page, grep};
use serde_json::{Value, json};

use crate::stored::{Store, awkward_text, seq};

fn search(store: &Store, id: &str, pattern: &str, options: Value) -> Page {
    grep(id, pattern, &store.options(options)).unwrap()
}

#[test]
fn pages_joined_equal_the_file() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(6));
    for _ in 0..60 {
        let options = json!({"max_file_bytes": rng.choice([1024, 9000, 1 << 30])});
        let lines = rng.choice([0, 1, 5, 200]).unwrap();
        let id = store.keep(awkward_text(&mut rng, lines), options);
        let options = json!({"limit": rng.choice([None, Some(1), Some(7)]).unwrap()});
        let pages = store.follow(options, rng.usize(1024..9000), |o| store.read(&id, o).unwrap());
        assert!(pages.as_bytes() == store.whole(&id, json!({})).unwrap());
    }
}

#[test]
fn any_line_is_reached_from_either_end() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(7));
    let id = store.keep(seq(300_000), json!({}));
    let line = |line: i64| store.read(&id, json!({"line": line, "limit": 1})).unwrap().data;
    for number in (12_770..12_780).chain([1, 300_000]).chain((0..200).map(|_| rng.i64(1..300_000)))
    {
        assert_eq!(line(number), format!("{number}\n"));
        assert_eq!(line(number - 300_001), format!("{number}\n"));
    }
    assert_eq!(
        (line(300_001), line(i64::MAX), line(i64::MIN)),
        ("".into(), "".into(), "1\n".into())
    );
    assert_eq!(store.read(&id, json!({"offset": 18, "limit": 1})).unwrap().data, "10\n");
    assert_eq!(store.read(&id, json!({"line": 0})).unwrap_err().code, "INVALID_OPTION");
}

#[test]
fn a_partial_file_keeps_the_original_line_numbers() {
    let store = Store::new();
    let id = store.keep(seq(500_000), json!({"max_file_bytes": 100_000}));
    let page = |line: i64| store.read(&id, json!({"line": line, "limit": 1})).unwrap();
    assert_eq!((page(5).data, page(499_999).data), ("5\n".into(), "499999\n".into()));
    assert_eq!(page(-1).data, "500000\n");
    let gap = page(250_000);
    assert!(gap.partial && gap.data.contains("not stored"));
    let after = gap.next.unwrap().line;
    assert_eq!(page(after as i64).data, format!("{after}\n"));
    let found = search(&store, &id, "^499999$|stored", json!({}));
    assert_eq!((found.data.as_str(), found.total_matches), ("499999:499999\n", Some(1)));
}

#[test]
fn the_original_is_paged_with_its_controls_spelt_out() {
    let store = Store::new();
    let reply = store.fit(b"error: bad\r\x1b[Kok\xff\n".repeat(300), json!({"exit_code": 0}));
    let id = reply.raw_id.unwrap();
    let pages = store.follow(json!({}), 1024, |options| store.read(&id, options).unwrap());
    assert_eq!(pages, "error: bad\\r\\x1b[Kok\\xff\n".repeat(300));
    assert_eq!(search(&store, &id, "bad", json!({})).total_matches, Some(300));
}

#[test]
fn grep_agrees_with_a_search_line_by_line() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(8));
    let patterns = ["needle", "^$", "^", "a$", r"語\s*é", "[^a]*🍋a", r"^word\b", "absent", "$"];
    for _ in 0..60 {
        let lines = rng.choice([0, 1, 30, 5000]).unwrap();
        let text = awkward_text(&mut rng, lines.min(300));
        let text: String = text.split_inclusive('\n').filter(|line| line.len() < 150).collect();
        let text = text.repeat(if lines > 300 { 40 } else { 1 });
        let (id, pattern) = (store.keep(&text, json!({})), rng.choice(patterns).unwrap());
        let regex = regex::Regex::new(pattern).unwrap();
        let found = text.lines().zip(1..).filter(|(line, _)| regex.is_match(line));
        let expected: Vec<_> = found.map(|(line, number)| format!("{number}:{line}\n")).collect();
        let options = json!({"context": rng.choice([0, 2, 500]), "limit": rng.choice([50, 9999])});
        let pages = store.follow(options, rng.usize(1024..20_000), |options| {
            let page = search(&store, &id, pattern, options);
            assert_eq!(page.total_matches, Some(expected.len() as u64), "{pattern}");
            page
        });
        let is_match = |line: &&str| line.trim_start_matches(char::is_numeric).starts_with(':');
        assert!(pages.split_inclusive('\n').filter(is_match).eq(&expected), "{pattern}");
    }
}

#[test]
fn context_is_laid_out_as_grep_does() {
    let store = Store::new();
    let id = store.keep(seq(20), json!({}));
    let page = search(&store, &id, "^(1|3|10|20)$", json!({"context": 1}));
    assert_eq!(page.data, "1:1\n2-2\n3:3\n4-4\n--\n9-9\n10:10\n11-11\n--\n19-19\n20:20\n");
    assert_eq!(search(&store, &id, "1.", json!({"fixed_strings": true})).total_matches, Some(0));
}

#[test]
fn every_match_in_a_huge_line_is_quoted_with_its_offset() {
    let store = Store::new();
    let line: String = (0..60).map(|n| format!("{} hit{n}; ", "語".repeat(100_000))).collect();
    let id = store.keep(format!("first\n{line}\nlast"), json!({}));
    let pages = store.follow(json!({}), 2000, |options| search(&store, &id, r"hit\d+", options));
    assert_eq!(pages.lines().count(), 60);
    for (number, excerpt) in pages.lines().enumerate() {
        let (offset, quoted) =
            excerpt.strip_prefix("2:[offset ").unwrap().split_once("] …").unwrap();
        assert!(quoted.contains(&format!("hit{number};")));
        assert!(line[offset.parse::<usize>().unwrap()..].starts_with(quoted.trim_end_matches('…')));
    }
    assert_eq!(search(&store, &id, "語$|^語+ hit0", json!({})).total_matches, Some(1));
    assert_eq!(search(&store, &id, "語$", json!({})).total_matches, Some(0));
}

#[test]
fn a_search_ends_in_a_long_last_line_that_has_no_line_feed() {
    let store = Store::new();
    let id = store.keep(format!("hit{}", " ".repeat(50_000)), json!({}));
    assert!(search(&store, &id, "hit", json!({})).data.starts_with("1:hit "));
}

#[test]
fn no_match_for_gnu_greps_or_says_why() {
    let store = Store::new();
    let id = store.keep("error\nfail\na|b\n", json!({}));
    let text = |pattern| outcap::forms::Forms::to_text(&search(&store, &id, pattern, json!({})));
    assert!(text(r"error\|fail").contains("write a|b to match either"));
    assert_eq!(text(r"a\|b"), "3:a|b\n[1 matching line]\n");
}
