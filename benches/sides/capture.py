import contextlib
import io
import json
import logging
import resource
import sys
from collections.abc import Callable

import orjson
import outcap
import structlog
from timer import Job, main


def text(n: int) -> str:
    return f"Processed item {n} of the batch in src/module-{n % 97}/index.js"


LINES = [text(n) for n in range(20_000)]


def say_all(say: Callable[[str], object]) -> None:
    for line in LINES:
        say(line)


def info(side: str) -> Job:
    def ours() -> Callable[[], str]:
        out = outcap.Capture(suppress_console=True)
        with out.command("build"):
            for line in LINES:
                out.info(line)
        return out.render

    def peer() -> Callable[[], str]:
        with contextlib.redirect_stdout(io.StringIO()) as out:
            for line in LINES:
                print(line)
        return out.getvalue

    return ours if side == "outcap" else peer, lambda read: read().count("\n") == len(LINES)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps({"type": record.levelname.lower(), "message": record.getMessage()})


def speaker(side: str, stream: io.TextIOBase) -> Callable[[str], object]:
    """The `info` of a peer that writes JSON lines to `stream`."""
    if side == "logging":
        logger, handler = logging.getLogger("bench"), logging.StreamHandler(stream)
        handler.setFormatter(JsonFormatter())
        logger.handlers, logger.level = [handler], logging.INFO
        return logger.info
    processors = [structlog.processors.add_log_level, structlog.processors.JSONRenderer()]
    bound = structlog.wrap_logger(structlog.WriteLogger(stream), processors).bind()  # type: ignore[arg-type]
    return bound.info  # type: ignore[no-any-return]


def json_lines(side: str) -> Job:
    def ours() -> str:
        out = outcap.Capture(suppress_console=True)
        say_all(out.info)
        return out.render("jsonl")

    def peer() -> str:
        say_all(speaker(side, stream := io.StringIO()))
        return stream.getvalue()

    def check(lines: str) -> bool:
        return [LINES[-1] in json.loads(line).values() for line in lines.splitlines()].index(
            True
        ) == len(LINES) - 1

    return ours if side == "outcap" else peer, check


def shown(side: str) -> Job:
    """Into stdout, which the harness makes a file."""
    assert isinstance(sys.stdout, io.TextIOBase)
    say = outcap.Capture(json=True).info if side == "outcap" else speaker(side, sys.stdout)
    return lambda: say_all(say), lambda _: sys.stdout.tell() > len("".join(LINES))


def many(side: str) -> Job:
    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (
            10 * (sys.platform == "darwin")
        )

    def work() -> None:
        say = outcap.Capture(suppress_console=True).info if side == "outcap" else print
        with contextlib.redirect_stdout(io.StringIO()):
            for _ in range(10_000_000 // len(LINES)):
                say_all(say)

    before = peak()
    return work, lambda _: side != "outcap" or peak() - before < 64 << 10


def values(side: str) -> Job:
    records = [
        {"id": n, "title": line, "score": n / 7, "open": n % 2 == 0, "tags": ["a", "b"]}
        for n, line in enumerate(LINES[:10_000])
    ]

    def ours() -> Callable[[], object]:
        out = outcap.Capture(suppress_console=True)
        out.raw(records)
        return lambda: json.loads(out.render())

    def peer() -> Callable[[], object]:
        written = orjson.dumps(records) if side == "orjson" else json.dumps(records)
        return lambda: json.loads(written)

    return ours if side == "outcap" else peer, lambda read: read() == records


main({job.__name__: job for job in (info, json_lines, shown, many, values)})
