"""Run one file, and measure what it reads. The result is what the cache keeps."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.address import Assertion, Pooled, Stored
from snapsize.frameworks.job import Job
from snapsize.frameworks.runner import Framework, Runner
from snapsize.frameworks.session import Session
from snapsize.model.inventory import Comment, Problem
from snapsize.model.recording import Location, Site
from snapsize.resolve import text
from snapsize.resolve.budget import TooLong
from snapsize.resolve.modules import NO_LEADS, parsed
from snapsize.store import Watched
from snapsize.syntax.source import Source
from snapsize.trace.blame import distinct
from snapsize.trace.leftovers import is_derived_pool
from snapsize.trace.reading import Reader, Reading, unreadable


class Stray(Struct, array_like=True):
    """An assertion that no test in its own file reaches. It counts unless another file's test does."""

    site: Site
    reading: Reading
    pooled: bool


class Trace(Struct, array_like=True):
    reading: Reading
    unrecorded: list[Site] = []
    """Sites that are not among those of its recordings."""
    strays: list[Stray] = []
    reached: list[Location] = []
    """Assertions, and calls on the way to them, that its tests reach in other files."""
    projects: list[tuple[str, str]] = []
    """Each runner that asserted, and the folder of its project."""
    comments: list[Comment] = []
    unlocated: bool = False
    """An assertion that seems sure to run has no recording to show for it."""


def trace(files: Watched, framework: Framework[Any], job: Job) -> Trace:
    source = parsed(files, framework.language, job.path)
    if isinstance(source, Unreadable):
        return _given_up(Location(job.path, source.line), "the file cannot be read", source.cause)
    try:
        sessions = framework.run(files, job)
        if any(map(_may_fold_further, sessions)):
            sessions = framework.run(files, replace(job, frugal=False))
    except RecursionError:
        # Newer interpreters cap the stack below what the limit on nesting needs.
        cause = f"it is past the limit of {limits.NESTING_DEPTH:,} levels of nesting"
        result = _given_up(Location(job.path), "its assertions cannot be followed", cause)
    except TooLong:
        cause = f"it is past the limit of {limits.STEPS_PER_FILE:,} steps for one file"
        result = _given_up(Location(job.path), "its assertions cannot be followed", cause)
    else:
        result = _measured(files, framework.runners, job, sessions)
    damage = _damage(job, source)
    damaged = {problem.location for problem in damage}
    result.reading.problems = damage + [
        each for each in result.reading.problems if each.location not in damaged
    ]
    result.reading.wild += [problem.location for problem in damage]
    if b"snapsize:" in source.data:
        result.comments = [
            Comment(Location(job.path, *source.place(at)), text, first, last)
            for at, text, first, last in source.directives()
        ]
    return result


def _may_fold_further(session: Session) -> bool:
    addresses = (each.address for each in session.assertions)
    written = (each.written for each in addresses if isinstance(each, (Pooled, Stored)))
    return session.ev.budget.was_frugal and any(map(text.has_run_time_hole, written))


def _given_up(place: Location, what: str, cause: str) -> Trace:
    return Trace(Reading(problems=[unreadable(place, what, cause)], wild=[place]))


def _damage(job: Job, source: Source) -> list[Problem]:
    words = job.leads.get(job.path, NO_LEADS).words
    if source.broken is not None and job.path in job.leads:
        line, cause = source.broken
        return [unreadable(Location(job.path, line), "the file does not parse", cause)]
    return [
        Problem(
            "unmeasurable",
            Location(job.path, *source.place(at)),
            f"`{word}` is in source that does not parse",
            word,
        )
        for word in (words if source.has_damage else ())
        for at in source.occurrences(word)
        if source.use_at(at, len(word)) == "damaged" and source.looks_used(at, len(word))
    ]


def _names_a_file(assertion: Assertion) -> bool:
    return isinstance(assertion.address, Stored) and assertion.address.written != ""


def _measured(files: Watched, runners: Sequence[Runner], job: Job, sessions: list[Session]) -> Trace:
    def reader() -> Reader:
        return Reader(
            files,
            job.path,
            lambda header: any(session.owns(header) for session in sessions),
            partial(is_derived_pool, files, runners),
        )

    found = [assertion for session in sessions for assertion in session.assertions]
    reached = {place for each in found if not each.stray for place in (each.site.location, *each.site.via)}
    strays: dict[Site, list[Assertion]] = {}
    kept = []
    for assertion in found:
        if not assertion.stray:
            kept.append(assertion)
        elif assertion.site.entry not in reached:
            strays.setdefault(assertion.site, []).append(assertion)
    result = Trace(Reading())
    is_helper = all(assertion.stray for assertion in found) and not any(
        session.has_tests for session in sessions
    )
    for site, assertions in strays.items():
        pooled = isinstance(assertions[0].address, Pooled)
        if pooled:
            # Whoever else reaches it, it may also account for entries in this file's own pool.
            kept += assertions
        reading = Reading() if pooled else reader().read(assertions)
        if is_helper and not (reading.recordings or reading.problems) and _names_a_file(assertions[0]):
            message = "no test was seen to call this, and the path depends on the test that does"
            reading.problems.append(
                Problem("unmeasurable", site.entry, message, "caller", site, run_time_path=True)
            )
            reading.wild.append(site.entry)
        result.strays.append(Stray(site, reading, pooled))
    result.reading = reader().read(kept)
    for session in sessions:
        result.reading.problems += session.problems
        result.reading.wild += [problem.location for problem in session.problems]
        names = {assertion.site.runner for assertion in session.assertions if not assertion.stray}
        result.projects += [(runner, session.project_folder(runner)) for runner in sorted(names)]
    recorded = {
        (site.location, site.via) for recording in result.reading.recordings for site in recording.sites
    }
    sites = [
        each.site for each in kept if not each.stray and (each.site.location, each.site.via) not in recorded
    ]
    result.unrecorded = distinct(sites)
    unrecorded = set(sites)
    result.unlocated = any(each.certain and each.site in unrecorded for each in kept) if sites else False
    result.reached = sorted(place for place in reached if place.path != job.path)
    return result
