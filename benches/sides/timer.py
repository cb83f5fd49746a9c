"""Times one job of a script, named by its first argument. The other arguments go to the job."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

Job = tuple[Callable[[], Any], Callable[[Any], object]]
"""The work, and a check that its result shows the job done."""

SECONDS = 0.15


def main(jobs: Mapping[str, Callable[..., Job]]) -> None:
    """Prints the seconds that one call takes in the fastest of several batches."""
    work, check = jobs[sys.argv[1]](*sys.argv[2:])
    calls, best, spent = 1, float("inf"), 0.0
    while spent < SECONDS:
        start = time.perf_counter()
        for _ in range(calls):
            result = work()
        seconds = time.perf_counter() - start
        if not check(result):
            sys.exit(f"{sys.argv} did not do its job")
        del result
        best, spent = min(best, seconds / calls), spent + seconds
        calls *= 2 if seconds < SECONDS / 15 else 1
    print(json.dumps({"seconds": best}))
