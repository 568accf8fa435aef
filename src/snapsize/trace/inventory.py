"""Take stock of a tree: every assertion, every recording, and every proven fault."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.job import Audit, Job
from snapsize.frameworks.runner import Runner
from snapsize.model.inventory import Inventory, Problem, Unseen
from snapsize.model.recording import Location, Recording
from snapsize.resolve.budget import TooLong
from snapsize.runners import registry
from snapsize.settings import Settings
from snapsize.store import Store, Watched
from snapsize.trace import leftovers, proofs
from snapsize.trace.audit import Verdict, audit
from snapsize.trace.ledger import Ledger
from snapsize.trace.plan import Plan
from snapsize.trace.reading import Reading, read_file, unreadable
from snapsize.trace.survey import containing, needles_for, words_in
from snapsize.trace.unit import Trace, trace
from snapsize.tree.protocol import Tree

_NOT_PARSED = (
    ".vue",
    ".svelte",
    ".astro",
    ".marko",
    ".riot",
    ".coffee",
    ".civet",
    ".gjs",
    ".gts",
    ".res",
    ".ipynb",
)


def take_inventory(
    tree: Tree, settings: Settings, store: Store, explain: frozenset[str] = frozenset()
) -> Inventory:
    return _Stocktaking(tree, settings, store, explain).inventory()


class _Stocktaking:
    def __init__(self, tree: Tree, settings: Settings, store: Store, explain: frozenset[str]) -> None:
        self.tree = tree
        self.settings = settings
        self.store = store
        self.explain = explain
        self.ledger = Ledger()
        self.plans: dict[str, Plan] = {}
        self.traced: set[str] = set()
        self.included = (
            [p for p in tree.paths if not settings.is_excluded(p)] if settings.exclude else tree.paths
        )
        for language, suffixes in registry.SUFFIXES.items():
            if sources := [path for path in self.included if path.endswith(suffixes)]:
                self.plans[language] = Plan(
                    tree, store, registry.framework(language), sources, settings.matchers
                )
        self.runners: list[Runner] = [each for plan in self.plans.values() for each in plan.framework.runners]

    def inventory(self) -> Inventory:
        ledger = self.ledger
        self._trace([path for plan in self.plans.values() for path in {*plan.leads, *plan.commented}])
        unread_files = self._read_leftovers()
        ledger.settle_strays()
        recordings = ledger.finished()
        proven = proofs.proven(self._unread(recordings, unread_files), ledger.suspects, self._audit)
        recordings += [each.recording for each in proven if each.recording and each.recording.key is None]
        measured = {each.path for each in recordings} if unread_files else set()
        ledger.unseen += [
            Unseen("unread", each.path) for each, _ in unread_files if each.path not in measured
        ]
        sources = sorted(path for plan in self.plans.values() for path in plan.sources)
        problems = [*ledger.problems, *proven, *self._inspect(), *self._unsearched(sources), *self._too_far()]
        reported = {each.site.test_file for each in problems if each.site} if ledger.unlocated else set()
        ledger.unseen += [Unseen("unlocated", path) for path in ledger.unlocated if path not in reported]
        if self.settings.exclude:
            excluded = self.settings.is_excluded
            recordings = [each for each in recordings if not excluded(each.path)]
            problems = [each for each in problems if not excluded(each.location.path)]
        return Inventory(
            recordings,
            _once_each(problems),
            ledger.comments,
            [*(site for recording in recordings for site in recording.sites), *ledger.unrecorded],
            sources,
            sorted({*ledger.unseen, *self.tree.unseen(), *self._passed_by()}),
        )

    def _plan(self, path: str) -> Plan | None:
        found = (plan for language, plan in self.plans.items() if path.endswith(registry.SUFFIXES[language]))
        return None if self.settings.exclude and self.settings.is_excluded(path) else next(found, None)

    def _jobs(self, paths: Sequence[str]) -> list[Job]:
        return [plan.job(path) for path in paths if (plan := self._plan(path))]

    def _plan_of(self, job: Job) -> Plan:
        plan = self._plan(job.path)
        assert plan is not None
        return plan

    def _weight(self, job: Job) -> int:
        return self._plan_of(job).weight(job)

    def _trace(self, paths: Sequence[str]) -> None:
        fresh = sorted(set(paths) - self.traced)
        self.traced.update(fresh)
        jobs = [replace(job, explain=True) if job.path in self.explain else job for job in self._jobs(fresh)]

        def run(files: Watched, job: Job) -> Trace:
            return trace(files, self._plan_of(job).framework, job)

        for job, result in zip(
            jobs, self.store.each(self.tree, "trace", jobs, run, Trace, self._weight), strict=True
        ):
            self.ledger.add(job.path, result)

    def _read_leftovers(self) -> list[proofs.Unread]:
        """Measure the pools that no assertion led to. Returns the whole files in that position."""
        ledger, languages = self.ledger, tuple(self.plans)
        read = {*ledger.readers, *(name[0] for name in ledger.recordings if name[1] is None)}
        tasks = [
            (path, languages) for path in leftovers.marked(self.included, self.runners) if path not in read
        ]

        def examine(files: Watched, task: tuple[str, tuple[str, ...]]) -> leftovers.Leftover:
            return leftovers.examine(files, self.runners, task[0])

        found = self.store.each(self.tree, "leftover", tasks, examine, leftovers.Leftover, self._size)
        self._trace([owner for leftover in found for owner in leftover.owners or ()])
        unread: list[proofs.Unread] = []
        for (path, _), leftover in zip(tasks, found, strict=True):
            if leftover.foreign:
                ledger.unseen.append(Unseen("foreign-pool", path))
            elif leftover.reading.pools or leftover.reading.problems:
                ledger.add_reading(leftover.reading, leftover.owners)
            elif leftover.owners is not None:
                unread += [(recording, leftover.owners) for recording in leftover.reading.recordings]
        return unread

    def _size(self, task: tuple[str, object]) -> int:
        return self.tree.size(task[0]) // 50

    def _unread(self, recordings: list[Recording], files: list[proofs.Unread]) -> list[proofs.Unread]:
        ledger = self.ledger
        if self.settings.severity("orphan") == "off":
            return []
        entries = [
            (each, ledger.readers.get(each.path))
            for each in recordings
            if not each.sites and each.key is not None
        ]
        unread: list[proofs.Unread] = [(each, owners) for each, owners in entries if owners is not None]
        if proofs.has_wild_reader(ledger.wild, ledger.comments):
            return [(each, owners) for each, owners in unread if owners]
        read = {*ledger.readers, *(each.path for each in recordings)}
        claimed = {recording.path for recording, _ in files}
        listed = [path for folder in self.settings.recording_folders for path in self.tree.under(folder)]
        tasks = [
            (path, ())
            for path in sorted(set(listed) - read - claimed)
            if not path.rpartition("/")[2].startswith(".")
        ]
        for reading in self.store.each(self.tree, "file", tasks, read_file, Reading, self._size):
            unread += [(recording, ()) for recording in reading.recordings]
        return unread + [each for each in files if each[0].path not in read]

    def _audit(self, asked: dict[str, Audit]) -> dict[str, Verdict]:
        jobs = [
            replace(job, audit=replace(asked[job.path], registering=self._plan_of(job).registering))
            for job in self._jobs(list(asked))
        ]

        def run(files: Watched, job: Job) -> Verdict:
            return audit(files, self._plan_of(job).framework, job)

        verdicts = self.store.each(self.tree, "audit", jobs, run, Verdict, lambda job: 10 * self._weight(job))
        return {job.path: verdict for job, verdict in zip(jobs, verdicts, strict=True)}

    def _inspect(self) -> list[Problem]:
        inspect = partial(_inspect, {runner.name: runner for runner in self.runners})
        found = self.store.each(
            self.tree, "inspect", sorted(self.ledger.projects), inspect, list[Problem], lambda _: 1000
        )
        return [problem for problems in found for problem in problems]

    def _unsearched(self, sources: list[str]) -> list[Problem]:
        faults = self.store.unreadable(self.tree, sources)
        return [
            unreadable(Location(path), "the file cannot be read", cause) for path, cause in faults.items()
        ]

    def _too_far(self) -> list[Problem]:
        cause = f"it is past the limit of {limits.WRAPPER_DEPTH} files in a chain of wrappers"
        found = (path for plan in self.plans.values() for path in plan.too_far)
        return [unreadable(Location(path), "its callers cannot be followed", cause) for path in found]

    def _passed_by(self) -> list[Unseen]:
        """Files that name a matcher, but are excluded or in a form that is not parsed."""
        others = [path for path in self.included if path.endswith(_NOT_PARSED)]
        if self.settings.exclude:
            suffixes = tuple(suffix for each in registry.SUFFIXES.values() for suffix in each)
            others += [p for p in self.tree.paths if p.endswith(suffixes) and self.settings.is_excluded(p)]
        if not others:
            return []
        runners = self.runners or registry.all_runners()
        words = tuple(
            sorted({*(word for runner in runners for word in runner.words), *self.settings.matchers})
        )
        needles = needles_for(
            [*(needle for runner in runners for needle in runner.needles), *self.settings.matchers]
        )

        def names_matcher(files: Watched, task: tuple[str, tuple[str, ...]]) -> bool:
            try:
                return bool(words_in(files.chunks(task[0]), needles, words))
            except Unreadable:
                return True

        hits = containing(self.tree, self.store, others, needles)
        named = self.store.each(
            self.tree, "named", [(path, words) for path in hits], names_matcher, bool, self._size
        )
        return [
            Unseen("excluded" if self.settings.is_excluded(path) else "unparsed", path)
            for path, names in zip(hits, named, strict=True)
            if names
        ]


def _once_each(problems: list[Problem]) -> list[Problem]:
    """An assertion whose path is not known is one finding, however many tests reach it."""
    first: dict[tuple[str, Location, str], Problem] = {}
    for each in problems:
        first.setdefault((each.rule, each.location, "" if each.run_time_path else each.message), each)
    return list(first.values())


def _inspect(runners: dict[str, Runner], files: Watched, project: tuple[str, str]) -> list[Problem]:
    runner = runners.get(project[0])
    try:
        return list(runner.inspect(files, project[1])) if runner and runner.inspect else []
    except (TooLong, RecursionError):
        return []
