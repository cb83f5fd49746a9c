"""Structured errors, and catalogues of them."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_FIELDS = ("code", "message", "guidance", "recovery_command", "context", "request_id")


class StructuredError(Exception):
    """An error with a code, and words that say what to do.

    Making one with a bad code or no message raises `INVALID_ERROR`.
    """

    def __init__(
        self,
        code: str,
        message: str,
        guidance: str = "",
        recovery_command: str = "",
        context: Mapping[str, object] | None = None,
        request_id: str = "",
        *,
        cause: BaseException | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.guidance = guidance
        self.recovery_command = recovery_command
        self.context = {} if context is None else context
        self.request_id = request_id
        if cause is not None:
            self.__cause__ = cause
        _native.check_error({field: getattr(self, field) for field in _FIELDS})

    @staticmethod
    def from_exception(error: BaseException) -> StructuredError:
        """Convert any exception, and keep it as the cause."""
        if isinstance(error, StructuredError):
            return error
        code = getattr(error, "code", None)
        fields = _native.error_from_exception(type(error).__name__, str(error), code)
        return StructuredError(**fields, cause=error)

    def to_dict(self) -> dict[str, Any]:
        """Give the fields that are not empty."""
        return {field: value for field in _FIELDS if (value := getattr(self, field))}

    def to_json(self) -> str:
        """Give the error as compact JSON."""
        return _native.format_error(self.to_dict(), "jsonl", {}).rstrip()

    def __reduce__(self) -> tuple[Any, ...]:
        # Without calling `__init__`, whose arguments a subclass may change.
        return _revive, (type(self), self.args), self.__dict__


def _revive(kind: type[StructuredError], args: tuple[object, ...]) -> StructuredError:
    return kind.__new__(kind, *args)


class Catalogue:
    """A program's error codes, each with a `message`, and a `guidance` or `recovery_command` if any."""

    def __init__(self, entries: Mapping[str, Mapping[str, str]]) -> None:
        self._native = _native.Catalogue(entries)

    def error(
        self,
        code: str,
        context: Mapping[str, object] | None = None,
        *,
        request_id: str = "",
        cause: BaseException | None = None,
    ) -> StructuredError:
        """Make the error, with each `{name}` filled from `context`."""
        fields = self._native.error(code, context)
        fields["context"] = context
        return StructuredError(**fields, request_id=request_id, cause=cause)
