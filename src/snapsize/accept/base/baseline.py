"""What the merge base held, measured once for each commit and settings."""

from collections.abc import Collection
from functools import cached_property

import msgspec
from msgspec import Struct, structs

from snapsize.accept.judge import judge
from snapsize.accept.triage import TRIAGE_FILE, Triage
from snapsize.errors import CannotMeasure, Unreadable
from snapsize.limits import SETTINGS_BYTES
from snapsize.model.finding import Finding, Identity
from snapsize.model.inventory import Inventory
from snapsize.model.recording import Recording
from snapsize.rules.findings import name_of
from snapsize.settings import Settings
from snapsize.store import Store
from snapsize.tree.protocol import Presence
from snapsize.tree.revision import RevisionTree
from snapsize.tree.working import WorkingTree


class Surroundings(Struct, frozen=True, array_like=True):
    """What a tree holds besides its findings. It tells a rename from a removal and an addition."""

    within_ceiling: list[tuple[Identity, Recording]]
    tests: list[tuple[str, str]]
    """Each test that has a snapshot assertion, with its file."""


def surroundings_of(inventory: Inventory, findings: list[Finding]) -> Surroundings:
    oversize = {id(finding.recording) for finding in findings if finding.rule == "oversize"}
    return Surroundings(
        [(name_of(r), structs.replace(r, sites=())) for r in inventory.recordings if id(r) not in oversize],
        list(dict.fromkeys((site.test_file, site.test) for site in inventory.sites)),
    )


class _Stored(Struct, frozen=True, array_like=True):
    findings: list[Finding]
    surroundings: bytes
    """Left encoded, since a change that touches no finding never asks for it."""


class _BaseTree(RevisionTree):
    """Of the files that git ignores, shows only the ones named, so that the cache's key can cover them."""

    def __init__(self, working: WorkingTree, commit: str, ignored: Collection[str]) -> None:
        super().__init__(working, commit)
        self._shown = ignored

    def presence(self, path: str) -> Presence:
        presence = super().presence(path)
        return "absent" if presence == "ignored" and path not in self._shown else presence


class Baseline:
    def __init__(
        self, working: WorkingTree, commit: str, today: Inventory, settings: Settings, store: Store
    ) -> None:
        self._working = working
        self._commit = commit
        # A recording that git ignores is in no commit, so the base is given today's.
        paths = sorted({recording.path for recording in today.recordings})
        self._ignored = {path: working.digest(path) for path in paths if not working.has(path)}
        key = ("base", commit, working.prefix, settings, self._ignored, working.unseen())
        self._stored = store.remember(key, _Stored, lambda: self._measure(settings, store))
        self.findings = self._stored.findings

    @cached_property
    def tree(self) -> RevisionTree:
        return _BaseTree(self._working, self._commit, self._ignored)

    @cached_property
    def surroundings(self) -> Surroundings:
        return msgspec.msgpack.decode(self._stored.surroundings, type=Surroundings)

    def _measure(self, settings: Settings, store: Store) -> _Stored:
        judged = judge(self.tree, settings, store, self._triage())
        surroundings = surroundings_of(judged.inventory, judged.findings)
        return _Stored(judged.findings, msgspec.msgpack.encode(surroundings))

    def _triage(self) -> Triage | None:
        """It shows which entries were stale already. A bad one must not block the change that mends it."""
        if not self.tree.has(TRIAGE_FILE):
            return None
        try:
            return Triage(TRIAGE_FILE, self.tree.read(TRIAGE_FILE, SETTINGS_BYTES))
        except (CannotMeasure, Unreadable):
            return None
