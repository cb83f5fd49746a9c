"""After many mixed calls, a host has the memory, threads, descriptors and children it began with.

OPERATIONS=1000000 makes it a long run, and `pytest -s` shows the figures.
"""

import json
import os
import re
import sys
import threading
import time
from pathlib import Path

import pytest
from drivers import DRIVERS, request
from support import OUTCAP, numbered

OPERATIONS = int(os.environ.get("OPERATIONS", "10000"))
# A collected heap and Go's pool of threads grow for a while, and do not shrink on request.
# Go's runtime also opens its poller, two descriptors, whenever it first needs a timer.
SPARE = {"node": {"mib": 16}, "go": {"mib": 16, "threads": 4, "descriptors": 2}}
RECORDS = json.dumps([{"n": n, "tag": "ab"[n % 2]} for n in range(600)])

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def one_round(id, scratch):
    """2,000 calls, each with the status that it must give. The slower a kind, the fewer of it."""
    stored = {"dir": str(scratch), "max_total_bytes": 4 << 20}
    quiet = {"suppress_console": True}
    kinds = [
        (400, "ok", "clean", {}, "\x1b[1m10%\r100%\x1b[0m 語\n"),
        (100, "ok", "clean", {"secrets": ["hunter2"]}, "key hunter2"),
        (300, "ok", "fit", {}, "some text\n"),
        (200, "ok", "fit_json", {"limit": 1}, '[{"id":1},{"id":2}]'),
        (100, "ok", "write", {}, '{"id":1}', "[2]"),
        (200, "ok", "format", {}, '{"a":[1,"no"]}', "yaml"),
        (200, "ok", "format_table", {}, '["A"]', '[["語"]]', "table"),
        (100, "ok", "format_error", {}, '{"code":"A","message":"b"}', "json"),
        (150, "ok", "capture", quiet, "markdown", "command", "c", "", "info", "", '"said"'),
        (100, "error", "fit", {"limt": 1}, ""),
        (50, "error", "read", {}, "aaaaaaaaaaaa"),
        (10, "error", "grep", {}, id, "("),
        (4, "error", "run", {}, "/no/such/program"),
        (60, "ok", "read", {"line": -3}, id),
        (12, "ok", "grep", {"limit": 1}, id, "line 7+$"),
        (4, "ok", "fit", {**stored, "exit_code": 1}, "a\rb\n"),
        (2, "ok", "fit", stored, numbered(2000)),
        (2, "ok", "fit_json", stored, RECORDS),
        (2, "error", "fit_json", {**stored, "max_file_bytes": 1024}, RECORDS),
        (1, "ok", "run", stored, "sh", "-c", "seq 200000; echo error >&2; exit 1"),
        (1, "ok", "run", {"pty": True}, "echo", "hi"),
        (1, "ok", "run", {"timeout_ms": 1}, "sleep", "60"),
        (1, "ok", "query", {}, id, "length"),
    ]
    calls = [
        (turn / count, status.encode().hex(), request(name, options, [a.encode() for a in args]))
        for count, status, name, options, *args in kinds
        for turn in range(count)
    ]
    _, statuses, lines = zip(*sorted(calls), strict=True)
    return b"".join(lines), [status.encode() for status in statuses]


def play(process, requests, statuses, rounds):
    def send():
        for _ in range(rounds):
            process.stdin.write(requests)
        process.stdin.flush()

    (sender := threading.Thread(target=send, daemon=True)).start()
    for _ in range(rounds):
        assert [process.stdout.readline().partition(b",")[0] for _ in statuses] == statuses
    sender.join()


def usage(pid):
    folder = Path(f"/proc/{pid}")
    while True:
        try:
            tasks = list((folder / "task").iterdir())
            return {
                "mib": int(re.search(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[1]) >> 10,
                "threads": len(tasks),
                "descriptors": len(os.listdir(folder / "fd")),
                "children": sum(len((task / "children").read_text().split()) for task in tasks),
            }
        except (FileNotFoundError, ProcessLookupError):
            assert folder.exists()  # Only a thread has ended.


@pytest.mark.parametrize("language", [name for name in DRIVERS if name != "cli"])
def test_a_host_ends_where_it_started(language, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(OUTCAP.parent), prepend=":")
    # V8 would grow its young generation by tens of MiB, and so hide a leak of that size.
    monkeypatch.setenv("NODE_OPTIONS", "--max-semi-space-size=1")
    driver = DRIVERS[language](tmp_path)
    try:
        id = json.loads(driver.call("fit", {}, [numbered(2000).encode()])[1])["file_ref"]["id"]
        requests, statuses = one_round(id, tmp_path / "scratch")
        rounds = OPERATIONS // len(statuses)
        play(driver.process, requests, statuses, max(rounds // 20, 2))
        before = usage(driver.process.pid)
        play(driver.process, requests, statuses, rounds)

        spare, deadline = {"mib": 4, **SPARE.get(language, {})}, time.monotonic() + 10
        while True:
            after = usage(driver.process.pid)
            grown = [key for key in after if after[key] > before[key] + spare.get(key, 0)]
            if not grown or time.monotonic() > deadline:
                break
            time.sleep(0.05)
        print(f"\n{language}, {rounds * len(statuses)} calls: {before} to {after}")
        assert not grown
    finally:
        driver.process.kill()
        driver.process.wait()
