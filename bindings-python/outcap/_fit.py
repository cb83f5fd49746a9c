"""Fits data into a reply."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from typing_extensions import Self, Unpack

    from ._reply import Reply
    from .options import FitOptions


def fit(data: Any, **options: Unpack[FitOptions]) -> Reply:
    """Give text, bytes, a list of records or any JSON value inline, or store and digest it.

    An iterator is read in flat memory: as records, or as text if it is a file or gives bytes.
    """
    if not hasattr(data, "__next__"):
        if hasattr(data, "__aiter__") or hasattr(data, "__await__"):
            _native.refuse_async()
        return _native.fit(data, options)
    writer = None
    try:
        for item in data:
            writer = writer or _writer(data, item, options)
            writer.write(item)
        return (writer or _writer(data, None, options)).finish()
    finally:
        if writer:
            writer.close()


async def afit(data: Any, **options: Unpack[FitOptions]) -> Reply:
    """`fit`, off the event loop. It also takes an awaitable or an asynchronous iterable."""
    import asyncio

    if hasattr(data, "__await__"):
        data = await data
    if not hasattr(data, "__aiter__"):
        return await asyncio.to_thread(fit, data, **options)
    writer, count = None, 0
    try:
        async for item in data:
            writer = writer or _writer(data, item, options)
            writer.write(item)
            count += 1
            # A source that is always ready would otherwise starve other tasks.
            if count % 4096 == 0:
                await asyncio.sleep(0)
        return await asyncio.to_thread((writer or _writer(data, None, options)).finish)
    finally:
        if writer:
            writer.close()


def _writer(source: object, first: object, options: Mapping[str, object]) -> _native.Writer:
    if isinstance(first, str):
        options = {**options, "encoding": None}
    return _native.Writer(isinstance(first, bytes) or hasattr(source, "readline"), options)


class RecordWriter:
    """Fits records that come one at a time. Leaving a `with` block unfinished discards them."""

    def __init__(self, **options: Unpack[FitOptions]) -> None:
        self._writer = _native.Writer(False, options)

    def write(self, record: object) -> None:
        """Add one record. It is read now, so the caller may reuse it."""
        self._writer.write(record)

    def finish(self) -> Reply:
        """Give the reply."""
        return self._writer.finish()

    def close(self) -> None:
        """Discard the records, unless the reply has been made."""
        self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
