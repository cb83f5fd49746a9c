//! Supervising real children.

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use outcap::process::{Cancel, Command, Ending, Event, Exit, Input, Process, Stop};
use outcap::sys::stream::Stream;

fn sh(script: &str) -> Command {
    Command::new(["sh", "-c", script])
}

fn collect(mut process: Process) -> (String, String, Ending) {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    loop {
        match process.next(None).unwrap() {
            Event::Output(Stream::Stdout, bytes) => stdout.extend(bytes),
            Event::Output(Stream::Stderr, bytes) => stderr.extend(bytes),
            Event::Idle => {}
            Event::Ended(ending) => {
                let text = |bytes| String::from_utf8(bytes).unwrap();
                return (text(stdout), text(stderr), ending);
            }
        }
    }
}

fn run(command: Command) -> (String, String, Ending) {
    collect(Process::start(command).unwrap())
}

fn refusal(command: Command) -> String {
    Process::start(command).unwrap_err().code.clone()
}

/// The first thing that the command prints.
fn first_output(process: &mut Process) -> String {
    match process.next(None).unwrap() {
        Event::Output(_, bytes) => String::from_utf8_lossy(bytes).trim().to_owned(),
        other => panic!("{other:?}"),
    }
}

fn is_running(pid: &str) -> bool {
    let (state, ..) = run(Command::new(["ps", "-o", "stat=", "-p", pid.trim()]));
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

fn assert_ends(pid: &str) {
    let started = Instant::now();
    while is_running(pid) {
        assert!(started.elapsed().as_secs() < 10, "{pid} is still running");
    }
}

#[test]
fn keeps_the_streams_apart_and_reports_the_exit() {
    let (stdout, stderr, ending) = run(sh("echo out; echo err >&2; exit 42"));
    assert_eq!((&*stdout, &*stderr), ("out\n", "err\n"));
    assert_eq!((ending.exit, ending.stop, ending.pipe_held), (Exit::Code(42), None, false));
    assert_eq!(run(sh("kill -USR1 $$")).2.exit, Exit::Signal(libc::SIGUSR1));
}

#[test]
fn signals_that_the_host_ignores_are_at_their_default() {
    // A Rust program ignores SIGPIPE.
    assert_eq!(run(sh("kill -PIPE $$")).2.exit, Exit::Signal(libc::SIGPIPE));
}

#[test]
fn stdin_is_empty_and_there_is_no_terminal_to_prompt_on() {
    for pty in [false, true] {
        let (stdout, _, ending) = run(Command { pty, ..Command::new(["cat"]) });
        assert_eq!((&*stdout, ending.exit), ("", Exit::Code(0)));
        assert_ne!(run(Command { pty, ..sh("read secret </dev/tty") }).2.exit, Exit::Code(0));
    }
}

#[test]
fn input_of_any_size_may_be_read_or_ignored() {
    for size in [0, 1, 3_000_000] {
        let input = Input::Bytes(vec![b'x'; size]);
        assert_eq!(run(Command { input: input.clone(), ..sh("cat") }).0.len(), size);
        assert_eq!(run(Command { input, ..sh("exec <&-; echo no") }).0, "no\n");
    }
}

#[test]
fn the_program_is_found_with_the_childs_path_and_folder() {
    let folder = tempfile::tempdir().unwrap();
    let cwd = folder.path().canonicalize().unwrap();
    // A file that this process had open for writing could be busy in a sibling test's child.
    let script = "mkdir bin; echo 'echo $1 $PWD ${HOME-none}' >bin/tool; chmod +x bin/tool";
    run(Command { cwd: Some(cwd.clone()), ..sh(script) });
    let env = [("PATH".into(), Some("missing:bin".into())), ("HOME".into(), None)];
    for name in ["tool", "./bin/tool"] {
        let (cwd, env, expected) = (Some(cwd.clone()), env.clone().into(), cwd.display());
        let (stdout, ..) = run(Command { cwd, env, ..Command::new([name, "$x"]) });
        assert_eq!(stdout, format!("$x {expected} none\n"));
    }
}

#[test]
fn a_command_that_cannot_start_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str, mode| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
        path
    };
    let plain = file("plain", "echo", 0o644);
    for path in [&plain, &file("orphan", "#!/no/such\n", 0o755), &file("blob", "\0\0", 0o755)] {
        assert_eq!(refusal(Command::new([path])), "COMMAND_NOT_EXECUTABLE");
    }
    assert_eq!(refusal(Command::new(["outcap-no-such-program"])), "COMMAND_NOT_FOUND");
    assert_eq!(refusal(Command::new(["./no/such"])), "COMMAND_NOT_FOUND");
    assert_eq!(refusal(Command::new([""])), "INVALID_ARGUMENT");
    assert_eq!(refusal(Command::new(["echo", "a\0b"])), "INVALID_ARGUMENT");
    for cwd in [plain, folder.path().join("missing")] {
        assert_eq!(refusal(Command { cwd: Some(cwd), ..sh("") }), "CWD_UNUSABLE");
    }
    for (name, value) in [("A=B", "c"), ("", "c"), ("A", "\0")] {
        let env = [(name.into(), Some(value.into()))].into();
        assert_eq!(refusal(Command { env, ..sh("") }), "INVALID_OPTION");
    }
    let error = Process::start(Command::new(["ls | wc"])).unwrap_err();
    assert_eq!(error.recovery_command, "outcap run -- sh -c 'ls | wc'");
}

