"""Running a command: cleaning, storing and digesting its output, and the cost of a call."""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import OUTCAP, Row, Settings, Side, node, python
from shapes import SHAPES, log, size_name

FAILING_CAT = ["sh", "-c", 'cat "$0"; exit 1']


def rows(settings: Settings) -> Iterator[Row]:
    ours = Side([OUTCAP, "run", "--", "true"], lambda out: out.startswith(b"Succeeded"))
    bare = Side(["true"], lambda out: not out)
    yield Row("run true", "CLI", "", "true", ours, bare, 1, allowance=0.005)
    yield Row("run true", "Node", "", "execFile", node("run", "ours"), node("run", "peer"), 1)
    ours, peer = python("run", "ours"), python("run", "peer")
    yield Row("run true", "Python", "", "subprocess.run", ours, peer, 1)

    if settings.real_logs:
        yield against_grep(settings.real_logs, "real logs", 1 / 2.5)
    for shape in SHAPES:
        # No shape may be five times as slow as real logs.
        yield against_grep(log(shape, 40_000_000), shape, 1 / 2.5 / 5)
    for shape, size in [] if settings.quick else [("plain", 10**9), ("one line", 5 * 10**8)]:
        yield against_grep(log(shape, size), shape, 1 / 2.5 / 5)

    path = log("coloured", 4_000_000)
    for name, side, peer_name in [("Node", node, "execFile"), ("Python", python, "subprocess.run")]:
        ours, peer = side("run", "ours", path), side("run", "peer", path)
        yield Row("run", name, "coloured, 4 MB", f"{peer_name}, strip, write", ours, peer)


def against_grep(path: Path, name: str, target: float) -> Row:
    def is_stored(printed: bytes) -> bool:
        reply = json.loads(printed)
        return bool(reply["digest"] and reply["file_ref"]["size_bytes"])

    ours = Side([OUTCAP, "run", "-o", "json", "--", *FAILING_CAT, path], is_stored, exit_code=1)
    count = 'grep -aciE "error|fail|fatal|panic|exception" "$0"; exit 0'
    peer = Side(["sh", "-c", count, path], lambda out: out.strip().isdigit())
    return Row(
        "run", "CLI", f"{name}, {size_name(path.stat().st_size)}", "grep", ours, peer, target
    )
