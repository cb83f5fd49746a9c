"""Takes what Python code prints to the capture of the task that printed it.

The streams are not replaced. While a capture runs, their methods are covered by attributes of the
same names. So a reference that was taken earlier, such as a logging handler's, is captured too, and
one that is kept for later stays good.
"""

from __future__ import annotations

import io
import os
import sys
import warnings
from _thread import RLock
from contextvars import ContextVar

from ._native import Hook, Prints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

current: ContextVar[Prints | None] = ContextVar("outcap", default=None)

_NAMES = ("stdout", "stderr")
_lock = RLock()
_running = 0
# The covers that are in place, by the id of their first hook.
_covers: dict[int, Cover] = {}


def _after_fork() -> None:
    global _lock
    _lock = RLock()


os.register_at_fork(after_in_child=_after_fork)


class Cover:
    """Hooks in the attributes of one object, shared by all the captures that need them."""

    __slots__ = ("attributes", "before", "hooks", "key", "users")

    def __init__(self, attributes: dict[str, Any], hooks: dict[str, Any], first: str) -> None:
        self.attributes, self.hooks, self.users, self.key = attributes, hooks, 0, id(hooks[first])
        self.before = attributes.copy() if first == "write" else {first: attributes[first]}
        attributes.update(hooks)
        _covers[self.key] = self

    def remove(self) -> None:
        del _covers[self.key]
        attributes, before = self.attributes, self.before
        for name, hook in self.hooks.items():
            # A hook that someone else has covered stays, and passes writes on.
            if attributes.get(name) is hook:
                if name in before:
                    attributes[name] = before[name]
                else:
                    del attributes[name]


def hold() -> list[Cover]:
    """Put the hooks in place, or share those that are."""
    global _running
    held: list[Cover] = []
    with _lock:
        _running += 1
        for index, name in enumerate(_NAMES):
            stream = getattr(sys, name)
            if type(stream) is _StandIn or not _can_cover(stream):
                _share(held, sys, name, _stand_in, index)
        streams = (sys.__stdout__, sys.__stderr__, sys.stdout, sys.stderr)
        for index, stream in enumerate(streams):
            if (index < 2 or stream is not streams[index - 2]) and _can_cover(stream):
                _share(held, stream, "write", _text_hooks, index % 2)
                buffer = getattr(stream, "buffer", stream)
                if buffer is not stream and _can_cover(buffer):
                    _share(held, buffer, "write", _buffer_hooks, index % 2)
        _share(held, warnings, "showwarning", _warning_hooks, 1)
    _forget_warnings()
    return held


def release(held: list[Cover]) -> None:
    """Remove the hooks that no other capture needs."""
    global _running
    with _lock:
        _running -= 1
        for cover in held:
            cover.users -= 1
            if not cover.users:
                cover.remove()


def keep() -> list[Cover]:
    """Put the hooks in place for good. It does not count as a running capture."""
    held = hold()
    release([])
    return held


def _can_cover(stream: object) -> bool:
    return type(getattr(stream, "__dict__", None)) is dict and hasattr(stream, "write")


def _share(
    held: list[Cover], owner: Any, name: str, make: Callable[[Any, int], dict[str, Any]], index: int
) -> None:
    attributes = owner.__dict__
    cover = _covers.get(id(attributes.get(name))) or Cover(attributes, make(owner, index), name)
    cover.users += 1
    held.append(cover)


def outside(call: Callable[..., Any], *arguments: object) -> Any:
    """Make a call whose output no capture takes."""
    token = current.set(None)
    try:
        return call(*arguments)
    finally:
        current.reset(token)


def show(index: int, text: str | None) -> None:
    """Write to a stream past every capture."""
    stream = getattr(sys, _NAMES[index])
    if text and stream is not None:
        outside(stream.write, text)


def flush_streams() -> None:
    """Write out what the standard streams hold."""
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            outside(stream.flush)  # type: ignore[union-attr]
        except (AttributeError, OSError, ValueError):
            continue  # A stream that is absent or closed holds nothing for us.


def flush_new_streams() -> None:
    """Take what waits in a stream that the captured code wrapped around a standard one."""
    for stream in (sys.stdout, sys.stderr):
        if type(stream) is io.TextIOWrapper and "write" not in stream.__dict__:
            try:
                stream.flush()
            except (OSError, ValueError):
                continue  # It is closed or detached.


def line_buffer_stdout() -> None:
    """Make stray prints show as soon as those to stderr do."""
    stream = sys.__stdout__
    if isinstance(stream, io.TextIOWrapper) and not stream.closed:
        outside(lambda: stream.reconfigure(line_buffering=True))


def _is_captured(index: int) -> bool:
    prints = current.get()
    return prints is not None and prints.takes(index)


def _text_hooks(stream: Any, index: int) -> dict[str, Any]:
    flush, isatty = getattr(stream, "flush", bool), getattr(stream, "isatty", bool)
    return {
        "write": Hook(index, stream.write, current.get, outside).write_text,
        # The stream may hold text of other tasks, which must not reach this one's capture.
        "flush": lambda: outside(flush),
        # Else captured code might start a pager, whose output would pass the capture by.
        "isatty": lambda: not _is_captured(index) and isatty(),
    }


def _buffer_hooks(buffer: Any, index: int) -> dict[str, Any]:
    return {"write": Hook(index, buffer.write, current.get, outside).write_bytes}


class _StandIn:
    """Takes the place of a stream that cannot be given attributes, or of a missing one."""

    def __init__(self, stream: object) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(io.StringIO() if self._stream is None else self._stream, name)


def _stand_in(module: Any, index: int) -> dict[str, Any]:
    return {_NAMES[index]: _StandIn(getattr(module, _NAMES[index]))}


def _warning_hooks(module: Any, index: int) -> dict[str, Any]:
    original = module.showwarning

    def showwarning(message: object, category: type, *where: object, **more: object) -> None:
        prints = current.get()
        if prints is None or not prints.takes(index):
            original(message, category, *where, **more)
            return
        show(index, prints.warn(category.__name__, str(message)))
        if _running > 1:
            _forget_warnings()

    return {"showwarning": showwarning}


def _forget_warnings() -> None:
    # By default a warning is shown once in a process, which would hide it from other captures.
    warnings._filters_mutated()  # type: ignore[attr-defined]
