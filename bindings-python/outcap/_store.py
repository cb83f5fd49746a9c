"""Reads and removes stored outputs."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, overload

    from typing_extensions import Unpack

    from ._reply import Reply
    from .options import CleanupOptions, GrepOptions, ReadOptions
else:

    def overload(function: object) -> None:
        """Stands in for `typing.overload`, which is slow to import."""


@overload
def read(id: str, **options: Unpack[ReadOptions]) -> Reply: ...
@overload
def read(id: str, *, all: Literal[True], **options: Unpack[ReadOptions]) -> str: ...
@overload
def read(id: str, *, raw: Literal[True], **options: Unpack[ReadOptions]) -> bytes: ...
def read(id: str, **options: Any) -> Any:
    """Give a page of a stored output; with `all`, its text; with `raw`, its original bytes."""
    return _native.read(id, options)


def grep(id: str, pattern: str, **options: Unpack[GrepOptions]) -> Reply:
    """Give a page of the lines of a stored output that match a regular expression."""
    return _native.grep(id, pattern, options)


def cleanup(**options: Unpack[CleanupOptions]) -> Reply:
    """Remove old stored outputs."""
    return _native.cleanup(options)
