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
from outcap.mcp import Tools, wrap
from support import ROOT

SERVERS = ROOT / "tests/mcp_servers"
OUTCAP_MCP = ["node", ROOT / "mcp-server/bin/outcap-mcp.js"]
# Left to choose, a client takes a server that is slow to start for an old one.
MODERN = "2026-07-28"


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


def ours_in(result):
    return result.structured_content.get("result", result.structured_content)["outcap"]


def has_children(pid):
    return subprocess.run(["pgrep", "-P", pid], capture_output=True, check=False).returncode == 0


async def until(check):
    for _ in range(6000):
        if check():
            return
        await asyncio.sleep(0.02)
    pytest.fail("it never came true")


@pytest.mark.parametrize(("sdk", "mode"), [("mcp", "legacy"), ("mcp", MODERN), ("fastmcp", MODERN)])
def test_wrap(sdk, mode):
    async def script(client):
        call = client.call_tool
        large = await call("lines", {"count": 50_000})
        assert ours_in(large) == {"text": said(large)}
        assert "outcap_grep_output(id=" in said(large)
        found = await call("outcap_grep_output", {"id": id_in(large), "pattern": "25000"})
        assert said(found).startswith("25000:line 25000\n")
        assert said(await call("grep_output")) == "the server's own"

        assert (await client.list_tools()).tools[0].output_schema
        assert (await call("lines", {"count": 1})).structured_content == {"result": "line 1\n"}
        assert len(said(await call("whole", {"count": 50_000}))) == 50_000

        rows = await call("rows", {"count": 3000})
        last = await call("outcap_query_output", {"id": id_in(rows), "filter": ".[-1]"})
        assert json.loads(said(last)) == {"n": 2999}
        assert said(await call("rows", {"count": 9, "jq_filter": ".[].n", "limit": 2})) == "0\n1\n"

        both = [call("prints", {"word": word}) for word in "ab"]
        printed = [said(result) for result in await asyncio.gather(*both)]
        assert printed == ["done\n[stdout]\na\na", "done\n[stdout]\nb\nb"]
        strays = await call("strays")
        assert said(strays) == "done\n[stdout]\nhi"
        assert strays.structured_content == {"result": "done", "outcap": {"prints": "[stdout]\nhi"}}
        assert "compiled" in said(await call("outcap_get_section_logs", {"section": "BUILD"}))
        failed = await call("raises")
        assert failed.is_error
        assert "[stdout]\nso far" in said(failed)

        server = said(await call("process_id"))
        endless = {"id": id_in(rows), "filter": "last(repeat(1))"}
        query = asyncio.create_task(call("outcap_query_output", endless))
        await until(lambda: has_children(server))
        query.cancel()
        await until(lambda: not has_children(server))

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

    drive([sys.executable, SERVERS / argv[0], *argv[1:]], MODERN, script)


@pytest.mark.parametrize("mode", ["legacy", MODERN])
def test_outcap_mcp_runs_commands(mode, tmp_path):
    async def script(client):
        seen = tmp_path / "seen"

        async def report(progress, total, message):
            if message == "50000":
                seen.touch()

        argv = ["sh", "-c", 'seq 50000; until [ -e "$0" ]; do sleep 0.05; done; exit 3', str(seen)]
        result = await client.call_tool(
            "run_command", {"argv": argv, "timeout_ms": 120_000}, progress_callback=report
        )
        assert result.is_error
        assert "exit code 3" in said(result)
        page = await client.call_tool("read_output", {"id": id_in(result), "line": -1})
        assert said(page).startswith("50000\n")

    drive([*OUTCAP_MCP, "--allow-run"], mode, script)


@pytest.mark.parametrize("mode", ["legacy", MODERN])
def test_the_proxy_keeps_output_schemas_valid(mode):
    async def script(client):
        large = await client.call_tool("rows", {"count": 5000})
        found = await client.call_tool("query_output", {"id": id_in(large), "filter": ".rows[7].n"})
        assert said(found) == "7\n"
        whole = await client.call_tool("whole", {"count": 5000})
        assert len(whole.structured_content["rows"]) == 5000

    other = ["node", ROOT / "mcp-server/test/fixtures/sdk-server.js", "2.x"]
    drive([*OUTCAP_MCP, "--exempt", "whole", "--", *other], mode, script)


def test_a_widened_schema_admits_the_tools_value_and_ours_and_no_other():
    fixtures = ROOT / "mcp-server/test/fixtures"

    async def script(client):
        for name, values in json.loads((fixtures / "schemas.json").read_text()).items():
            right = await client.call_tool(name, {"give": "right"})
            assert right.structured_content == values["right"]
            with pytest.raises(RuntimeError, match="Invalid structured content"):
                await client.call_tool(name, {"give": "wrong"})
            large = await client.call_tool(name, {"give": "large"})
            assert ours_in(large) == {"text": said(large)}

    drive([*OUTCAP_MCP, "--", "node", fixtures / "raw-server.js"], "legacy", script)


@pytest.mark.parametrize("sdk", ["mcp", "fastmcp"])
def test_the_client_of_fastmcp_still_builds_typed_values(sdk):
    from fastmcp import Client
    from fastmcp.client.transports import StdioTransport

    args = [str(SERVERS / "wrapped.py"), sdk]

    async def main():
        transport = StdioTransport(sys.executable, args, dict(os.environ), keep_alive=False)
        async with Client(transport, mode="legacy") as client:

            async def data(name, count, **more):
                return (await client.call_tool(name, {"count": count, **more})).data

            lines = await data("lines", 1)
            assert getattr(lines, "result", lines) == "line 1\n"
            assert await data("counts", 1) == {"key 0": 0}
            assert dict(await data("counts", 1, say="hi"))["key 0"] == 0
            for say in ["", "hi"]:
                assert (await data("tree", 1, say=say)).children[0].name == "leaf"
            for name in ["lines", "rows", "tree", "counts"]:
                assert "_output(id=" in (await data(name, 5000)).outcap["text"]

    asyncio.run(main())


def test_a_server_that_lacks_what_wrap_hooks_is_refused():
    from fastmcp import FastMCP

    changed = FastMCP("changed")
    del changed._mcp_server
    for server in [None, changed]:
        with pytest.raises(outcap.StructuredError, match="cannot hook this server"):
            wrap(server)


def test_the_tools_can_be_mounted_by_hand():
    tools = Tools(tool_prefix="app_")
    assert len(tools.definitions()) == 5
    reply = outcap.fit("found\n", output_mode="file_ref")
    result = tools.call("app_read_output", {"id": reply["file_ref"]["id"]})
    assert result["content"][0]["text"].startswith("found\n")


def test_importing_loads_no_sdk():
    script = "import sys, outcap.mcp; assert not {'mcp', 'fastmcp', 'anyio'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
