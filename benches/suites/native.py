"""Messages, `run`, `fit` and `clean` through C and Go."""

import os
import shlex
import subprocess
from collections.abc import Iterator

from harness import ROOT, SIDES, WORK, Row, Settings, Side, Word
from shapes import log, size_name

PROGRAMS = {"C": WORK / "native-c", "Go": WORK / "native-go"}


def build() -> None:
    env = {**os.environ, "PKG_CONFIG_PATH": str(ROOT / "target/c/lib/pkgconfig")}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "outcap"], env=env)
    c: list[Word] = ["cc", "-O2", "-pthread", "-o", PROGRAMS["C"], SIDES / "native.c"]
    go: list[Word] = ["go", "build", "-o", PROGRAMS["Go"], SIDES / "native.go"]
    for argv in ([*c, *shlex.split(flags.decode())], go):
        subprocess.run(list(map(str, argv)), cwd=ROOT / "bindings-go", env=env, check=True)


def sides(language: str, ours: str, peer: str, argument: Word) -> tuple[Side, Side]:
    return Side([PROGRAMS[language], ours, argument]), Side([PROGRAMS[language], peer, argument])


def rows(settings: Settings) -> Iterator[Row]:
    build()
    for count in [20_000, 1_000_000]:
        given = f"one of {count:,}, 60 B"
        yield Row(
            "a message", "C", given, "nothing", *sides("C", "say", "nothing", count), 1, 60e-9
        )
        yield Row("a message", "Go", given, "slog to JSON", *sides("Go", "info", "slog", count))
    both = sides("Go", "handler", "slog_attributes", 20_000)
    yield Row("a slog record", "Go", "two attributes", "slog to JSON", *both, 1)
    both = sides("C", "two_threads", "one_thread", 500_000)
    yield Row("two captures on two threads", "C", "500,000 messages each", "one thread", *both, 1.7)

    yield Row("run", "C", "true", "popen", *sides("C", "run", "run_popen", "true"), 1)
    yield Row("run", "Go", "true", "os/exec", *sides("Go", "run", "exec", "true"), 1)

    both = sides("C", "fit", "nothing", log("plain", 200))
    yield Row("fit", "C", "200 B of text", "nothing", *both, 1, 2e-6)
    both = sides("C", "fit", "write_file", log("plain", 100_000))
    yield Row("store and digest", "C", "100 KB", "writing a file", *both, 1, 0.002)
    yield Row(
        "fit", "Go", "a 200 B value", "json.Marshal", *sides("Go", "fit", "marshal", 1), 1, 2e-6
    )
    both = sides("Go", "fit", "write_lines", 50_000)
    yield Row("store and digest", "Go", "50,000 records", "writing JSON Lines", *both, 0.5)

    for size in [200, 1_000_000] + [10_000_000] * (not settings.quick):
        given, path = f"coloured, {size_name(size)}", log("coloured", size)
        yield Row("clean", "C", given, "regex.h", *sides("C", "clean", "clean_regex", path), 5)
        yield Row("clean", "Go", given, "regexp", *sides("Go", "clean", "regexp", path), 5)
