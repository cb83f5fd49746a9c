"""The Python sides of suites/clean.py."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import outcap
from timer import Job, main

# The usual pattern: a CSI sequence, or ESC and one letter.
ESCAPES = re.compile(r"\x1b(?:[@-Z\\-_]|\[[0-?]*[ -/]*[@-~])")


def job(clean: Callable[[str], str], path: str) -> Job:
    text = Path(path).read_bytes().decode(errors="replace")
    return lambda: clean(text), lambda result: result and "\x1b[" not in result


main({"outcap": partial(job, outcap.clean), "peer": partial(job, partial(ESCAPES.sub, ""))})
