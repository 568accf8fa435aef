"""Report a recording as missing or as an orphan only once a thorough run has left no doubt."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from snapsize.frameworks.job import Audit
from snapsize.model.inventory import Comment, Problem
from snapsize.model.recording import Location, Recording
from snapsize.trace.audit import Verdict, way_of

Unread = tuple[Recording, Sequence[str]]
"""A recording with no site, and every test file that could read it."""


def questions(unread: list[Unread], suspects: list[Problem]) -> dict[str, Audit]:
    keys: dict[str, set[str]] = {}
    files: dict[str, set[str]] = {}
    tests: dict[str, set[str]] = {}
    for recording, owners in unread:
        for owner in owners:
            (files if recording.key is None else keys).setdefault(owner, set()).add(
                recording.key or recording.path
            )
    for suspect in suspects:
        if suspect.site is not None:
            tests.setdefault(suspect.site.test_file, set()).add(suspect.site.test)
    return {
        path: Audit(*(tuple(sorted(asked.get(path, ()))) for asked in (keys, files, tests)))
        for path in sorted({*keys, *files, *tests})
    }


def proven(
    unread: list[Unread], suspects: list[Problem], ask: Callable[[dict[str, Audit]], dict[str, Verdict]]
) -> list[Problem]:
    verdicts = ask(questions(unread, suspects))
    may_read = {path: set(verdict.may_read) for path, verdict in verdicts.items()}
    sure = {path: set(verdict.surely_runs) for path, verdict in verdicts.items()}
    problems = [
        each for each in suspects if each.site and way_of(each.site) in sure.get(each.site.test_file, ())
    ]
    for recording, owners in unread:
        name = recording.key or recording.path
        if all(owner in may_read and name not in may_read[owner] for owner in owners):
            problems.append(_orphan(recording, owners))
    return problems


def _orphan(recording: Recording, owners: Sequence[str]) -> Problem:
    if recording.key is None:
        message = "no assertion reads this file"
    elif owners:
        message = f'no assertion in {owners[0]} reads "{recording.key}"'
    else:
        message = f'no assertion reads "{recording.key}": its test file is gone'
    return Problem("orphan", Location(recording.path, recording.line), message, recording=recording)


def has_wild_reader(places: list[Location], comments: list[Comment]) -> bool:
    """Whether some assertion could read any file. A `reads` comment says that it does not."""
    spans = [(c.location.path, c.first_line, c.last_line) for c in comments if c.text.startswith("reads")]
    return any(
        not any(place.path == path and first <= place.line <= last for path, first, last in spans)
        for place in places
    )
