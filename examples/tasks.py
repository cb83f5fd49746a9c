"""One argparse CLI for three readers.

python examples/tasks.py list             a person
python examples/tasks.py --json list      a script
python examples/tasks.py agent show 9     an agent, through execute_command
"""

import argparse
import json
import sys

import outcap

TASKS = [
    {"id": 1, "state": "done", "title": "Write the parser"},
    {"id": 2, "state": "open", "title": "Document the flags"},
]

out = outcap.Capture()


def list_tasks(args: argparse.Namespace) -> None:
    tasks = [task for task in TASKS if args.state in (None, task["state"])]
    out.table(tasks)
    out.success(f"{len(tasks)} of {len(TASKS)} tasks")


def show(args: argparse.Namespace) -> None:
    task = next((task for task in TASKS if task["id"] == args.id), None)
    if task is None:
        raise outcap.StructuredError("TASK_NOT_FOUND", f"No task {args.id}")
    out.header(task["title"])
    out.key_value("state", task["state"])


def agent(args: argparse.Namespace) -> None:
    """Runs another command line of this program, as a server would for a tool call."""
    result = outcap.execute_command(args.name, lambda: dispatch([args.name, *args.words]))
    print(json.dumps(result, separators=(",", ":")))


def parser() -> argparse.ArgumentParser:
    tasks = argparse.ArgumentParser("tasks", description="A small task list")
    tasks.add_argument("--json", action="store_true", help="print one JSON object a line")
    tasks.add_argument("-q", "--quiet", action="store_true", help="print only errors")
    commands = tasks.add_subparsers(required=True)

    command = commands.add_parser("list", help="List tasks")
    command.add_argument("--state", help="only these")
    command.set_defaults(run=list_tasks)

    command = commands.add_parser("show", help="Show one task")
    command.add_argument("id", type=int)
    command.set_defaults(run=show)

    command = commands.add_parser("agent", help="Run a command for an agent")
    command.add_argument("name")
    command.add_argument("words", nargs=argparse.REMAINDER)
    command.set_defaults(run=agent)
    return tasks


def dispatch(words: list[str]) -> None:
    args = parser().parse_args(words)
    out.configure(json=args.json, quiet=args.quiet)
    args.run(args)


if __name__ == "__main__":
    try:
        dispatch(sys.argv[1:])
    except outcap.StructuredError as error:
        out.error(error.message, error.code)
        sys.exit(1)
