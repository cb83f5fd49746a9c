"""Bounds the results of an MCP server, and serves a CLI's commands as tools.

It works with `mcp` 2.x and FastMCP, and loads neither until a function needs it.
"""

from __future__ import annotations

import dataclasses
import os
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from . import _hooks, _native
from ._prints import capture

if TYPE_CHECKING:
    import argparse

    import click
    from typing_extensions import Unpack

    from .options import ToolsOptions, WrapOptions

__all__ = ["Tools", "serve_cli", "wrap"]

_Server = TypeVar("_Server")
_Next = Callable[[Any], Awaitable[Any]]


class Tools:
    """The five retrieval tools, for any server to mount."""

    def __init__(
        self, *, sections: _native.Capture | None = None, **options: Unpack[WrapOptions]
    ) -> None:
        self._native = _native.Tools(options)
        self._sections = sections

    def definitions(self) -> list[dict[str, Any]]:
        """Give their MCP definitions. That of `get_section_logs` names the sections of now."""
        return self._native.definitions(self._snapshot())

    def call(self, name: str, arguments: dict[str, Any] | None = None) -> dict[str, Any]:
        """Give a `tools/call` result. A failure has `isError`; only an unknown name raises."""
        return self._prepare(name, arguments).run()

    def _prepare(self, name: str, arguments: object) -> _native.Call:
        return self._native.prepare(name, arguments, self._snapshot(arguments))

    def _snapshot(self, arguments: object = None) -> dict[str, Any] | None:
        """What the core needs of the capture for one call."""
        if self._sections is None:
            return None
        sections, page = self._sections.sections(), None
        given = arguments if isinstance(arguments, dict) else {}
        if any(section["title"] == given.get("section") for section in sections):
            cursor = given.get("cursor")
            cursor = cursor if type(cursor) is int and 0 < cursor < 2**64 else None
            page = self._sections.read_section(given["section"], cursor=cursor)
        return {"sections": sections, "page": page}


def wrap(
    server: _Server, *, sections: _native.Capture | None = None, **options: Unpack[WrapOptions]
) -> _Server:
    """Bound the results of a server, add the retrieval tools, and capture each call's prints.

    `server` is an `MCPServer`, a low-level `Server` or a `FastMCP`. `sections` is the capture that
    `get_section_logs` reads.
    """
    chain = _chain_of(server)
    middleware = _Middleware(Tools(sections=sections, **options), options.get("secrets"))
    if not any(isinstance(link, _Middleware) for link in chain):
        chain.append(middleware)
    return server


def _chain_of(server: object) -> list[Any]:
    """The SDK's middleware, which sees results in wire form."""
    # FastMCP stands on the SDK's low-level server. Its own `middleware` is of another kind.
    inner = getattr(server, "_mcp_server", server)
    packages = {kind.__module__.partition(".")[0] for kind in type(inner).__mro__}
    chain = getattr(inner, "middleware", None)
    if "mcp" not in packages or not isinstance(chain, list):
        _native.refuse_server("middleware")
    return chain


class _Middleware:
    hooks: object = None

    def __init__(self, tools: Tools, secrets: Sequence[str] | None) -> None:
        self._tools, self._native, self._secrets = tools, tools._native, secrets
        self._prints = self._native.prints()
        self._listed_sections = tools._snapshot()

    async def __call__(self, context: Any, call_next: _Next) -> Any:
        if context.request_id is not None:
            if context.method == "tools/call" and isinstance(
                (context.params or {}).get("name"), str
            ):
                return await self._call(context, call_next)
            if context.method == "tools/list":
                page = _wire(await call_next(context))
                self._listed_sections = self._tools._snapshot()
                return self._native.list(page, self._listed_sections)
        return await call_next(context)

    async def _call(self, context: Any, call_next: _Next) -> Any:
        native, name, arguments = (
            self._native,
            context.params["name"],
            context.params.get("arguments"),
        )
        route = native.route(name)
        if route == "unknown":
            await self._learn(context, call_next)
            route = native.route(name)
        if route == "own":
            return _completed(context, await _run(self._tools._prepare(name, arguments)))
        if route == "records":
            if refusal := native.refusal(name, arguments):
                return _completed(context, refusal)
            params = {**context.params, "arguments": native.forwarded(name, arguments)}
            context = dataclasses.replace(context, params=params)

        result, printed = await self._printing(context, call_next)
        if self._listed_sections is not None and self._listed_sections != self._tools._snapshot():
            self._listed_sections = self._tools._snapshot()
            await context.session.send_tool_list_changed()
        wire = _wire(result)
        text = _only_text(wire)
        if route == "server" and not printed and native.passes(name, wire, len(text or "")):
            return result
        if not native.is_listed():
            await self._learn(context, call_next)
        bounded = await _in_thread(
            native.bound, name, arguments, _without(wire, text), printed, text
        )
        if bounded is None and printed:
            print(printed, file=sys.stderr)
        return bounded or result

    async def _printing(self, context: Any, call_next: _Next) -> tuple[Any, str]:
        """Call a tool, and take what it prints."""
        if self._prints == "none":
            return await call_next(context), ""
        # The hooks stay in place, since setting and removing them would slow every call.
        _Middleware.hooks = _Middleware.hooks or _hooks.keep()
        try:
            with capture(stderr=self._prints == "all", secrets=self._secrets) as captured:
                result = await call_next(context)
        except BaseException:
            # A protocol error has no result to carry them.
            sys.stderr.write(captured.stdout + captured.stderr)
            raise
        return result, "" if captured.is_empty else str(captured)

    async def _learn(self, context: Any, call_next: _Next) -> None:
        """Learn the server's names, for a client that calls before it lists."""
        from mcp import MCPError

        params = {key: value for key, value in context.params.items() if key == "_meta"}
        seen = set()
        try:
            while not self._native.is_listed() and params.get("cursor") not in seen:
                seen.add(params.get("cursor"))
                page = _wire(
                    await call_next(
                        dataclasses.replace(context, method="tools/list", params=params)
                    )
                )
                self._native.list(page, None)
                params = {**params, "cursor": page.get("nextCursor")}
        except MCPError:
            pass  # A server that gives no list has no name to clash with.
        self._native.assume_listed()


