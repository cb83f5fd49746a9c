# modes: plain pty
# shows: ^error\[E0277\]: the trait bound `Price: (Ord|Hash)
# shows: ^error\[E0382\]
# shows: value (borrowed|used) here after move
# shows: src/lib.rs:24:
# shows: ^error: could not compile
crate
{
  echo 'pub struct Price(f32);'
  each 'pub fn @NAME(mut a: Vec<Price>) { a.sort(); }' 20
  printf 'pub fn twice(a: String) -> usize {\n    drop(a);\n    a.len()\n}\n'
} | put src/lib.rs
cargo build
