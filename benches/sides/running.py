import os
import re
import subprocess
import tempfile

import outcap
from timer import Job, main


def ours(path: str = "") -> Job:
    if not path:
        return lambda: outcap.run(["true"]), lambda reply: reply["status"]["success"]
    return lambda: outcap.run(["cat", path]), lambda reply: reply["file_ref"]["size_bytes"]


def peer(path: str = "") -> Job:
    if not path:
        return lambda: subprocess.run(
            ["true"], capture_output=True
        ), lambda done: not done.returncode
    escapes = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
    os.mkdir(store := os.environ["OUTCAP_DIR"])

    def work() -> str:
        text = escapes.sub("", subprocess.run(["cat", path], capture_output=True, text=True).stdout)
        with tempfile.NamedTemporaryFile("w", dir=store, delete=False) as file:
            file.write(text)
        return text

    return work, lambda text: text and "\x1b" not in text


main({"ours": ours, "peer": peer})
