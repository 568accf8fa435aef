"""Pair what the merge base held with what the tree holds now, one to one, surest evidence first."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable

from msgspec import Struct

from snapsize.model.finding import Finding, Identity
from snapsize.model.recording import Recording


class Item(Struct, eq=False, gc=False):
    """A finding, or a recording that is within its ceiling. `path` is where its file is now."""

    rule: str
    path: str
    key: str
    test: str
    subject: str
    digest: int
    finding: Finding | None
    recording: Recording | None


def of_finding(finding: Finding) -> Item:
    recording, site, name = finding.recording, finding.site, finding.identity
    if site is not None and finding.rule != "oversize":
        # The fault is the assertion's. A recording that git ignores is in no revision to name it by.
        return Item(finding.rule, site.test_file, "", site.test, name.subject, 0, finding, recording)
    digest = recording.digest if recording else 0
    return Item(finding.rule, name.path, name.key, name.test, name.subject, digest, finding, recording)


def of_recording(name: Identity, recording: Recording) -> Item:
    return Item("oversize", name.path, name.key, name.test, "", recording.digest, None, recording)


class Pairing:
    """`old` and `new` hold what is still unpaired. An item pairs once, so a copy of old debt is left over."""

    def __init__(self, old: list[Item], new: list[Item]) -> None:
        self.old = old
        self.new = new
        self.pairs: list[tuple[Item, Item]] = []

    def by(self, key: Callable[[Item], Hashable]) -> None:
        """Pair items with equal keys, in order. One whose key is false takes no part."""
        if not (self.old and self.new):
            return
        waiting: dict[Hashable, deque[Item]] = {}
        for item in self.old:
            if name := key(item):
                waiting.setdefault(name, deque()).append(item)
        self.take([(queue.popleft(), item) for item in self.new if (queue := waiting.get(key(item)))])

    def take(self, pairs: Iterable[tuple[Item, Item]]) -> None:
        taken: set[Item] = set()
        for pair in pairs:
            self.pairs.append(pair)
            taken.update(pair)
        self.old = [item for item in self.old if item not in taken]
        self.new = [item for item in self.new if item not in taken]

    def unchanged(self) -> None:
        # Of two twins in one test, the one that a comment allows is the one that it allowed before.
        self.by(lambda i: (i.rule, i.path, i.key, i.test, i.subject, i.digest, _is_allowed(i)))
        self.by(lambda i: (i.rule, i.path, i.key, i.test, i.subject, i.digest))

    def only(self, wanted: Callable[[Item], bool]) -> "Pairing":
        return Pairing(list(filter(wanted, self.old)), list(filter(wanted, self.new)))


def _is_allowed(item: Item) -> bool:
    return item.finding is not None and item.finding.status == "allowed"
