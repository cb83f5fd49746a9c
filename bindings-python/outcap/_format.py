"""Formats values, tables and errors."""

from __future__ import annotations

from . import _native
from ._errors import StructuredError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, Literal

    from typing_extensions import Unpack

    from .options import FormatFlags, FormatOptions


def format(data: object, fmt: str | None = None, **options: Unpack[FormatOptions]) -> str:
    """Give `data` as a table, or as `json`, `yaml`, `jsonl` or `markdown`."""
    return _native.format(_listed(data), fmt, options)


def format_table(
    headers: Sequence[object],
    rows: Iterable[Sequence[object]],
    fmt: str | None = None,
    **options: Unpack[FormatOptions],
) -> str:
    """Give headers and rows as a table, or in another format as a list of objects."""
    return _native.format_table(headers, _listed(rows), fmt, options)


def format_error(
    error: BaseException | dict[str, object],
    fmt: str | None = None,
    **options: Unpack[FormatOptions],
) -> str:
    """Give any exception, or the dict of a structured error, in a format."""
    if isinstance(error, BaseException):
        error = StructuredError.from_exception(error).to_dict()
    return _native.format_error(error, fmt, options)


def resolve_format(**flags: Unpack[FormatFlags]) -> str:
    """Name the format: `json` wins over `output`, which wins over the variable that `env` names."""
    return _native.resolve_format(flags)


def color_enabled(
    stream: Literal["stdout", "stderr"] = "stdout", *, no_color: bool = False
) -> bool:
    """Say whether what is printed to `stream` should be coloured."""
    return _native.color_enabled(stream, no_color)


def _listed(data: Any) -> object:
    """Draw out a generator, which would otherwise be written as its name."""
    return list(data) if hasattr(data, "__next__") else data
