# modes: plain verbose pty
# shows: 'finds_the_buyer'.* panicked at
# shows: called `Option::unwrap
# shows: 'takes_the_last'.* panicked at
# shows: ^index out of bounds
# shows: 'sums'.* panicked at
# shows: ^left: 41
# shows: ^right: 42
# shows: ^Error: ParseIntError
# shows: test did not panic as expected
# shows: ^test result: FAILED
crate
put src/lib.rs <<'E'
#[test] fn finds_the_buyer() { std::env::args().nth(99).unwrap(); }
#[test] fn takes_the_last() { let a = vec![1]; for n in 0..40 { println!("step {n}"); } a[a.len()]; }
#[test] fn sums() { assert_eq!(20 + 21, 42); }
#[test] fn reads_port() -> Result<(), std::num::ParseIntError> { "80x".parse::<u16>().map(drop) }
#[test] #[should_panic] fn refuses_zero() {}
E
each '#[test] fn @NAME() {}' >>src/lib.rs
RUST_BACKTRACE=${VERBOSE:-0} cargo test --lib
