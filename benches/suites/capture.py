"""Typed messages: kept, shown and read back."""

from collections.abc import Iterator

from harness import Row, Settings, node, python

ARRAYS = "array baseline"


def rows(settings: Settings) -> Iterator[Row]:
    commands = [("grouped", 100_000, "ascii", 3), ("markdown", 100_000, "ascii", 2.5)]
    commands += [("grouped", 10, "ascii", 1.5)]
    if not settings.quick:
        commands += [("grouped", 100_000, "wide", 3), ("grouped", 1_000_000, "ascii", 3)]
    for view, count, text, target in commands:
        work = f"a command to {'Markdown' if view == 'markdown' else 'JSON'}"
        given = f"{count:,} messages{', CJK' * (text == 'wide')}"
        peer = node("capture", "command", "baseline", view, count, text)
        for side, least in (("Capture", target), ("drop-in", 1)):
            ours = node("capture", "command", side, view, count, text)
            yield Row(work, f"Node {side}", given, ARRAYS, ours, peer, least)

    ours, peer = node("capture", "shown", "outcap"), node("capture", "shown", "pino")
    yield Row("JSON lines into a file", "Node", "5,000 messages", "pino, sync", ours, peer, 1)
    ours, peer = node("capture", "appends", 20_000), node("capture", "appends", 2_000)
    yield Row("append to a section", "Node", "20,000 lines", "a tenth of it", ours, peer, 1 / 11)

    pairs: list[tuple[str, str, str, str, float]] = [
        ("info", "info", "20,000 messages", "print", 3),
        ("JSON lines as text", "json_lines", "20,000 messages", "logging", 10),
        ("JSON lines as text", "json_lines", "20,000 messages", "structlog", 3),
        ("JSON lines into a file", "shown", "20,000 messages", "logging", 10),
        ("JSON lines into a file", "shown", "20,000 messages", "structlog", 3),
        ("log a value", "values", "10,000 records", "json", 2),
        ("log a value", "values", "10,000 records", "orjson", 1),
    ]
    if not settings.quick:
        pairs += [("keep, in under 64 MiB", "many", "10,000,000 messages", "print", 1)]
        ours, peer = node("capture", "many", "Capture"), node("capture", "many", "baseline")
        yield Row("keep, in under 64 MiB", "Node", "10,000,000 messages", ARRAYS, ours, peer, 1)
    for work, job, given, name, least in pairs:
        ours, peer = python("capture", job, "outcap"), python("capture", job, name)
        yield Row(work, "Python", given, name, ours, peer, least)
