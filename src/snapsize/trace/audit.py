"""A thorough run of one file, made only when something seems missing or unread, to see if that is proven."""

from __future__ import annotations

from functools import cache
from typing import Any, TypeGuard

from msgspec import Struct

from snapsize.errors import Unreadable
from snapsize.frameworks.address import Address, Pooled, Stored
from snapsize.frameworks.job import Job
from snapsize.frameworks.runner import Framework
from snapsize.model.recording import Location, Site
from snapsize.resolve import paths, text
from snapsize.resolve.budget import TooLong
from snapsize.resolve.pattern import Pattern
from snapsize.resolve.values import options
from snapsize.store import Watched
from snapsize.trace.blame import blame

Way = tuple[Location, tuple[Location, ...], str]


class Verdict(Struct, array_like=True):
    may_read: list[str]
    """Of the keys and files asked about, those that the file may read after all."""
    surely_runs: list[Way] = []


def way_of(site: Site) -> Way:
    return site.location, site.via, site.test


def _is_settled(address: Address) -> TypeGuard[Stored]:
    """What a path known only at run time may read has been weighed already."""
    return isinstance(address, Stored) and not text.has_run_time_hole(address.written)


def audit(files: Watched, framework: Framework[Any], job: Job) -> Verdict:
    assert job.audit is not None
    keys, wanted = job.audit.keys, job.audit.files
    try:
        sessions = framework.run(files, job)
        sources = [module.source for each in sessions for module in each.ev.loader.modules.values() if module]
        own = sources[0]
        if own.has_damage or own.broken:
            return Verdict([*keys, *wanted])
        sure = [
            way_of(assertion.site)
            for session in sessions
            for assertion in session.assertions
            if assertion.certain
            and assertion.site.test in job.audit.sites_in
            and session.proves_missing(assertion)
        ]
    except (Unreadable, TooLong, RecursionError):
        return Verdict([*keys, *wanted])
    blind = [option for session in sessions for spot in session.blind_spots for option in options(spot)]
    patterns = {text.starred(spot): Pattern(spot) for spot in blind}.values()
    may_read = {key for pattern in patterns for key in pattern.candidates(keys) if pattern.matches(key)}
    addresses = [(each.address, each.site) for session in sessions for each in session.assertions]
    may_read.update(
        blame(
            set(keys), ((k, site) for a, site in addresses if isinstance(a, Pooled) for k in options(a.key))
        )
    )
    stored = [(path, site) for a, site in addresses if _is_settled(a) for path in options(a.path)]
    named = blame({paths.absolute(path) for path in wanted}, stored)
    is_quoted = cache(lambda name: any(source.quotes(name) for source in sources))
    for path in wanted:
        # A file may also be read without a matcher, by code that names it or its folder.
        names = (*(name for name in path.split("/")[:-1] if "snapshot" in name), paths.name_of(path))
        if blind or paths.absolute(path) in named or any(map(is_quoted, names)):
            may_read.add(path)
    return Verdict(sorted(may_read), sure)
