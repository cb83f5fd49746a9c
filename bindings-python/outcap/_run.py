"""Runs commands."""

from __future__ import annotations

from . import _native
from ._errors import StructuredError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Sequence
    from typing import Any

    from typing_extensions import Unpack

    from ._reply import Reply
    from .options import RunOptions

    _Argv = Sequence[str | bytes | os.PathLike[str] | os.PathLike[bytes]]


def run(argv: _Argv, **options: Unpack[RunOptions]) -> Reply:
    """Run a program with its arguments; give its status, and its output or a digest of it.

    A command that fails still gives a reply. A `KeyboardInterrupt` ends the command, and
    propagates with the reply so far as its `reply`.
    """
    running = _start(argv, options)
    try:
        while not running.step():
            pass
    except BaseException as interrupt:
        running.cancel()
        try:
            vars(interrupt)["reply"] = running.finish()
        except StructuredError:
            vars(interrupt)["reply"] = None
        raise
    return running.finish()


async def arun(argv: _Argv, **options: Unpack[RunOptions]) -> Reply:
    """`run`, off the event loop. A `CancelledError` propagates like its `KeyboardInterrupt`."""
    import asyncio
    import threading
    from concurrent.futures import Future

    running = _start(argv, options)
    result: Future[Reply] = Future()
    # A future that is running cannot be cancelled, so it can be awaited again.
    result.set_running_or_notify_cancel()

    def wait() -> None:
        try:
            result.set_result(running.finish())
        except BaseException as error:  # noqa: BLE001 (the task that awaits gets it)
            result.set_exception(error)

    # In a pool, a command would go unwatched while the workers were busy with others.
    threading.Thread(target=wait, name="outcap-run", daemon=True).start()
    try:
        return await asyncio.wrap_future(result)
    except asyncio.CancelledError as interrupt:
        running.cancel()
        try:
            vars(interrupt)["reply"] = await asyncio.wrap_future(result)
        except StructuredError:
            vars(interrupt)["reply"] = None
        raise
    finally:
        running.cancel()


def _start(argv: _Argv, options: Any) -> _native.Run:
    if options.get("echo"):
        from ._hooks import flush_streams

        flush_streams()
    if hasattr(options.get("env"), "keys"):
        options["env"] = dict(options["env"])
    return _native.Run(argv, options.pop("input", None), options)
