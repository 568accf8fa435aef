import io
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from command_line import SNAPSIZE, cart

from snapsize.cli import progress


def on_a_terminal(folder, *arguments, **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    with subprocess.Popen([*SNAPSIZE, *arguments], cwd=folder, env=environment, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:
            while piece := screen.read(65536):
                shown += piece
    return shown


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, True), ({"NO_COLOR": "1"}, False), ({"NO_COLOR": ""}, True), ({"TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(tmp_path, variables, coloured):
    shown = on_a_terminal(cart(tmp_path), "scan", **variables)
    assert b"60 lines" in shown
    assert (b"\x1b[1;31merror:" in shown) == coloured


def test_a_closed_pipe_ends_quietly_with_the_verdict(tmp_path):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run([*SNAPSIZE, "scan"], cwd=cart(tmp_path), stdout=write_end, stderr=subprocess.PIPE)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (1, b"")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_progress_bar_waits_a_second_and_clears_itself(monkeypatch):
    now = 0.0
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with progress.ProgressBar() as bar:
        now = 0.99
        bar.update(1, 4)
        assert sys.stderr.getvalue() == ""
        now = 1.01
        bar.update(2, 4)
        assert "50%" in sys.stderr.getvalue()
        now = 2.0
        bar.update(3, 4)
        assert "75%" in sys.stderr.getvalue()
    assert "\x1b[?25h" in sys.stderr.getvalue(), "the cursor is back"
    assert sys.stderr.getvalue().endswith("\x1b[2K")
