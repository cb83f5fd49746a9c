"""Running a command: cleaning, storing and digesting its output, and the cost of a call."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from harness import OUTCAP, Row, Settings, Side, made, node, python
from shapes import SHAPES, log, size_name

WORDS = "error|fail|fatal|panic|exception"


def rows(settings: Settings) -> Iterator[Row]:
    ours = Side([OUTCAP, "run", "--", "true"], lambda out: out.startswith(b"Succeeded"))
    bare = Side(["true"], lambda out: not out)
    yield Row("run true", "CLI", "", "true", ours, bare, 1, allowance=0.005)
    yield Row(
        "run true", "Node", "", "execFile", node("running", "ours"), node("running", "peer"), 1
    )
    ours, peer = python("running", "ours"), python("running", "peer")
    yield Row("run true", "Python", "", "subprocess.run", ours, peer, 1)

    usual = settings.real_logs or log("plain", 85_000_000)
    name = "real logs" if settings.real_logs else "plain"
    size = usual.stat().st_size
    grep = Side(["grep", "-aciE", WORDS, usual], lambda out: int(out) > 0)
    yield Row("run", "CLI", f"{name}, {size_name(size)}", "grep", failing(usual), grep, 1 / 2.5)

    # No shape may be five times as slow, byte for byte, nor ten times the input eleven times.
    for shape in SHAPES:
        ours, peer = failing(log(shape, size)), failing(usual)
        yield Row("run", "CLI", f"{shape}, {size_name(size)}", f"run on {name}", ours, peer, 1 / 5)
    noise = made(f"random-{size}", lambda path: path.write_bytes(random.Random(1).randbytes(size)))
    given = f"random bytes, {size_name(size)}"
    yield Row("run", "CLI", given, f"run on {name}", failing(noise), failing(usual), 1 / 5)
    for shape, size in [] if settings.quick else [("plain", 10**9), ("one line", 5 * 10**8)]:
        ours, peer = failing(log(shape, size)), failing(log(shape, size // 10))
        yield Row("run", "CLI", f"{shape}, {size_name(size)}", "run on a tenth", ours, peer, 1 / 11)

    path = log("coloured", 4_000_000)
    for name, side, peer_name in [("Node", node, "execFile"), ("Python", python, "subprocess.run")]:
        ours, peer = side("running", "ours", path), side("running", "peer", path)
        yield Row("run", name, "coloured, 4 MB", f"{peer_name}, strip, write", ours, peer)


def failing(path: Path) -> Side:
    """`run` on a command that prints the file and fails."""

    def is_stored(printed: bytes) -> bool:
        reply = json.loads(printed)
        return bool(reply["digest"] and reply["file_ref"]["size_bytes"])

    argv = ["sh", "-c", 'cat "$0"; exit 1', str(path)]
    return Side([OUTCAP, "run", "-o", "json", "--", *argv], is_stored, exit_code=1)
