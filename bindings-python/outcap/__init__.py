"""Capture output once; show it to a person, and hand it to an agent in a size it can afford.

Importing must stay quick, so modules here import `typing`, `json` or `asyncio` only when used.
"""

try:
    from . import _native
except ImportError as error:
    raise ImportError(
        "outcap's native module is missing or does not load. Install the wheel that was built "
        f"for this platform, or install Rust and run `pip install .` in a clone. {error}"
    ) from error

from ._errors import Catalogue, StructuredError
from ._execute import aexecute_command, execute_command
from ._fit import RecordWriter, afit, fit
from ._format import color_enabled, format, format_error, format_table, resolve_format
from ._native import Capture, Command, Help, Section, clean
from ._prints import Captured, capture, protect_stdout
from ._query import aquery, query
from ._reply import Reply
from ._run import arun, run
from ._store import cleanup, grep, read

__version__ = _native.VERSION

__all__ = [
    "Capture",
    "Captured",
    "Catalogue",
    "Command",
    "Help",
    "RecordWriter",
    "Reply",
    "Section",
    "StructuredError",
    "aexecute_command",
    "afit",
    "aquery",
    "arun",
    "capture",
    "clean",
    "cleanup",
    "color_enabled",
    "execute_command",
    "fit",
    "format",
    "format_error",
    "format_table",
    "grep",
    "protect_stdout",
    "query",
    "read",
    "resolve_format",
    "run",
]

TYPE_CHECKING = False
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a submodule at its first use, so that `import outcap` is enough."""
        if name not in ("argparse", "click", "logging", "mcp"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return import_module(f".{name}", __name__)
