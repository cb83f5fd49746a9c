import collections
import dataclasses
import datetime
import decimal
import enum
import json
import math
import pathlib
import random
import struct
import types
import uuid
from unittest import mock

import outcap
import pytest
from support import ROOT


def logged(value):
    capture = outcap.Capture(suppress_console=True)
    capture.raw(value)
    return capture.render("jsonl").removeprefix('{"type":"raw","content":').removesuffix("}\n")


def cyclic():
    value = {"name": "a", "list": []}
    value["list"].append(value)
    return value


def nested(depth):
    value = 0
    for _ in range(depth):
        value = [value]
    return value


def build():
    pass


@dataclasses.dataclass(slots=True)
class Point:
    x: int
    y: object


SHARED = {
    "not finite": {"a": math.nan, "b": -math.inf, "c": None, "d": math.inf},
    "floats": [1.0, -0.0, 0.1, 1e21, 1.5e-7, 1.2345678901234568e20],
    "big integers": [9007199254740997, -(10**30)],
    "lone surrogates": {"\udc00": "ab\ud83c", "pair": "\ud83c\udf4b", "text": "\\ud83c"},
    "date": [datetime.datetime(2024, 5, 1, 12, 0, 0, 250000, datetime.timezone.utc)],
    "bytes": [b"hi\xff"],
    "set and map": [{2, 1}, {2: "a", None: "b", True: 0, "k": math.nan}],
    "cycle": cyclic(),
    "shared but not cyclic": [{"n": math.nan}] * 2,
    "function": [build],
    "instance": Point(1, (math.nan,)),
}
EXPECTED = json.loads((ROOT / "tests/cases/values.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_value_has_the_json_that_node_gives(name):
    assert logged(SHARED[name]) == EXPECTED[name]


def test_floats_read_back_exactly():
    rng = random.Random(1)
    floats = [x for x in struct.unpack("2000d", rng.randbytes(16000)) if math.isfinite(x)]
    floats += [rng.random() * 10.0 ** rng.randint(-9, 23) for _ in range(2000)]
    assert json.loads(logged(floats), parse_int=float) == floats


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (enum.Enum("Color", {"RED": "red"}).RED, '"red"'),
        (enum.IntEnum("Level", "LOW").LOW, "1"),
        (type("Name", (str,), {})("ab"), '"ab"'),
        (collections.OrderedDict(b=1, a=collections.deque([2])), '{"b":1,"a":[2]}'),
        (collections.namedtuple("Pair", "a b")(1, 2), "[1,2]"),
        (types.SimpleNamespace(a=1, _private=2), '{"a":1}'),
        ([decimal.Decimal("1.10"), decimal.Decimal("-inf")], '[1.10,"-Infinity"]'),
        ([datetime.date(2024, 5, 1), datetime.timedelta(0, 61)], '["2024-05-01","0:01:01"]'),
        (datetime.datetime(2024, 5, 1), '"2024-05-01T00:00:00.000"'),
        ([uuid.UUID(int=0), pathlib.PurePosixPath("/a")], f'["{uuid.UUID(int=0)}","/a"]'),
        ({(1, 2): bytearray(b"hi")}, '{"[1,2]":{"type":"bytes","base64":"aGk="}}'),
        ([Point(1, 2), Point(3, 4)], '[{"x":1,"y":2},{"x":3,"y":4}]'),
    ],
)
def test_types_of_python(value, expected):
    assert logged(value) == expected


def test_an_integer_may_have_any_number_of_digits():
    assert logged(10**5000) == "1" + "0" * 5000


def test_a_generator_is_not_consumed_and_a_mock_is_not_called():
    numbers, fake = iter([1]), mock.Mock()
    json.loads(logged([numbers, fake]))
    assert (list(numbers), fake.mock_calls) == ([1], [])


def test_errors_keep_their_type_message_stack_and_cause():
    inner = OSError("inner")
    inner.code = "E_NO"
    with pytest.raises(TypeError) as raised:
        raise TypeError("outer") from inner
    [outer] = json.loads(logged({"failed": [raised.value]}))["failed"]
    assert "test_values.py" in outer.pop("stack")
    cause = {"type": "OSError", "message": "inner", "stack": None, "code": "E_NO"}
    assert outer == {"type": "TypeError", "message": "outer", "cause": cause}


def test_a_value_that_raises_spoils_only_itself():
    class Bad:
        def __str__(self):
            raise ValueError("no")

    assert logged({"ok": 1, "bad": Bad()}) == '{"ok":1,"bad":"[Unreadable: no]"}'


def test_a_container_may_change_while_it_is_written():
    class Clears:
        def __str__(self):
            items.clear()
            fields.clear()
            return "x"

    items = [Clears(), 1, 2]
    fields = {"items": items, "after": "y" * 100}
    assert logged(fields) == '{"items":["x"]}'


def test_a_graph_in_which_everything_holds_everything_is_written_once():
    nodes = [{"id": n} for n in range(60)]
    for node in nodes:
        node["all"] = list(nodes)
    assert logged(nodes[0]).count('"id"') == 60


def test_past_128_levels_a_logged_value_is_cut_and_fit_refuses():
    assert logged(nested(128)) == "[" * 128 + "0" + "]" * 128
    assert logged(nested(5000)) == "[" * 128 + '"[Too deep]"' + "]" * 128
    with pytest.raises(outcap.StructuredError) as raised:
        outcap.fit(nested(5000))
    assert raised.value.code == "NESTING_TOO_DEEP"


def test_keys_that_records_share_are_written_as_any_other():
    keys = ["a", 'q"\n', "語" * 9, "é" * 15, "k" * 29, "k" * 30, *(f"key{n}" for n in range(600))]
    records = [{key: n for key in keys[n % 3 :]} | {f"own{n}": 0} for n in range(9)]
    assert outcap.fit(records, output_mode="legacy") == records
