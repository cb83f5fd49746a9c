"""Installs the committed tree in each way that docs/install.md gives, outside the checkout.

It builds several times, so `make test-install` runs it apart from the other tests.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from support import ROOT

GIT = f"git+{ROOT.as_uri()}"
FAILING = ["sh", "-c", "seq 20000; echo error: lost; exit 3"]
# These builds are about packaging, so they skip optimising and share their dependencies.
ENV = {
    "CARGO_TARGET_DIR": str(ROOT / "target/install-tests"),
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
}
JAVASCRIPT = f"""
run({json.dumps(FAILING)}, {{ timeoutMs: 60000 }}).then((reply) => console.log(String(reply)));
"""


def call(*argv, cwd, rust=True, status=0):
    folders = os.environ["PATH"].split(os.pathsep)
    path = os.pathsep.join(f for f in folders if rust or not shutil.which("cargo", path=f))
    env = {**os.environ, **ENV, "PATH": path}
    done = subprocess.run(list(map(str, argv)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def check_reply(text):
    assert text.startswith("Failed: exit code 3") and "20001: error: lost" in text


def check_command(command, cwd):
    """`query` starts the command again, so it shows that the installed one is found."""
    text = call(command, "run", "--", *FAILING, cwd=cwd, rust=False, status=3)
    check_reply(text)
    id = text.split("outcap read ")[-1].split()[0]
    assert call(command, "query", id, "length", cwd=cwd, rust=False) == "20001\n"
    version = json.loads((ROOT / "package.json").read_text())["version"]
    assert call(command, "--version", cwd=cwd, rust=False) == f"outcap {version}\n"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    call("git", "clone", "--quiet", ROOT, folder, cwd=ROOT)
    return folder


@pytest.fixture(scope="module")
def tarball(clone):
    call("npm", "pack", cwd=clone)
    return next(clone.glob("outcap-[0-9]*.tgz"))


def npm_project(folder, *packages, rust):
    (folder / "package.json").write_text('{"private": true}')
    call("npm", "install", "--no-audit", "--no-fund", *packages, cwd=folder, rust=rust)


@pytest.mark.parametrize("source", ["tarball", "git"])
def test_npm(source, tarball, tmp_path):
    npm_project(tmp_path, tarball if source == "tarball" else GIT, rust=source == "git")
    assert [path.name for path in (tmp_path / "node_modules").glob("[!.]*")] == ["outcap"]
    (tmp_path / "a.cjs").write_text("const { run } = require('outcap');" + JAVASCRIPT)
    for name in ["b.mjs", "c.mts", "d.cts"]:
        (tmp_path / name).write_text("import { run } from 'outcap';" + JAVASCRIPT)
    tsc = [ROOT / "node_modules/.bin/tsc", "--strict", "--module", "node16", "--target", "es2022"]
    call(*tsc, "c.mts", "d.cts", cwd=tmp_path)
    for name in ["a.cjs", "b.mjs", "c.mjs", "d.cjs"]:
        check_reply(call("node", name, cwd=tmp_path, rust=False))
    check_command(tmp_path / "node_modules/.bin/outcap", tmp_path)

    (program,) = (tmp_path / "node_modules/outcap").rglob("outcap-filter.*")
    assert os.access(program, os.X_OK)

    (addon,) = (tmp_path / "node_modules/outcap").rglob("*.node")
    for spoil in [lambda: addon.write_text("not a library"), addon.unlink]:
        spoil()
        assert "`npm install" in call("node", "a.cjs", cwd=tmp_path, status=1)


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_pip(source, clone, tmp_path):
    package = GIT
    if source != "git":
        action = ["build", "--release"] if source == "wheel" else ["sdist"]
        call(ROOT / ".venv/bin/maturin", *action, "--out", tmp_path / "dist", cwd=clone)
        (package,) = (tmp_path / "dist").iterdir()
        assert source == "sdist" or "-abi3-" in package.name
    call(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    python = tmp_path / "env/bin/python"
    call(python, "-m", "pip", "install", package, cwd=tmp_path, rust=source != "wheel")
    frozen = call(python, "-m", "pip", "freeze", "--disable-pip-version-check", cwd=tmp_path)
    assert len(frozen.splitlines()) == 1
    program = f"import outcap; print(outcap.run({FAILING}))"
    check_reply(call(python, "-c", program, cwd=tmp_path, rust=False))
    check_command(tmp_path / "env/bin/outcap", tmp_path)

    next((tmp_path / "env").rglob("outcap/_native*.so")).write_text("not a library")
    assert "`pip install" in call(python, "-c", program, cwd=tmp_path, status=1)


def test_cargo_install(tmp_path):
    git = ["--git", ROOT.as_uri(), "--locked"]
    call("cargo", "install", *git, "--root", tmp_path, "outcap-cli", cwd=tmp_path)
    check_command(tmp_path / "bin/outcap", tmp_path)


def test_the_core_as_a_git_dependency(tmp_path):
    call("cargo", "init", "--name", "user", "--vcs", "none", cwd=tmp_path)
    call("cargo", "add", "--git", ROOT.as_uri(), "outcap", cwd=tmp_path)
    shutil.copy(Path(ROOT, "core/examples/run.rs"), tmp_path / "src/main.rs")
    check_reply(call("cargo", "run", "--quiet", "--release", "--", *FAILING, cwd=tmp_path))


def test_outcap_mcp_as_a_client_starts_it(clone, tarball, tmp_path):
    call("npm", "pack", "./mcp-server", cwd=clone)
    npm_project(tmp_path, tarball, next(clone.glob("outcap-mcp-*.tgz")), rust=False)
    command = str(tmp_path / "node_modules/.bin/outcap-mcp")
    server = StdioServerParameters(command=command, args=["--allow-run"], cwd=tmp_path)

    async def ask():
        async with Client(server) as client:
            return await client.call_tool("run_command", {"argv": FAILING})

    result = asyncio.run(ask())
    assert result.is_error
    check_reply(result.content[0].text)
