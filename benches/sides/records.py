import json
import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson
import outcap
from timer import Job, main

STORE = Path(os.environ["OUTCAP_DIR"])
SMALL = {
    "id": 48213,
    "name": "build-and-test",
    "status": "completed",
    "conclusion": "success",
    "url": "https://ci.example.com/runs/48213",
    "labels": ["linux", "x64"],
    "duration_ms": 8312.5,
    "retried": False,
}


def load(path: str) -> list[Any]:
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def count(records: Iterable[dict[str, Any]]) -> int:
    """Counts the top-level fields and their first values, and gives the commonest field's count."""
    fields: defaultdict[str, int] = defaultdict(int)
    values: defaultdict[str, dict[object, int]] = defaultdict(dict)
    for record in records:
        for key, value in record.items():
            fields[key] += 1
            if type(value) is not dict and type(value) is not list:
                seen = values[key]
                if value in seen:
                    seen[value] += 1
                elif len(seen) < 256:
                    seen[value] = 1
    return max(fields.values())


def fitted(data: object, total: int) -> Job:
    return lambda: outcap.fit(data), lambda r: r["file_ref"]["summary"]["record_count"] == total


def values(path: str) -> Job:
    records = load(path)
    return fitted(records, len(records))


def text(path: str) -> Job:
    lines = Path(path).read_text()
    return fitted(lines, lines.count("\n"))


def save(pieces: Iterable[bytes]) -> None:
    STORE.mkdir(exist_ok=True)
    with (STORE / f"{os.urandom(6).hex()}.jsonl").open("wb", buffering=1 << 18) as file:
        file.writelines(pieces)


def values_by_hand(path: str) -> Job:
    records = load(path)

    def work() -> int:
        save(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
        return count(records)

    return work, lambda counted: counted == len(records)


def text_by_hand(path: str) -> Job:
    lines = Path(path).read_text()

    def work() -> int:
        save([lines.encode()])
        return count(map(orjson.loads, lines.splitlines()))

    return work, lambda counted: counted == lines.count("\n")


def query(id: str, dir: str, filter: str, total: str) -> Job:
    return lambda: outcap.query(id, filter, dir=dir), lambda reply: len(reply["data"]) == int(total)


def query_by_jq(path: str, filter: str, total: str) -> Job:
    def work() -> list[object]:
        printed = subprocess.check_output(["jq", "-c", filter, path])
        return [json.loads(line) for line in printed.splitlines()]

    return work, lambda found: len(found) == int(total)


def small() -> Job:
    return lambda: outcap.fit(SMALL), lambda reply: reply["data"] == SMALL


def small_by_hand() -> Job:
    return lambda: len(json.dumps(SMALL).encode()) <= 8192, bool


JOBS = (values, text, values_by_hand, text_by_hand, query, query_by_jq, small, small_by_hand)
main({job.__name__: job for job in JOBS})
