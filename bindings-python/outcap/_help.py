"""What the adapters share."""

from __future__ import annotations

import enum
import io


def plain(value: object) -> object:
    """Give a default or a choice as it would be typed. Objects such as open files give None."""
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if value is None or isinstance(value, bool):
        return value
    return None if callable(value) or isinstance(value, io.IOBase) else str(value)
