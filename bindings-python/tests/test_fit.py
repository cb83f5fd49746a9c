import asyncio
import json
import pickle
import re
import subprocess
import sys

import outcap
import pytest


def test_a_reply_reads_like_its_json_and_its_string_is_its_text_form():
    reply = outcap.fit("some text\n")
    assert reply == {"mode": "inline", "data": "some text\n"}
    assert reply.to_json() == json.dumps(reply, separators=(",", ":"))
    assert f"{reply}" == str(pickle.loads(pickle.dumps(reply))) == "some text\n"


def test_a_large_text_is_read_back_by_id_in_pages_whole_and_raw(tmp_path):
    text = "".join(f"line {n}\n" for n in range(1, 20_001))
    raw = b"\x1b[1m" + text.encode()
    id = asyncio.run(outcap.afit(bytearray(raw), dir=tmp_path))["file_ref"]["id"]
    joined, next = "", {}
    while next is not None:
        page = outcap.read(id, dir=tmp_path, **next)
        joined, next = joined + page["data"], page["next"]
    assert joined == text == outcap.read(id, dir=tmp_path, all=True)
    assert outcap.read(id, dir=tmp_path, raw=True) == raw
    assert outcap.grep(id, "^line 777$", dir=tmp_path)["data"] == "777:line 777\n"
    assert outcap.cleanup(dir=tmp_path, max_age_days=0)["removed_count"] == 1


def test_half_a_surrogate_pair_becomes_one_replacement_character():
    assert outcap.fit("ab\ud83c")["data"] == "ab\ufffd"


def test_integers_come_back_exact():
    assert outcap.fit({"n": 10**30, "f": 0.5})["data"] == {"n": 10**30, "f": 0.5}


def test_mistakes_are_structured_errors():
    with pytest.raises(outcap.StructuredError) as raised:
        outcap.fit("", max_output=2000)
    assert raised.value.code == "UNKNOWN_OPTION"
    assert "max_output_bytes" in raised.value.guidance
    with pytest.raises(outcap.StructuredError, match="'text' must be"):
        outcap.clean(7)


def test_importing_loads_no_heavy_module():
    code = "import sys; known = set(sys.modules); import outcap; print(*set(sys.modules) - known)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "json", "logging", "re", "typing"} & set(loaded)


@pytest.mark.parametrize("secret", [re.compile("hunter2"), b"hunter2", object()])
def test_a_secret_that_would_mask_nothing_is_refused(secret):
    with pytest.raises(outcap.StructuredError, match="'secrets' must be a list of strings"):
        outcap.fit("hunter2", secrets=[secret])
    assert "hunter2" not in outcap.fit("hunter2", secrets={"hunter2"})["data"]
