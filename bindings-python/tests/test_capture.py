import asyncio
import contextlib
import contextvars
import datetime
import io
import json
import logging
import os
import select
import signal
import subprocess
import sys
import threading
import time

import outcap
import outcap.logging
import pytest
from outcap import Capture


@pytest.fixture
def out():
    return Capture(suppress_console=True)


def start(code, **keywords):
    code = f"import os, sys, outcap\nout = outcap.Capture()\n{code}"
    keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **keywords}
    return subprocess.Popen([sys.executable, "-c", code], encoding="utf-8", **keywords)


def code_of(call):
    with pytest.raises(outcap.StructuredError) as raised:
        call()
    return raised.value.code


def test_settings_decide_only_what_is_shown(capsys, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    out = Capture()
    out.info("one")
    out.debug("two")
    out.configure(json=True, quiet=True)
    out.warn("three")
    out.error(KeyError("four"))
    shown = capsys.readouterr()
    assert (shown.out, json.loads(shown.err)["errorType"]) == ("ℹ️ one\n", "KeyError")
    assert out.render() == "ℹ️ one\n🐞 two\n⚠️ three\n❌ KeyError: 'four'\n"
    assert out.verbosity == "quiet"


def test_mistakes_are_structured_errors(out):
    assert code_of(lambda: Capture(supress_console=True)) == "UNKNOWN_OPTION"
    assert code_of(lambda: out.render("xml")) == "INVALID_OUTPUT_FORMAT"
    assert code_of(lambda: out.render(command="none")) == "UNKNOWN_COMMAND"
    assert code_of(lambda: out.read_section("none")) == "UNKNOWN_SECTION"
    assert code_of(lambda: out.section("A").log("a", time="noon")) == "INVALID_OPTION"
    assert code_of(lambda: outcap.execute_command("a", None)) == "INVALID_ARGUMENT"


def test_a_thousand_tasks_never_mix(out):
    async def work(n):
        with out.command("job") as job:
            for step in range(3):
                await asyncio.sleep(0)
                out.raw(f"{n}.{step}")
            with out.command("child"):
                await asyncio.to_thread(out.raw, f"{n}.child") if n < 9 else out.raw(f"{n}.child")
        return job

    async def main():
        return await asyncio.gather(*map(work, range(1000)))

    for n, job in enumerate(asyncio.run(main())):
        assert job.render().split() == [f"{n}.{step}" for step in (0, 1, 2, "child")]
        assert json.loads(job.render("grouped"))["children"][0]["output"]["raw"] == [f"{n}.child"]
        job.release()
    assert out.render() == ""


def test_threads_keep_their_commands_and_can_join_one(out):
    def work(name):
        with shared, out.command(name):
            for _ in range(5000):
                out.raw(name)
            out.render()

    shared = out.command("all")
    threads = [threading.Thread(target=work, args=name) for name in "abcd"]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert all(out.render(command=name) == f"{name}\n" * 5000 for name in "abcd")
    assert len(shared.render()) == 40_000


def test_a_section_is_followed_with_a_cursor(out):
    build = out.section("BUILD", description="Compiler output")
    noon = datetime.datetime(2024, 5, 1, 12, 30, 45)
    build.log("0%", key="progress", time=noon)
    build.error("no\x1b[31m main", source="WASM", time=noon.timestamp())
    first = build.read()
    assert first["text"] == "12:30:45 [BUILD   ] 0%\n12:30:45 [WASM    ] no main\n"
    build.log("100%", key="progress", time=noon)
    assert out.read_section("BUILD", cursor=first["cursor"])["text"] == "12:30:45 [BUILD   ] 100%\n"
    assert out.sections() == [{"title": "BUILD", "description": "Compiler output"}]


def test_fit_finds_a_declared_error_among_lookalikes(out):
    for n in range(5000):
        out.info(f"error handler {n} failed: fatal exception\nsecond line")
        if n == 2500:
            out.error("the widget is purple")
    reply = out.fit(max_output_bytes=1024)
    assert "the widget is purple" in reply["digest"]
    assert outcap.read(reply["file_ref"]["id"], all=True) == out.render()


def test_fit_can_filter_what_was_said(out):
    out.raw('[{"id": 1}]')
    assert out.fit(jq_filter=".[0].id")["data"] == [1]


def test_execute_command_takes_what_older_captures_say(capsys):
    out = Capture(secrets=["hunter2"])
    log = out.section("LOG")

    def command():
        out.configure(debug=True)
        out.info("key hunter2")
        log.log("kept twice")
        with out.command("step"):
            out.warn("careful")
            raise ValueError("bad hunter2")

    result = outcap.execute_command("deploy", command)
    error = {"code": "VALUE_ERROR", "message": "bad ***", "type": "ValueError"}
    assert (result["success"], result["error"]) == (False, error)
    assert (result["data"]["info"], result["data"]["data"]) == (
        ["key ***"],
        {"LOG": ["kept twice"]},
    )
    assert result["data"]["children"][0]["output"]["warning"] == ["careful"]
    assert (out.render()[9:], out.verbosity) == ("[LOG     ] kept twice\n", "normal")
    assert capsys.readouterr() == ("", "")


def test_execute_command_passes_a_capture_and_knows_exit_codes():
    result = outcap.execute_command("a", lambda out: out.success("ok"), output_format="markdown")
    assert result == {"success": True, "data": "## Success\n\n✅ ok"}
    assert outcap.execute_command("a", lambda: sys.exit(0))["success"]
    assert outcap.execute_command("a", lambda: sys.exit(2))["error"]["type"] == "SystemExit"


def test_async_calls_of_one_name_do_not_mix(out):
    async def command(n):
        await asyncio.sleep(0)
        out.info(n)

    async def main():
        calls = (outcap.aexecute_command("same", lambda n=n: command(n)) for n in range(200))
        return await asyncio.gather(*calls)

    assert [result["data"]["info"] for result in asyncio.run(main())] == [[n] for n in range(200)]
    assert code_of(lambda: outcap.execute_command("a", main)) == "INVALID_ARGUMENT"


def test_an_async_call_takes_a_plain_function():
    result = asyncio.run(outcap.aexecute_command("a", lambda own: own.info("hi")))
    assert (result["success"], result["data"]["info"]) == (True, ["hi"])


def test_late_events_go_where_they_would_have_gone_without_the_call(out, capsys):
    left = []

    def leave(own):
        context = contextvars.copy_context()
        left.append(lambda: context.run(lambda: (out.raw("a hunter2"), own.raw("b hunter2"))))

    outcap.execute_command("first", leave, secrets=["hunter2"])
    assert outcap.execute_command("second", lambda: left.pop()())["data"]["raw"] == []
    assert (out.render(), capsys.readouterr().out) == ("a ***\n", "b ***\n")

    def outer():
        outcap.execute_command("inner", leave)
        left.pop()()

    assert outcap.execute_command("outer", outer)["data"]["raw"] == ["a ***", "b ***"]


def test_the_own_capture_of_a_call_keeps_its_events_amid_another():
    def first(own):
        second = lambda: outcap.execute_command("second", lambda: own.info("mine"))
        assert contextvars.Context().run(second)["data"]["info"] == []

    result = outcap.execute_command("first", first)
    assert (result["success"], result["data"]["info"]) == (True, ["mine"])


def test_the_logging_handler_keeps_severity(out):
    logger = logging.getLogger("handler test")
    logger.setLevel(1)
    logger.addHandler(outcap.logging.Handler(out))
    with out.command("job") as job:
        for level in (5, logging.DEBUG, logging.INFO, logging.WARNING, logging.CRITICAL):
            logger.log(level, "at %d", level)
        logger.error("broke", exc_info=KeyError("k"))
    grouped = json.loads(job.render("grouped"))
    assert [grouped[kind] for kind in ("debug", "info", "warning", "error")] == [
        *(["at 5", "at 10"], ["at 20"], ["at 30"]),
        [
            {"message": "at 50", "type": "Error"},
            {"message": "broke\nKeyError: 'k'", "type": "KeyError"},
        ],
    ]


def test_a_stream_that_is_closed_or_cannot_encode_raises_nothing():
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    with contextlib.redirect_stdout(stream):
        Capture().raw("é")
        assert stream.buffer.getvalue() == b"\\xe9\n"
        stream.close()
        Capture().raw("more")


def test_output_keeps_its_order_behind_a_slow_pipe_and_at_a_hard_exit():
    code = "for n in range(30000): (print, out.raw, out.raw)[n % 3](n)\nos._exit(0)"
    child = start(code)
    select.select([child.stdout], [], [])
    time.sleep(0.2)
    assert child.communicate()[0].split() == [str(n) for n in range(30000)]


@pytest.mark.parametrize("blocking", [True, False])
def test_long_lines_of_several_threads_stay_whole(blocking):
    code = f"""
import threading
os.set_blocking(1, {blocking})
for letter in "abcd":
    threading.Thread(target=lambda line: [out.raw(line) for _ in range(10)], args=[letter * 200_000]).start()
"""
    lines = start(code).communicate()[0].splitlines()
    assert [(len(line), len(set(line))) for line in lines] == [(200_000, 1)] * 40


@pytest.mark.parametrize("size", [10, 10_000_000])
def test_an_interrupt_ends_the_wait_for_a_full_pipe(size):
    code = f"""
import signal
signal.signal(signal.SIGINT, lambda *_: os._exit(7))
while True: out.raw("x" * {size})
"""
    with start(code) as child:
        select.select([child.stdout], [], [])
        deadline = time.monotonic() + 60
        while child.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
            child.send_signal(signal.SIGINT)
        child.kill()
    assert child.returncode == 7


def test_a_child_forked_while_another_thread_renders_can_speak():
    code = """
import signal, threading
out.configure(suppress_console=True)
for _ in range(100_000): out.info("some words")
def render():
    while True: out.render("json")
threading.Thread(target=render, daemon=True).start()
for _ in range(10):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        out.info("child")
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
os._exit(0)
"""
    assert start(code).wait() == 0


def test_a_closed_pipe_is_quiet():
    child = start("for n in range(200000): out.info(n)")
    child.stdout.readline()
    child.stdout.close()
    assert (child.stderr.read(), child.wait()) == ("", 0)


def test_colour_follows_the_terminal_and_the_environment():
    def shown(**variables):
        primary, secondary = os.openpty()
        start(
            "out.success('a')", stdout=secondary, env={"TERM": "xterm", **variables}
        ).communicate()
        text = os.read(primary, 100).decode()
        os.close(primary), os.close(secondary)
        return text

    assert (shown(), shown(NO_COLOR="1")) == ("\x1b[32m✅ a\x1b[39m\r\n", "✅ a\r\n")
    assert (
        start("out.success('a')", env={"FORCE_COLOR": "1"}).communicate()[0].startswith("\x1b[32m")
    )


def test_a_forked_child_and_its_parent_keep_their_own_spilled_logs():
    code = """
out.configure(suppress_console=True)
def say(word):
    for _ in range(6000): out.raw(word * 1000)
say("a")
child = os.fork()
word = "p" if child else "c"
say(word)
if child: assert os.waitpid(child, 0)[1] == 0
assert out.render() == "".join(f"{w * 1000}\\n" * 6000 for w in ("a", word))
"""
    child = start(code)
    assert (child.communicate()[1], child.returncode) == ("", 0)


def test_the_log_stays_in_memory_when_no_temp_file_can_be_made():
    code = """
out.configure(suppress_console=True)
for _ in range(9000): out.raw("x" * 999)
print(len(out.render()))
"""
    assert start(code, env={"TMPDIR": "/nonexistent"}).communicate() == ("9000000\n", "")


def test_every_view_of_a_command(out):
    with out.command("build") as build:
        out.warn("a *b*\nc")
        with out.command("link"):
            out.raw("```")
            out.table([{"name": "x|y"}, {"n": 2}])
        out.data("size", 3)
    rows = [{"name": "x|y"}, {"n": 2}]
    events = [
        {"type": "warning", "message": "a *b*\nc"},
        {"type": "raw", "content": "```", "command": "link"},
        {"type": "table", "data": rows, "options": {"header": False}, "command": "link"},
        {"type": "data", "name": "size", "value": 3},
    ]
    assert json.loads(build.render("json")) == events
    assert [json.loads(line) for line in build.render("JSONL").splitlines()] == events
    assert build.render("yaml") == outcap.format(events, "yaml")
    assert build.render() == "⚠️ a *b*\nc\n```\nname  n\nx|y\n      2\nsize: 3\n"
    assert build.render("markdown").split("\n\n") == [
        "⚠️ a \\*b\\*<br>c",
        "````\n```\n````",
        "| name | n |\n| --- | --- |\n| x\\|y |\n|  | 2 |",
        "**size**",
        "```json\n3\n```\n",
    ]
    simple = json.loads(build.render("simple"))
    assert [item["type"] for item in simple] == ["warning", "section", "table", "raw"]


def test_iterators_give_their_items_and_a_table_takes_its_header_apart():
    out = outcap.Capture(suppress_console=True)
    out.info("outside")
    with out.command("show"):
        out.list(letter for letter in "ab")
        out.table(["NAME", "N"], zip("a", [1], strict=True))
        out.section("T", map(str.upper, "x"))
    assert out.render("text", "show") == "- a\n- b\nNAME  N\na     1\nT:\nX\n\n"
