import asyncio
import enum
import gc
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import outcap
import pytest


def test_arguments_may_be_paths_or_bytes_and_input_any_bytes(tmp_path):
    argv = (Path("/bin/sh"), b"-c", 'od -An -tx1; echo "$A ${HOME-none} $PWD"')
    env = {**os.environ, "A": "b", "HOME": None}
    reply = outcap.run(argv, input=b"\0\xff", env=env, cwd=tmp_path)
    assert reply["data"]["stdout"].split() == ["00", "ff", "b", "none", str(tmp_path.resolve())]
    assert outcap.run(["true"], env=os.environ)["status"]["success"]


def test_a_variable_that_is_not_utf8_reaches_the_command_as_it_is():
    env = {"A": os.fsdecode(b"caf\xe9")}
    reply = outcap.run(["sh", "-c", 'printf "$A" | od -An -tx1'], env=env)
    assert reply["data"]["stdout"].split() == ["63", "61", "66", "e9"]


@pytest.mark.parametrize("secret", [os.fsdecode(b"caf\xe9\xb0-token"), "pw\udcc3\udca9-token"])
def test_a_secret_that_is_not_utf8_is_masked(secret):
    argv = ["sh", "-c", 'echo "$T and $0 are set for this command"', secret]
    reply = outcap.run(argv, env={"T": secret}, secrets=[secret])
    assert reply["data"]["stdout"] == "*** and *** are set for this command\n"


def test_a_variable_may_be_a_member_of_an_enum():
    mode = enum.Enum("Mode", {"FAST": "fast"}).FAST
    assert outcap.run(["printenv", "A"], env={"A": mode})["data"]["stdout"] == "fast\n"


@pytest.mark.skipif(sys.platform == "darwin", reason="its file names are UTF-8")
def test_a_command_runs_in_a_folder_whose_name_is_not_utf8(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    outcap.run(["touch", "here"], cwd=folder)
    assert (folder / "here").exists()


@pytest.mark.parametrize(
    ("argv", "options", "code"),
    [
        (["true"], {"env": {"A": "\ud800"}}, "INVALID_OPTION"),
        ("echo hi", {}, "INVALID_ARGUMENT"),
        (b"ls", {}, "INVALID_ARGUMENT"),
        ([], {}, "INVALID_ARGUMENT"),
        (["echo", 1], {}, "INVALID_ARGUMENT"),
        (["cat"], {"input": 1}, "INVALID_OPTION"),
        (["true"], {"exit_code": 1}, "INVALID_OPTION"),
        (["true"], {"timeout": 1}, "UNKNOWN_OPTION"),
    ],
)
def test_a_wrong_call_is_a_structured_error(argv, options, code):
    with pytest.raises(outcap.StructuredError) as caught:
        outcap.run(argv, **options)
    assert caught.value.code == code


def test_an_interrupt_ends_the_command_and_carries_the_reply():
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            outcap.run(["sh", "-c", "echo so far; sleep 0.1; kill -USR1 $PPID; sleep 60"])
    finally:
        signal.signal(signal.SIGUSR1, before)
    reply = caught.value.reply
    assert (reply["status"]["cancelled"], reply["data"]["stdout"]) == (True, "so far\n")


def test_a_cancelled_task_ends_the_command_and_carries_the_reply(tmp_path):
    async def work():
        try:
            await outcap.arun(["sh", "-c", "echo so far; touch ready; sleep 60"], cwd=tmp_path)
        except asyncio.CancelledError as error:
            return error.reply

    async def main():
        task = asyncio.create_task(work())
        while not (tmp_path / "ready").exists():
            await asyncio.sleep(0.01)
        task.cancel()
        return await task

    reply = asyncio.run(main())
    assert (reply["status"]["signal"], reply["data"]["stdout"]) == ("SIGTERM", "so far\n")


def test_many_commands_run_at_once_and_late_cancels_leave_nothing(tmp_path):
    async def main():
        script = "touch $0; until [ -e 39 ]; do sleep 0.05; done; echo $0"
        runs = [outcap.arun(["sh", "-c", script, str(n)], cwd=tmp_path) for n in range(40)]
        assert [int(reply["data"]["stdout"]) for reply in await asyncio.gather(*runs)] == [
            *range(40)
        ]
        races = [asyncio.wait_for(outcap.arun(["sleep", "0.05"]), n / 1000) for n in range(100)]
        for result in await asyncio.gather(*races, return_exceptions=True):
            assert isinstance(result, asyncio.TimeoutError) or result["status"]["success"]

    def descriptors():
        return len(os.listdir("/dev/fd"))

    before = descriptors()
    asyncio.run(main())
    for thread in threading.enumerate():
        if thread.name == "outcap-run":
            thread.join()
    gc.collect()
    assert descriptors() <= before


def test_other_threads_run_meanwhile(tmp_path):
    threading.Timer(0.05, (tmp_path / "go").touch).start()
    script = "until [ -e go ]; do sleep 0.01; done"
    assert outcap.run(["sh", "-c", script], cwd=tmp_path, timeout_ms=20_000)["status"]["success"]


def python(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)


def test_echo_mirrors_each_stream_after_what_python_printed():
    done = python(
        "import outcap; print(0); outcap.run(['sh','-c','echo 1; echo 2 >&2'], echo=True)"
    )
    assert (done.stdout, done.stderr) == (b"0\n1\n", b"2\n")


def test_a_host_that_ignores_sigchld_never_gets_a_false_success():
    done = python(
        "import outcap, signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
        "status = outcap.run(['sh', '-c', 'sleep 0.2; exit 3'])['status']\n"
        "print(status['success'], status['exit_code'])"
    )
    assert done.stdout in (b"False 3\n", b"False None\n")


def test_a_host_without_standard_streams():
    done = python(
        "import outcap, os; os.closerange(0, 3)\n"
        "data = outcap.run(['sh', '-c', 'cat; echo e >&2'], input='i')['data']\n"
        "os._exit(data != {'stdout': 'i', 'stderr': 'e\\n'})"
    )
    assert done.returncode == 0
