"""Reduces the value of an option to one that JSON has. The walk itself is in src/values.rs."""

import enum
import operator
import os
from collections.abc import Collection, Mapping
from typing import Any


def reduce(value: Any) -> object:
    """Returns what to write. A value that no option takes becomes an empty object."""
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float):
        return float(value)
    if hasattr(type(value), "__index__"):
        return operator.index(value) if abs(value) < 2**63 else float(value)
    if isinstance(value, Mapping):
        return dict(value.items())
    return list(value) if isinstance(value, Collection) else {}
