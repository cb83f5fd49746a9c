import argparse
import json
import random

import click
import jsonschema
import outcap
import outcap.argparse
import outcap.click
import pytest
from click.testing import CliRunner

ERRORS = outcap.Catalogue({"SERVER_NOT_FOUND": {"message": "Server '{name}' not found"}})
AWKWARD = ["a", "", "-", "-x", "--help", "--json", "--port=1", "a b", "=a", "add", "-1", "'\n"]


def act(out, name):
    if name == "missing":
        raise ERRORS.error("SERVER_NOT_FOUND", {"name": name})
    out.print([{"name": name}])


def argparse_program():
    parser = argparse.ArgumentParser(prog="fleet", description="Runs servers")
    parser.add_argument("--profile")
    commands = parser.add_subparsers(required=True)
    commands.add_parser("secret", help=argparse.SUPPRESS).add_argument("-o", "--output")
    add = commands.add_parser(
        "add", aliases=["a"], description="Add one", epilog="Examples:\n  %(prog)s git\n\nBye"
    )
    add.add_argument("name")
    add.add_argument("rest", nargs="*")
    add.add_argument("-p", "--port", type=int, default=80, help="The port")
    add.add_argument("--tag", action="append")
    add.add_argument("-n")
    add.add_argument("--pair", nargs=2)
    add.add_argument("--cache", action=argparse.BooleanOptionalAction, default=True)
    add.add_argument("--token", help=argparse.SUPPRESS)
    return outcap.argparse.add_flags(parser)


def click_program(seen):
    @click.group(help="Runs servers")
    @click.option("--profile")
    def fleet(**values):
        seen.update(values)

    @fleet.command(hidden=True)
    @click.option("-o", "--output")
    def secret(output):
        outcap.click.output().print(output)

    @fleet.command(help="Add one", epilog="\b\n$ fleet add git")
    @click.argument("name")
    @click.argument("rest", nargs=-1)
    @click.option("-p", "--port", default=80, help="The port")
    @click.option("--tag", multiple=True)
    @click.option("-n")
    @click.option("--pair", nargs=2)
    @click.option("--cache/--no-cache", default=True)
    @click.option("--token", hidden=True)
    def add(**values):
        seen.update(values)
        with outcap.click.output() as out:
            act(out, values["name"])

    return outcap.click.add_flags(fleet)


class Argparse:
    def __init__(self, capsys):
        self.parser, self.capsys = argparse_program(), capsys
        self.help = outcap.argparse.describe(self.parser)

    def __call__(self, *argv):
        status = 0
        try:
            args = self.parser.parse_args(argv)
            self.seen = vars(args)
            with outcap.argparse.output(args) as out:
                act(out, args.name) if "name" in args else out.print(args.output)
        except SystemExit as stop:
            status = stop.code
        return (status, *self.capsys.readouterr())


class Click:
    def __init__(self, _):
        self.seen = {}
        self.program = click_program(self.seen)
        self.help = outcap.click.describe(self.program)

    def __call__(self, *argv):
        result = CliRunner().invoke(self.program, argv, catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr


@pytest.fixture(params=[Argparse, Click])
def cli(request, capsys, monkeypatch):
    monkeypatch.delenv("OUTCAP_OUTPUT", raising=False)
    return request.param(capsys)


def test_flags_choose_the_format_on_either_side_of_a_subcommand(cli, monkeypatch):
    assert cli("-o", "YAML", "add", "a") == (0, "- name: a\n", "")
    assert cli("add", "a", "-q") == (0, "a\n", "")
    assert json.loads(cli("--json", "add", "a", "-o", "yaml")[1]) == [{"name": "a"}]
    monkeypatch.setenv("OUTCAP_OUTPUT", "jsonl")
    assert cli("add", "a")[1] == '{"name":"a"}\n'


def test_the_hosts_own_flags_stay_its_own(cli):
    assert cli("secret", "-o", "file", "--output-format", "json") == (0, '"file"\n', "")


def test_errors_follow_the_format(cli):
    text = "Error: Server 'missing' not found\n  Code: SERVER_NOT_FOUND\n"
    assert cli("add", "missing") == (1, "", text)
    status, stdout, _ = cli("add", "missing", "--json")
    assert (status, json.loads(stdout)["context"]) == (1, {"name": "missing"})
    status, stdout, stderr = cli("add", "a", "-o", "xml")
    assert (status, stdout) == (2, "") and "INVALID_OUTPUT_FORMAT" in stderr


def test_help_json(cli):
    assert json.loads(cli("--help-json")[1])["subcommands"] == [
        {"name": "add", "description": "Add one"}
    ]
    status, stdout, _ = cli("add", "--help-json")
    model = json.loads(stdout)
    assert (status, model["name"], model["examples"]) == (0, "add", ["fleet add git"])
    assert model["usage"].startswith("fleet add [") and "token" not in stdout
    assert [(it["name"], "required" in it) for it in model["arguments"]] == [
        ("name", True),
        ("rest", False),
    ]
    flags = {flag["name"]: flag for flag in model["flags"]}
    assert flags["port"] == {
        "name": "port",
        "shorthand": "p",
        "type": "integer",
        "description": "The port",
        "default": "80",
    }
    assert (flags["output"]["default"], flags["output"]["choices"][1]) == ("table", "json")


def test_the_real_parser_reads_a_tool_call_as_it_was_meant(cli):
    [tool] = cli.help.tools()
    jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
    rng = random.Random(5)
    for _ in range(300):
        call = {key: rng.choice(AWKWARD) for key in ("name", "n", "profile")}
        call |= {key: rng.sample(AWKWARD, rng.randint(1, 3)) for key in ("rest", "tag")}
        call |= {"pair": ["a", "b c"], "port": rng.randint(-9, 2**70), "cache": rng.random() < 0.5}
        jsonschema.validate(call, tool["inputSchema"])
        assert cli(*cli.help.argv("add", call))[0] == 0
        assert json.loads(json.dumps({key: cli.seen[key] for key in call})) == call


def test_words_that_argparse_would_act_on_are_refused():
    parser = argparse.ArgumentParser(prog="a", fromfile_prefix_chars="@")
    parser.add_argument("rest", nargs=argparse.REMAINDER)
    for word in ("@file", "--help"):
        with pytest.raises(outcap.StructuredError, match="does not start with"):
            outcap.argparse.describe(parser).argv("a", {"rest": [word]})
