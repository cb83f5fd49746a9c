import json

import outcap
from protocol import serve


def forms(reply):
    return [reply.to_json(), str(reply)]


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def help_forms(_, model, tool, arguments):
    help = outcap.Help(json.loads(model))
    argv = help.argv(tool.decode(), json.loads(arguments))
    return [help.to_json(), compact(help.tools()), compact(argv)]


def formatter(call):
    return lambda options, *args: [call(*map(json.loads, args[:-1]), args[-1].decode(), **options)]


def say(capture, steps):
    while steps:
        (method, label, value), steps = (step.decode() for step in steps[:3]), steps[3:]
        if method == "command":
            with capture.command(label):
                return say(capture, steps)
        if method in ("list", "table"):
            getattr(capture, method)(json.loads(value), **json.loads(label))
        else:
            values = [json.loads(value)] * (method != "blank")
            getattr(capture, method)(*filter(None, [label]), *values)


def captured(options, view, *steps):
    say(capture := outcap.Capture(**options), steps)
    return [capture.render(view.decode())]


CALLS = {
    "capture": captured,
    "format": formatter(outcap.format),
    "format_table": formatter(outcap.format_table),
    "format_error": formatter(
        lambda fields, *rest, **options: outcap.format_error(
            outcap.StructuredError(**fields), *rest, **options
        )
    ),
    "catalogue_error": lambda _, entries, code, context: [
        outcap.Catalogue(json.loads(entries)).error(code.decode(), json.loads(context)).to_json()
    ],
    "help": help_forms,
    "clean": lambda options, text: [outcap.clean(text, **options)],
    "fit": lambda options, text: forms(outcap.fit(text, **options)),
    "fit_json": lambda options, value: forms(outcap.fit(json.loads(value), **options)),
    "run": lambda options, *argv: forms(outcap.run(argv, **options)),
    "read": lambda options, id: forms(outcap.read(id.decode(), **options)),
    "read_all": lambda options, id: [outcap.read(id.decode(), all=True, **options)],
    "query": lambda options, id, jq: forms(outcap.query(id.decode(), jq.decode(), **options)),
    "write": lambda options, *records: forms(outcap.fit(map(json.loads, records), **options)),
    "grep": lambda options, id, regex: forms(outcap.grep(id.decode(), regex.decode(), **options)),
}


def answer(name, options, args):
    try:
        return ["ok", *CALLS[name](options, *args)]
    except outcap.StructuredError as error:
        return ["error", json.dumps({"code": error.code})]


serve(answer)
