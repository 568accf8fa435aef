"""Decide which files to run, and with what knowledge of the wrappers that they can reach.

A byte search finds the files that name a matcher. Those that offer wrappers to others lead to their
importers, and so on until nothing is added. No other file is parsed, unless a value is needed from it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.job import Job
from snapsize.frameworks.runner import Framework, Survey
from snapsize.resolve import paths
from snapsize.resolve.budget import TooLong
from snapsize.resolve.heat import ON_LOAD
from snapsize.resolve.modules import NO_LEADS, Leads
from snapsize.store import Store, Watched
from snapsize.syntax.excerpts import surroundings
from snapsize.tree.protocol import Tree

DIRECTIVE = "snapsize"
_SHARED_NEEDLE = "naps"
"""In both "snapshot" and "snapsize", so one pass over the source serves both."""
_REACH = 48


class Offer(Struct, frozen=True, array_like=True):
    """How other files can reach an assertion through this one."""

    exports: tuple[str, ...] = ()
    published: tuple[str, ...] = ()
    registers: bool = False


def needles_for(words: Iterable[str]) -> list[bytes]:
    return sorted({(_SHARED_NEEDLE if _SHARED_NEEDLE in word else word).encode() for word in words})


def words_in(chunks: Iterable[bytes], needles: Sequence[bytes], vocabulary: Iterable[str]) -> list[str]:
    """Only the surroundings of each needle are searched for whole words."""
    near: set[bytes] = set()
    tail = b""
    for chunk in chunks:
        data = tail + chunk
        near.update(surroundings(data, needles, _REACH))
        tail = data[-2 * _REACH :]
    found = b" ".join(near).decode(errors="replace")
    return sorted(
        word for word in vocabulary if word in found and re.search(rf"{word}(?<![\w$]{word})\b", found)
    )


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
        self.leads: dict[str, Leads] = {}
        self.commented: list[str] = []
        self.registering: tuple[str, ...] = ()
        self._links: dict[str, dict[str, str]] = {}
        """For each file, the helpers that it imports, by specifier."""
        self._publishers: dict[str, list[str]] = {}
        self._offers: dict[str, Offer] = {}
        self._importers: dict[str, list[tuple[str, str]]] = {}
        self._spread(self._survey())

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

    def _containing(self, words: Sequence[bytes]) -> list[str]:
        found = self.store.search(self.tree, self.sources, words)
        return sorted({path for hits in found.values() for path in hits})

    def _survey(self) -> dict[str, Survey]:
        framework = self.framework
        needles = needles_for([*framework.needles, *self.matchers, DIRECTIVE])

        def survey(files: Watched, task: tuple[str, tuple[str, ...]]) -> tuple[Survey, bool]:
            path, configured = task
            try:
                words = words_in(files.chunks(path), needles, {*framework.vocabulary, *configured, DIRECTIVE})
                matchers = [word for word in words if word != DIRECTIVE]
                data = _opening(files, path) if matchers else b""
            except Unreadable:
                return Survey(NO_LEADS), False
            return framework.survey(files, path, data, matchers) if matchers else Survey(
                NO_LEADS
            ), DIRECTIVE in words

        hits = self._containing(needles)
        tasks = [(path, tuple(self.matchers)) for path in hits]
        results = self.store.each(self.tree, "survey", tasks, survey, tuple[Survey, bool], _light)
        self.commented = [path for path, (_, commented) in zip(hits, results, strict=True) if commented]
        surveys = {
            path: found for path, (found, _) in zip(hits, results, strict=True) if found.leads != NO_LEADS
        }
        self.leads = {path: found.leads for path, found in surveys.items()}
        return surveys

    def _spread(self, surveys: dict[str, Survey]) -> None:
        shares = {path: found.shares for path, found in surveys.items()}
        changed = sorted(surveys)
        while changed:
            shares |= self._shares(
                [path for path in changed if shares.get(path, "no") == "no" and path in self._links]
            )
            shares |= self._shares([path for path in changed if path not in shares])
            self._find_importers([path for path in changed if shares[path] == "if imported"])
            helpers = [p for p in changed if shares[p] == "yes" or (shares[p] != "no" and self._importers[p])]
            jobs = [self.job(path) for path in helpers]
            offers = self.store.each(self.tree, "offer", jobs, self._offer, Offer, self.weight)
            fresh = {
                path: new for path, new in zip(helpers, offers, strict=True) if new != self._offers.get(path)
            }
            self._offers |= fresh
            changed = sorted({*self._follow_exports(fresh), *self._follow_published(fresh)})
        self.registering = tuple(sorted(path for path, offer in self._offers.items() if offer.registers))

    def _shares(self, found: list[str]) -> dict[str, Any]:
        def shares(files: Watched, path: str) -> str:
            try:
                return self.framework.shares(path, _opening(files, path))
            except Unreadable:
                return "no"

        return dict(zip(found, self.store.each(self.tree, "shares", found, shares, str, _light), strict=True))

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
        self._find_importers(helpers)
        for helper in helpers:
            for importer, specifier in self._importers[helper]:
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
        found = self.store.search(self.tree, self.sources, [name.encode() for name in sorted(fresh)])
        for name in sorted(fresh):
            for path in found[name.encode()]:
                leads = self.leads.get(path, NO_LEADS)
                if name not in leads.words and self.framework.publishers_for(path, self._publishers[name]):
                    self.leads[path] = replace(leads, words=tuple(sorted((*leads.words, name))))
                    yield path

    def _find_importers(self, helpers: list[str]) -> None:
        language = self.framework.language
        helpers = [path for path in helpers if path not in self._importers]
        if not helpers:
            return

        def words_for(files: Watched, path: str) -> list[str]:
            return language.import_words(files, path)

        def imports_of(files: Watched, task: tuple[str, tuple[str, ...]]) -> list[tuple[str, str]]:
            path, words = task
            try:
                written = sorted(set(language.specifiers_near(files.read(path, limits.SOURCE_BYTES), words)))
            except Unreadable:
                return []
            likely = [
                each
                for each in written
                if each.endswith((".", "./"))
                or any(word.strip("'\".").rpartition(" ")[2] in each for word in words)
            ]
            return [(each, target) for each in likely if (target := language.locate(files, path, each))]

        words = self.store.each(self.tree, "import words", helpers, words_for, list[str], _light)
        wanted: dict[str, set[str]] = {}
        distinct = sorted({word for listed in words for word in listed})
        found = self.store.search(self.tree, self.sources, [word.encode() for word in distinct])
        for word in distinct:
            for path in found[word.encode()]:
                wanted.setdefault(path, set()).add(word)
        known = set(self.sources)
        for helper in helpers:
            self._importers[helper] = []
            if paths.name_of(helper).startswith(language.folder_module):
                # Files below a folder can import it without naming it.
                for path in known.intersection(self.tree.under(paths.folder_of(helper))):
                    wanted.setdefault(path, set())
        tasks = [(path, tuple(sorted(wanted[path]))) for path in sorted(wanted)]
        results = self.store.each(self.tree, "imports", tasks, imports_of, list[tuple[str, str]], _light)
        sought = set(helpers)
        for (path, _), imported in zip(tasks, results, strict=True):
            for specifier, target in imported:
                if target in sought and target != path and specifier not in self.framework.packages:
                    self._importers[target].append((path, specifier))


def _opening(files: Watched, path: str) -> bytes:
    """All of a file that is within the limit on source, and the start of any other."""
    try:
        return files.read(path, limits.SOURCE_BYTES)
    except Unreadable:
        return next(files.chunks(path), b"")


def _light(task: object) -> int:
    return 300
