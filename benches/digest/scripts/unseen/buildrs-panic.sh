# shows: ^error: failed to run custom build command
# shows: panicked at build.rs
# shows: ledger.pc is not on the search path
crate; put src/lib.rs </dev/null
{ echo 'fn main() {'; each 'println!("cargo:rerun-if-env-changed=@NAME");' 120; echo 'panic!("ledger.pc is not on the search path"); }'; } >build.rs
cargo build
