"""Gives a click program the standard flags and `--help-json`."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import Any, TypeVar

import click

from . import _native
from ._help import plain
from ._native import Help
from ._output import Output

__all__ = ["add_flags", "describe", "output"]

_Command = TypeVar("_Command", bound=click.Command)

# Where the flags' values wait in `Context.meta`, which nested contexts share.
_GIVEN = "outcap.flags"


def add_flags(command: _Command) -> _Command:
    """Add the flags that are still free to `command` and its subcommands. Call it when they exist."""
    if not any(isinstance(param, _Standard) for param in command.params):
        taken = [word for param in command.params for word in param.opts + param.secondary_opts]
        command.params = [*command.params, *map(_Standard, _native.standard_flags(taken))]
    for _, subcommand in _subcommands(click.Context(command)):
        add_flags(subcommand)
    return command


def output(*, env: str | None = None) -> Output:
    """Give the printer that the running command's flags chose. `env` names the format's variable."""
    return Output(click.get_current_context().meta.get(_GIVEN, {}), env)


def describe(command: click.Command) -> Help:
    """Give the help model of `command` and all of its subcommands, without what is hidden."""
    return Help(_command(click.Context(command, info_name=command.name)))


class _Standard(click.Option):
    def __init__(self, flag: dict[str, Any]) -> None:
        names = [f"-{flag['shorthand']}"] if "shorthand" in flag else []
        choices = flag.get("choices")
        super().__init__(
            [*names, f"--{flag['name']}", f"outcap_{flag['role']}"],
            is_flag=None if choices else True,
            metavar=f"[{'|'.join(choices)}]" if choices else None,
            help=flag["description"],
            expose_value=False,
            is_eager=True,
            callback=self._keep,
        )
        self.flag = flag

    def _keep(self, context: click.Context, _: click.Parameter, value: object) -> None:
        if not value or context.resilient_parsing:
            return
        if self.flag["role"] == "help_json":
            click.echo(Help(_command(context)).to_json(), nl=False)
            context.exit()
        context.meta.setdefault(_GIVEN, {})[self.flag["role"]] = value


def _subcommands(context: click.Context) -> Iterator[tuple[str, click.Command]]:
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if subcommand := group.get_command(context, name):
                yield name, subcommand


def _command(context: click.Context) -> dict[str, object]:
    command = context.command
    # `\f` ends the help in a docstring, and `\b` only steers wrapping.
    description = inspect.cleandoc(command.help or command.short_help or "").partition("\f")[0]
    description = description.replace("\b\n", "").strip()
    return {
        "name": (context.info_name or "").rpartition(" ")[2],
        "description": description,
        "usage": command.get_usage(context),
        "examples": f"{description}\n{inspect.cleandoc(command.epilog or '')}",
        "subcommands": [
            _command(click.Context(subcommand, context, name))
            for name, subcommand in _subcommands(context)
            if not subcommand.hidden
        ],
        "flags": [
            _flag(it) for it in command.params if isinstance(it, click.Option) and not it.hidden
        ],
        "arguments": [_parameter(it) for it in command.params if isinstance(it, click.Argument)],
    }


def _parameter(param: click.Parameter) -> dict[str, object]:
    kind, default = param.type, param.to_info_dict()["default"]
    choices: list[object] = []
    if isinstance(kind, click.Choice):
        # click takes a member of an enum by its name.
        choices, default = (
            [getattr(it, "name", it) for it in kind.choices],
            getattr(default, "name", default),
        )
    return {
        "name": param.name,
        "type": "integer"
        if isinstance(kind, click.types.IntParamType)
        else "number"
        if isinstance(kind, click.types.FloatParamType)
        else "string",
        "default": plain(default),
        "required": param.required,
        "choices": plain(choices),
        "variadic": param.nargs == -1,
        "arity": param.nargs if param.nargs > 1 else None,
    }


def _flag(option: click.Option) -> dict[str, object]:
    if isinstance(option, _Standard):
        return option.flag
    typed = next((word for word in option.opts if len(word) > 2), option.opts[0])
    flag = _parameter(option) | {
        "name": typed.lstrip(typed[0]),
        "shorthand": next((word[1] for word in option.opts if len(word) == 2), ""),
        "switch": "" if typed.startswith("--") else typed,
        "negation": max(option.secondary_opts, key=len, default=""),
        "description": option.help or "",
        "repeatable": option.multiple,
    }
    if option.is_flag or option.count:
        flag["type"] = "count" if option.count else "boolean"
    if option.hide_input or (option.is_flag and not option.secondary_opts):
        flag["default"] = None
    return flag
