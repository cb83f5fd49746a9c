"""Every interface gives the same bytes for the calls in vectors/.

A file there maps each case's name to its steps. A step has a `call`, its `args` and `options`, and
any of these expectations: `error` (a code), `forms` (all of the result's forms, exactly) and `has`
(pieces of its last form). Ids, paths and durations are compared as ID, PATH and 0.

An argument is text, `"$id"` for the latest id in a reply, `{"hex": …}`, `{"json": value}`,
`{"numbered": count}` for "line 1" onwards, or `{"repeat": [text, count]}`.
"""

import json
import re
from pathlib import Path

import pytest
from drivers import DRIVERS
from support import OUTCAP, numbered

CASES = {
    f"{path.stem}: {name}": steps
    for path in sorted((Path(__file__).parent / "vectors").glob("*.json"))
    for name, steps in json.loads(path.read_text()).items()
}
ARGUMENTS = {
    "hex": bytes.fromhex,
    "json": lambda value: json.dumps(value).encode(),
    "numbered": lambda count: numbered(count).encode(),
    "repeat": lambda pair: (pair[0] * pair[1]).encode(),
}
VARYING = [
    (rb'"path":"[^"]*"', b'"path":"PATH"'),
    (rb'("(?:raw_)?id":"|outcap (?:read|grep|query) |\(id=)[a-z0-9]{12}', rb"\1ID"),
    (rb'"duration_ms":\d+', b'"duration_ms":0'),
    (rb"(?m)^((?:Succeeded|Failed): [^(\n]*)\([\d.]+ m?s\)", rb"\1(0 ms)"),
]


@pytest.fixture(scope="module")
def drivers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OUTCAP_DIR", str(folder / "store"))
        patch.setenv("PATH", str(OUTCAP.parent), prepend=":")
        started = {name: start(folder) for name, start in DRIVERS.items()}
    yield started
    for driver in started.values():
        driver.close()


def argument(value, id):
    if isinstance(value, str):
        return id if value == "$id" else value.encode()
    ((kind, detail),) = value.items()
    return ARGUMENTS[kind](detail)


def steady(form):
    for pattern, replacement in VARYING:
        form = re.sub(pattern, replacement, form)
    return form.decode(errors="backslashreplace")


def play(driver, steps):
    """The result of each step, or None if the interface lacks one of the calls."""
    id, results = b"", []
    for step in steps:
        args = [argument(value, id) for value in step["args"]]
        status, *forms = driver.call(step["call"], step.get("options", {}), args)
        if status == b"unsupported":
            return None
        if status == b"error":
            results.append(json.loads(forms[0])["code"])
            continue
        if found := re.search(rb'"(?:file_ref":{"id|raw_id)":"([^"]+)"', forms[0]):
            id = found[1]
        results.append([steady(form) for form in forms])
    return results


@pytest.mark.parametrize("name", CASES)
def test_every_interface_agrees(drivers, name):
    played = {interface: play(driver, CASES[name]) for interface, driver in drivers.items()}
    if played["cli"] is None:
        del played["cli"]
    expected = played["c"]
    assert played == dict.fromkeys(played, expected)
    for step, result in zip(CASES[name], expected, strict=True):
        assert step.get("error") == (result if isinstance(result, str) else None)
        assert step.get("forms", result) == result
        assert [piece for piece in step.get("has", []) if piece not in result[-1]] == []
