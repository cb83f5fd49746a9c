"""`run` under real hosts: the command's exit codes, signals, terminals and limits."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest
from support import OUTCAP, ROOT, cli, cli_json, numbered

# Each runs the command in its arguments.
HOSTS = {
    "cli": [OUTCAP, "run", "--"],
    "npm cli": ["node", ROOT / "bindings-node/bin/outcap.js", "run", "--"],
    "wheel cli": [sys.executable, "-m", "outcap", "run", "--"],
    "node": ["node", "-e", "require('./').run(process.argv.slice(1))", "--"],
    "python": [sys.executable, "-c", "import outcap, sys; outcap.run(sys.argv[1:])"],
}


def sh(script, *flags):
    return cli_json("run", *flags, "--", "sh", "-c", script)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] in (b"", b"Z")


def start_waiting(host, tmp_path, **keywords):
    """A host whose command has printed, and the id of that command's own child."""
    note = tmp_path / "pid"
    argv = [*host, "sh", "-c", f"echo so far; sleep 60 & echo $! >{note}; wait"]
    keywords.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(argv, cwd=ROOT, **pipes, **keywords)
    return process, int(eventually(lambda: note.exists() and note.read_text()))


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["true"], 0),
        (["sh", "-c", "exit 42"], 42),
        (["sh", "-c", "kill -TERM $$"], 143),
        (["--timeout-ms", 20, "sleep", 20], 124),
        (["--timeout-ms", 0, "true"], 125),
        (["--cwd", "/no/such", "true"], 125),
        ([os.devnull], 126),
        (["no-such-program"], 127),
        (["--output-mode=inline", "--max-output-bytes=1024", "seq", 1000], 125),
        (["--output-mode=inline", "--max-output-bytes=1024", "sh", "-c", "seq 1000; exit 7"], 7),
    ],
)
def test_the_exit_code(words, code):
    assert cli("run", *words).returncode == code


def test_flags_after_the_program_are_its_own():
    assert cli_json("run", "echo", "-o", "--pty", "--help")["data"]["stdout"] == "-o --pty --help\n"


def test_stdin_is_read_only_when_asked():
    assert cli_json("run", "cat", input=b"mine")["data"]["stdout"] == ""
    assert cli_json("run", "--stdin", "cat", input=b"mine")["data"]["stdout"] == "mine"


@pytest.mark.parametrize("place", [3, 6])
def test_long_lines_do_not_hide_the_error(place):
    lines = ["w" * 4000] * 6
    lines.insert(place, "error: symbol missing")
    done = cli("run", "--max-output-bytes", 2000, "sh", "-c", 'echo "$0"; exit 1', "\n".join(lines))
    assert len(done.stdout) <= 2000
    assert done.stdout.startswith(b"Failed: exit code 1")
    assert b"error: symbol missing" in done.stdout


def test_a_partial_file_has_the_true_totals():
    reply = sh("seq 1 500000", "--max-file-bytes", 1 << 20, "--max-output-bytes", 2000)
    assert (reply["partial"], reply["total_lines"], reply["total_bytes"]) == (True, 500000, 3388895)
    assert reply["digest"].rstrip().endswith("500000")
    assert os.path.getsize(reply["file_ref"]["path"]) <= 1 << 20


@pytest.mark.parametrize(
    "script", ["yes 'try again' | head -c 50000000", 'seq 1 50000; cat "$OUTCAP_DIR"/*; true']
)
def test_the_file_stays_within_its_cap(script):
    reply = sh(script, "--max-file-bytes", 1 << 20, "--timeout-ms", 60_000)
    assert reply["status"]["success"]
    assert os.path.getsize(reply["file_ref"]["path"]) <= 1 << 20


def test_the_raw_copy_is_the_output_of_a_one_stream_command():
    raw = b"\x1b[1m10%\r99%\x00\xff\n" + numbered(60_000).encode()
    id = cli_json("run", "--stdin", "cat", input=raw)["file_ref"]["id"]
    assert cli("read", id, "--raw").stdout == raw


def test_a_descendant_that_holds_the_pipe_is_reported_and_lives():
    reply = sh("sleep 60 & echo $!")
    pid = int(reply["data"]["stdout"])
    assert reply["status"]["success"] and reply["status"]["pipe_held"] and not is_gone(pid)
    os.kill(pid, signal.SIGKILL)


