"""Capture in this process, and so under pytest's own capture."""

import asyncio
import contextlib
import ctypes
import io
import logging
import os
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import outcap
import pytest

pytestmark = pytest.mark.filterwarnings("default")

ACTS = {
    "out": lambda: print("hello"),
    "bytes": lambda: sys.stdout.buffer.write(bytearray(b"\x1b[1mthere\x1b[0m\n")),
    "err": lambda: print("careful", file=sys.stderr),
    "warn": lambda: warnings.warn("first", stacklevel=1),
    "old": lambda: warnings.warn("second", DeprecationWarning, stacklevel=1),
}
FIRST, SECOND = "WARNING: first\n", "WARNING (DeprecationWarning): second\n"


@pytest.mark.parametrize("fd", [False, True])
@pytest.mark.parametrize(
    ("acts", "form"),
    [
        ("", ""),
        ("out", "[stdout]\nhello\n\n"),
        ("out bytes out", "[stdout]\nhello\nthere\nhello\n\n"),
        ("err", "[stderr]\ncareful\n\n"),
        ("err out", "[stdout]\nhello\n\n[stderr]\ncareful\n\n"),
        ("warn", f"[warnings]\n{FIRST}\n"),
        ("warn old", f"[warnings]\n{FIRST}{SECOND}\n"),
        ("old err out", f"[stdout]\nhello\n\n[stderr]\ncareful\n\n[warnings]\n{SECOND}\n"),
    ],
)
def test_each_kind_has_its_own_part(acts, form, fd, capfd):
    @outcap.capture(fd=fd)
    def work():
        for act in acts.split():
            ACTS[act]()
        return 42

    c = work()
    assert str(c) == c.fit()["data"] == f"{form}=> 42"
    assert (c.success, c.value, c.error, c.is_empty) == (True, 42, None, not acts)
    assert c.stderr == ("careful\n" if "err" in acts else "")
    assert set(c.stdout.split()) <= {"hello", "there"}
    assert len(c.warnings) == form.count("WARNING")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("error", [ValueError("bad"), KeyboardInterrupt("bad")])
def test_with_records_an_exception_and_lets_it_go_on(error):
    with pytest.raises(type(error)), outcap.capture(fd=True) as c:
        print("so far")
        raise error
    assert (c.error, c.success) == (error, False)
    assert str(c).startswith(
        f"[stdout]\nso far\n\n[ERROR] {type(error).__name__}\nbad\n\n[Backtrace]"
    )


def test_a_decorator_returns_an_exception_but_not_an_interrupt():
    @outcap.capture
    async def fail(error):
        print("so far")
        raise error

    c = asyncio.run(fail(ValueError("bad")))
    assert (c.stdout, type(c.error), "_prints" in str(c).replace("test_prints", "")) == (
        "so far\n",
        ValueError,
        False,
    )
    with pytest.raises(SystemExit):
        outcap.capture(sys.exit)()


def test_output_is_read_after_the_end():
    with outcap.capture() as c, pytest.raises(outcap.StructuredError, match="not ended"):
        str(c)


def test_captures_nest_and_then_everything_is_as_it_was(capsys):
    def state():
        streams = [sys.stdout, sys.stderr, sys.stdout.buffer, sys.__stdout__]
        return [(stream, dict(vars(stream))) for stream in streams], warnings.showwarning

    before = state()
    with outcap.capture(echo=True) as outer:
        print("a")
        with outcap.capture() as quiet:
            print("b")
        with outcap.capture(echo=True) as loud:
            print("c")
        with contextlib.redirect_stdout(io.StringIO()) as own:
            print("d")
            with outcap.capture() as within:
                print("e")
    assert [c.stdout for c in (outer, quiet, loud, within)] == ["a\nc\n", "b\n", "c\n", "e\n"]
    assert (own.getvalue(), capsys.readouterr().out, state()) == ("d\n", "a\nc\n", before)


@pytest.mark.parametrize("fd", [False, True])
def test_references_from_before_are_captured_and_those_kept_stay_good(fd, capfd):
    logger, early = logging.getLogger(f"early {fd}"), sys.stderr
    logger.addHandler(logging.StreamHandler())
    with outcap.capture(fd=fd) as c:
        early.write("held\n")
        logger.error("logged")
        kept, write = sys.stderr, sys.stderr.write
    kept.write("late\n")
    write("later\n")
    assert (c.stderr, capfd.readouterr().err) == ("held\nlogged\n", "late\nlater\n")


