"""What a suite is made of: rows that set outcap beside a peer, and the sides that they time."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUTCAP = ROOT / "target/release/outcap"
WORK = ROOT / "target/bench"
STORE = WORK / "store"
SIDES = ROOT / "benches/sides"

Word = str | int | Path


@dataclass(frozen=True)
class Settings:
    """What the user asked for."""

    quick: bool
    real_logs: Path | None
    """Real logs joined into one file, if a folder of them was given."""


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_kib: int


@dataclass(frozen=True)
class Side:
    """One process. It is timed whole if it has a `check`, which says whether its stdout shows the
    job done. Otherwise it times and checks itself, and prints `{"seconds": …}` last."""

    argv: Sequence[Word]
    check: Callable[[bytes], bool] | None = None
    exit_code: int = 0

    def sample(self) -> Sample:
        shutil.rmtree(STORE, ignore_errors=True)
        report, printed = WORK / "report", WORK / "stdout"
        argv = [str(word) for word in (WORK / "measure", report, *self.argv)]
        env = {**os.environ, "OUTCAP_DIR": str(STORE), "LC_ALL": "C", "PYTHONUTF8": "1"}
        with printed.open("wb") as stdout:
            done = subprocess.run(argv, stdin=subprocess.DEVNULL, stdout=stdout, env=env, cwd=ROOT)
        output = printed.read_bytes()
        if done.returncode != self.exit_code or (self.check and not self.check(output)):
            raise RuntimeError(f"{argv[2:]} exited {done.returncode}, printing {output[:500]!r}")
        seconds, peak = report.read_text().split()
        own = seconds if self.check else json.loads(output.splitlines()[-1])["seconds"]
        return Sample(float(own), int(peak))


@dataclass(frozen=True)
class Row:
    """One job, done both ways."""

    work: str
    interface: str
    input: str
    peer_name: str
    ours: Side
    peer: Side
    target: float = 2.0
    """The least that the peer's time divided by ours should be."""
    allowance: float = 0.0
    """Seconds added to the peer's time, for a target of the form "at most this much more"."""


def node(script: str, *args: Word) -> Side:
    """A job of `benches/sides/SCRIPT.js`, which uses timer.js."""
    return Side(["node", SIDES / f"{script}.js", *args])


def python(script: str, *args: Word) -> Side:
    """A job of `benches/sides/SCRIPT.py`, which uses timer.py."""
    return Side([sys.executable, SIDES / f"{script}.py", *args])


def made(name: str, write: Callable[[Path], object]) -> Path:
    """The input file `name`, which `write` makes if no earlier run did."""
    path = WORK / "inputs" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write(draft := path.with_name(f"{name}.part"))
        draft.rename(path)
    return path
