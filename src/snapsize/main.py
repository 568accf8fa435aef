"""The console entry: replay or run the command, write its answer, and leave.

An unchanged repeat is answered before the rest of snapsize is imported.
"""

import gc
import os
import sys

from snapsize.store.replay import Answer, Replay
from snapsize.tree.observed import LOADED_NS

_CANNOT_MEASURE = 2
_INTERRUPTED = 130


def main() -> None:
    # A scan ends before this many objects pile up, and a long watch still frees its cycles.
    gc.set_threshold(1_000_000, 2, 2)
    try:
        status = _answer(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _CANNOT_MEASURE
    except Exception as error:
        status = _CANNOT_MEASURE
        _report_crash(error)
    # Freeing every object one by one would take as long as a small scan.
    os._exit(status)


def _answer(arguments: list[str]) -> int:
    replay = Replay(arguments)
    if answer := replay.recall():
        return _write(answer)

    from snapsize import cli

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    outcome = cli.run(arguments, replay.observed)
    answer = (outcome.status, _encode(outcome.stdout), _encode(outcome.stderr))
    status = _write(answer)
    if outcome.store is not None and (evidence := outcome.store.evidence(LOADED_NS)):
        replay.keep(evidence, answer)
    return status


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _write(answer: Answer) -> int:
    status, stdout, stderr = answer
    for stream, content in ((sys.stdout, stdout), (sys.stderr, stderr)):
        if stream is None:
            continue
        try:
            stream.flush()
            left = memoryview(content)
            while left:
                left = left[os.write(stream.fileno(), left) :]
        except BrokenPipeError:
            # The reader has seen enough, and the verdict stands.
            continue
    return status


def _report_crash(error: Exception) -> None:
    if isinstance(error, OSError):
        message = f"snapsize: {error}"
    else:
        frame = error.__traceback__
        while frame is not None and frame.tb_next is not None:
            frame = frame.tb_next
        place = (
            f" at {os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}" if frame else ""
        )
        message = f"snapsize: internal error{place}: {type(error).__name__}: {error}"
    line = "".join(letter if letter.isprintable() else " " for letter in message)
    try:
        os.write(2, _encode(line + "\n"))
    except OSError:
        return
