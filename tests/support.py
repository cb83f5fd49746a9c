"""What the end-to-end tests share."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUTCAP = ROOT / "target/release/outcap"


def cli(*args, **keywords):
    """Runs the command, and gives the finished process with its output as bytes."""
    keywords.setdefault("input", b"")
    return subprocess.run([OUTCAP, *map(str, args)], capture_output=True, timeout=120, **keywords)


def cli_json(*args, **keywords):
    """The reply or the error that the command prints as JSON."""
    done = cli("-o", "json", *args, **keywords)
    return json.loads(done.stdout or done.stderr)


def numbered(count):
    return "".join(f"line {n}\n" for n in range(1, count + 1))
