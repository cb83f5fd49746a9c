"""Capture as a guest in processes of their own."""

import os
import subprocess
import sys

import pytest


def printed(script, *arguments):
    """The stdout and stderr of a script, which must exit by itself with code 0."""
    prelude = "import ctypes, os, sys, outcap\nlibc = ctypes.CDLL(None)\n"
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    argv = [sys.executable, "-c", prelude + script, *arguments]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=60, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


def test_buffers_are_flushed_at_both_edges():
    script = """
print("python ", end=""); libc.printf(b"early ")
with outcap.capture(fd=True) as c:
    libc.printf(b"inside")
print(repr(c.stdout))
"""
    assert printed(script) == ("python early 'inside'\n", "")


def test_text_that_waits_in_the_stream_is_not_taken_by_a_flush():
    script = """
print("early")
with outcap.capture() as c:
    print("inside", flush=True)
print(repr(c.stdout))
"""
    assert printed(script) == ("early\n'inside\\n'\n", "")


def test_a_stream_that_the_code_wraps_around_stdout_is_captured():
    script = """
import io
with outcap.capture() as c:
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")
    print("inside")
print(repr(c.stdout))
"""
    assert printed(script) == ("'inside\\n'\n", "")


def test_the_echo_of_descriptors_is_shown_once():
    script = """
with outcap.capture(fd=True, echo=True) as c:
    print("a"); os.system("echo b; echo c >&2"); __import__("warnings").warn("d")
assert (c.stdout, c.stderr) == ("a\\nb\\n", "c\\n")
"""
    stdout, stderr = printed(script)
    assert (stdout, stderr) == ("a\nb\n", "c\nWARNING: d\n")


def test_a_child_that_outlasts_the_capture_prints_as_it_would_have():
    script = """
import subprocess, time
with outcap.capture(fd=True) as c:
    child = subprocess.Popen(["sh", "-c", "read go; echo late"], stdin=subprocess.PIPE)
child.communicate(b"\\n")
while len(os.listdir("/dev/fd")) > 4:
    time.sleep(0.01)
assert c.is_empty
"""
    assert printed(script) == ("late\n", "")


@pytest.mark.parametrize("fd", ["", "fd"])
def test_a_forked_child_captures_and_exits(fd):
    script = """
fd = bool(sys.argv[1])
id = outcap.fit("stored\\n" * 9000)["file_ref"]["id"]
with outcap.capture(fd=fd) as c:
    print("p" * 2_000_000)
    if (child := os.fork()) == 0:
        with outcap.capture(fd=fd) as own:
            print("own")
        print(repr(own.stdout), flush=True)
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0
assert outcap.read(id, all=True) == "stored\\n" * 9000
print(c.stdout.replace("p" * 2_000_000, "parent"), end="")
"""
    expected = "parent\n'own\\n'\n" if fd else "'own\\n'\nparent\n"
    assert printed(script, fd) == (expected, "")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method, tmp_path):
    (program := tmp_path / "program.py").write_text("""
import multiprocessing, os, sys, outcap

def work(number):
    with outcap.capture(fd=True) as c:
        os.write(1, b"%d" % number)
    os.write(1, b".")
    return c.stdout

if __name__ == "__main__":
    with outcap.capture(fd=True) as c, multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        results = pool.map(work, range(6))
    print(*results, c.stdout)
""")
    done = subprocess.run([sys.executable, program, method], capture_output=True, timeout=60)
    assert done.stdout == b"0 1 2 3 4 5 ......\n"


def test_an_interrupt_leaves_the_descriptors_as_they_were():
    script = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with outcap.capture(fd=True) as c:
        os.system("echo so far")
        signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    os.write(1, f"{c.stdout}{type(c.error).__name__}".encode())
"""
    assert printed(script) == ("so far\nKeyboardInterrupt", "")


@pytest.mark.parametrize("where", ["start", "capture"])
def test_only_the_protocol_reaches_a_protected_stdout(where):
    script = """
if sys.argv[1] == "start":
    print("early")
    protocol = outcap.protect_stdout()
else:
    with outcap.capture(fd=True):
        protocol = outcap.protect_stdout()
    print("early")
assert protocol is outcap.protect_stdout() and not os.get_inheritable(protocol.fileno())
def stray():
    print("hi"); os.write(1, b"raw\\n"); os.system("echo kid"); protocol.write("{}\\n")
stray()
assert outcap.capture(stray)().stdout == "hi\\n"
assert outcap.capture(stray, fd=True)().stdout == "hi\\nraw\\nkid\\n"
libc.printf(b"c")
"""
    assert printed(script, where) == ("{}\n" * 3, "early\nhi\nraw\nkid\nraw\nkid\nc")


def test_what_a_capture_of_messages_shows_is_captured():
    script = """
with outcap.capture() as c:
    outcap.Capture().info("said")
print("said" in c.stdout)
"""
    assert printed(script) == ("True\n", "")


def test_memory_is_flat():
    script = """
import resource
def peak(blocks):
    with outcap.capture() as c:
        for _ in range(blocks):
            print("some words on a line\\n" * 5000)
    assert c.fit()["file_ref"]["line_count"] == blocks * 5001 + 1
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
small = peak(100)
assert peak(1000) < small * 1.5
"""
    assert printed(script) == ("", "")


def test_a_full_disk_keeps_the_start_and_the_end():
    script = """
import resource, signal
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_FSIZE, (2_500_000, 2_500_000))
with outcap.capture() as c:
    for block in range(100):
        print(f"{block}\\n" * 50_000, end="")
assert c.stdout.startswith("0\\n") and c.stdout.endswith("\\n99\\n") and "not kept" in c.stdout
print(c.fit()["total_lines"])
"""
    assert printed(script) == ("5000001\n", "")
