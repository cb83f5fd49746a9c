"""Fitting records and values, and running filters on them."""

import json
import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import OUTCAP, WORK, Row, Settings, Side, made, node, python

Shape = Callable[[random.Random, int], object]


def usual(rng: random.Random, n: int) -> object:
    return {
        "id": n,
        "time": f"2026-03-{1 + n // 86400 % 28:02}T{n // 3600 % 24:02}:{n // 60 % 60:02}:{n % 60:02}Z",
        "status": "error" if n % 16001 == 11 else "ok",
        "tool": rng.choice(["Bash", "Read", "Edit", "Grep"]),
        "duration_ms": round(rng.random() * 900, 2) + 0.125,
        "user": {"name": f"user{rng.randrange(5000)}", "admin": n % 7 == 0},
        "tags": ["build", "slow"][: n % 3],
    }


def wide(rng: random.Random, n: int) -> object:
    return {f"column_{i}": rng.randrange(1000) if i % 2 else f"v{n % (i + 2)}" for i in range(200)}


def deep(rng: random.Random, n: int) -> object:
    value: object = n
    for level in range(30):
        value = {"level": level, "kind": rng.choice("abc"), "inner": value}
    return value


def lines(shape: Shape, count: int) -> Path:
    def write(path: Path) -> None:
        rng = random.Random(1)
        with path.open("w") as file:
            for n in range(count):
                print(json.dumps(shape(rng, n), separators=(",", ":")), file=file)

    return made(f"records-{shape.__name__}-{count}.jsonl", write)


def rows(settings: Settings) -> Iterator[Row]:
    inputs: list[tuple[Shape, int]] = [(usual, 100_000)]
    if not settings.quick:
        inputs += [(usual, 100), (usual, 1_000_000), (wide, 5000), (deep, 10_000)]
    for shape, count in inputs:
        path, size = lines(shape, count), f"{count:,} {shape.__name__}"
        for name, side, peer, target in [
            ("Node", node, "JSON", 1.3),
            ("Python", python, "orjson", 2),
        ]:
            for job, work, least in [
                ("values", "fit records", target),
                ("text", "fit JSON text", 3),
            ]:
                ours, theirs = side("records", job, path), side("records", f"{job}_by_hand", path)
                yield Row(work, name, size, f"{peer} and counting", ours, theirs, least)
    for name, side, peer in [("Node", node, "JSON.stringify"), ("Python", python, "json.dumps")]:
        ours, theirs = side("records", "small"), side("records", "small_by_hand")
        yield Row("fit a value", name, "200 bytes", peer, ours, theirs, 1, 2e-6)
    if shutil.which("jq"):
        for count in [700_000] if settings.quick else [700, 70_000, 700_000]:
            yield from querying(lines(usual, count), settings)


def querying(path: Path, settings: Settings) -> Iterator[Row]:
    kept = WORK / "kept-records"
    argv = [str(word) for word in (OUTCAP, "fit", "--records", path, "--dir", kept, "-o", "json")]
    id = json.loads(subprocess.check_output(argv))["file_ref"]["id"]
    size = f"{path.stat().st_size / 1e6:.3g} MB"
    filters = {
        "select": '.[] | select(.status == "error")',
        "select and pick": '.[] | select(.duration_ms > 899.9 and (.user.name | test("7$"))) | {id, tool}',
        "group_by": "group_by(.tool) | map({tool: .[0].tool, count: length})",
        "sort_by": "sort_by(-.duration_ms) | .[:3] | map(.id)",
        "add": "map(.duration_ms) | add",
    }
    for work, filter in list(filters.items())[: 1 if settings.quick else None]:
        # Where it can, jq reads record by record, which is quicker for it than one array.
        each = filter.removeprefix(".[] | ")
        peer = ["jq", "-sc" if each == filter else "-c", each, str(path)]
        expected = values(subprocess.check_output(peer))

        def check(printed: bytes, expected: list[object] = expected) -> bool:
            return values(printed) == expected

        ours = Side([OUTCAP, "query", id, filter, "--dir", kept], check)
        yield Row(f"query: {work}", "CLI", size, "jq", ours, Side(peer, check))
        for name, side in [("Node", node), ("Python", python)] if work == "select" else []:
            ours = side("records", "query", id, kept, filter, len(expected))
            theirs = side("records", "query_by_jq", path, each, len(expected))
            yield Row(f"query: {work}", name, size, "jq as a child", ours, theirs)
    shutil.rmtree(kept)


def values(printed: bytes) -> list[object]:
    return [json.loads(line) for line in printed.splitlines() if line != b"[]"]
