"""Follows the steps of docs/c.md and docs/go.md, from a clone to programs outside it."""

import os
import re
import subprocess
from pathlib import Path

from support import ROOT


def test_the_steps_for_c_and_go(tmp_path):
    # The steps install in the home folder, so they get a new one, and the tools keep their own.
    home, names = Path.home(), ["GOCACHE", "GOMODCACHE", "GOENV"]
    go = subprocess.check_output(["go", "env", *names], text=True).splitlines()
    env = {
        "CARGO_HOME": str(home / ".cargo"),
        "RUSTUP_HOME": str(home / ".rustup"),
        **os.environ,
        **dict(zip(names, go, strict=True)),
        "HOME": str(tmp_path),
        # As in packages.py, with which this shares its builds.
        "CARGO_TARGET_DIR": str(ROOT / "target/install-tests"),
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    }

    def shell(script, cwd):
        done = subprocess.run(
            ["sh", "-ec", script], cwd=cwd, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    subprocess.run(["git", "clone", "--quiet", ROOT, clone := tmp_path / "clone"], check=True)
    for page in ["c.md", "go.md"]:
        steps = re.findall(
            r"^```sh no-run\n(.*?)^```",
            (clone / "docs" / page).read_text(),
            re.MULTILINE | re.DOTALL,
        )
        printed = shell("".join(steps), clone)
        assert "Succeeded: exit code 0" in printed and "20001:error: lost" in printed
    assert "  title: Write the parser\n" in printed

    # With the archive, the program needs nothing that was installed.
    static = """
        PKG_CONFIG_PATH=~/.local/lib/pkgconfig go build -tags outcap_static
        rm -r ~/.local/lib
        ./hello show 2 -o jsonl
    """
    assert '"id":2' in shell(static, tmp_path / "hello-go")
