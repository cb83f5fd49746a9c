import json
import subprocess
import sys

from protocol import serve


class Failed(Exception):
    pass


def outcap(options, *words, stdin=b""):
    flags = [
        f"--{name.replace('_', '-')}={item if isinstance(item, str) else json.dumps(item)}"
        for name, value in options.items()
        for item in (value if isinstance(value, list) else [value])
    ]
    argv = [sys.argv[1], words[0], *flags, *words[1:]]
    done = subprocess.run(argv, input=stdin, capture_output=True)
    for printed in (done.stdout, done.stderr):
        if done.returncode and printed.startswith(b"{") and "code" in json.loads(printed):
            raise Failed(printed)
    return done.stdout


def forms(options, *words, stdin=b""):
    as_json = outcap({**options, "output": "json"}, *words, stdin=stdin)
    return [json.dumps(json.loads(as_json), **COMPACT), outcap(options, *words, stdin=stdin)]


def printed(options, *words, stdin=b""):
    return [outcap({**options, "output": "json"}, *words, stdin=stdin)]


COMPACT = {"separators": (",", ":"), "ensure_ascii": False}
CALLS = {
    "format": lambda options, data, name: [outcap(options, "format", "-o", name, stdin=data)],
    "clean": lambda options, text: printed(options, "clean", stdin=text),
    "fit": lambda options, text: forms(options, "fit", stdin=text),
    "fit_json": lambda options, value: forms(options, "fit", "--records", stdin=value),
    "run": lambda options, *argv: forms(options, "run", "--", *argv),
    "read": lambda options, id: forms(options, "read", id),
    "read_all": lambda options, id: printed(options, "read", id, "--all"),
    "query": lambda options, id, filter: forms(options, "query", "--", id, filter),
    "grep": lambda options, id, regex: forms(options, "grep", "--", id, regex),
}


def answer(name, options, args):
    try:
        return ["ok", *CALLS[name](options, *args)] if name in CALLS else ["unsupported"]
    except Failed as failure:
        return ["error", failure.args[0]]


serve(answer)
