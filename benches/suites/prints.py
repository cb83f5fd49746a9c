"""Capturing what code prints."""

from collections.abc import Iterator

from harness import Row, Settings, node, python


def rows(settings: Settings) -> Iterator[Row]:
    for count in [10_000] if settings.quick else [10_000, 100_000]:
        lines = f"{count:,} lines"
        ours, peer = python("prints", "ours", count), python("prints", "redirect", count)
        yield Row("capture print", "Python", lines, "redirect_stdout", ours, peer, 1 / 1.25)
        ours, peer = node("prints", "ours", count), node("prints", "array", count)
        yield Row("capture console.log", "Node", lines, "a stream into an array", ours, peer, 1)

    ours, peer = python("prints", "ours", 0), python("prints", "redirect", 0)
    yield Row("enter and leave a capture", "Python", "", "redirect_stdout", ours, peer, 1, 20e-6)
    ours, peer = node("prints", "empty"), node("prints", "nothing")
    yield Row("enter and leave a capture", "Node", "", "an async call", ours, peer, 1, 20e-6)

    for name, size, count in [("60-byte", 60, 20_000), ("60 KB", 60_000, 500)]:
        ours, peer = (python("prints", side, size, count) for side in ("descriptors", "wurlitzer"))
        yield Row(
            "capture descriptors", "Python", f"{count:,} {name} writes", "wurlitzer", ours, peer
        )
