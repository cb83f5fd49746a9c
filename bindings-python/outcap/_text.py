"""Cleans terminal text."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import CleanOptions


def clean(text: str | bytes, **options: Unpack[CleanOptions]) -> str:
    """Give the text that a person would have seen: no colours, and redraws in their last state."""
    return _native.clean(text, options)
