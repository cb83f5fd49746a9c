"""A full or read-only disk, too few descriptors, and input past each limit."""

import contextlib
import json
import resource
import subprocess
import sys

import pytest
from support import OUTCAP, ROOT, cli_json

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can set this up")


@pytest.fixture
def on_small_disk(store, tmp_path):
    """Runs a script whose store is a file system of 1 MiB, and gives the JSON that it prints."""
    store.mkdir()

    def run(script):
        prelude = 'set -e; mount -t tmpfs -o size=1m none "$OUTCAP_DIR"; PATH="$0:$PATH"\n'
        argv = ["unshare", "-rm", "sh", "-c", prelude + script, OUTCAP.parent]
        printed = subprocess.check_output(argv, cwd=tmp_path, timeout=120)
        return [json.loads(line) for line in printed.splitlines()]

    try:
        run("")
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("no file system can be mounted here")
    return run


def test_on_a_full_disk_the_digest_arrives_and_nothing_is_left(on_small_disk):
    (reply,) = on_small_disk("""
        outcap run --json -- sh -c 'seq 500000; echo "fatal: lost" >&2; exit 2' || test $? = 2
        ls -A "$OUTCAP_DIR"
    """)
    assert (reply["mode"], reply["total_lines"]) == ("digest", 500_001)
    assert "fatal: lost" in reply["digest"] and "No space left" in reply["error"]["message"]


def test_a_disk_that_is_full_of_expired_outputs_recovers(on_small_disk):
    replies = on_small_disk("""
        seq 140000 | outcap fit --json
        touch -d '8 days ago' "$OUTCAP_DIR"/*.log
        seq 140000 | outcap fit --json
        seq 140000 | outcap fit --json
    """)
    assert [reply["mode"] for reply in replies] == ["file_ref", "digest", "file_ref"]


def test_json_that_there_is_no_room_to_convert_stays_as_text(on_small_disk, tmp_path):
    (tmp_path / "in").write_text(json.dumps([{"n": n, "s": "x" * 20} for n in range(16000)]))
    (reply,) = on_small_disk('outcap run --json -- cat in; cmp in "$OUTCAP_DIR"/*.log')
    assert reply["mode"] == "file_ref" and "error" not in reply


def test_a_read_only_store_is_read_and_takes_nothing(on_small_disk):
    page, answer, large, small, cleanup = on_small_disk(r"""
        id=$(seq 5000 | outcap fit | sed -n 's/More: outcap grep \([a-z0-9]*\).*/\1/p')
        mount -o remount,ro,bind "$OUTCAP_DIR"
        outcap read $id --line -1 --json
        outcap query $id length --json
        outcap run --json -- seq 5000
        outcap run --json -- printf 'a\rb'
        outcap cleanup --max-age-days 0 --json 2>&1 | tr -d '\n'
    """)
    assert (page["data"], answer["data"]) == ("5000\n", [5000])
    assert "5000" in large["digest"] and "Read-only" in large["error"]["message"]
    assert small["data"]["stdout"] == "b" and "raw_id" not in small
    assert "Cannot remove 1 output" in cleanup["message"] and "Read-only" in cleanup["message"]


# Each host takes all its descriptors, and tries a call with 0, 1, 2… of them free. It prints each
# outcome, and whether the call gave back what it took.
STARVED_PYTHON = """
import asyncio, json, os, resource, sys, outcap
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
def capture():
    with outcap.capture(fd=True) as captured:
        os.write(1, b"line\\n" * 5000)
    return captured.fit()
call = {"run": lambda: outcap.run(["seq", "5000"]), "capture": capture,
        "query": lambda: outcap.query(sys.argv[2], ".[]")}[sys.argv[1]]
def take():
    held = []
    try:
        while True:
            held.append(os.open(os.devnull, os.O_RDONLY))
    except OSError:
        return held
call()
for free in range(24):
    held = take()
    for fd in held[:free]: os.close(fd)
    try:
        outcome = call()["mode"]
    except outcap.StructuredError as error:
        outcome = error.code
    rest = take()
    print(json.dumps([outcome, len(rest) == free]), flush=True)
    for fd in held[free:] + rest: os.close(fd)
"""
STARVED_NODE = """
const fs = require('fs'), outcap = require('outcap'), [name, id] = process.argv.slice(1);
const call = {
  run: () => outcap.run(['seq', '5000']),
  query: () => outcap.query(id, '.[]'),
  capture: async () =>
    (await outcap.capture(() => void fs.writeSync(1, 'line\\n'.repeat(5000)), { fd: true })).fit(),
}[name];
function take(held = []) {
  try {
    for (;;) held.push(fs.openSync('/dev/null'));
  } catch {
    return held;
  }
}
(async () => {
  await call();
  for (let free = 0; free < 24; free++) {
    const held = take();
    held.splice(0, free).forEach((fd) => fs.closeSync(fd));
    const outcome = await call().then((reply) => reply.mode, (error) => error.code);
    const rest = take();
    fs.writeSync(1, JSON.stringify([outcome, rest.length >= free]) + '\\n');
    [...held, ...rest].forEach((fd) => fs.closeSync(fd));
  }
})();
"""


