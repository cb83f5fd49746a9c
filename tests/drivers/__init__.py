"""Makes one call of a vector through any interface.

A driver is a process that reads a line for each call, and answers with a line. A line is fields in
hexadecimal, with a comma after each. A call is its name, its options as snake-case JSON, and its
arguments. An answer is `error` and the error's JSON, or `ok` and each form of the result.
"""

import json
import subprocess
import sys
from pathlib import Path

from native import compile_c, compile_go
from support import OUTCAP, ROOT

HERE = Path(__file__).parent


def request(name, options, args):
    fields = [name.encode(), json.dumps(options).encode(), *args]
    return "".join(f"{field.hex()}," for field in fields).encode() + b"\n"


class Driver:
    def __init__(self, *argv):
        self.process = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def call(self, name, options, args):
        self.process.stdin.write(request(name, options, args))
        self.process.stdin.flush()
        return [bytes.fromhex(f) for f in self.process.stdout.readline().decode().split(",")[:-1]]

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0


# Each takes a folder to build in.
DRIVERS = {
    "cli": lambda _: Driver(sys.executable, HERE / "cli_driver.py", OUTCAP),
    "node": lambda _: Driver("node", HERE / "driver.js"),
    "python": lambda _: Driver(sys.executable, HERE / "python_driver.py"),
    "c": lambda folder: Driver(compile_c(HERE / "driver.c", folder / "c")),
    "go": lambda folder: Driver(compile_go(HERE / "driver.go", folder / "go")),
    "rust": lambda _: Driver(ROOT / "target/release/examples/rust-driver"),
}
