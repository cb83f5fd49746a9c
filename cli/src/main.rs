//! The `outcap` program.

fn main() -> std::process::ExitCode {
    if let Ok(program) = std::env::current_exe() {
        outcap::filter::set_command(outcap::process::Command::new([program]));
    }
    outcap_cli::main(std::env::args_os()).into()
}