def _wire(result: Any) -> Any:
    """Middleware further in may answer with a model in place of the wire's dict."""
    if isinstance(result, dict) or result is None:
        return result
    return result.model_dump(by_alias=True, mode="json", exclude_none=True)


def _only_text(result: Any) -> str | None:
    match result:
        case {"content": [{"text": str(text)}]}:
            return text
    return None


def _without(result: Any, text: str | None) -> Any:
    """The result with a stand-in for `text`, which the core then reads where it lies."""
    if text is None:
        return result
    result = {**result, "content": [{**result["content"][0], "text": _native.STAND_IN}]}
    if isinstance(structured := result.get("structuredContent"), dict):
        result["structuredContent"] = {
            key: _native.STAND_IN if value == text else value for key, value in structured.items()
        }
    return result


def _completed(context: Any, result: dict[str, Any]) -> dict[str, Any]:
    """The SDK leaves the envelope to middleware that answers by itself."""
    from mcp_types.version import MODERN_PROTOCOL_VERSIONS

    if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
        result["resultType"] = "complete"
    return result


async def _in_thread(function: Callable[..., Any], *arguments: object) -> Any:
    from anyio import to_thread

    return await to_thread.run_sync(function, *arguments, abandon_on_cancel=True)


async def _run(call: _native.Call) -> Any:
    """Run a call, and end it if this task is cancelled."""
    try:
        return await _in_thread(call.run)
    finally:
        call.cancel()


def serve_cli(
    cli: click.Command | argparse.ArgumentParser,
    run: Callable[[argparse.Namespace], Any] | None = None,
    **options: Unpack[ToolsOptions],
) -> None:
    """Serve each command of a click or argparse CLI as a tool on stdio, until stdin ends.

    A call runs this script again with that command's arguments. If that run comes here too, this
    runs the command: for argparse, by passing the namespace to `run`, or else to its own `func`.
    """
    is_argparse = hasattr(cli, "parse_known_args")
    program: Any = cli
    if _native.is_tool_call(os.getppid()):
        if not is_argparse:
            sys.exit(program.main())
        namespace = program.parse_args()
        code = (run or namespace.func)(namespace)
        sys.exit(code if type(code) is int else 0)

    import anyio

    if is_argparse:
        from .argparse import describe

        help = describe(program)
    else:
        from .click import describe as describe_click

        help = describe_click(program)
    started_with = sys.argv[1:]
    again = [sys.executable, *sys.orig_argv[1 : len(sys.orig_argv) - len(started_with)]]
    commands = _native.Commands(help, again, started_with, options)
    anyio.run(_serve, program.prog if is_argparse else program.name, commands)


async def _serve(name: str, commands: _native.Commands) -> None:
    import anyio
    from mcp import MCPError, types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    from ._errors import StructuredError

    async def list_tools(context: Any, params: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate(commands.list())

    async def report(context: Any, call: _native.Call) -> None:
        while True:
            await anyio.sleep(_native.PROGRESS_SECONDS)
            seconds, line = call.progress()
            await context.session.report_progress(seconds, message=line)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            call = commands.prepare(params.name, params.arguments)
        except StructuredError as error:
            raise MCPError(types.INVALID_PARAMS, error.message) from None
        async with anyio.create_task_group() as group:
            group.start_soon(report, context, call)
            result = await _run(call)
            group.cancel_scope.cancel()
        return types.CallToolResult.model_validate(result)

    server = Server(name, on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
