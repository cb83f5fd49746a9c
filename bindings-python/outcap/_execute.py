"""Runs a command for a caller that wants its output as data."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from typing_extensions import Unpack

    from ._native import Capture
    from .options import ExecuteOptions


def execute_command(
    name: str, fn: Callable[..., object], **options: Unpack[ExecuteOptions]
) -> dict[str, Any]:
    """Call `fn`, and return `success`, the output as `data`, and any `error`.

    Every capture made before the call speaks into the call's own. `fn` is passed that one, if it
    needs an argument.
    """
    call = _native.CommandCall(name, fn, options)
    try:
        with call as capture:
            result = _call(fn, capture)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - the result reports it
        return call.finish(_failure(error))
    call.refuse_coroutine(result)
    return call.finish(None)


async def aexecute_command(
    name: str, fn: Callable[..., object], **options: Unpack[ExecuteOptions]
) -> dict[str, Any]:
    """`execute_command` for a function that may be async."""
    call = _native.CommandCall(name, fn, options)
    try:
        with call as capture:
            result = _call(fn, capture)
            if hasattr(result, "__await__"):
                await result
    except (Exception, SystemExit) as error:  # noqa: BLE001 - the result reports it
        return call.finish(_failure(error))
    return call.finish(None)


def _call(fn: Callable[..., Any], capture: Capture) -> Any:
    import inspect

    arguments = []
    try:
        inspect.signature(fn).bind()
    except TypeError:
        arguments.append(capture)
    except ValueError:
        pass  # A built-in without a signature.
    return fn(*arguments)


def _failure(error: BaseException) -> BaseException | None:
    """Parsers end a command with `sys.exit`, also when all went well."""
    return None if isinstance(error, SystemExit) and error.code in (None, 0) else error
