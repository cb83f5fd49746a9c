//! Cleaning never panics, and does not depend on where its input is cut.
#![no_main]

use outcap::text::{CleanOptions, Cleaner};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [settings, length, input @ ..] = data else { return };
    let options = CleanOptions {
        terminal: Some(settings & 3 != 0),
        encoding: (settings & 28 == 0).then(|| "shift_jis".into()),
        secrets: if settings & 32 == 0 { vec![] } else { vec!["hunter2".into(), "a\nb".into()] },
    };
    let [whole, cut] = [usize::MAX, usize::from(*length) + 1].map(|length| {
        let (mut cleaner, mut text) = (Cleaner::new(&options, true).unwrap(), String::new());
        input.chunks(length).for_each(|piece| cleaner.feed(piece, &mut text));
        cleaner.finish(&mut text);
        (text, cleaner.changes())
    });
    assert_eq!(whole, cut);
    assert!(!whole.0.contains(['\x1b', '\0']));
    assert!(options.secrets.is_empty() || !whole.0.contains("hunter2"));
});
