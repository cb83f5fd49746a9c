"""Fits data into a reply."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._reply import Reply
    from .options import FitOptions


def fit(data: object, **options: Unpack[FitOptions]) -> Reply:
    """Give text, bytes, a list of records or any JSON value inline, or store and digest it."""
    return _native.fit(data, options)


async def afit(data: object, **options: Unpack[FitOptions]) -> Reply:
    """`fit`, off the event loop."""
    import asyncio

    return await asyncio.to_thread(_native.fit, data, options)