def test_the_streams_behave_as_streams():
    with outcap.capture() as c:
        assert sys.stdout.write("ab\ud83c") == 3 and sys.stdout.buffer.write(memoryview(b"c")) == 1
        sys.stdout.writelines(["d", "e"])
        assert not sys.stdout.isatty()
        for wrong in (lambda: sys.stdout.write(b""), lambda: sys.stdout.buffer.write("")):
            with pytest.raises(TypeError):
                wrong()
    assert c.stdout == "ab\ufffdcde"


def test_a_missing_stream_is_captured_too(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    with outcap.capture() as outer:
        with outcap.capture() as inner:
            print("a", flush=True)
        print("b")
    assert (inner.stdout, outer.stdout, sys.stdout) == ("a\n", "b\n", None)


def test_stderr_can_be_left_alone(capsys):
    with warnings.catch_warnings(record=True) as shown, outcap.capture(stderr=False) as c:
        for act in ("out", "err", "warn"):
            ACTS[act]()
    assert len(shown) == 1
    assert (str(c), capsys.readouterr()) == ("[stdout]\nhello\n", ("", "careful\n"))


def test_secrets_are_masked_in_the_echo(capsys):
    with outcap.capture(echo=True, secrets=["hunter2"]) as c:
        print("hun", "ter2 hunt", sep="", end="")
    assert c.stdout == capsys.readouterr().out == "*** hunt"


def test_threads_that_overlap_get_their_own_and_others_print_as_before(capsys):
    step, results = threading.Barrier(3), {}

    def work(name):
        with outcap.capture() as results[name]:
            step.wait()
            print(name, flush=True)
            step.wait()

    threads = [threading.Thread(target=work, args=(name,)) for name in "AB"]
    for thread in threads:
        thread.start()
    step.wait()
    print("outside")
    step.wait()
    for thread in threads:
        thread.join()
    assert {name: c.stdout for name, c in results.items()} == {"A": "A\n", "B": "B\n"}
    assert capsys.readouterr().out == "outside\n"


def test_200_captures_at_once_lose_and_misplace_nothing():
    @outcap.capture
    async def task(name):
        for line in range(10_000):
            print(f"{name} {line}")
            if line % 500 == 0:
                await asyncio.sleep(0)
        ACTS["warn"]()

    async def tasks(names):
        return await asyncio.gather(*map(task, names))

    with ThreadPoolExecutor(4) as pool:
        groups = pool.map(lambda n: asyncio.run(tasks(range(n, n + 50))), range(0, 200, 50))
    lines = "".join(f"@ {line}\n" for line in range(10_000))
    for name, c in enumerate(c for group in groups for c in group):
        assert c.stdout == lines.replace("@", str(name))


def test_each_capture_gets_a_warning_that_python_would_show_once():
    @outcap.capture
    async def task():
        await asyncio.sleep(0)
        ACTS["warn"]()

    async def main():
        return [*await asyncio.gather(task(), task()), await task()]

    expected = [{"type": "UserWarning", "message": "first"}]
    assert [c.warnings for c in asyncio.run(main())] == [expected] * 3


def test_descriptors_keep_their_order_with_prints_and_never_deadlock():
    with outcap.capture(fd=True) as c:
        print("one")
        os.system("echo two; echo err >&2")
        with outcap.capture(fd=True) as inner:
            ctypes.PyDLL(None).write(1, b"g" * 3_000_000, 3_000_000)
        os.write(1, b"three\n")
        print("four")
    assert (c.stdout, c.stderr) == ("one\ntwo\nthree\nfour\n", "err\n")
    assert inner.stdout == "g" * 3_000_000
    assert len(inner.fit(max_output_bytes=1024).to_json()) <= 1024


def test_an_overlap_of_descriptors_is_refused():
    codes = []

    def other():
        with pytest.raises(outcap.StructuredError) as caught, outcap.capture(fd=True):
            pass
        codes.append(caught.value.code)

    with outcap.capture(fd=True) as c:
        (thread := threading.Thread(target=other)).start()
        thread.join()
        os.write(1, b"mine")
    assert (codes, c.stdout) == (["CAPTURE_OVERLAP"], "mine")


def test_descriptors_end_where_they_started():
    before = os.listdir("/dev/fd")
    for _ in range(200):
        with outcap.capture(fd=True):
            os.write(1, b"x")
    assert len(os.listdir("/dev/fd")) <= len(before)


def test_tasks_that_share_one_context_manager_each_end_their_own_capture():
    shared = outcap.capture()

    async def task(name, turns):
        with shared as captured:
            for _ in range(turns):
                await asyncio.sleep(0)
            print(name)
        return captured.stdout

    async def both():
        return await asyncio.gather(task("first", 1), task("second", 3))

    assert asyncio.run(both()) == ["first\n", "second\n"]
