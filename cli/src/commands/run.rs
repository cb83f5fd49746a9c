//! `outcap run`

use std::ffi::OsString;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use outcap::Result;
use outcap::process::{Ending, Exit, Input, Stop};
use outcap::run::{Run, RunOptions};
use outcap::sys::interrupt::Interrupts;

use super::Subcommand;
use crate::flags;
use crate::printer::Printer;
use crate::progress::Progress;

// The codes that `timeout`, `env` and shells use, which few commands give themselves.
const TIMED_OUT: u8 = 124;
const OWN_FAILURE: u8 = 125;
const NOT_EXECUTABLE: u8 = 126;
const NOT_FOUND: u8 = 127;
const SIGNALLED: u8 = 128;

/// How often progress is drawn.
const TICK: Duration = Duration::from_millis(80);

pub const COMMAND: Subcommand = Subcommand {
    name: "run",
    about: "Run a command; give its status, and its output or a digest of it",
    define: |command| {
        let argv = Arg::new("COMMAND").required(true).num_args(1..).trailing_var_arg(true);
        let stdin = Arg::new("stdin").long("stdin").action(ArgAction::SetTrue);
        command
            .arg(argv.value_parser(value_parser!(OsString)).help("The program and its arguments"))
            .arg(stdin.conflicts_with("input").help("Let the command read outcap's own stdin"))
            .args(flags::of::<RunOptions>().filter(|flag| flag.get_id() != "exit_code"))
            .after_help(
                "Examples:\n  outcap run -- cargo test\n  \
                 outcap run --timeout-ms 60000 -o json -- sh -c 'make && make check'",
            )
    },
    run: |matches, printer| {
        Ok(run(matches, printer).unwrap_or_else(|error| {
            printer.error(&error);
            match error.code.as_str() {
                "COMMAND_NOT_FOUND" => NOT_FOUND,
                "COMMAND_NOT_EXECUTABLE" => NOT_EXECUTABLE,
                _ => OWN_FAILURE,
            }
        }))
    },
};

fn run(matches: &ArgMatches, printer: &Printer) -> Result<u8> {
    let mut options: RunOptions = flags::read(matches)?;
    if matches.get_flag("stdin") {
        options.input = Input::Inherit;
    }
    let progress = if options.echo { None } else { Progress::on_terminal() };
    let interrupts = Interrupts::watch();
    let argv = matches.get_many::<OsString>("COMMAND").into_iter().flatten();
    let mut run = Run::start(argv, options, None)?;
    run.echo_to_stderr();
    let ending = watch(&mut run, &interrupts, progress)?;
    let code = exit_code(ending, interrupts.received());
    let reply = run.finish();
    drop(interrupts);
    // The command's own failure matters more than a failure to report it.
    match reply.and_then(|reply| printer.result(&reply)) {
        Err(error) if code == 0 => return Err(error),
        Err(error) => printer.error(&error),
        Ok(()) => {}
    }
    Ok(code)
}

fn watch(run: &mut Run, interrupts: &Interrupts, mut progress: Option<Progress>) -> Result<Ending> {
    loop {
        if interrupts.received().is_some() {
            run.cancel();
        }
        if let Some(ending) = run.step(Some(TICK))? {
            return Ok(ending);
        }
        if let Some(progress) = &mut progress {
            progress.draw(run.elapsed(), &run.latest_line());
        }
    }
}

fn exit_code(ending: Ending, interrupt: Option<i32>) -> u8 {
    match (ending.stop, interrupt, ending.exit) {
        (Some(Stop::TimedOut), ..) => TIMED_OUT,
        (_, Some(signal), _) | (.., Exit::Signal(signal)) => SIGNALLED + signal as u8,
        (.., Exit::Code(code)) => code as u8,
        (.., Exit::Unknown) => OWN_FAILURE,
    }
}
