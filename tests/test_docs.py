"""Runs the examples in the README and in docs/, and checks their links.

A block of js, python, sh, c or go is a whole program that must succeed. In a console block, each `$ `
line is a command, and the lines after it must be in its output. `ID` stands for the latest id that
a command printed. A block whose opening line has `no-run` after its language is left out.
"""

import os
import re
import subprocess
import sys

import pytest
from native import compile_c, compile_go
from support import OUTCAP, ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(`{3,})(.*)\n((?s:.*?))^\1$", re.MULTILINE)
ID = re.compile(r"(?:(?<=outcap read )|(?<=outcap grep )|(?<=outcap query )|(?<=\"id\":\"))\w{12}")
BLOCKS = {
    f"{page.name}:{text[: block.start()].count(chr(10)) + 1}": (block[2], block[3])
    for page in PAGES
    for text in [page.read_text()]
    for block in BLOCK.finditer(text)
    if block[2] in ("js", "python", "sh", "c", "go", "console")
}


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder that has outcap installed, and a copy of the examples."""
    (modules := tmp_path / "node_modules").mkdir()
    for module in (ROOT / "node_modules").iterdir():
        if module.name != "outcap":
            (modules / module.name).symlink_to(module)
    (modules / "outcap").symlink_to(ROOT)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join(
        [str(OUTCAP.parent), os.path.dirname(sys.executable), os.environ["PATH"]]
    )

    def run(*argv):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        env = {**os.environ, "PATH": path}
        return subprocess.run(argv, cwd=tmp_path, env=env, text=True, timeout=120, **streams)

    return run


def steady(text):
    """Without ids and durations, or the length of the rules that pytest centres a duration in."""
    text = re.sub("={3,}", "===", text)
    return re.sub(r"[\d.]+ ?m?s\b|(?<=\"duration_ms\":)\d+", "0", ID.sub("ID", text))


def check_session(run, session):
    id = "ID"
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, shown = re.split(r"(?<!\\)\n", step, maxsplit=1)
        printed = run("bash", "-c", ID.sub(id, re.sub(r"\bID\b", id, command))).stdout
        id = [id, *ID.findall(printed)][-1]
        assert [line for line in steady(shown).splitlines() if line not in steady(printed)] == []


@pytest.mark.parametrize("place", BLOCKS)
def test_the_example_runs(place, run, tmp_path):
    language, code = BLOCKS[place]
    if language == "console":
        return check_session(run, code)
    is_module = language == "js" and "require(" not in code
    suffix = "mjs" if is_module else {"python": "py"}.get(language, language)
    (source := tmp_path / f"example.{suffix}").write_text(code)
    if compile := {"c": compile_c, "go": compile_go}.get(language):
        done = run(compile(source, tmp_path / "example"))
    else:
        done = run(*{"js": ["node"], "python": ["python"], "sh": ["bash", "-e"]}[language], source)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []
