"""Break projects in known ways and record what their tools print.

    python -m benches.digest.record OUT_DIR [NAME ...]

A NAME is a project in recipes.py, a script in scripts/, or a folder of scripts. A script's header
names its modes and, as patterns, the lines that a digest must show. They are model-labelled.

Writes ID.log for each recipe and mode, and labels.jsonl with the lines that a digest must show.
It needs each tool on the path, Node's packages in a node_modules above OUT_DIR, and the registries.
"""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .recipes import PROJECTS, Project, Recipe

SCRIPTS = Path(__file__).parent / "scripts"
ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B|\x08")
REGISTRY = re.compile(rb"https?://(?!doc|errors\.|cwiki|maven\.apache|github|eslint)[^/\s]+")


def run(command: str, folder: Path, terminal: bool) -> tuple[bytes, int]:
    """Run a shell command, with both of its streams on one pipe or one terminal."""
    reader, writer = pty.openpty() if terminal else os.pipe()
    env = {k: v for k, v in os.environ.items() if not k.startswith("CARGO_PROFILE")}
    env |= {"TERM": "xterm-256color", "PYTHONDONTWRITEBYTECODE": "1"}
    if terminal:
        command = f"stty cols 100 rows 30 <&1; {command}"
    child = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=writer,
        stderr=writer,
    )
    os.close(writer)
    output = b""
    with open(reader, "rb", buffering=0) as stream:
        try:
            while chunk := stream.read(65536):
                output += chunk
        except OSError:  # Linux reports the end of a terminal this way.
            pass
    return output, child.wait()


def anonymise(output: bytes, folder: Path) -> bytes:
    """Remove this machine's paths and its registries' hosts."""
    output = output.replace(bytes(folder), b"/home/dev/project")
    output = output.replace(bytes(Path.home()) + b"/", b"/home/dev/")
    output = output.replace(os.uname().release.encode(), b"6.1.0")
    output = re.sub(rb"/opt/\w+", b"/home/dev/tools", output)
    return REGISTRY.sub(b"https://registry.example", output)


def label(output: bytes, patterns: list[str]) -> dict[int, str]:
    """Find the first line that matches each pattern."""
    plain = ESCAPE.sub("", output.decode(errors="replace").replace("\x1b[1G", "\r"))
    lines = [line.rstrip("\r").rsplit("\r", 1)[-1].strip() for line in plain.split("\n")]
    found = {}
    for pattern in patterns:
        number = next((n for n, line in enumerate(lines, 1) if re.search(pattern, line)), None)
        if number is None:
            print(f"  no line matches {pattern!r}", file=sys.stderr)
        else:
            found[number] = lines[number - 1]
    return dict(sorted(found.items()))


def save(out: Path, name: str, output: bytes, status: int, patterns: list[str]) -> None:
    """Write a recording, and its labels if it failed. Its name starts with that of its tool."""
    print(f"{name}: exit {status}, {len(output)} bytes", file=sys.stderr)
    (out / f"{name}.log").write_bytes(output)
    if status != 0 and (lines := label(output, patterns)):
        tool = name.partition("-")[0]
        entry = {"id": name, "project": tool, "evidence": [*lines.values()], "lines": [*lines]}
        (out / f"{name}.json").write_text(json.dumps(entry) + "\n")


def record_script(script: Path, out: Path) -> None:
    """Run a script in an empty folder, in each mode that its header names."""
    text = script.read_text()
    modes = re.search(r"^# modes: (.*)", text, re.MULTILINE)
    patterns = re.findall(r"^# shows: (.*)", text, re.MULTILINE)
    folder = out / "projects" / script.stem
    for mode in modes[1].split() if modes else ["plain"]:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        verbose = "1" if mode == "verbose" else ""
        program = shlex.quote((SCRIPTS / "lib.sh").read_text() + text)
        output, status = run(f"VERBOSE={verbose} bash -c {program}", folder, mode == "pty")
        save(out, f"{script.stem}-{mode}", anonymise(output, folder), status, patterns)


def record(project: Project, recipe: Recipe, folder: Path, out: Path) -> None:
    """Apply a recipe's edits, record it in each mode, and undo the edits."""
    originals: dict[Path, str | None] = {}
    for name, old, new in recipe.edits:
        path = folder / name
        text = path.read_text() if path.exists() else None
        originals.setdefault(path, text)
        if old not in (text or ""):
            raise SystemExit(f"{name} does not hold {old!r}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text((text or "").replace(old, new) if old else (text or "") + new)
    for mode in recipe.modes:
        name = f"{project.name}-{recipe.name}-{mode}"
        command = recipe.command or project.command
        command = command.replace("{v}", project.verbose if mode == "verbose" else "")
        output, status = run(command, folder, terminal=mode == "pty")
        save(out, name, anonymise(output, folder), status, recipe.evidence)
    for path, text in originals.items():
        if text is None:
            path.unlink()
        else:
            path.write_text(text)


def main() -> None:
    """Record the projects and scripts named on the command line, or all that training uses."""
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    out = Path(sys.argv[1]).resolve()
    names = sys.argv[2:] or ["tuning", *(project.name for project in PROJECTS)]
    for script in sorted(SCRIPTS.glob("*/*.sh")):
        if script.parent.name in names or script.stem in names:
            record_script(script, out)
    for project in PROJECTS:
        if project.name in names:
            folder = out / "projects" / project.name
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            for name, text in project.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
            subprocess.run(
                project.setup, shell=True, cwd=folder, check=True, stdout=subprocess.DEVNULL
            )
            for recipe in project.recipes:
                record(project, recipe, folder, out)
    (out / "labels.jsonl").write_text(
        "".join(path.read_text() for path in sorted(out.glob("*.json")))
    )


if __name__ == "__main__":
    main()
