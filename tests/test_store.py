"""The store under real processes: permissions, limits, kills and crowds."""

import json
import os
import random
import resource
import stat
import subprocess
import threading
import time
from pathlib import Path

import outcap
import pytest
from support import OUTCAP, cli, cli_json, numbered

LOG = (numbered(20_000) + "error: symbol missing\n" + numbered(20_000)).encode()


@pytest.fixture
def default_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("OUTCAP_DIR")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return tmp_path / f"outcap-{os.geteuid()}"


def test_the_default_folder_is_private_whatever_the_umask(default_folder):
    path = Path(cli_json("fit", input=LOG, umask=0)["file_ref"]["path"])
    assert path.parent == default_folder
    assert [stat.S_IMODE(p.stat().st_mode) for p in (path.parent, path)] == [0o700, 0o600]


@pytest.mark.parametrize("trap", ["link", "owner"])
def test_a_default_folder_that_is_not_ours_is_not_used(default_folder, tmp_path, trap):
    if trap == "link":
        (tmp_path / "elsewhere").mkdir()
        default_folder.symlink_to(tmp_path / "elsewhere")
    elif os.geteuid() == 0:
        default_folder.mkdir()
        os.chown(default_folder, 12345, 12345)
    else:
        pytest.skip("only root can give a folder away")
    id = cli_json("fit", input=LOG)["file_ref"]["id"]
    assert cli("read", id, "--all").stdout == LOG
    assert not list(default_folder.iterdir())


@pytest.mark.parametrize(
    "limit", [(resource.RLIMIT_FSIZE, 50_000), (resource.RLIMIT_NOFILE, 4)], ids=["disk", "files"]
)
def test_when_nothing_can_be_stored_the_digest_still_arrives(store, limit):
    def restrict():
        resource.setrlimit(limit[0], (limit[1], limit[1]))

    reply = cli_json("fit", "--exit-code", 1, input=LOG, preexec_fn=restrict)
    assert (reply["mode"], reply["error"]["code"]) == ("digest", "STORE_UNAVAILABLE")
    assert reply["status"]["exit_code"] == 1
    assert "error: symbol missing" in reply["digest"]
    assert not list(store.iterdir())


def test_killed_writers_lose_no_returned_reference_and_leave_nothing(store, tmp_path):
    raw = b"\x1b[1m" + LOG * 4
    (source := tmp_path / "input").write_bytes(raw)
    rng, returned, faults, stop = random.Random(1), [], [], threading.Event()

    def clean_and_read():
        while not stop.wait(0.002):
            try:
                outcap.cleanup(max_age_days=1)
                assert all(outcap.read(id, raw=True) == raw for id in returned[-1:])
            except Exception as fault:  # noqa: BLE001
                faults.append(fault)

    argv = [OUTCAP, "fit", source, "-o", "json"]
    start = time.monotonic()
    subprocess.run(argv, stdout=subprocess.DEVNULL, check=True)
    life = time.monotonic() - start
    (thread := threading.Thread(target=clean_and_read)).start()
    for batch in range(50):
        writers = [subprocess.Popen(argv, stdout=subprocess.PIPE) for _ in range(4)]
        for writer in writers[: 3 if batch == 0 else 4]:
            time.sleep(rng.random() * life)
            writer.kill()
        printed = [writer.communicate()[0] for writer in writers]
        returned += [json.loads(line)["file_ref"]["id"] for line in printed if line]
    stop.set()
    thread.join()

    assert returned and not faults
    assert all(outcap.read(id, raw=True) == raw for id in returned)
    outcap.cleanup(max_age_days=1)
    assert {path.stat().st_size for path in store.glob("*.log")} == {len(LOG) * 4}
    outcap.cleanup(max_age_days=0)
    assert [path.name for path in store.iterdir()] == [".outcap-usage"]


def test_a_forked_child_leaves_the_files_of_its_parent(store):
    id = outcap.fit(LOG)["file_ref"]["id"]
    if (child := os.fork()) == 0:
        os._exit(outcap.fit(LOG * 4)["file_ref"]["id"] == id)
    assert os.waitpid(child, 0)[1] == 0
    assert outcap.read(id, raw=True) == LOG


def test_a_reader_that_leaves_early_is_no_failure():
    id = cli_json("fit", input=LOG * 4)["file_ref"]["id"]
    script = 'set -o pipefail; "$0" read "$1" --all | head -n 2'
    done = subprocess.run(["bash", "-c", script, OUTCAP, id], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"line 1\nline 2\n", b"")


def test_the_text_form_names_a_command_that_works(tmp_path):
    text = cli("fit", "--dir", tmp_path / "it's here", input=LOG).stdout.decode()
    command = text.splitlines()[-1].split(" or ")[-1].replace("--line N", "--line 20001")
    env = {**os.environ, "PATH": f"{OUTCAP.parent}:{os.environ['PATH']}"}
    assert subprocess.check_output(command, shell=True, env=env).startswith(b"error: symbol")
