"""A server as people write them: `wrapped.py mcp|fastmcp`."""

import asyncio
import logging
import os
import sys

import outcap
from outcap.mcp import wrap

if sys.argv[1] == "fastmcp":
    from fastmcp import FastMCP as Server
else:
    from mcp.server import MCPServer as Server

log = outcap.Capture(suppress_console=True)
server = wrap(Server("fixture"), sections=log, exempt=["whole"], record_tools=["rows"])


@server.tool()
def lines(count: int) -> str:
    return "".join(f"line {n + 1}\n" for n in range(count))


@server.tool()
def whole(count: int) -> str:
    return "x" * count


@server.tool()
def rows(count: int) -> list[dict[str, int]]:
    return [{"n": n} for n in range(count)]


@server.tool()
def grep_output() -> str:
    return "the server's own"


@server.tool()
async def prints(word: str, seconds: float) -> str:
    print(word)
    await asyncio.sleep(seconds)
    print(word, end="")
    return "done"


@server.tool()
def strays() -> str:
    print("hi", end="")
    os.write(1, b"raw")
    os.system("echo kid")
    logging.getLogger("fixture").error("private")
    log.section("BUILD").log("compiled")
    return "done"


@server.tool()
def raises() -> str:
    print("so far")
    raise ValueError("too far")


server.run(**({"show_banner": False} if sys.argv[1] == "fastmcp" else {}))
