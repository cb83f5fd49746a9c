"""The command's formats, errors and help."""

import fcntl
import json
import os
import pty
import struct
import subprocess
import termios

import outcap
import pytest
import yaml
from support import OUTCAP, cli, cli_json, numbered

RECORDS = b'\xef\xbb\xbf{"name":"alpha","n":1}\r\n\r\n{"name":"beta","n":18446744073709551617}\r\n'


def on_terminal(columns, *args, input=b"", **env):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    env = {"TERM": "xterm", **env}
    subprocess.run([OUTCAP, *args], input=input, stdout=theirs, stderr=theirs, env=env)
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return shown[:-1].decode().replace("\r\n", "\n")


def test_format_reads_a_file_as_people_save_it(tmp_path):
    (tmp_path / "a").write_bytes(RECORDS)
    done = cli("format", tmp_path / "a", "--columns", "n,name")
    assert (
        done.stdout
        == b"n                     name\n1                     alpha\n18446744073709551617  beta\n"
    )


def test_a_terminal_gets_rules_and_colour_within_its_width():
    data = json.dumps([{"name": "alpha", "note": "long " * 20}]).encode()
    plain = "name   note\n─────  ─────────────\nalpha  long long lo…\n"
    assert on_terminal(20, "format", "--no-color", input=data) == plain
    assert on_terminal(20, "format", input=data, NO_COLOR="1") == plain
    coloured = on_terminal(20, "format", input=data)
    assert coloured != plain == outcap.clean(coloured)


def test_flags_win_over_the_environment(monkeypatch):
    monkeypatch.setenv("OUTCAP_OUTPUT", "yaml")
    assert cli("format", input=b"[1]").stdout == b"- 1\n"
    assert cli("-o", "JSONL", "format", input=b"[1]").stdout == b"1\n"
    assert cli("format", "--json", "-o", "yaml", "--pretty=false", input=b"[1]").stdout == b"[1]\n"
    done = cli("format", "-o", "xml")
    assert done.returncode == 2 and b"INVALID_OUTPUT_FORMAT" in done.stderr


def test_a_reply_comes_in_any_format():
    reply = {"mode": "inline", "data": "no\n"}
    assert yaml.safe_load(cli("fit", "-o", "yaml", input=b"no\n").stdout) == reply
    assert cli("fit", "-o", "markdown", input=b"no\n").stdout == b"```text\nno\n```\n"


@pytest.mark.parametrize("name", ["table", "json", "yaml", "jsonl", "markdown"])
@pytest.mark.parametrize(
    ("args", "status", "code"),
    [(["format"], 1, b"INVALID_JSON"), (["read", "--lin"], 2, b"INVALID_COMMAND_LINE")],
)
def test_an_error_comes_in_any_format(name, args, status, code):
    done = cli(*args, "-o", name, input=b"{")
    shown, other = (done.stderr, done.stdout) if name == "table" else (done.stdout, done.stderr)
    assert (done.returncode, other) == (status, b"") and code in shown


def test_a_bad_command_line_says_what_to_do():
    error = cli_json("read", "--lin")
    assert "--line" in error["guidance"] and error["recovery_command"] == "outcap read --help"


def test_every_subcommand_answers_help_json():
    for listed in cli_json("--help-json")["subcommands"]:
        model = cli_json(listed["name"], "--help-json")
        assert (model["name"], model["description"]) == (listed["name"], listed["description"])
        assert model["usage"].startswith(f"outcap {listed['name']} ")
        assert json.loads(outcap.Help(model).to_json()) == model


def test_help_json_is_enough_to_call_the_command():
    id = cli_json("fit", input=numbered(5000).encode() + b"--help\n")["file_ref"]["id"]
    grep = outcap.Help(cli_json("grep", "--help-json"))
    argv = grep.argv("grep", {"id": id, "pattern": "--HELP", "ignore-case": True, "context": 0})
    assert cli_json("grep", *argv)["total_matches"] == 1
    assert cli("list", "--columns", "id", "-q").stdout.decode() == f"{id}\n"


def test_a_reader_may_leave_early():
    script = f"seq 300000 | '{OUTCAP}' format -o yaml | head -n 1"
    done = subprocess.run(script, shell=True, capture_output=True)
    assert (done.stdout, done.stderr) == (b"- 1\n", b"")
