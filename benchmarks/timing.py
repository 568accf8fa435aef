"""Run commands in turn, and measure their wall time and peak memory."""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

_PATIENCE_SECONDS = 180

_DROPPED_VARIABLES = (
    # These would send git to another repository, or a report into the job that runs the benchmark.
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "GITHUB_STEP_SUMMARY",
    # An editable install would be compiled anew in every run, which no installed copy is.
    "PYTHONDONTWRITEBYTECODE",
)

# A child's peak starts at its parent's, so the parent has to be a process that holds nothing.
_WEIGH = """\
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_PEAK_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Failure(Exception):
    """A command gave no answer or a wrong one, so its time means nothing."""


class Command(NamedTuple):
    words: Sequence[str]
    folder: Path
    cache: Path | None = None
    statuses: tuple[int, ...] = (0, 1)


class Trial(NamedTuple):
    command: Command
    prepare: Callable[[], object] | None = None


class Result(NamedTuple):
    seconds: float
    megabytes: float


def interleave(trials: Mapping[str, Trial], runs: int) -> dict[str, Result]:
    """Medians over rounds of every trial, so that a busy moment falls on all alike.

    An untimed first round measures memory and fills the system's file cache.
    """
    peaks = {name: _peak_megabytes(_prepared(trial)) for name, trial in trials.items()}
    rounds = [{name: run(_prepared(trial)) for name, trial in trials.items()} for _ in range(runs)]
    return {name: Result(statistics.median(one[name] for one in rounds), peaks[name]) for name in trials}


def run(command: Command, stdout: IO[bytes] | int = subprocess.DEVNULL) -> float:
    """The seconds that the command took."""
    with tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        with started(command, stdout, stderr) as process:
            status = process.wait()
            seconds = time.perf_counter() - start
        if seconds >= _PATIENCE_SECONDS:
            raise Failure(f"no answer in {_PATIENCE_SECONDS} s from {_describe(command)}")
        if status not in command.statuses:
            stderr.seek(0)
            said = stderr.read().decode(errors="replace").strip()[-400:]
            raise Failure(f"exit {status} from {_describe(command)}: {said}")
    return seconds


def output(command: Command) -> str:
    with tempfile.TemporaryFile() as stdout:
        run(command, stdout)
        stdout.seek(0)
        return stdout.read().decode(errors="surrogateescape")


@contextmanager
def started(
    command: Command, stdout: IO[bytes] | int, stderr: IO[bytes] | int
) -> Iterator[subprocess.Popen[bytes]]:
    """The running command. It and its workers end with the block, or when patience runs out."""
    variables = {name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES}
    if command.cache:
        variables["XDG_CACHE_HOME"] = str(command.cache)
    try:
        process = subprocess.Popen(
            command.words,
            cwd=command.folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            process_group=0,
        )
    except OSError as error:
        raise Failure(f"cannot start {_describe(command)}: {error.strerror}") from error

    def stop() -> None:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    # `wait(timeout)` polls, which would round every time up.
    timer = threading.Timer(_PATIENCE_SECONDS, stop)
    timer.start()
    with process:
        try:
            yield process
        finally:
            timer.cancel()
            stop()


def _prepared(trial: Trial) -> Command:
    if trial.prepare:
        trial.prepare()
    return trial.command


def _peak_megabytes(command: Command) -> float:
    """The largest resident size of any one of the command's processes."""
    weighed = command._replace(words=[sys.executable, "-S", "-c", _WEIGH, *command.words])
    if not (peak := output(weighed)):
        raise Failure(f"cannot start {_describe(command)}")
    return int(peak) * _PEAK_UNIT_BYTES / 1e6


def _describe(command: Command) -> str:
    words = command.words[command.words.index(_WEIGH) + 1 :] if _WEIGH in command.words else command.words
    return f"`{' '.join(words)}` in {command.folder.name}"
