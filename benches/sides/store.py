import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import outcap
from timer import Job, main

STORE = Path(os.environ["OUTCAP_DIR"])


def fit(path: str) -> Job:
    text = Path(path).read_text()
    return lambda: outcap.fit(text), lambda reply: reply["file_ref"]["size_bytes"] == len(text)


def write(path: str) -> Job:
    text = Path(path).read_text()
    STORE.mkdir()

    def work() -> int:
        with tempfile.NamedTemporaryFile("w", dir=STORE, delete=False) as file:
            return file.write(text)

    return work, lambda written: written == len(text)


def read(id: str, dir: str, line: str) -> Job:
    def work() -> object:
        return outcap.read(id, dir=dir, line=int(line), limit=50)["data"]

    return work, lambda text: text.count("\n") == 50


def skip(path: str, line: str) -> Job:
    def work() -> bytes:
        with open(path, "rb") as file:
            return b"".join(islice(file, int(line) - 1, int(line) + 49))

    return work, lambda text: text.count(b"\n") == 50


def time_removal(count: int, remove: Callable[[], object]) -> None:
    for _ in range(count):
        outcap.fit("some text\n" * 1000)
    start = time.perf_counter()
    remove()
    seconds = time.perf_counter() - start
    assert not list(STORE.glob("*.log"))
    print(json.dumps({"seconds": seconds}))


if sys.argv[1] == "cleanup":
    time_removal(int(sys.argv[2]), lambda: outcap.cleanup(max_age_days=0))
elif sys.argv[1] == "unlink":
    time_removal(int(sys.argv[2]), lambda: list(map(os.unlink, STORE.glob("*.log"))))
else:
    main({"fit": fit, "write": write, "read": read, "skip": skip})
