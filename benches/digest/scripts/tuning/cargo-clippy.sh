# modes: plain pty
# shows: ^error: unneeded `return`
# shows: ^error: length comparison to zero
# shows: src/lib.rs:31:
# shows: ^error: writing `&Vec`
# shows: ^error: could not compile
crate
{ each 'pub fn @NAME() -> u8 { return 1; }' 30; echo 'pub fn is_bare(a: &str) -> bool { a.len() == 0 }'; echo 'pub fn first(a: &Vec<u8>) -> u8 { a[0] }'; } | put src/lib.rs
cargo clippy -- -D warnings
