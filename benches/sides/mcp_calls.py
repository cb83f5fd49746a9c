"""Calls of a Python MCP server on stdio, from the official client. With `serve`, it is that server."""

import asyncio
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

SECONDS = 0.5


def serve(sdk: str, kind: str, path: str = os.devnull) -> None:
    server: Any
    if sdk == "fastmcp":
        from fastmcp import FastMCP

        server = FastMCP("bench")
    else:
        from mcp.server import MCPServer

        server = MCPServer("bench")
    log = Path(path).read_text()[:10_000_000]

    @server.tool()  # type: ignore[untyped-decorator]
    async def show() -> str:
        return log or "hello"

    if kind == "wrapped":
        from outcap.mcp import wrap

        wrap(server)
    elif kind == "limited":
        from fastmcp.server.middleware.response_limiting import ResponseLimitingMiddleware

        server.add_middleware(ResponseLimitingMiddleware(max_size=4096))
    server.run(**({"show_banner": False, "log_level": "ERROR"} if sdk == "fastmcp" else {}))


async def measure(*args: str) -> None:
    """Prints the seconds that one call takes in the fastest of several batches."""
    from mcp import Client, StdioServerParameters

    env = {**os.environ, "FASTMCP_LOG_LEVEL": "ERROR"}
    server = StdioServerParameters(command=sys.executable, args=[__file__, "serve", *args], env=env)
    async with Client(server) as client:
        await client.list_tools()
        calls, times = (1 if args[2:] else 20), list[float]()
        while sum(times) < SECONDS or len(times) < 4:
            start = time.perf_counter()
            for _ in range(calls):
                result = await client.call_tool("show")
            times.append(time.perf_counter() - start)
            if result.is_error or not 5 <= len(getattr(result.content[0], "text", "")) <= 4096:
                sys.exit(f"{sys.argv} did not do its job")
    print(json.dumps({"seconds": min(times) / calls}))


if sys.argv[1] == "serve":
    serve(*sys.argv[2:])
else:
    asyncio.run(measure(*sys.argv[1:]))
