"""What outcap returns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Reply(dict[str, "Any"]):
    """A reply or a page. It reads like its JSON, and `str` gives its text form."""

    __slots__ = ("_json", "_text")
    _json: str
    _text: str

    def __str__(self) -> str:
        return self._text

    def to_json(self) -> str:
        """The compact JSON form."""
        return self._json
