"""Prints a command's results and errors as its flags ask."""

from __future__ import annotations

import os
import sys

from . import _native
from ._errors import StructuredError
from ._format import format, format_error, format_table, resolve_format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from types import TracebackType
    from typing import Any, TextIO

    from typing_extensions import Self, Unpack

    from .options import FormatOptions


class Output:
    """What the standard flags chose. An adapter's `output()` makes one.

    As a context manager it prints a `StructuredError` that leaves the block, and exits with 1.
    """

    def __init__(self, given: Mapping[str, Any], env: str | None = None) -> None:
        """Take the flags' values by role. An unknown format is printed, and exits with 2."""
        self.quiet = bool(given.get("quiet"))
        self.no_color = bool(given.get("no_color"))
        try:
            self.format = resolve_format(
                json=given.get("json"), output=given.get("output"), env=env
            )
        except StructuredError as error:
            _write(sys.stderr, format_error(error, no_color=self.no_color))
            raise SystemExit(2) from error

    def print(self, data: object, **options: Unpack[FormatOptions]) -> None:
        """Print a value."""
        _write(sys.stdout, format(data, self.format, **self._options(options)))

    def print_table(
        self,
        headers: Sequence[object],
        rows: Iterable[Sequence[object]],
        **options: Unpack[FormatOptions],
    ) -> None:
        """Print headers and rows."""
        _write(sys.stdout, format_table(headers, rows, self.format, **self._options(options)))

    def print_error(self, error: BaseException) -> None:
        """Print any exception: to stderr for a table, and otherwise to stdout."""
        stream = sys.stderr if _native.errors_to_stderr(self.format) else sys.stdout
        _write(stream, format_error(error, self.format, **self._options({})))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if isinstance(error, StructuredError):
            self.print_error(error)
            raise SystemExit(1) from error

    def _options(self, options: FormatOptions) -> FormatOptions:
        return {"quiet": self.quiet, "no_color": self.no_color, **options}


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        # The reader has left, as after `| head`. Python would report the unwritten text at exit.
        with open(os.devnull, "wb") as null:
            os.dup2(null.fileno(), stream.fileno())
