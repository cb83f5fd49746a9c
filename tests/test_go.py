"""The Go examples, and the options that the Go package offers. `make test-go` has the rest."""

import json
import re
import subprocess

from native import compile_go
from support import ROOT


def run(*argv):
    done = subprocess.run(argv, capture_output=True, text=True, timeout=60)
    return done.returncode, done.stdout


def test_the_run_example(tmp_path):
    program = compile_go("./run", tmp_path / "run")
    code, printed = run(program, "sh", "-c", "seq 20000; echo 'error: lost'; exit 3")
    assert (
        code == 1 and printed.startswith("Failed: exit code 3") and "20001:error: lost" in printed
    )
    code, printed = run(program, "sh", "-c", "echo so far; kill -INT $PPID; exec sleep 30")
    assert code == 1 and printed.startswith("Failed: cancelled") and "so far" in printed


def test_the_cobra_example(tmp_path):
    tasks = compile_go("./tasks", tmp_path / "tasks")
    assert run(tasks, "show", "2", "-o", "yaml") == (
        0,
        "id: 2\nstate: open\ntitle: Document the flags\n",
    )
    code, printed = run(tasks, "--json", "show", "9")
    assert (code, json.loads(printed)["code"]) == (1, "TASK_NOT_FOUND")
    assert json.loads(run(tasks, "show", "--help-json")[1])["arguments"][0]["name"] == "id"


def test_go_has_the_options_that_python_has():
    python = (ROOT / "bindings-python/outcap/options.py").read_text()
    go = (ROOT / "bindings-go/opt/opt.go").read_text()
    missing = set(re.findall(r"^    (\w+): ", python, re.MULTILINE)) - set(
        re.findall(r'Option\{"(\w+)"', go)
    )
    # Go has ReadAll and FormatFlags, and captures prints only at the descriptors, when asked to.
    assert missing <= {"all", "output", "fd", "prints"}