#[test]
fn a_timeout_keeps_the_output_and_ends_the_group() {
    let timeout = Some(Duration::from_secs(1));
    let script = "sleep 20 & echo $! >&2; printf 'waiting for lock'; wait";
    let (stdout, pid, ending) = run(Command { timeout, ..sh(script) });
    assert_eq!(stdout, "waiting for lock");
    assert_eq!((ending.exit, ending.stop), (Exit::Signal(libc::SIGTERM), Some(Stop::TimedOut)));
    assert_ends(&pid);
}

#[test]
fn endless_output_does_not_defeat_the_timeout() {
    let timeout = Some(Duration::from_millis(30));
    assert_eq!(run(Command { timeout, ..sh("yes") }).2.stop, Some(Stop::TimedOut));
}

#[test]
fn a_cancel_gives_time_to_tidy_up_and_then_kills() {
    for (trap, exit, words) in
        [("echo bye; exit 7", Exit::Code(7), "bye\n"), ("", Exit::Signal(libc::SIGKILL), "")]
    {
        let cancel = Cancel::new().unwrap();
        let command = sh(&format!("trap '{trap}' TERM; echo ready; while :; do sleep 0.05; done"));
        let mut process =
            Process::start(Command { cancel: Some(cancel.clone()), ..command }).unwrap();
        first_output(&mut process);
        std::thread::spawn(move || cancel.cancel());
        let (stdout, _, ending) = collect(process);
        assert_eq!((&*stdout, ending.exit, ending.stop), (words, exit, Some(Stop::Cancelled)));
    }
}

#[test]
fn a_child_that_finished_in_time_was_not_stopped() {
    let mut process = Process::start(sh("exit 3")).unwrap();
    assert_ends(&process.id().unwrap().to_string());
    process.cancel();
    let (.., ending) = collect(process);
    assert_eq!((ending.exit, ending.stop), (Exit::Code(3), None));
}

#[test]
fn dropping_a_process_kills_its_group() {
    let mut process = Process::start(sh("sleep 20 & echo $!; wait")).unwrap();
    let pid = first_output(&mut process);
    drop(process);
    assert_ends(&pid);
}

#[test]
fn a_silent_descendant_neither_holds_the_call_nor_gets_a_signal() {
    for pty in [false, true] {
        let (pid, _, ending) = run(Command { pty, ..sh("sleep 20 & echo $!") });
        assert_eq!((ending.exit, ending.pipe_held), (Exit::Code(0), true));
        assert!(is_running(&pid));
        run(sh(&format!("kill {pid}")));
    }
}

#[test]
fn a_chatty_descendant_does_not_hold_the_call() {
    let mut process = Process::start(sh("yes &")).unwrap();
    let ending = loop {
        if let Event::Ended(ending) = process.next(None).unwrap() {
            break ending;
        }
    };
    assert!(ending.pipe_held);
}

#[test]
fn a_slow_caller_loses_nothing_of_the_childs() {
    let mut process = Process::start(sh("sleep 2 & printf out; printf err >&2")).unwrap();
    assert_ends(&process.id().unwrap().to_string());
    assert_eq!(first_output(&mut process), "out");
    std::thread::sleep(Duration::from_millis(250));
    assert_eq!(collect(process).1, "err");
}

#[test]
fn a_pty_is_one_terminal_that_leaves_bytes_alone() {
    let script = "test -t 1 && test -t 2 && stty size <&1 && echo $TERM $PAGER >&2; seq 50000";
    let (stdout, stderr, _) = run(Command { pty: true, ..sh(script) });
    let numbers: String = (1..=50_000).map(|n| format!("{n}\n")).collect();
    assert!(stdout == format!("40 120\nxterm-256color cat\n{numbers}") && stderr.is_empty());
}

#[test]
fn next_returns_when_its_wait_is_over() {
    let mut process = Process::start(sh("sleep 20")).unwrap();
    assert_eq!(process.next(Some(Instant::now())).unwrap(), Event::Idle);
}
