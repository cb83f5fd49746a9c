"""Captures what code prints, and keeps stdout for a protocol."""

from __future__ import annotations

from . import _hooks, _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any, ParamSpec, TextIO, TypedDict, TypeVar, overload

    from typing_extensions import Unpack

    from ._reply import Reply
    from .options import FitOptions, PrintsOptions

    _P = ParamSpec("_P")
    _T = TypeVar("_T")

    class _Warned(TypedDict):
        type: str
        message: str


_protocol: TextIO | None = None


class Captured:
    """What some code printed, and how it ended. `str` gives the text form.

    Large output stays on disk until it is read.
    """

    __slots__ = ("_held", "_parent", "_prints", "_streams", "_uses_fd", "error", "value")

    def __init__(self, options: Any) -> None:
        self.value: Any = None
        """What the code returned. A `with` block may set it."""
        self.error: BaseException | None = None
        """What the code raised."""
        self._streams: dict[int, str] = {}
        self._uses_fd = options.get("fd")
        if self._uses_fd:
            _hooks.flush_streams()
        self._parent = _hooks.current.get()
        self._prints = _native.Prints(options, self._parent)
        self._held = _hooks.hold()
        _hooks.current.set(self._prints)

    def _end(self, error: BaseException | None) -> None:
        self.error = error
        try:
            _hooks.flush_new_streams()
            if self._uses_fd:
                _hooks.flush_streams()
        finally:
            stdout, stderr = self._prints.finish()
            if _hooks.current.get() is self._prints:
                _hooks.current.set(self._parent)
            _hooks.release(self._held)
            del self._held, self._parent
        if stdout or stderr:
            _hooks.show(0, stdout)
            _hooks.show(1, stderr)

    def _stream(self, index: int) -> str:
        if index not in self._streams:
            self._streams[index] = self._prints.stream(index)
        return self._streams[index]

    @property
    def stdout(self) -> str:
        """What was printed to stdout, cleaned."""
        return self._stream(0)

    @property
    def stderr(self) -> str:
        """What was printed to stderr, cleaned."""
        return self._stream(1)

    @property
    def warnings(self) -> list[_Warned]:
        """Each warning's `type` and `message`."""
        return self._prints.warnings()  # type: ignore[no-any-return]

    @property
    def is_empty(self) -> bool:
        """Whether nothing was printed, and there was no warning."""
        return self._prints.is_empty()

    @property
    def success(self) -> bool:
        """Whether the code raised nothing. Warnings and stderr do not count."""
        return self.error is None

    def fit(self, **options: Unpack[FitOptions]) -> Reply:
        """Give the text form as a bounded reply."""
        return self._prints.fit(self.success, self._words(), options)

    def __str__(self) -> str:
        return self._prints.text(self.success, self._words())

    def _words(self) -> list[str]:
        error = self.error
        if error is None:
            return [] if self.value is None else [_worded(repr, self.value)]
        from traceback import format_exception

        frames = error.__traceback__
        if frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        backtrace = "".join(format_exception(type(error), error, frames))
        return [type(error).__name__, _worded(str, error), backtrace]


def _worded(word: Callable[[object], str], value: object) -> str:
    try:
        return word(value)
    except Exception:  # noqa: BLE001 (a broken repr must not lose the output)
        return object.__repr__(value)


class Capturing:
    """A context manager that captures its block, and a decorator that captures each call."""

    __slots__ = ("_open", "_options")

    def __init__(self, options: PrintsOptions) -> None:
        self._options = options
        self._open: list[Captured] = []

    def __enter__(self) -> Captured:
        self._open.append(captured := Captured(self._options))
        return captured

    def __exit__(self, kind: object, error: BaseException | None, frames: object) -> None:
        # Several threads or tasks may be inside this one object.
        here = _hooks.current.get()
        captured = next((it for it in self._open[:] if it._prints is here), self._open[-1])
        self._open.remove(captured)
        captured._end(error)

    if TYPE_CHECKING:

        @overload
        def __call__(  # type: ignore[overload-overlap]
            self, function: Callable[_P, Coroutine[Any, Any, _T]]
        ) -> Callable[_P, Coroutine[Any, Any, Captured]]: ...
        @overload
        def __call__(self, function: Callable[_P, _T]) -> Callable[_P, Captured]: ...

    def __call__(self, function: Any) -> Any:
        from functools import wraps
        from inspect import iscoroutinefunction

        def call(*arguments: object, **keywords: object) -> Captured:
            with _Recording(self._options) as captured:
                captured.value = function(*arguments, **keywords)
            return captured

        async def acall(*arguments: object, **keywords: object) -> Captured:
            with _Recording(self._options) as captured:
                captured.value = await function(*arguments, **keywords)
            return captured

        return wraps(function)(acall if iscoroutinefunction(function) else call)


class _Recording(Capturing):
    """Keeps an `Exception` in the result. An interrupt or an exit still propagates."""

    def __exit__(self, kind: object, error: BaseException | None, frames: object) -> Any:
        super().__exit__(kind, error, frames)
        return isinstance(error, Exception)


if TYPE_CHECKING:

    @overload
    def capture(function: None = None, /, **options: Unpack[PrintsOptions]) -> Capturing: ...
    @overload
    def capture(  # type: ignore[overload-overlap]
        function: Callable[_P, Coroutine[Any, Any, _T]], /, **options: Unpack[PrintsOptions]
    ) -> Callable[_P, Coroutine[Any, Any, Captured]]: ...
    @overload
    def capture(
        function: Callable[_P, _T], /, **options: Unpack[PrintsOptions]
    ) -> Callable[_P, Captured]: ...


def capture(function: Any = None, /, **options: Unpack[PrintsOptions]) -> Any:
    """Take what the code prints, logs and warns, in this thread or asyncio task.

    In `with capture() as c:` an exception is recorded, and propagates. A function decorated with
    `@capture` or `@capture(...)` returns a `Captured`, with its value or its exception.
    """
    return Capturing(options) if function is None else Capturing(options)(function)


def protect_stdout() -> TextIO:
    """Give the only stream that still reaches stdout.

    From now on every other write goes to the current capture or to stderr.
    """
    global _protocol
    if _protocol is None or _protocol.closed:
        descriptor = _native.protect_stdout()
        _protocol = open(  # noqa: SIM115
            descriptor, "w", buffering=1, encoding="utf-8", newline="\n", closefd=False
        )
        _hooks.line_buffer_stdout()
    return _protocol
