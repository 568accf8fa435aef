"""`snapsize scan --watch`: scan again on every change, between fixed lines that an editor can wait for."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

import watchfiles

from snapsize.cli.outcome import Outcome, refusal
from snapsize.errors import CannotMeasure
from snapsize.gate import Run
from snapsize.model.finding import Report

START_LINE = "snapsize: scan started"
END_LINE = "snapsize: scan finished, watching for changes"

_QUIET_MS = 15
_BURST_MS = 200
_WAKE_MS = 200


def watch(measure: Callable[[], Run], deliver: Callable[[Run], Outcome]) -> NoReturn:
    """Only the first scan's refusal ends the watch: a later one may come from a half-made edit."""
    run = measure()
    shown: Report | str = run.report
    _show(deliver(run))
    while True:
        folders = _folders(run)
        for changed in _changes(folders):
            try:
                run = measure()
                # Writing a log or a report inside the tree is a change too, and must not start a loop.
                if run.report != shown or not changed.isdisjoint(_files_of(run.report)):
                    shown = run.report
                    _show(deliver(run))
            except CannotMeasure as error:
                if shown != str(error):
                    shown = str(error)
                    _show(refusal(error))
            # A scan leaves cycles behind, and now nobody is waiting.
            gc.collect()
            # A folder that was deleted and made again has lost its watch.
            if _folders(run) != folders or not changed.isdisjoint(folders):
                break


def _show(outcome: Outcome) -> None:
    for stream, content in (
        (sys.stdout, f"{START_LINE}\n{outcome.stdout}"),
        (sys.stderr, outcome.stderr),
        (sys.stdout, f"{END_LINE}\n"),
    ):
        stream.write(content)
        stream.flush()


def _changes(folders: set[str]) -> Iterator[set[str]]:
    """Each batch of changed paths. The first may be empty: it stands for what changed before the watch."""
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=_QUIET_MS,
        debounce=_BURST_MS,
        rust_timeout=_WAKE_MS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    try:
        for number, batch in enumerate(batches):
            if batch or number == 0:
                yield {path for _, path in batch}
    except FileNotFoundError:
        yield set()
    except (OSError, RuntimeError) as error:
        # Such as the system's limit on watches, or a file name that is not UTF-8.
        raise CannotMeasure(f"cannot watch for changes: {error}") from error


def _files_of(report: Report) -> set[str]:
    paths = {recording.path for recording in report.recordings}
    paths.update(path for site in report.sites for path in (site.test_file, site.location.path))
    return {os.path.join(report.root, path) for path in paths}


def _folders(run: Run) -> set[str]:
    """Where a listed file is, or could next appear. A recursive watch would take in all of node_modules."""
    listed = {""}
    for path in run.store.working_tree().paths:
        while (path := path.rpartition("/")[0]) not in listed:
            listed.add(path)
    root = run.report.root
    holding = {os.path.join(root, folder) if folder else root for folder in listed}
    return set(_with_empty_subfolders(holding))


def _with_empty_subfolders(holding: set[str]) -> Iterator[str]:
    waiting = list(holding)
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        yield folder
        subfolders = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
        if folder in holding or len(subfolders) == len(entries):
            waiting += [path for path in subfolders if path not in holding]
