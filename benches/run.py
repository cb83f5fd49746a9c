"""Times outcap beside its peers, interleaved in one run, and prints one table, worst first."""

import argparse
import importlib
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, STORE, WORK, Row, Sample, Settings, made


@dataclass(frozen=True)
class Result:
    row: Row
    ours: Sample
    peer: Sample

    @property
    def margin(self) -> float:
        """1 or more if the target is met."""
        return (self.peer.seconds + self.row.allowance) / self.ours.seconds / self.row.target

    def cells(self) -> list[str]:
        row = self.row
        target = f"+{duration(row.allowance)}" if row.allowance else f"{row.target:.2g}×"
        more = f"+{duration(max(0, self.ours.seconds - self.peer.seconds))}"
        return [
            *(row.work, row.interface, row.input, row.peer_name),
            *(duration(self.ours.seconds), duration(self.peer.seconds)),
            more if row.allowance else f"{self.peer.seconds / self.ours.seconds:.2f}×",
            target if self.margin >= 1 else f"**missed** {target}",
            f"{self.ours.peak_kib / 1024:.0f} / {self.peer.peak_kib / 1024:.0f}",
        ]


def duration(seconds: float) -> str:
    units = [("s", 1), ("ms", 1e-3), ("µs", 1e-6)]
    unit, size = next((pair for pair in units if seconds >= pair[1]), ("ns", 1e-9))
    return f"{float(f'{seconds / size:.3g}'):g} {unit}"


def measure(row: Row, rounds: int) -> Result:
    """The best of `rounds` turns a side: more for short processes, and one if a side is slow."""
    ours, peer = [row.ours.sample()], [row.peer.sample()]
    if ours[0].seconds + peer[0].seconds > 3:
        rounds = 1
    elif row.ours.check:
        rounds *= max(1, min(15, int(0.15 / (ours[0].seconds + peer[0].seconds))))
    for _ in range(rounds - 1):
        peer.append(row.peer.sample())
        ours.append(row.ours.sample())
    best = (Sample(min(s.seconds for s in x), max(s.peak_kib for s in x)) for x in (ours, peer))
    return Result(row, *best)


def join_logs(folder: Path) -> Path:
    def write(path: Path) -> None:
        with path.open("wb") as joined:
            joined.writelines(log.read_bytes() for log in sorted(folder.glob("*.log")))

    return made(f"{folder.name}.log", write)


def main() -> None:
    suites = sorted(path.stem for path in (ROOT / "benches/suites").glob("[a-z]*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="*", help=f"any of {', '.join(suites)} (default: all)")
    parser.add_argument(
        "--quick", action="store_true", help="one round, without the largest inputs"
    )
    parser.add_argument("--only", default="", help="a pattern of 'work interface input peer'")
    parser.add_argument("--logs", type=Path, help="a folder of real *.log files")
    args = parser.parse_args()

    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-O2", ROOT / "benches/measure.c", "-o", WORK / "measure"], check=True)
    settings = Settings(args.quick, args.logs and join_logs(args.logs))
    results = []
    for suite in args.suite or suites:
        for row in importlib.import_module(f"suites.{suite}").rows(settings):
            if re.search(args.only, f"{row.work} {row.interface} {row.input} {row.peer_name}"):
                results.append(measure(row, 1 if args.quick else 3))
                print(" | ".join(results[-1].cells()), file=sys.stderr)
    shutil.rmtree(STORE, ignore_errors=True)

    head = ["Work", "Through", "Input", "Peer", "outcap", "Peer", "Speed", "Target", "Peak MiB"]
    body = [result.cells() for result in sorted(results, key=lambda result: result.margin)]
    for cells in [head, ["---"] * len(head), *body]:
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
