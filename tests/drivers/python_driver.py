import json

import outcap
from protocol import serve


def forms(reply):
    return [reply.to_json(), str(reply)]


CALLS = {
    "clean": lambda options, text: [outcap.clean(text, **options)],
    "fit": lambda options, text: forms(outcap.fit(text, **options)),
    "fit_json": lambda options, value: forms(outcap.fit(json.loads(value), **options)),
    "read": lambda options, id: forms(outcap.read(id.decode(), **options)),
    "read_all": lambda options, id: [outcap.read(id.decode(), all=True, **options)],
    "grep": lambda options, id, regex: forms(outcap.grep(id.decode(), regex.decode(), **options)),
}


def answer(name, options, args):
    try:
        return ["ok", *CALLS[name](options, *args)]
    except outcap.StructuredError as error:
        return ["error", json.dumps({"code": error.code})]


serve(answer)
