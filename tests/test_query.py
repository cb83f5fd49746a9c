"""Filters, through the command and through the interpreters that start it as a child."""

import json
import os
import shutil
import subprocess
import sys

import outcap
import pytest
from support import OUTCAP, cli, cli_json

RECORDS = [{"n": n, "kind": "abc"[n % 3], "tags": ["x"] * (n % 4)} for n in range(20000)]


@pytest.fixture
def id():
    return outcap.fit(RECORDS)["file_ref"]["id"]


def test_errors_say_where_and_why(id):
    error = cli_json("query", id, ".[]\n| selct(.n)")
    assert (error["context"]["line"], error["context"]["column"]) == (2, 3)
    assert "nearest builtin is select" in error["message"]
    for quoted in ["'.[] | .n'", '".[] | .n"', "`.[] | .n`"]:
        error = cli_json("query", id, quoted)
        assert "stray quotes" in error["message"]
        assert error["guidance"].endswith(": .[] | .n")
    assert "array of all records" in cli_json("query", id, ".n")["guidance"]
    assert "without jq or its flags" in cli_json("query", id, "jq -r '.[].n'")["message"]
    assert 'as in ."a-b"' in cli_json("query", id, ".[0].content-kind")["message"]


def test_the_reason_is_not_crowded_out_by_the_value(id):
    assert cli_json("query", id, "explode")["message"].endswith("...) as string")


@pytest.mark.skipif(not shutil.which("jq"), reason="needs jq")
@pytest.mark.parametrize(
    "filter",
    [
        ".[] | select(.n % 5000 == 1)",
        "map(select(.tags | length > 2) | .n)",
        "group_by(.kind) | map({key: .[0].kind, value: length}) | from_entries",
        "reduce .[] as $r ({}; .[$r.kind] += [$r.n]) | map_values(add / length)",
        "[range(0; length; 997) as $i | .[$i].n], .[-2:], length",
        ". as $all | limit(12; .[] | .n as $n | first($all[] | select(.n > $n)) | .kind)",
        "del(.[2:]), (.[19999].kind = 1 | last)",
    ],
)
def test_answers_on_a_file_of_many_pieces_equal_those_of_jq(id, filter):
    printed = subprocess.check_output(["jq", "-c", filter], input=json.dumps(RECORDS).encode())
    expected = [json.loads(line) for line in printed.splitlines()]
    assert outcap.query(id, filter, output_mode="legacy") == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs the limit on the data segment")
def test_work_record_by_record_takes_flat_memory():
    id = outcap.fit({"n": n, "s": "x" * 8000} for n in range(8000))["file_ref"]["id"]

    def with_32_mib(filter):
        # The filter's stack counts too.
        limited = f'ulimit -d {(128 + 32) << 10}; exec "$@"'
        argv = ["sh", "-c", limited, "sh", OUTCAP, "query", id, filter, "--timeout-ms", "60000"]
        return subprocess.run(argv, capture_output=True).returncode

    assert with_32_mib("group_by(.n) | length") == 1
    for filter in [
        ".[] | select(.n == 7) | .n",
        "def odd: .n % 2 == 1; 1 as $least | map(select(odd or .n >= $least)) | length",
        "reduce .[] as $r ({}; .[$r.s[:1]] += 1)",
        "last(foreach .[] as $r (0; . + $r.n))",
        "max_by(.n).n, (unique_by(.n % 3) | length), any(.n < 0), .[-1].n",
    ]:
        assert with_32_mib(filter) == 0, filter


def test_one_large_output_is_stored_so_that_it_can_be_paged_and_queried(id):
    array = outcap.query(id, 'map(select(.kind == "a"))')["file_ref"]
    assert (array["line_count"], array["summary"]["record_count"]) == (6667, 6667)
    document = outcap.query(array["id"], "INDEX(.n)")["file_ref"]
    assert outcap.read(document["id"], limit=2)["data"] == '{\n  "0": {\n'
    assert outcap.query(document["id"], '.["9"].n')["data"] == [9]


