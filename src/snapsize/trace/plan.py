"""Decide which files to run, and with what knowledge of the wrappers that they can reach.

A byte search finds the files that name a matcher. Those that offer wrappers to others lead to their
importers, and so on until nothing is added. No other file is parsed, unless a value is needed from it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.job import Job
from snapsize.frameworks.runner import Framework, Shares
from snapsize.resolve.budget import TooLong
from snapsize.resolve.heat import ON_LOAD
from snapsize.resolve.modules import NO_LEADS, Leads
from snapsize.store import Store, Watched
from snapsize.trace.importers import Importers
from snapsize.trace.survey import sharing, survey
from snapsize.tree.protocol import Tree


class Offer(Struct, frozen=True, array_like=True):
    """How other files can reach an assertion through this one."""

    exports: tuple[str, ...] = ()
    published: tuple[str, ...] = ()
    registers: bool = False


class Plan:
    def __init__(
        self,
        tree: Tree,
        store: Store,
        framework: Framework[Any],
        sources: list[str],
        matchers: Mapping[str, str],
    ) -> None:
        self.tree = tree
        self.store = store
        self.framework = framework
        self.sources = sources
        self.matchers = dict(sorted(matchers.items()))
        surveys, self.commented = survey(tree, store, framework, sources, tuple(self.matchers))
        self.leads = {path: found.leads for path, found in surveys.items()}
        self.too_far: list[str] = []
        """Files at the limit on a chain of wrappers, whose own importers were not looked for."""
        self.registering: tuple[str, ...] = ()
        self._links: dict[str, dict[str, str]] = {}
        """For each file, the helpers that it imports, by specifier."""
        self._publishers: dict[str, list[str]] = {}
        self._offers: dict[str, Offer] = {}
        self._importers = Importers(tree, store, framework, sources)
        self._spread({path: found.shares for path, found in surveys.items()})

    def job(self, path: str) -> Job:
        leads: dict[str, Leads] = {}
        published: dict[str, tuple[str, ...]] = {}
        waiting = [path]
        while waiting:
            each = waiting.pop()
            if each in self.leads and each not in leads:
                leads[each] = self.leads[each]
                waiting += self._links.get(each, {}).values()
                for word in leads[each].words:
                    if word in self._publishers:
                        published[word] = tuple(self.framework.publishers_for(path, self._publishers[word]))
                        waiting += published[word]
        return Job(path, leads, published, self.matchers)

    def _spread(self, shares: dict[str, Shares]) -> None:
        changed = sorted(shares)
        for _ in range(limits.WRAPPER_DEPTH):
            unsure = [p for p in changed if p not in shares or (shares[p] == "no" and p in self._links)]
            shares |= sharing(self.tree, self.store, self.framework, unsure)
            imported = self._importers.of([path for path in changed if shares[path] == "if imported"])
            helpers = [path for path in changed if shares[path] == "yes" or imported.get(path)]
            jobs = [self.job(path) for path in helpers]
            offers = self.store.each(self.tree, "offer", jobs, self._offer, Offer, self.weight)
            fresh = {
                path: new for path, new in zip(helpers, offers, strict=True) if new != self._offers.get(path)
            }
            self._offers |= fresh
            changed = sorted({*self._follow_exports(fresh), *self._follow_published(fresh)})
            if not changed:
                break
        self.too_far = changed
        self.registering = tuple(sorted(path for path, offer in self._offers.items() if offer.registers))

    def weight(self, job: Job) -> int:
        return self.tree.size(job.path) + 3000 * len(job.leads)

    def _offer(self, files: Watched, job: Job) -> Offer:
        try:
            session = self.framework.load(files, job)
            exports, published = session.offered()
        except (Unreadable, TooLong, RecursionError):
            return Offer()
        exports = [*exports, *[ON_LOAD] * session.registers]
        return Offer(tuple(exports), tuple(published), session.registers)

    def _follow_exports(self, offers: dict[str, Offer]) -> Iterable[str]:
        helpers = [path for path, offer in offers.items() if offer.exports]
        for helper, importers in self._importers.of(helpers).items():
            for importer, specifier in importers:
                self._links.setdefault(importer, {})[specifier] = helper
                leads = self.leads.get(importer, NO_LEADS)
                imports = dict(leads.imports)
                imports[specifier] = tuple(sorted({*imports.get(specifier, ()), *offers[helper].exports}))
                self.leads[importer] = replace(leads, imports=tuple(sorted(imports.items())))
                if self.leads[importer] != leads:
                    yield importer

    def _follow_published(self, offers: dict[str, Offer]) -> Iterable[str]:
        fresh = set()
        for path, offer in offers.items():
            for name in offer.published:
                publishers = self._publishers.setdefault(name, [])
                if path not in publishers:
                    publishers[:] = sorted([*publishers, path])
                    fresh.add(name)
        if not fresh:
            return
        found = self.store.search(self.tree, self.sources, [name.encode() for name in sorted(fresh)])
        for name in sorted(fresh):
            for path in found[name.encode()]:
                leads = self.leads.get(path, NO_LEADS)
                if name not in leads.words and self.framework.publishers_for(path, self._publishers[name]):
                    self.leads[path] = replace(leads, words=tuple(sorted((*leads.words, name))))
                    yield path
