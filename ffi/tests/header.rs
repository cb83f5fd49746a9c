//! Keeps include/outcap.h in step with the exports. `make header` rewrites it.

use std::path::Path;

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    config.header = Some(include_str!("../manual.h").trim_end().into());
    let version = env!("CARGO_PKG_VERSION");
    config.after_includes =
        Some(format!("\n// The version of this header.\n#define OUTCAP_VERSION \"{version}\""));
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut made = Vec::new();
    builder.generate().unwrap().write(&mut made);
    let made = spell_out_outputs(&String::from_utf8(made).unwrap());

    let path = root.join("../include/outcap.h");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &made).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == made, "stale: run `make header`");
}

/// cbindgen names a type `Out_T` for each use of `Out<T>`. C readers expect `T **`.
fn spell_out_outputs(header: &str) -> String {
    let items: Vec<_> = header.split("\n\n").filter(|item| !item.contains("**Out_")).collect();
    let header = items.join("\n\n");
    let mut pieces = header.split("Out_");
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |header, piece| header + &piece.replacen(' ', " **", 1))
}
