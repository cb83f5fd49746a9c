"""A server as people write them: `wrapped.py mcp|fastmcp`."""

import asyncio
import logging
import os
import sys
from dataclasses import dataclass

import outcap
from outcap.mcp import wrap

if sys.argv[1] == "fastmcp":
    from fastmcp import FastMCP as Server
else:
    from mcp.server import MCPServer as Server

log = outcap.Capture(suppress_console=True)
server = Server("fixture")
wrap(server, sections=log, exempt=["whole"], record_tools=["rows"], filter_timeout_ms=10**6)
waiting, both_have_begun = [], asyncio.Event()


@server.tool()
def lines(count: int) -> str:
    return "".join(f"line {n + 1}\n" for n in range(count))


@server.tool()
def whole(count: int) -> str:
    return "x" * count


@server.tool()
def rows(count: int) -> list[dict[str, int]]:
    return [{"n": n} for n in range(count)]


@dataclass
class Tree:
    name: str
    children: list["Tree"]


@server.tool()
def tree(count: int, say: str = "") -> Tree:
    print(say, end="")
    return Tree("root", [Tree("leaf", [])] * count)


@server.tool()
def counts(count: int, say: str = "") -> dict[str, int]:
    print(say, end="")
    return {f"key {n}": n for n in range(count)}


@server.tool()
def process_id() -> int:
    return os.getpid()


@server.tool()
def grep_output() -> str:
    return "the server's own"


@server.tool()
async def prints(word: str) -> str:
    print(word)
    waiting.append(word)
    if len(waiting) == 2:
        both_have_begun.set()
    await both_have_begun.wait()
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
