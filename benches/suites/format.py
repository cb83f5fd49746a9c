"""Tables and YAML from the host's own values, and the command beside jq."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import OUTCAP, Row, Settings, Side, made, node, python

PEERS = [
    ("table", "Node", node, "cli-table3", 10),
    ("table", "Python", python, "tabulate", 10),
    ("table", "Python", python, "rich", 10),
    ("yaml", "Node", node, "js-yaml", 3),
    ("yaml", "Python", python, "PyYAML", 3),
]

# cli-table3 slows faster than its rows grow, and had not finished 100,000 after 55 seconds.
MOST_ROWS = {"cli-table3": 10_000}


def servers(shape: str, count: int) -> Path:
    note = "東京の予備 👋🏽 café" if shape == "CJK" else "listening on port"
    records = (
        {
            "id": n,
            "name": f"server-{n * 7919 % 100_003}",
            "status": ("running", "stopped", "no")[n % 3],
            "load": n % 997 / 8 + 0.1,
            "enabled": n % 2 == 0,
            "note": f"{note} {n % 9000}",
        }
        for n in range(count)
    )
    text = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return made(
        f"servers-{shape}-{count}.jsonl", lambda path: path.write_bytes("".join(text).encode())
    )


def rows(settings: Settings) -> Iterator[Row]:
    large = 1000 if settings.quick else 100_000
    for work, interface, side, peer, target in PEERS:
        most = min(large, MOST_ROWS.get(peer, large))
        for shape, count in [("plain", 10), ("plain", most), ("CJK", 1000)]:
            path = servers(shape, count)
            ours, theirs = side("format", work, path), side("format", peer, path)
            yield Row(work, interface, f"{count:,} {shape} rows", peer, ours, theirs, target)

    for work, interface, side in [("yaml", "Python", python), ("table", "Node", node)]:
        ours, tenth = (side("format", work, servers("plain", n)) for n in (large * 10, large))
        yield Row(
            work, interface, f"{large * 10:,} plain rows", "a tenth of it", ours, tenth, 1 / 11
        )

    if shutil.which("jq"):
        path = servers("plain", 100_000)

        def whole(printed: bytes) -> bool:
            return printed.count(b'"name": "server-') == 100_000

        ours, theirs = (
            Side([OUTCAP, "format", "--json", path], whole),
            Side(["jq", "-s", ".", path], whole),
        )
        yield Row("json", "CLI", "100,000 plain rows", "jq -s .", ours, theirs)
