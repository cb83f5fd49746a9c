"""Storing text, reading it back, searching it and removing it."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import OUTCAP, WORK, Row, Settings, Side, node, python
from shapes import log, size_name


def rows(settings: Settings) -> Iterator[Row]:
    usual = log("plain", 100_000)
    for name, side in [("Node", node), ("Python", python)]:
        ours, bare = side("store", "fit", usual), side("store", "write", usual)
        yield Row("store and digest", name, "100 KB", "writing a file", ours, bare, 1, 0.002)
    ours, bare = python("store", "cleanup", 1000), python("store", "unlink", 1000)
    yield Row("cleanup", "Python", "1,000 files", "os.unlink", ours, bare, 1, 0.050)

    kept = WORK / "kept"
    for size in [100_000_000] if settings.quick else [100_000, 100_000_000, 1_000_000_000]:
        shutil.rmtree(kept, ignore_errors=True)
        argv = [OUTCAP, "fit", log("plain", size), "--dir", kept, "-o", "json"]
        file = json.loads(subprocess.check_output([str(word) for word in argv]))["file_ref"]
        yield from reading(file["id"], Path(file["path"]), file["line_count"], size_name(size))
    shutil.rmtree(kept)


def reading(id: str, path: Path, lines: int, size: str) -> Iterator[Row]:
    line = lines * 3 // 4
    ours, peer = python("store", "read", id, path.parent, line), python("store", "skip", path, line)
    yield Row("read a page", "Python", size, "islice of the file", ours, peer)
    if shutil.which("rg"):
        for pattern in ["ERROR", r"(cache|queue) \(99\d ms"]:
            count = int(
                subprocess.run(["rg", "-c", pattern, path], capture_output=True).stdout or 0
            )
            yield searching(id, path, pattern, count, size)


def searching(id: str, path: Path, pattern: str, count: int, size: str) -> Row:
    argv = [OUTCAP, "grep", id, pattern, "--dir", path.parent, "-o", "json"]
    ours = Side([str(word) for word in argv], lambda out: json.loads(out)["total_matches"] == count)
    peer = Side(["rg", "-n", pattern, path], lambda out: out.count(b"\n") == count, int(not count))
    work = "grep a word" if pattern.isalpha() else "grep a pattern"
    return Row(work, "CLI", size, "ripgrep", ours, peer, 1 / 1.5)
