import io
import os
from collections.abc import Callable
from contextlib import redirect_stdout

import outcap
from timer import Job, main

LINE = "Compiling the module that handles requests for sessions"


def say(count: int) -> None:
    for _ in range(count):
        print(LINE)


def ours(count: str) -> Job:
    def work() -> outcap.Captured:
        with outcap.capture() as captured:
            say(int(count))
        return captured

    return work, lambda captured: captured.stdout == f"{LINE}\n" * int(count)


def redirect(count: str) -> Job:
    def work() -> io.StringIO:
        with redirect_stdout(io.StringIO()) as stream:
            say(int(count))
        return stream

    return work, lambda stream: stream.getvalue() == f"{LINE}\n" * int(count)


def writing(size: str, count: str, capture: Callable[[Callable[[], None]], str]) -> Job:
    block = f"{LINE:59}\n".encode() * (int(size) // 60)

    def write() -> None:
        for _ in range(int(count)):
            os.write(1, block)

    return lambda: capture(write), lambda text: text.encode() == block * int(count)


def descriptors(size: str, count: str) -> Job:
    return writing(size, count, lambda write: outcap.capture(write, fd=True)().stdout)


def wurlitzer(size: str, count: str) -> Job:
    from wurlitzer import pipes  # type: ignore[import-untyped]

    def capture(write: Callable[[], None]) -> str:
        with pipes(stdout := io.StringIO(), io.StringIO()):
            write()
        return stdout.getvalue()

    return writing(size, count, capture)


main({"ours": ours, "redirect": redirect, "descriptors": descriptors, "wurlitzer": wurlitzer})
