"""Structured errors."""

from __future__ import annotations


class StructuredError(Exception):
    """An error with a code, and words that say what to do."""

    def __init__(
        self,
        code: str,
        message: str,
        guidance: str = "",
        recovery_command: str = "",
        context: dict[str, object] | None = None,
        request_id: str = "",
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.guidance = guidance
        self.recovery_command = recovery_command
        self.context = context or {}
        self.request_id = request_id