@pytest.mark.parametrize("host", ["cli", "node", "python"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_the_command_does_not_outlive_its_host(host, number, tmp_path):
    process, pid = start_waiting(HOSTS[host], tmp_path)
    process.send_signal(number)
    process.communicate()
    eventually(lambda: is_gone(pid))


@pytest.mark.parametrize("host", ["cli", "npm cli", "wheel cli"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupted_command_line_prints_the_reply_so_far(host, number, tmp_path):
    def reset():
        signal.signal(number, signal.SIG_DFL)

    process, _ = start_waiting(HOSTS[host], tmp_path, preexec_fn=reset)
    process.send_signal(number)
    printed = process.communicate()[0]
    assert process.returncode == 128 + number
    assert printed.startswith(b"Failed: cancelled") and printed.endswith(b"so far\n")


def test_a_signal_that_was_ignored_stays_ignored(tmp_path):
    def nohup():
        for number in (signal.SIGHUP, signal.SIGCHLD):
            signal.signal(number, signal.SIG_IGN)

    process, pid = start_waiting(HOSTS["cli"], tmp_path, preexec_fn=nohup)
    process.send_signal(signal.SIGHUP)
    os.kill(pid, signal.SIGKILL)
    assert process.communicate()[0].startswith(b"Succeeded")


def test_a_fork_of_the_host_does_not_keep_the_command_alive(tmp_path):
    script = """
import os, sys, outcap._native as native
running = native.Run(sys.argv[1:], None, {})
if os.fork() == 0:
    del running
    os.write(1, b"forked\\n")
sys.stdin.read()
"""
    process, pid = start_waiting([sys.executable, "-c", script], tmp_path, stdin=subprocess.PIPE)
    assert process.stdout.readline() == b"forked\n"
    assert not is_gone(pid)
    process.kill()
    eventually(lambda: is_gone(pid))
    process.communicate()


def test_echo_goes_to_stderr_as_it_is_or_masked():
    script = r"printf '\033[1mhun'; sleep 0.05; printf 'ter2\n'"
    assert cli("run", "--echo", "sh", "-c", script).stderr == b"\x1b[1mhunter2\n"
    done = cli("run", "--echo", "--secrets", "hunter2", "sh", "-c", script)
    assert done.stderr == b"***\n" and b"hun" not in done.stdout


def test_a_slow_echo_loses_nothing():
    argv = [OUTCAP, "run", "--echo", "seq", "200000"]
    process = subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    time.sleep(0.3)
    assert process.communicate()[1].split() == [b"%d" % n for n in range(1, 200_001)]


@pytest.mark.parametrize("make", [os.pipe, pty.openpty])
def test_an_echo_that_nobody_reads_does_not_defeat_the_timeout(make):
    near, far = make()
    argv = [OUTCAP, "run", "--echo", "--timeout-ms", "200", "yes"]
    assert subprocess.run(argv, stdout=subprocess.PIPE, stderr=far, timeout=30).returncode == 124
    os.close(near), os.close(far)


def test_an_echo_whose_reader_has_left_does_not_stop_the_command():
    near, far = os.pipe()
    os.close(near)
    argv = [OUTCAP, "run", "--echo", "-o", "json", "seq", "100000"]
    reply = json.loads(subprocess.run(argv, stdout=subprocess.PIPE, stderr=far).stdout)
    assert reply["status"]["success"] and reply["file_ref"]["line_count"] == 100_000
    os.close(far)


def test_a_terminal_shows_progress_and_takes_no_prompt(tmp_path):
    done = tmp_path / "done"
    script = f"echo step $((1+1)); until [ -e {done} ]; do sleep 0.02; done; read key </dev/tty"
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(OUTCAP, ["outcap", "run", "sh", "-c", script], {**os.environ, "TERM": "xterm"})
    shown = b""
    while b"s  step 2" not in shown:
        shown += os.read(terminal, 4096)
    done.touch()
    while b"/dev/tty" not in shown:
        shown += os.read(terminal, 4096)
    assert b"\r\x1b[KFailed: exit code" in shown
    assert os.waitpid(pid, 0)[1] != 0
    os.close(terminal)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the tie is made after the start")
def test_a_host_that_dies_at_the_very_start_leaves_nothing():
    for _ in range(50):
        near, far = os.pipe()
        script = f"kill -9 $PPID; sleep 5; echo alive >/dev/fd/{far}"
        subprocess.run([OUTCAP, "run", "sh", "-c", script], pass_fds=[far])
        os.close(far)
        with open(near) as note:
            assert note.read() == ""


def test_a_spinner_wider_than_the_pty_erases_only_itself():
    script = r"echo first; printf '%0250d\r\033[K\033[A\033[K\033[A\033[Kdone\n' 0"
    assert sh(script, "--pty")["data"]["stdout"] == "first\ndone\n"


def test_text_that_follows_binary_data_is_shown():
    data = r"head -c 9000 /dev/zero | tr '\0' '\377'; printf '\001\033]'"
    reply = sh(f"{data}; echo 'error: the disk is full'; exit 1")
    assert "Not shown" in reply["digest"] and "error: the disk is full\n" in reply["digest"]
