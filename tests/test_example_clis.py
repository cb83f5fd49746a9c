"""The commander and argparse examples say the same things to each of their readers."""

import json
import os
import subprocess
import sys

import pytest
from support import ROOT

PROGRAMS = [["node", ROOT / "examples/tasks.js"], [sys.executable, ROOT / "examples/tasks.py"]]


@pytest.fixture(params=PROGRAMS, ids=["commander", "argparse"])
def tasks(request):
    def run(*words):
        env = {**os.environ, "NO_COLOR": "1"}
        done = subprocess.run([*request.param, *words], capture_output=True, env=env, check=False)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


def test_a_person(tasks):
    table = "id  state  title\n2   open   Document the flags\n✅ 1 of 2 tasks\n"
    assert tasks("list", "--state", "open") == (0, table, "")
    code, printed, complaint = tasks("show", "9")
    assert (code, printed) == (1, "") and "No task 9" in complaint


def test_a_script(tasks):
    assert [json.loads(line) for line in tasks("--json", "show", "1")[1].splitlines()] == [
        {"type": "header", "text": "Write the parser"},
        {"type": "keyValue", "key": "state", "value": "done"},
    ]


def test_an_agent(tasks):
    result = json.loads(tasks("agent", "list", "--state", "done")[1])
    assert (result["success"], result["data"]["success"]) == (True, ["1 of 2 tasks"])
    result = json.loads(tasks("agent", "show", "9")[1])
    assert (result["success"], result["error"]["code"]) == (False, "TASK_NOT_FOUND")
