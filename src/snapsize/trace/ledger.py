"""Merge what the files of a tree read. Nearly every recording has one reader, so that case is kept cheap."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from snapsize.model.inventory import Comment, Problem, Unseen
from snapsize.model.recording import Location, Recording, Site
from snapsize.trace.blame import distinct
from snapsize.trace.reading import Reading
from snapsize.trace.unit import Stray, Trace

Name = tuple[str, str | None, int, int]


class Ledger:
    def __init__(self) -> None:
        self.recordings: dict[Name, Recording] = {}
        self.problems: list[Problem] = []
        self.suspects: list[Problem] = []
        self.comments: list[Comment] = []
        self.unrecorded: list[Site] = []
        self.unseen: list[Unseen] = []
        self.unlocated: list[str] = []
        self.wild: list[Location] = []
        self.projects: set[tuple[str, str]] = set()
        self.readers: dict[str, list[str] | None] = {}
        """For each pool, the test files that could read it. None when that cannot be told."""
        self._merged: dict[Name, list[Site]] = {}
        self._strays: list[Stray] = []
        self._reached: set[Location] = set()

    def add(self, path: str, trace: Trace) -> None:
        self.add_reading(trace.reading, [path])
        self.unrecorded += trace.unrecorded
        self.comments += trace.comments
        self.unlocated += [path] * trace.unlocated
        self.projects.update(trace.projects)
        self._strays += trace.strays
        self._reached.update(trace.reached)

    def add_reading(self, reading: Reading, readers: list[str] | None) -> None:
        self.add_recordings(reading.recordings)
        self.problems += reading.problems
        self.suspects += reading.suspects
        self.wild += reading.wild
        for pool, provable in reading.pools.items():
            known = self.readers.get(pool, [])
            self.readers[pool] = (
                known + readers if provable and known is not None and readers is not None else None
            )

    def add_recordings(self, recordings: Iterable[Recording]) -> None:
        held = self.recordings
        for recording in recordings:
            name = (recording.path, recording.key, recording.line, recording.digest)
            first = held.setdefault(name, recording)
            if first is not recording and recording.sites:
                self._merged.setdefault(name, list(first.sites)).extend(recording.sites)

    def settle_strays(self) -> None:
        """Call once every file has been added."""
        with_pools = {reader for readers in self.readers.values() for reader in readers or ()}
        for stray in self._strays:
            if stray.site.entry not in self._reached:
                self.unrecorded.append(stray.site)
                self.add_reading(stray.reading, None)
                if stray.pooled and stray.site.test_file not in with_pools:
                    self.unseen.append(Unseen("uncalled", stray.site.test_file))

    def finished(self) -> list[Recording]:
        held = self.recordings
        for name, sites in self._merged.items():
            held[name] = replace(held[name], sites=tuple(distinct(sites)))
        return sorted(held.values(), key=lambda each: (each.path, each.line, each.digest))
