"""What loading outcap adds to the start of a program."""

import sys
from collections.abc import Iterator

from harness import Row, Settings, Side


def rows(settings: Settings) -> Iterator[Row]:
    def side(*argv: str) -> Side:
        return Side(argv, lambda printed: printed == b"1\n")

    ours = side("node", "-p", "require('./') && 1")
    yield Row("load", "Node", "", "bare node", ours, side("node", "-p", "1"), 1, allowance=0.005)
    ours = side(sys.executable, "-c", "import outcap; print(1)")
    bare = side(sys.executable, "-c", "print(1)")
    yield Row("load", "Python", "", "bare python", ours, bare, 1, allowance=0.010)
