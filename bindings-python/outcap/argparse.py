"""Gives an argparse program the standard flags and `--help-json`.

argparse has no public way to read a parser's definitions, so this uses its private attributes.
"""

from __future__ import annotations

import argparse
import inspect
import sys

from . import _native
from ._help import plain
from ._native import Help
from ._output import Output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["add_flags", "describe", "output"]

# Keeps the flags' values apart from the host's own in a namespace.
_PREFIX = "outcap_"


def add_flags(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    """Add the flags that are still free to `parser` and its subparsers. Call it when they exist."""
    _add_flags(parser, None)
    return parser


def output(args: argparse.Namespace, *, env: str | None = None) -> Output:
    """Give the printer that the parsed flags chose. `env` names the variable for the format."""
    given = {key[len(_PREFIX) :]: it for key, it in vars(args).items() if key.startswith(_PREFIX)}
    return Output(given, env)


def describe(parser: argparse.ArgumentParser) -> Help:
    """Give the help model of `parser` and all of its subcommands, without what is hidden."""
    return Help(_command(parser))


def _add_flags(parser: argparse.ArgumentParser, summary: str | None) -> None:
    if "-" in parser.prefix_chars and not any(isinstance(it, _Standard) for it in parser._actions):
        for flag in _native.standard_flags(list(parser._option_string_actions)):
            names = [f"-{flag['shorthand']}"] if "shorthand" in flag else []
            parser.add_argument(
                *names, f"--{flag['name']}", action=_Standard, flag=flag, summary=summary
            )
    for _, subparser, line in _subparsers(parser):
        _add_flags(subparser, None if line == argparse.SUPPRESS else line)


class _Standard(argparse.Action):
    def __init__(
        self, option_strings: list[str], dest: str, flag: dict[str, Any], summary: str | None
    ) -> None:
        choices = flag.get("choices")
        super().__init__(
            option_strings,
            _PREFIX + flag["role"],
            nargs=None if choices else 0,
            # A subparser's default would overwrite a flag that was given ahead of the subcommand.
            default=argparse.SUPPRESS,
            help=flag["description"],
            metavar="{" + ",".join(choices) + "}" if choices else None,
        )
        self.flag = flag
        # A subparser does not know the line that its parent describes it with.
        self.summary = summary

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if self.flag["role"] == "help_json":
            sys.stdout.write(Help(_command(parser, summary=self.summary)).to_json())
            parser.exit()
        setattr(namespace, self.dest, True if self.nargs == 0 else values)


def _subparsers(
    parser: argparse.ArgumentParser,
) -> Iterator[tuple[str, argparse.ArgumentParser, str | None]]:
    """Yield each subparser once, with its first name and its line of help."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            helps = {choice.dest: choice.help for choice in action._choices_actions}
            names: dict[argparse.ArgumentParser, str] = {}
            for name, subparser in action.choices.items():
                if names.setdefault(subparser, name) == name:
                    yield name, subparser, helps.get(name)


def _command(
    parser: argparse.ArgumentParser, name: str | None = None, summary: str | None = None
) -> dict[str, object]:
    def text(template: str | None) -> str:
        return inspect.cleandoc(template or "").replace("%(prog)s", parser.prog)

    if name is None:
        name = parser.prog.rpartition(" ")[2]
    shown = [
        action
        for action in parser._actions
        if action.help != argparse.SUPPRESS
        and not isinstance(action, (argparse._SubParsersAction, argparse._HelpAction))
    ]
    reserved = (parser.fromfile_prefix_chars or "") + parser.prefix_chars.replace("-", "")
    # A remainder would keep the `--` that protects a value with a dash, as one more argument.
    if any(action.nargs == argparse.REMAINDER for action in parser._actions):
        reserved += "-"
    return {
        "name": name,
        "description": text(parser.description or summary),
        "usage": parser.format_usage(),
        "examples": text(parser.epilog),
        "subcommands": [
            _command(sub, word, line)
            for word, sub, line in _subparsers(parser)
            if line != argparse.SUPPRESS
        ],
        "flags": [_flag(parser, action) for action in shown if action.option_strings],
        "arguments": [_parameter(parser, action) for action in shown if not action.option_strings],
        "reserved_prefixes": reserved,
    }


def _parameter(parser: argparse.ArgumentParser, action: argparse.Action) -> dict[str, object]:
    nargs = action.nargs
    return {
        "name": action.dest,
        "type": "integer" if action.type is int else "number" if action.type is float else "string",
        "description": parser._get_formatter()._expand_help(action) if action.help else "",
        "default": None if action.default == argparse.SUPPRESS else plain(action.default),
        "required": action.required
        and (bool(action.option_strings) or nargs not in ("*", argparse.REMAINDER)),
        "choices": plain(list(action.choices or ())),
        "variadic": nargs in ("*", "+", argparse.REMAINDER),
        "arity": nargs if isinstance(nargs, int) and nargs > 1 else None,
    }


def _flag(parser: argparse.ArgumentParser, action: argparse.Action) -> dict[str, object]:
    if isinstance(action, _Standard):
        return action.flag
    words = action.option_strings
    typed = next((word for word in words if len(word) > 2), words[0])
    flag = _parameter(parser, action) | {
        "name": typed.lstrip(parser.prefix_chars),
        "shorthand": next((word[1] for word in words if len(word) == 2), ""),
        "switch": "" if typed.startswith("--") else typed,
        "repeatable": isinstance(action, argparse._AppendAction),
    }
    if isinstance(action, argparse._CountAction):
        flag["type"] = "count"
    elif isinstance(action, argparse.BooleanOptionalAction):
        flag |= {"type": "boolean", "negation": f"--no-{flag['name']}"}
    elif action.nargs == 0:
        # Its default belongs to the value that it stores, not to the flag.
        flag |= {"type": "boolean", "default": None}
    elif isinstance(action, argparse._ExtendAction):
        flag["repeatable"] = False
    return flag
