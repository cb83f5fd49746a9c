//! A reply is valid JSON within its cap, and its pages joined equal its file.
#![no_main]

use outcap::fit::{FitOptions, Output, Status};
use outcap::forms::Forms;
use outcap::page::{GrepOptions, ReadOptions, grep, read};
use outcap::store::{CleanupOptions, cleanup};
use outcap::sys::stream::Stream;

fn check(result: &impl Forms, cap: u64) {
    assert!(result.to_json().len().max(result.to_text().len()) as u64 <= cap);
    serde_json::from_str::<serde::de::IgnoredAny>(&result.to_json()).unwrap();
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [settings, repeats, input @ ..] = data else { return };
    let (cap, session) = (1024 + u64::from(*repeats), Some(std::process::id().to_string()));
    let mut options = FitOptions::default();
    options.reply.max_output_bytes = Some(cap);
    options.store.max_file_bytes = if settings & 3 == 0 { 2048 } else { 1 << 30 };
    options.store.session = session.clone();
    let mut output = Output::new(&options).unwrap();
    for _ in 0..=repeats % 32 {
        for (piece, stream) in input.split(|&byte| byte == 1).zip(Stream::BOTH.iter().cycle()) {
            output.push(*stream, piece);
        }
    }
    let reply = output.finish(Status::exited(i64::from(settings & 4))).unwrap();
    check(&reply, cap);

    if let Some(file) = reply.file_ref().filter(|file| file.size_bytes < 100_000) {
        let (mut joined, mut rest) = (String::new(), Some(ReadOptions::default()));
        while let Some(options) = rest {
            let page = read(&file.id, &options).unwrap();
            check(&page, 8192);
            joined += &page.data;
            rest = page.next.map(|next| ReadOptions {
                line: next.line as i64,
                offset: next.offset.unwrap_or(0),
                ..options
            });
        }
        assert_eq!(joined, std::fs::read_to_string(&file.path).unwrap());
        let options = GrepOptions { context: u64::from(settings >> 6), ..GrepOptions::default() };
        check(&grep(&file.id, "a", &options).unwrap(), 8192);
    }
    cleanup(&CleanupOptions { max_age_days: 0.0, session, ..CleanupOptions::default() }).unwrap();
});
