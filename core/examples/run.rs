//! Runs the command on its command line, and prints the reply: `cargo run --example run -- ls -R /usr`

use outcap::forms::Forms;
use outcap::run::{RunOptions, run};

fn main() -> outcap::Result<()> {
    let reply = run(std::env::args_os().skip(1), RunOptions::default())?;
    print!("{}", reply.to_text());
    Ok(())
}
