"""Feeds a capture from the standard `logging` module."""

import logging

from ._native import Capture


class Handler(logging.Handler):
    """Says each record in `capture`, as an error, a warning, an info or a debug message."""

    def __init__(self, capture: Capture, level: int | str = logging.NOTSET) -> None:
        super().__init__(level)
        self.capture = capture

    def emit(self, record: logging.LogRecord) -> None:
        """Say `record` in the command that is in progress."""
        try:
            raised = record.exc_info[0] if record.exc_info else None
            name = raised.__name__ if raised else None
            self.capture._say_record(record.levelno, self.format(record), name)
        except Exception:  # noqa: BLE001 - as in every handler
            self.handleError(record)
