//! The `outcap` program.

fn main() -> std::process::ExitCode {
    outcap_cli::main(std::env::args_os()).into()
}