@pytest.mark.parametrize("call", ["run", "query", "capture"])
@pytest.mark.parametrize(
    "host",
    [[sys.executable, "-c", STARVED_PYTHON], ["node", "-e", STARVED_NODE]],
    ids=["python", "node"],
)
def test_with_too_few_descriptors_a_call_fails_clearly_and_keeps_none(host, call):
    id = cli_json("fit", input=b"line\n" * 5000)["file_ref"]["id"]
    printed = subprocess.check_output(
        [*host, call, id],
        cwd=ROOT,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    )
    outcomes, returned = zip(*map(json.loads, printed.splitlines()), strict=True)
    allowed = {"RUN_FAILED", "CAPTURE_FAILED", "STORE_UNAVAILABLE", "digest", "file_ref"}
    assert set(outcomes) <= allowed and outcomes[0] != outcomes[-1] == "file_ref"
    assert all(returned)


def confine():
    resource.setrlimit(resource.RLIMIT_DATA, (320 << 20, 320 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@linux
@pytest.mark.parametrize(
    ("command", "start", "unit", "code"),
    [
        ("fit --records", "", "[", "NESTING_TOO_DEEP"),
        ("format", "", '{"a":', "NESTING_TOO_DEEP"),
        ("fit --records", '{"a":"', "x", "RECORD_TOO_LARGE"),
        ("fit --records", '{"a":[', "1234567,", "RECORD_TOO_LARGE"),
        ("format", "", "1", "RECORD_TOO_LARGE"),
        ("fit --records --max-file-bytes 100000", "", '{"a":1}\n', "OUTPUT_TOO_LARGE"),
    ],
)
def test_endless_input_past_a_limit_is_refused(store, command, start, unit, code):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    argv = [OUTCAP, *command.split(), "--json"]
    with subprocess.Popen(argv, preexec_fn=confine, **pipes) as cli:  # noqa: PLW1509
        with contextlib.suppress(BrokenPipeError):
            cli.stdin.write(start.encode())
            while True:
                cli.stdin.write(unit.encode() * (1 << 16))
        assert json.load(cli.stdout)["code"] == code
    assert not list(store.glob("*"))


@linux
@pytest.mark.parametrize(
    ("command", "operand", "code"),
    [
        ("grep", r"(\w{1000}){1000}", "INVALID_PATTERN"),
        ("grep", "(" * 50_000, "INVALID_PATTERN"),
        ("query", "1+" * 40_000 + "1", "INVALID_ARGUMENT"),
    ],
    ids=["large pattern", "deep pattern", "long filter"],
)
def test_a_pattern_or_filter_past_a_limit_is_refused(command, operand, code):
    id = cli_json("fit", "--output-mode", "file_ref", input=b"text")["file_ref"]["id"]
    assert cli_json(command, id, operand, preexec_fn=confine)["code"] == code


@linux
@pytest.mark.parametrize("unit", ["x", "x\\r", "\\033[99999999C\\033[99999999bx\\r", "\\033]0;"])
def test_a_line_of_any_length_takes_bounded_memory(unit):
    def small():
        resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    script = 'yes "$(printf "$0%.0s" $(seq 1000))" | tr -d "\\n" | head -c 80000000'
    options = ["--max-file-bytes", 1 << 20]
    reply = cli_json("run", *options, "sh", "-c", script, unit, preexec_fn=small)
    assert reply["status"]["success"]
