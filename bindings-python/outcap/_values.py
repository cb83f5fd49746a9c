"""Reduces values that JSON lacks to ones that it has. The walk itself is in src/values.rs."""

import dataclasses
import decimal
import enum
import traceback
from collections.abc import Collection, Mapping
from typing import Any


def reduce(value: Any) -> tuple[str, object]:
    """Returns the form that `value` is written in, and what to write."""
    if isinstance(value, BaseException):
        return "error", _parts(value)
    if isinstance(value, enum.Enum):
        return "value", value.value
    if isinstance(value, int | decimal.Decimal):
        # Unlike int, Decimal prints any number of digits.
        exact = decimal.Decimal(value)
        if exact.is_finite():
            return "number", str(exact)
        return "value", float("nan" if exact.is_nan() else exact)
    if isinstance(value, type):
        return "function", value.__name__
    if dataclasses.is_dataclass(value):
        return "dataclass", tuple(field.name for field in dataclasses.fields(value))
    if callable(value) and hasattr(value, "__name__"):
        return "function", str(value.__name__)
    return "value", _plain(value)


def _plain(value: Any) -> object:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    # pydantic, numpy and the like, and dates and times. The class is asked, since a proxy or a mock
    # has every attribute.
    for method in ("model_dump", "to_dict", "tolist", "isoformat"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    if isinstance(value, Mapping):
        return dict(value.items())
    if isinstance(value, set | frozenset):
        # A set's own order changes from run to run.
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    if any("__str__" in vars(base) for base in type(value).__mro__[:-1]):
        return str(value)
    return list(value) if isinstance(value, Collection) else _public(value) or repr(value)


def _public(value: object) -> dict[str, object]:
    fields = getattr(value, "__dict__", {})
    return {name: field for name, field in fields.items() if not name.startswith("_")}


def _parts(error: BaseException) -> object:
    """Type, message and stack; own properties; grouped errors; cause."""
    stack = "".join(traceback.format_tb(error.__traceback__)) or None
    own = {name: field for name, field in _public(error).items() if field is not None}
    cause = error.__cause__ if error.__suppress_context__ else error.__context__
    return (type(error).__name__, str(error), stack), own, getattr(error, "exceptions", None), cause
