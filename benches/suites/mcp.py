"""What the middleware and the proxy add to an MCP server."""

from collections.abc import Iterator

from harness import Row, Settings, node, python
from shapes import log


def rows(settings: Settings) -> Iterator[Row]:
    def js(job: str, sdk: str, kind: str, target: float, allowance: float = 0) -> Row:
        ours, bare = node("mcp", job, sdk, kind), node("mcp", job, sdk, "bare")
        return Row(f"{job}, {kind}", "MCP", f"TS SDK {sdk}", "bare", ours, bare, target, allowance)

    yield js("call", "2.x", "wrapped", 1 / 1.1)
    yield js("call", "2.x", "proxied", 1, allowance=0.0005)
    yield js("start", "2.x", "proxied", 1 / 1.3)
    if not settings.quick:
        yield js("call", "1.x", "wrapped", 1 / 1.1)
        yield js("call", "2.x", "wrapped without prints", 1 / 1.1)
        for sdk in ["mcp", "fastmcp"]:
            ours, bare = python("mcp_calls", sdk, "wrapped"), python("mcp_calls", sdk, "bare")
            yield Row("call, wrapped", "MCP", f"Python {sdk}", "bare", ours, bare, 1 / 1.1)
    large = log("plain", 12_000_000)
    ours, cut = (python("mcp_calls", "fastmcp", kind, large) for kind in ["wrapped", "limited"])
    yield Row("10 MB result", "MCP", "Python fastmcp", "its limiter", ours, cut, 1)
