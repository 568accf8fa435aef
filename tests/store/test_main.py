import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from trees import repository, settle, write

import snapsize
from snapsize.store import folder

# Stands in for the command line, which a replay must not even import.
COMMAND = """
import sys
from types import SimpleNamespace

def run(arguments, observed):
    from snapsize.store import Store, code
    code.LOADED_NS = 2**63
    with Store(".", observed=observed) as store:
        text = store.working_tree().read("a", 99).decode()
    exec(arguments[0])
    return SimpleNamespace(status=1, stdout=text, stderr="", store=store)
"""
ENTRY = """
import os, sys, snapsize
snapsize.__path__.insert(0, sys.argv.pop(1))
before = set(sys.modules)
from snapsize.main import main
leave = os._exit
def report(status):
    with open(snapsize.__path__[0] + "/imported", "w") as file:
        file.write(" ".join(set(sys.modules) - before))
    leave(status)
os._exit = report
main()
"""


@pytest.fixture
def main(tmp_path):
    root = repository(tmp_path / "root", {"a": "café ✓\n"})
    command = write(tmp_path / "command", {"cli.py": COMMAND})
    settle()

    def main(statement="pass", stdout=subprocess.PIPE):
        done = subprocess.run(
            [sys.executable, "-c", ENTRY, command, statement],
            cwd=root,
            env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"},
            stdout=stdout,
            stderr=subprocess.PIPE,
            check=False,
        )
        return done.returncode, done.stdout, done.stderr

    return main


def test_a_repeat_is_answered_before_anything_heavy_is_imported(main, tmp_path):
    def imported():
        return set((tmp_path / "command/imported").read_text().split())

    assert main() == (1, "café ✓\n".encode(), b"")
    assert "snapsize.cli" in imported()
    assert main() == (1, "café ✓\n".encode(), b"")
    assert imported().isdisjoint({"snapsize.cli", "re", "typing", "msgspec", "argparse", "subprocess"})
    write(tmp_path / "root", {"a": "edited"})
    assert main() == (1, b"edited", b"")


def test_a_closed_pipe_is_quiet_and_keeps_the_verdict(main):
    reading, writing = os.pipe()
    os.close(reading)
    assert main(stdout=writing) == (1, None, b"")
    os.close(writing)


def test_ctrl_c_is_quiet(main):
    assert main("import signal; signal.default_int_handler(2, None)") == (130, b"", b"")


def test_a_crash_is_one_line_and_exit_2(main):
    status, stdout, stderr = main("raise ValueError('two\\nlines')")
    assert (status, stdout) == (2, b"")
    assert re.fullmatch(rb"snapsize: internal error.*ValueError: two lines\n", stderr)


def test_a_replay_is_keyed_by_every_variable_that_the_code_reads():
    sources = "".join(path.read_text() for path in Path(snapsize.__file__).parent.rglob("*.py"))
    names = set(re.findall(r'(?:environ\.get\(|environ\[|getenv\()"(\w+)"', sources))
    assert "NO_COLOR" in names
    assert [name for name in names if not name.startswith(folder._VARIABLES)] == []


def test_a_real_scan_gives_the_same_bytes_cold_warm_and_replayed(tmp_path):
    source = 'import { expect, test } from "vitest"\ntest("a", () => expect(1).toMatchFileSnapshot("a.txt"))'
    root = repository(tmp_path, {"a.test.js": source, "a.txt": "line\n"})

    def scan(*options):
        command = [sys.executable, "-m", "snapsize", "scan", *options]
        done = subprocess.run(command, cwd=root, capture_output=True, check=False)
        return done.returncode, done.stdout, done.stderr

    for change, status in [({}, 0), ({"a.txt": "line\n" * 51}, 1), ({"snapsize.toml": "max-lines = 51"}, 0)]:
        write(root, change)
        settle()
        uncached = scan("--no-cache")
        assert uncached[0] == status
        assert scan() == scan() == uncached
