"""The cache of one project, for one run."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Self, TypeVar

from msgspec import Raw, Struct, msgpack
from xxhash import xxh3_128_digest

from snapsize.errors import CannotMeasure
from snapsize.store import folder, workers
from snapsize.store.code import Code
from snapsize.store.encoding import packed
from snapsize.store.search import Search
from snapsize.store.tables import Table, Tables
from snapsize.store.watched import Watched
from snapsize.tree.census import Census
from snapsize.tree.observed import Observed, Signature
from snapsize.tree.protocol import Tree
from snapsize.tree.working import Memory, WorkingTree

__all__ = ["Store", "Watched"]

Task = TypeVar("Task")
Result = TypeVar("Result")

VARIANTS = 4
"""Results kept for one task: enough for the working tree, a base and a switch of branches."""


class _Entry(Struct, array_like=True, gc=False):
    facts: Raw
    result: Raw


class _Reply(Struct, array_like=True):
    """A worker's results, and what it found out on the way."""

    results: dict[int, Raw]
    groups: dict[int, Raw]
    digests: Memory
    signatures: dict[bytes, Signature]
    repeatable: bool


class Store:
    def __init__(
        self,
        root: str,
        *,
        enabled: bool = True,
        jobs: int | None = None,
        progress: Callable[[int, int], None] | None = None,
        observed: Observed | None = None,
    ) -> None:
        self.root = root
        self._enabled = enabled
        self._jobs = jobs
        self._progress = progress
        self._observed = observed or Observed()
        self._working: WorkingTree | None = None
        self._watched: dict[Tree, Watched] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._working is not None:
            self._working.close()
        if failure is None:
            self._save()

    def working_tree(self) -> WorkingTree:
        if self._working is None:
            # If git is needed it starts first, and lists the files while the results are being read.
            self._working = WorkingTree(self.root, self._observed, self._earlier_census())
            self._working.memory = self._digests.rows
        return self._working

    def depends_on(self, path: str) -> None:
        """Note a file or folder that the run reads or looks for without asking a tree."""
        self._observed.watch(path)

    def evidence(self, since_ns: int) -> Observed | None:
        """Signatures that stand for all that the run saw, or None. The moment is before its first read."""
        if not self._enabled or self._working is None:
            return None
        try:
            self._observed.watch(self.root)
            self._observed.merge(self._code.observed.signatures, self._code.observed.repeatable)
            self._working.observe_listing()
        except (CannotMeasure, OSError):
            # The answer is already out, and only its replay is lost.
            return None
        return self._observed if self._observed.is_proof(since_ns) else None

    def search(self, tree: Tree, paths: Sequence[str], words: Sequence[bytes]) -> dict[bytes, list[str]]:
        """For each word, the paths that contain it, in the order given."""
        return self._search.find(tree, paths, words) if words else {}

    def unreadable(self, tree: Tree, paths: Sequence[str]) -> dict[str, str]:
        for path, digest in zip(paths, tree.known_digests(paths), strict=True):
            if digest is None:
                tree.digest(path)
        late = {path: cause for (owner, path), cause in self._search.refused.items() if owner is tree}
        faults = {**late, **tree.faults}
        return {path: faults[path] for path in paths if path in faults} if faults else {}

    def remember(self, key: object, result_type: type[Result], compute: Callable[[], Result]) -> Result:
        table = self._tables.table("remembered", dict[bytes, Raw])
        name = xxh3_128_digest(msgpack.encode(key))
        encoded = table.get(name)
        if encoded is None:
            encoded = Raw(msgpack.encode(compute()))
            table.put(name, encoded)
        return msgpack.decode(encoded, type=result_type)

    def each(
        self,
        tree: Tree,
        kind: str,
        tasks: Sequence[Task],
        compute: Callable[[Watched, Task], Result],
        result_type: type[Result],
        weight: Callable[[Task], int],
    ) -> list[Result]:
        """A result for each task. It may depend on the task and on what it asks the tree, and no more."""
        table = self._tables.table(f"each {kind}", dict[bytes, list[_Entry]])
        if tree not in self._watched:
            self._watched[tree] = Watched(tree, self._groups)
        watched = self._watched[tree]
        keys = [xxh3_128_digest(msgpack.encode(task)) for task in tasks]
        results: dict[bytes, Raw] = {}
        missing: dict[bytes, Task] = {}
        for key, task in zip(keys, tasks, strict=True):
            for entry in table.get(key) or ():
                if watched.holds(entry.facts):
                    results[key] = entry.result
                    break
            else:
                missing[key] = task
        if missing:
            pending = list(missing.values())
            weights = list(map(weight, pending))

            def run(number: int) -> _Entry:
                watched.make_room(weights[number])
                result, facts = watched.record(lambda files: compute(files, pending[number]))
                return _Entry(Raw(facts), packed(result))

            # A fork cannot collect the output of its parent's git.
            _ = tree.paths
            entries = self._compute(run, _Entry, weights, watched.new_groups)
            for key, entry in zip(missing, entries, strict=True):
                results[key] = entry.result
                table.put(key, [entry, *table.rows.get(key, ())][:VARIANTS])
            while watched.new_groups:
                self._groups.put(*watched.new_groups.popitem())
        # Fresh results are decoded too, so that they cannot differ from cached ones.
        decode = msgpack.Decoder(result_type).decode
        return [decode(results[key]) for key in keys]

    def _compute(
        self,
        run: Callable[[int], Result],
        result_type: type[Result],
        weights: list[int],
        groups: dict[int, Raw] | None = None,
    ) -> list[Result]:
        """A result for each weight, from as many processes as pay. What forks add to `groups` is kept."""
        entries: dict[int, Result] = {}
        groups = {} if groups is None else groups
        batches = workers.batches(weights)
        observed = self._observed
        learned = {} if self._working is None else self._working.learned
        known_digests, known_signatures = len(learned), len(observed.signatures)

        def work_here(tickets: Iterator[int]) -> None:
            for ticket in tickets:
                if self._progress is not None:
                    self._progress(sum(map(len, batches[:ticket])), len(weights))
                entries.update({number: run(number) for number in batches[ticket]})

        def work_in_fork(tickets: Iterator[int]) -> bytes:
            numbers = (number for ticket in tickets for number in batches[ticket])
            own = {number: Raw(msgpack.encode(run(number))) for number in numbers}
            digests = dict(islice(learned.items(), known_digests, None))
            signatures = dict(islice(observed.signatures.items(), known_signatures, None))
            return msgpack.encode(_Reply(own, groups, digests, signatures, observed.repeatable))

        if forks := workers.worker_count(weights, self._jobs) - 1:
            decode = msgpack.Decoder(result_type).decode
            for encoded in workers.share(len(batches), forks, work_here, work_in_fork):
                reply = msgpack.decode(encoded, type=_Reply)
                entries |= {number: decode(result) for number, result in reply.results.items()}
                groups |= reply.groups
                learned |= reply.digests
                observed.merge(reply.signatures, reply.repeatable)
        work_here(ticket for ticket, batch in enumerate(batches) if batch[0] not in entries)
        if self._progress is not None:
            self._progress(len(weights), len(weights))
        return [entries[number] for number in range(len(weights))]

    def _earlier_census(self) -> Census | None:
        content = folder.load(*self._census_file) if self._enabled else None
        return None if content is None else msgpack.decode(content, type=Census)

    def _save(self) -> None:
        if not self._enabled or not self._code.is_unchanged():
            return
        # Git may fail, or name a folder that is not UTF-8. The next run then takes its own census.
        with suppress(CannotMeasure, OSError, UnicodeEncodeError):
            if self._working is not None and (census := self._working.new_census()):
                folder.save(*self._census_file, msgpack.encode(census))
        if self._working is not None and self._working.learned:
            self._digests.rows |= self._working.learned
            self._digests.used.update(self._working.paths, self._working.learned)
            self._digests.changed = True
        self._search.tidy()
        self._tables.save()

    @cached_property
    def _code(self) -> Code:
        return Code()

    @cached_property
    def _census_file(self) -> tuple[str, bytes]:
        path = folder.location(os.fsencode(os.path.realpath(self.root)), ".census")
        return path, self._code.stamp + folder.surroundings()

    @cached_property
    def _tables(self) -> Tables:
        return Tables(os.path.realpath(self.root), self._code.stamp if self._enabled else None)

    @cached_property
    def _search(self) -> Search:
        return Search(self._tables, self._compute)

    @property
    def _digests(self) -> Table[str, tuple[Signature, int]]:
        return self._tables.table("digests", Memory)

    @property
    def _groups(self) -> Table[int, Raw]:
        return self._tables.table("groups", dict[int, Raw])
