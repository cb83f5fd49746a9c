"""`clean` beside strippers of escape sequences, which neither apply redraws nor decode."""

from collections.abc import Iterator
from pathlib import Path

from harness import OUTCAP, ROOT, Row, Settings, Side, Word, node, python
from shapes import SHAPES, log, size_name

RUST = ROOT / "target/release/examples/clean-bench"
USUAL = 1_000_000


def rust(name: str, *args: Word) -> Row:
    ours, peer = (Side([RUST, job, *args]) for job in ("outcap", "anstream"))
    return Row("clean", "Rust", name, "anstream", ours, peer, 1.5)


def everywhere(name: str, path: Path) -> Iterator[Row]:
    yield rust(name, path)
    for interface, side, peer in [("Node", node, "strip-ansi"), ("Python", python, "regex")]:
        ours, theirs = (side("clean", job, path) for job in ("outcap", "peer"))
        yield Row("clean", interface, name, peer, ours, theirs, 5)


def rows(settings: Settings) -> Iterator[Row]:
    for size in [200, USUAL] + [10 * USUAL] * (not settings.quick):
        yield from everywhere(f"coloured, {size_name(size)}", log("coloured", size))
    if settings.real_logs and not settings.quick:
        yield from everywhere("real logs", settings.real_logs)

    for shape in sorted(SHAPES.keys() - {"coloured", "all errors"}):
        yield rust(f"{shape}, {size_name(USUAL)}", log(shape, USUAL))
    yield rust("coloured, in 64 B writes", log("coloured", USUAL), 64)

    def side(*argv: Word) -> Side:
        return Side(argv, lambda printed: len(printed) > USUAL and b"\x1b" not in printed)

    path = log("coloured", 10 * USUAL)
    ours, sed = side(OUTCAP, "clean", path), side("sed", "s/\x1b\\[[0-9;]*[A-Za-z]//g", path)
    yield Row("clean", "CLI", f"coloured, {size_name(10 * USUAL)}", "sed", ours, sed)
