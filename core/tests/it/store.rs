use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::time::{Duration, SystemTime};

use outcap::fit::{Fitter, Input};
use outcap::store::{Removed, cleanup, list};
use serde_json::{Value, json};

use crate::stored::{Store, seq};

const DAY: Duration = Duration::from_secs(86_400);

fn clean_up(store: &Store, options: Value) -> Removed {
    cleanup(&store.options(options)).unwrap()
}

fn path_of(store: &Store, id: &str) -> String {
    list(&store.options(json!({}))).unwrap().into_iter().find(|item| item.id == id).unwrap().path
}

fn set_time(store: &Store, id: &str, time: SystemTime) {
    File::open(path_of(store, id)).unwrap().set_modified(time).unwrap();
}

fn code(store: &Store, id: &str) -> String {
    store.read(id, json!({})).err().map_or("ok".into(), |error| error.code.clone())
}

#[test]
fn a_file_is_named_as_documented_and_is_private() {
    let store = Store::new();
    let options = json!({"prefix": "../a/b", "session": "one", "query_type": "x\0/.."});
    let id = store.keep("\x1b[1mtext", options);
    let name = regex::Regex::new(r"/___a_b-[0-9a-f]{8}-\d+-x____\.log$").unwrap();
    assert!(name.is_match(&path_of(&store, &id)));
    assert_eq!(store.names().len(), 3);
    for entry in fs::read_dir(store.0.path()).unwrap() {
        assert_eq!(entry.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn past_the_quota_the_oldest_go_first() {
    let store = Store::new();
    for (size, quota) in [(100_000, 1_000_000), (2000, 100_000)] {
        let options = json!({"max_total_bytes": quota});
        let ids: Vec<_> = (0..90).map(|_| store.keep("x".repeat(size), options.clone())).collect();
        let sizes = store.names().into_iter().map(|name| store.0.path().join(name).metadata());
        let used: u64 = sizes.map(|metadata| metadata.unwrap().len()).sum();
        assert!((quota * 8 / 10..=quota).contains(&used), "{used}");
        let codes: Vec<_> = ids.iter().map(|id| code(&store, id)).collect();
        assert!(codes[0] == "OUTPUT_EXPIRED" && codes[89] == "ok" && codes.is_sorted());
    }
    let larger_than_the_quota = store.keep(seq(1000), json!({"max_total_bytes": 10}));
    assert_eq!(code(&store, &larger_than_the_quota), "ok");
}

#[test]
fn old_files_go_without_being_asked_and_a_clock_that_jumped_back_removes_none() {
    let store = Store::new();
    let [old, recent, future] = [(); 3].map(|()| store.keep("text", json!({})));
    set_time(&store, &old, SystemTime::now() - 8 * DAY);
    set_time(&store, &recent, SystemTime::now() - 6 * DAY);
    set_time(&store, &future, SystemTime::now() + 400 * DAY);
    store.keep("another", json!({}));
    assert_eq!([&old, &recent, &future].map(|id| code(&store, id)), ["OUTPUT_EXPIRED", "ok", "ok"]);
    assert_eq!(clean_up(&store, json!({"max_age_days": 5})).removed_count, 1);
}

#[test]
fn cleanup_leaves_other_files_other_sessions_and_a_live_writer() {
    let store = Store::new();
    let theirs = ["notes.log", "outcap-00000000-1-text.log", ".outcap-notes.meta"];
    theirs.iter().for_each(|name| fs::write(store.0.path().join(name), "mine").unwrap());
    let [a, b] = ["a", "b"].map(|session| store.keep("\x1b[1mtext", json!({"session": session})));
    let mut writer = Fitter::new(Input::Text, &store.options(json!({}))).unwrap();
    writer.push(seq(100_000).as_bytes()).unwrap();

    let removed = clean_up(&store, json!({"max_age_days": 0, "session": "a"}));
    assert!(removed.removed_count == 1 && removed.freed_bytes > 12);
    assert_eq!([code(&store, &a), code(&store, &b)], ["OUTPUT_EXPIRED", "ok"]);
    assert_eq!(clean_up(&store, json!({"max_age_days": 0})).removed_count, 1);
    let id = writer.finish().unwrap().file_ref().unwrap().id.clone();
    assert!(store.whole(&id, json!({})).unwrap() == seq(100_000).as_bytes());
    clean_up(&store, json!({"max_age_days": 0}));
    assert_eq!(store.names().len(), theirs.len());
}

#[test]
fn an_abandoned_reply_leaves_no_file() {
    let store = Store::new();
    let mut writer = Fitter::new(Input::Text, &store.options(json!({}))).unwrap();
    writer.push(format!("\x1b[1m{}", seq(500_000)).as_bytes()).unwrap();
    assert_eq!(store.names().len(), 3);
    drop(writer);
    assert_eq!(store.names(), [""; 0]);
}

#[test]
fn a_folder_deleted_under_a_writer_gives_no_reference() {
    let store = Store::new();
    let mut writer = Fitter::new(Input::Text, &store.options(json!({}))).unwrap();
    writer.push(seq(100_000).as_bytes()).unwrap();
    fs::remove_dir_all(store.0.path()).unwrap();
    let reply = writer.finish().unwrap();
    assert!(reply.file_ref().is_none());
    assert_eq!(reply.error.unwrap().code, "STORE_UNAVAILABLE");
    assert_eq!(code(&store, &store.keep("again", json!({}))), "ok");
}

#[test]
fn a_changed_file_is_reported_or_read_without_a_panic() {
    let (store, mut rng) = (Store::new(), fastrand::Rng::with_seed(9));
    let id = store.keep(seq(50_000), json!({}));
    File::options().write(true).open(path_of(&store, &id)).unwrap().set_len(100).unwrap();
    assert_eq!(code(&store, &id), "OUTPUT_DAMAGED");

    for _ in 0..150 {
        let store = Store::new();
        let id = store.keep(seq(40_000), json!({"max_file_bytes": 150_000}));
        let path = store.0.path().join(rng.choice(store.names()).unwrap());
        let mut bytes = fs::read(&path).unwrap();
        for _ in 0..rng.usize(1..4) {
            let at = bytes.len() - 1 - rng.usize(..bytes.len().min(200));
            bytes[at] = *rng.choice(b"\n\xff019").unwrap();
        }
        fs::write(path, bytes).unwrap();
        let line = rng.i64(1..40_000);
        let pages = [
            store.read(&id, json!({"line": line})),
            store.read(&id, json!({"line": -line})),
            outcap::page::grep(&id, "999", &store.options(json!({"context": 2}))),
        ];
        for page in pages {
            assert!(
                page.map_or_else(|e| e.code.starts_with("OUTPUT_"), |page| page.data.len() < 8192)
            );
        }
    }
}

#[test]
fn planted_links_and_metadata_reach_nothing_outside() {
    let (store, outside) = (Store::new(), tempfile::tempdir().unwrap());
    let secret = outside.path().join("outcap-00000000-1-text.log");
    fs::write(&secret, "text").unwrap();
    let plant = |link: &Path| {
        let _ = fs::remove_file(link);
        symlink(&secret, link).unwrap();
    };
    let linked = store.keep("text", json!({}));
    plant(Path::new(&path_of(&store, &linked)));
    plant(&store.0.path().join(".outcap-usage"));
    plant(&store.0.path().join(".outcap-aaaaaaaaaaaa.meta"));
    let header = json!({"outcap": 1, "file": secret, "kind": "text", "session_hash": "00000000"});
    let contents = json!({"size_bytes": 4, "line_count": 1, "masked": false, "flips": 0});
    let meta = store.0.path().join(".outcap-bbbbbbbbbbbb.meta");
    fs::write(meta, format!("{header}\n{contents}\n")).unwrap();

    for id in [&linked, "aaaaaaaaaaaa", "bbbbbbbbbbbb", "../x", "a/aaaaaaaaaa", "aaaaaaaaaaa\0"] {
        assert_ne!(code(&store, id), "ok");
    }
    assert_eq!(code(&store, &store.keep("more", json!({}))), "ok");
    clean_up(&store, json!({"max_age_days": 0}));
    assert_eq!(fs::read_to_string(secret).unwrap(), "text");
}

#[test]
fn a_later_format_is_named_and_left_alone() {
    let store = Store::new();
    fs::write(store.0.path().join(".outcap-aaaaaaaaaaaa.meta"), "{\"outcap\":2,\"new\":1}\n")
        .unwrap();
    assert_eq!(clean_up(&store, json!({"max_age_days": 0})), Removed::default());
    assert_eq!(code(&store, "aaaaaaaaaaaa"), "OUTPUT_TOO_NEW");
}

/// These bytes are what users have on disk. They must open in every later release.
#[test]
fn format_1_opens() {
    let store = Store::new();
    let write = |name: &str, bytes: &[u8]| fs::write(store.0.path().join(name), bytes).unwrap();
    let long = "x".repeat(70_000);
    write("outcap-0badf00d-1-text.log", format!("out\n{long}\n… 7 lines …\nerr\n").as_bytes());
    write(".outcap-abcdefghjkmn.raw", b"\x1b[1mout");
    write(".outcap-abcdefghjkmn.streams", &70_021_u64.to_le_bytes());
    let meta = concat!(
        r#"{"outcap":1,"file":"outcap-0badf00d-1-text.log","kind":"text","session_hash":"0badf00d"}"#,
        "\n",
        r#"{"size_bytes":70025,"line_count":4,"gap":{"head_lines":2,"tail_line":10,"#,
        r#""dropped_bytes":70},"raw_bytes":7,"masked":false,"flips":1}"#,
        "\n\x01\0\0\0\0\0\0\0"
    );
    write(".outcap-abcdefghjkmn.meta", meta.as_bytes());
    let whole = |options| String::from_utf8(store.whole("abcdefghjkmn", options).unwrap()).unwrap();
    assert_eq!(whole(json!({"line": 2, "limit": 1})), long + "\n");
    assert_eq!(whole(json!({"line": 10})), "err\n");
    assert_eq!(whole(json!({"stream": "stderr"})), "err\n");
    assert_eq!(whole(json!({"raw": true})), "\x1b[1mout");
}
