"""One argparse CLI for three readers.

python examples/tasks.py list             a person
python examples/tasks.py list -o yaml     a script, in any format
python examples/tasks.py agent show 9     an agent, through execute_command
python examples/tasks.py --help-json      an agent, finding out what there is
"""

import argparse
import json

import outcap
from outcap.argparse import add_flags, output

TASKS = [
    {"id": 1, "state": "done", "title": "Write the parser"},
    {"id": 2, "state": "open", "title": "Document the flags"},
]

errors = outcap.Catalogue(
    {
        "TASK_NOT_FOUND": {
            "message": "No task {id}",
            "guidance": "Use the id of a task in the list",
            "recovery_command": "tasks list",
        }
    }
)

out = outcap.Capture()


def find(id: int) -> dict[str, object]:
    for task in TASKS:
        if task["id"] == id:
            return task
    raise errors.error("TASK_NOT_FOUND", {"id": id})


def list_tasks(args: argparse.Namespace) -> None:
    tasks = [task for task in TASKS if args.state in (None, task["state"])]
    if output(args).format != "table":
        return output(args).print(tasks)
    out.table(tasks)
    out.success(f"{len(tasks)} of {len(TASKS)} tasks")


def show(args: argparse.Namespace) -> None:
    task = find(args.id)
    if output(args).format != "table":
        return output(args).print(task)
    out.header(task["title"])
    out.key_value("state", task["state"])


def finish(args: argparse.Namespace) -> None:
    """Has messages and no result, so `--json` gives one JSON object a line."""
    task = find(args.id)
    task["state"] = "done"
    out.success(f"Finished: {task['title']}")


def agent(args: argparse.Namespace) -> None:
    """Runs another command line of this program, as a server would for a tool call."""
    inner = parser().parse_args([args.name, *args.words])
    result = outcap.execute_command(args.name, lambda: inner.run(inner))
    print(json.dumps(result, separators=(",", ":")))


def parser() -> argparse.ArgumentParser:
    tasks = argparse.ArgumentParser("tasks", description="A small task list")
    tasks.epilog = "$ tasks list --state open -o yaml"
    commands = tasks.add_subparsers(required=True)

    command = commands.add_parser("list", help="List tasks")
    command.add_argument("--state", help="only these")
    command.set_defaults(run=list_tasks)

    command = commands.add_parser("show", help="Show one task")
    command.add_argument("id", type=int)
    command.set_defaults(run=show)

    command = commands.add_parser("finish", help="Finish one task")
    command.add_argument("id", type=int)
    command.set_defaults(run=finish)

    command = commands.add_parser("agent", help="Run a command for an agent")
    command.add_argument("name")
    command.add_argument("words", nargs=argparse.REMAINDER)
    command.set_defaults(run=agent)
    return add_flags(tasks)


if __name__ == "__main__":
    args = parser().parse_args()
    with output(args) as chosen:
        as_json = chosen.format.startswith("json")
        out.configure(json=as_json, quiet=chosen.quiet, no_color=chosen.no_color)
        args.run(args)
