"""Drives the Python middleware and outcap-mcp with the official Python client."""

import asyncio
import json
import os
import re
import subprocess
import sys

import outcap
import pytest
from mcp import Client, MCPError, StdioServerParameters
from outcap.mcp import Tools
from support import ROOT

SERVERS = ROOT / "tests/mcp_servers"
OUTCAP_MCP = ["node", ROOT / "mcp-server/bin/outcap-mcp.js"]


def drive(argv, mode, script):
    command, *args = map(str, argv)
    server = StdioServerParameters(command=command, args=args, env=dict(os.environ))

    async def main():
        async with Client(server, mode=mode) as client:
            await script(client)

    asyncio.run(main())


def said(result):
    return "\n".join(block.text for block in result.content)


def id_in(result):
    assert len(result.model_dump_json(exclude_none=True)) <= 4096
    return re.search(r"_output\(id=(\w+)", said(result))[1]


@pytest.mark.parametrize(("sdk", "mode"), [("mcp", "legacy"), ("mcp", "auto"), ("fastmcp", "auto")])
def test_wrap(sdk, mode):
    async def script(client):
        call = client.call_tool
        large = await call("lines", {"count": 50_000})
        assert large.structured_content is None
        assert "outcap_grep_output(id=" in said(large)
        found = await call("outcap_grep_output", {"id": id_in(large), "pattern": "25000"})
        assert said(found).startswith("25000:line 25000\n")
        assert said(await call("grep_output")) == "the server's own"

        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools if tool.output_schema] == ["whole"]
        assert (await call("lines", {"count": 1})).structured_content == {"result": "line 1\n"}
        assert len(said(await call("whole", {"count": 50_000}))) == 50_000

        rows = await call("rows", {"count": 3000})
        last = await call("outcap_query_output", {"id": id_in(rows), "filter": ".[-1]"})
        assert json.loads(said(last)) == {"n": 2999}
        assert said(await call("rows", {"count": 9, "jq_filter": ".[].n", "limit": 2})) == "0\n1\n"

        both = [call("prints", {"word": word, "seconds": s}) for word, s in [("a", 0.1), ("b", 0)]]
        printed = [said(result) for result in await asyncio.gather(*both)]
        assert printed == ["done\n[stdout]\na\na", "done\n[stdout]\nb\nb"]
        assert said(await call("strays")) == "done\n[stdout]\nhi"
        assert "compiled" in said(await call("outcap_get_section_logs", {"section": "BUILD"}))
        failed = await call("raises")
        assert failed.is_error
        assert "[stdout]\nso far" in said(failed)

    drive([sys.executable, SERVERS / "wrapped.py", sdk], mode, script)


@pytest.mark.parametrize("argv", [["with_click.py", "mcp"], ["with_argparse.py"]])
def test_serve_cli(argv):
    async def script(client):
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names[:2] == ["say", "read_output"]
        large = await client.call_tool("say", {"word": "--help", "times": 9000})
        page = await client.call_tool("read_output", {"id": id_in(large), "limit": 1})
        assert said(page).startswith("--help\n")
        assert (await client.call_tool("say", {"times": 1})).is_error
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("mcp")

    drive([sys.executable, SERVERS / argv[0], *argv[1:]], "auto", script)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_outcap_mcp_runs_commands(mode):
    async def script(client):
        reports = []

        async def report(progress, total, message):
            reports.append(message)

        argv = ["sh", "-c", "seq 50000; sleep 1; exit 3"]
        result = await client.call_tool("run_command", {"argv": argv}, progress_callback=report)
        assert result.is_error
        assert "50000" in reports
        page = await client.call_tool("read_output", {"id": id_in(result), "line": -1})
        assert said(page).startswith("50000\n")

    drive([*OUTCAP_MCP, "--allow-run"], mode, script)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_proxy_keeps_output_schemas_valid(mode):
    async def script(client):
        large = await client.call_tool("rows", {"count": 5000})
        found = await client.call_tool("query_output", {"id": id_in(large), "filter": ".rows[7].n"})
        assert said(found) == "7\n"
        whole = await client.call_tool("whole", {"count": 5000})
        assert len(whole.structured_content["rows"]) == 5000

    other = ["node", ROOT / "mcp-server/test/fixtures/sdk-server.js", "2.x"]
    drive([*OUTCAP_MCP, "--exempt", "whole", "--", *other], mode, script)


def test_the_tools_can_be_mounted_by_hand():
    tools = Tools(tool_prefix="app_")
    assert len(tools.definitions()) == 5
    reply = outcap.fit("found\n", output_mode="file_ref")
    result = tools.call("app_read_output", {"id": reply["file_ref"]["id"]})
    assert result["content"][0]["text"].startswith("found\n")


def test_importing_loads_no_sdk():
    script = "import sys, outcap.mcp; assert not {'mcp', 'fastmcp', 'anyio'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
