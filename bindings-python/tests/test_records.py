import asyncio
import io
import os

import outcap
import pytest


def reused(count):
    record = {}
    for n in range(count):
        record["n"] = n
        yield record


def test_a_list_an_iterator_and_a_writer_give_the_same_reply():
    async def later():
        for record in reused(20000):
            yield record

    with outcap.RecordWriter() as writer:
        for record in reused(20000):
            writer.write(record)
        written = writer.finish()
    listed = outcap.fit([{"n": n} for n in range(20000)])
    assert outcap.query(listed["file_ref"]["id"], ".[] | select(.n == 19999)")["data"] == [
        {"n": 19999}
    ]
    for reply in [written, outcap.fit(reused(20000)), asyncio.run(outcap.afit(later()))]:
        assert reply["digest"] == listed["digest"]
    with pytest.raises(outcap.StructuredError, match="asynchronous"):
        outcap.fit(later())
    with pytest.raises(outcap.StructuredError, match="finished"):
        writer.write({})


def test_a_source_that_fails_leaves_nothing():
    def failing():
        yield from reused(50000)
        raise KeyError

    with pytest.raises(KeyError):
        outcap.fit(failing())
    assert os.listdir(os.environ["OUTCAP_DIR"]) == []


def test_files_and_chunks_of_bytes_are_text():
    for source in [io.StringIO("é\nb"), io.BytesIO("é\nb".encode()), iter([b"\xc3", b"\xa9\nb"])]:
        assert outcap.fit(source)["data"] == "é\nb"


def test_a_string_is_not_decoded_again():
    assert outcap.fit("é", encoding="latin1")["data"] == "é"
    assert outcap.fit(io.StringIO("é"), encoding="latin1")["data"] == "é"
    assert outcap.fit(["é"], encoding="latin1")["data"] == ["é"]


def test_a_cancelled_query_ends_its_filter():
    id = outcap.fit([1], output_mode="file_ref")["file_ref"]["id"]
    endless = outcap.aquery(id, "repeat(1) | empty", timeout_ms=10**9)
    # Leaving the loop waits for the query's thread, so this returns only if the filter has ended.
    with pytest.raises(asyncio.TimeoutError):
        asyncio.run(asyncio.wait_for(endless, 0.1))


def test_an_awaitable_is_awaited_or_refused_and_never_taken_for_the_data():
    pending = asyncio.sleep(0, [1])
    with pytest.raises(outcap.StructuredError, match="asynchronous"):
        outcap.fit(pending)
    assert asyncio.run(outcap.afit(pending))["data"] == [1]
