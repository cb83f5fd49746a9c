//! The JSON scanner agrees with serde_json, and nothing that is built on it panics.
#![no_main]

use std::sync::Arc;

use outcap::records::{Layout, Splitter};
use outcap::render::{Format, FormatOptions, format};
use outcap::tools::proxy::Proxy;
use outcap::tools::{Tools, ToolsOptions};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [length, input @ ..] = data else { return };
    let length = usize::from(*length) + 1;
    let [whole, cut] = [usize::MAX, length].map(|length| {
        let (mut splitter, mut records) = (Splitter::new(Layout::Detect), String::new());
        let mut keep = |record: &str| {
            records.extend([record, "\n"]);
            Ok(())
        };
        let pushed = input.chunks(length).try_for_each(|piece| splitter.push(piece, &mut keep));
        pushed.and_then(|()| splitter.finish(&mut keep)).ok().map(|()| records)
    });
    assert_eq!(whole, cut);

    let tools = Arc::new(Tools::new(ToolsOptions::default()).unwrap());
    let mut proxy = Proxy::new(tools, "server").unwrap();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        let _ = (proxy.client_wrote(line), proxy.server_wrote(line));
    }

    let Ok(text) = str::from_utf8(input) else { return };
    if let Ok(value) = serde_json::from_str::<Value>(text) {
        let compact = outcap::json::compact(text).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&compact).unwrap(), value);
    }
    let options = FormatOptions { width: Some(length as u64 + 20), ..FormatOptions::default() };
    for name in Format::NAMES {
        let shown = format(text, name.parse().unwrap(), &options);
        assert!(!shown.is_ok_and(|shown| shown.contains('\0')));
    }
});
