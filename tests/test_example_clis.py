"""The commander and argparse examples say the same things to each of their readers."""

import json
import os
import subprocess
import sys

import outcap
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


@pytest.mark.parametrize("name", ["json", "yaml", "jsonl", "markdown"])
def test_a_script(tasks, name):
    task = {"id": 2, "state": "open", "title": "Document the flags"}
    assert tasks("list", "--state", "open", "-o", name) == (0, outcap.format([task], name), "")
    error = outcap.StructuredError(
        "TASK_NOT_FOUND", "No task 9", "Use the id of a task in the list", "tasks list", {"id": 9}
    )
    assert tasks("-o", name, "show", "9") == (1, outcap.format_error(error, name), "")


def test_messages_for_a_script(tasks):
    assert (
        json.loads(tasks("--json", "finish", "2")[1])["message"] == "Finished: Document the flags"
    )


def test_help_json(tasks):
    model = json.loads(tasks("--help-json")[1])
    assert [it["name"] for it in model["subcommands"]] == ["list", "show", "finish", "agent"]
    assert model["examples"] == ["tasks list --state open -o yaml"]
    assert json.loads(tasks("show", "--help-json")[1])["description"] == "Show one task"


def test_an_agent(tasks):
    result = json.loads(tasks("agent", "list", "--state", "done")[1])
    assert (result["success"], result["data"]["success"]) == (True, ["1 of 2 tasks"])
    result = json.loads(tasks("agent", "show", "9")[1])
    assert (result["success"], result["error"]["code"]) == (False, "TASK_NOT_FOUND")
