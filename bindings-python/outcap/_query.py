"""Runs jq filters on stored outputs."""

from __future__ import annotations

import sys

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._reply import Reply
    from .options import QueryOptions

# Filters run in the `outcap` command, which is this interpreter on this package. With -c the path
# starts with the working folder, whose modules must not be imported.
_MAIN = (
    "import sys; sys.path[:] = filter(None, sys.path); sys.path.insert(0, sys.argv.pop(1)); "
    "from outcap._native import main; sys.exit(main(sys.argv))"
)
if sys.executable and not hasattr(sys, "frozen"):
    _native.set_command([sys.executable, "-S", "-c", _MAIN, __file__.rsplit("/", 2)[0]])


def query(id: str, filter: str, **options: Unpack[QueryOptions]) -> Reply:
    """Run a jq filter on a stored document, or on the array of stored records or lines.

    Each output of the filter is a record of the reply.
    """
    return _native.Query(id, filter, options).finish()


async def aquery(id: str, filter: str, **options: Unpack[QueryOptions]) -> Reply:
    """`query`, off the event loop. Cancelling it ends the filter."""
    import asyncio

    running = _native.Query(id, filter, options)
    try:
        return await asyncio.to_thread(running.finish)
    finally:
        running.cancel()
