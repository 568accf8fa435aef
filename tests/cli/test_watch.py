import re
import signal
import subprocess
import sys
import threading

import pytest
from command_line import SNAPSIZE, cart, pool, suite, write
from consumers import shipped_json

MARKERS = shipped_json("vscode/tasks.json")["tasks"][1]["problemMatcher"]["background"]


@pytest.fixture
def watcher(tmp_path):
    command = [*SNAPSIZE, "scan", "--watch", "--format", "json", "--output", "report.json"]
    with subprocess.Popen(
        command,
        cwd=cart(tmp_path),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell that starts the tests in the background leaves Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        guard = threading.Timer(60, process.kill)
        guard.start()
        yield process
        guard.cancel()
        process.kill()


def next_pass(watcher):
    """Delimited by the patterns of the shipped editor task."""
    assert re.match(MARKERS["beginsPattern"], watcher.stdout.readline())
    shown = ""
    while not re.match(MARKERS["endsPattern"], line := watcher.stdout.readline()):
        assert line, "the watch ended"
        shown += line
    return shown


def wait_for(watcher, text):
    while text not in next_pass(watcher):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_cannot_be_watched_is_refused_by_name(tmp_path, watcher):
    next_pass(watcher)
    cart(tmp_path, large=5)
    wait_for(watcher, "Passed")
    write(tmp_path, {"caf\udce9.txt": ""})
    assert watcher.wait() == 2
    assert re.search(r"cannot watch for changes: .*caf", watcher.stdout.read())


def test_watch_follows_edits_new_folders_and_bad_settings_until_ctrl_c(tmp_path, watcher):
    assert "Failed: 1 error" in next_pass(watcher)
    cart(tmp_path, large=5)
    wait_for(watcher, "Passed: 0 errors")

    write(
        tmp_path,
        {"new/deep/a.test.js": suite("a"), "new/deep/__snapshots__/a.test.js.snap": pool({"a 1": 70})},
    )
    wait_for(watcher, "new/deep/a.test.js:4:17: error: 70 lines")
    write(tmp_path, {"new/deep/__snapshots__/a.test.js.snap": pool({"a 1": 71})})
    wait_for(watcher, "71 lines")

    write(tmp_path, {"snapsize.toml": "max-line = 80\n"})
    wait_for(watcher, "max-line")
    write(tmp_path, {"snapsize.toml": "max-lines = 80\n"})
    wait_for(watcher, "Passed: 0 errors")
    assert '"verdict": "pass"' in (tmp_path / "report.json").read_text()

    (tmp_path / "tests").rename(tmp_path.with_name(f"{tmp_path.name}-moved"))
    for large in (90, 91):
        cart(tmp_path, large=large)
        wait_for(watcher, f"{large} lines")

    watcher.send_signal(signal.SIGINT)
    assert watcher.wait() == 130
    assert "KeyboardInterrupt" not in watcher.stdout.read()