def test_a_reply_has_no_more_records_than_its_limit(id):
    assert outcap.query(id, ".", limit=2)["file_ref"]["summary"] == {"record_count": 1}


def test_a_limit_ends_an_endless_filter(id):
    assert outcap.query(id, "range(1e18)", offset=5, limit=2)["data"] == [5, 6]


def test_large_integers_keep_their_digits():
    reply = outcap.fit(
        [{"id": 2**63 + n} for n in range(3)], jq_filter=f".[].id | select(. > {2**63 + 1})"
    )
    assert reply["data"] == [2**63 + 2]


def test_a_filter_never_sees_a_secret_and_leaves_no_file():
    reply = outcap.fit({"key": "hunter2"}, jq_filter=".key | @base64", secrets=["hunter2"])
    assert (reply["data"], reply["changes"]) == (["Kioq"], {"masked_secrets": 1})
    assert os.listdir(os.environ["OUTCAP_DIR"]) == []


def test_a_command_is_filtered_and_its_failure_is_not_lost():
    script = """echo '{"a": [1, 2]}'; echo careful >&2"""
    reply = cli_json("run", "--jq-filter", ".a[]", "--", "sh", "-c", script)
    assert reply["data"] == {"stdout": "1\n2\n", "stderr": "careful\n"}
    reply = cli_json("run", "--jq-filter", ".a", "--", "sh", "-c", "echo log in first; exit 4")
    assert (reply["status"]["exit_code"], reply["error"]["code"]) == (4, "INVALID_OPTION")
    assert "log in first" in reply["digest"]


def test_a_partial_or_edited_file_is_not_queried(id):
    partial = outcap.fit("line\n" * 9000, max_file_bytes=2000)["file_ref"]["id"]
    assert cli_json("query", partial, "length")["code"] == "OUTPUT_PARTIAL"
    file = outcap.fit(RECORDS)["file_ref"]
    with open(file["path"], "r+b") as stored:
        stored.write(b"?")
    assert cli_json("query", file["id"], "try .[] catch 0")["code"] == "INVALID_JSON"


def test_a_bad_line_is_an_error_with_its_number():
    done = cli("fit", "--records", "-o", "json", input=b'{"a":1}\r\n\r\n{"a":\r\n{"a":3}\r\n')
    assert (done.returncode, json.loads(done.stdout or done.stderr)["context"]["line"]) == (1, 3)


def test_the_child_imports_nothing_from_the_working_folder(id, tmp_path, monkeypatch):
    (tmp_path / "__future__.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    assert outcap.query(id, "length")["data"] == [20000]


def test_a_missing_command_is_named(id):
    host = "import sys; sys.frozen = True; import outcap; outcap.query(sys.argv[1], '.[0].n')"
    argv = [sys.executable, "-c", host, id]
    missing = subprocess.run(argv, env={**os.environ, "PATH": "/nowhere"}, capture_output=True)
    assert b"Filters run in the outcap command" in missing.stderr
    subprocess.run(argv, env={**os.environ, "PATH": str(OUTCAP.parent)}, check=True)


def test_controls_in_the_strings_of_a_program_reach_the_filter():
    records = [{"n": n, "s": "a\x7f\x85\x9bc â€\x9d1"} for n in range(1000)]
    text = json.dumps(records, ensure_ascii=False)
    reply = outcap.run(["sh", "-c", "echo warning >&2; cat"], input=text)
    assert outcap.query(reply["file_ref"]["id"], ".[7]")["data"] == [records[7]]


def test_a_raw_id_is_not_queried(id):
    assert cli_json("query", f"{id}-raw", "length")["code"] == "INVALID_ARGUMENT"


def test_an_error_quotes_no_secret():
    id = outcap.fit([{"key": "hunter2"}], output_mode="file_ref")["file_ref"]["id"]
    for args in [("query", id, ".[0].key + 1"), ("run", "--", "curl -u 'me:hunter2'")]:
        error = json.dumps(cli_json(args[0], "--secrets", "hunter2", *args[1:]))
        assert "***" in error and "hunter2" not in error
