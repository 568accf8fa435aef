"""Follow oversize recordings through renames, moves, shifted counters and edits."""

import re
from collections.abc import Callable, Iterator

from snapsize.accept.base import likeness
from snapsize.accept.base.pairing import Item, Pairing
from snapsize.tree.protocol import Files

_COUNTER = re.compile(r"[ .]\d+\Z")

Family = tuple[str, str]
"""A file, and a key without its counter or a test: the recordings among which counters shift."""


def follow(
    pairing: Pairing, small_then: list[Item], small_now: list[Item], base: Callable[[], Files], tree: Files
) -> None:
    """The small recordings show what an oversize one grew from, and whether a counter shifted."""
    families = {_family(item) for item in pairing.old + pairing.new}
    paths = {path for path, _ in families}
    for side, small in ((pairing.old, small_then), (pairing.new, small_now)):
        side += [item for item in small if item.path in paths and _family(item) in families]
        side.sort(key=lambda item: (item.path, item.recording.line if item.recording else 0))
    pairing.unchanged()
    pairing.by(lambda i: i.digest and (_family(i), i.digest))
    pairing.by(lambda i: i.finding and i.digest and (i.path, i.digest))
    pairing.by(lambda i: i.finding and i.digest)
    pairing.take(_edited_in_place(pairing))
    large = pairing.only(lambda item: item.finding is not None)
    if large.old and large.new:
        pairing.take(likeness.pairs(large.old, large.new, base(), tree))
    pairing.by(lambda i: i.finding and (i.path, i.key, i.test))
    pairing.by(lambda i: i.finding and _family(i))
    pairing.by(lambda i: (i.path, i.key, i.test))


def _family(item: Item) -> Family:
    return item.path, _COUNTER.sub("", item.key) or item.test


def _edited_in_place(pairing: Pairing) -> Iterator[tuple[Item, Item]]:
    """A test with as many changed recordings as before has kept them in order."""
    families: dict[Family, tuple[list[Item], list[Item]]] = {}
    for side, items in enumerate((pairing.old, pairing.new)):
        for item in items:
            families.setdefault(_family(item), ([], []))[side].append(item)
    for then, now in families.values():
        if len(then) == len(now):
            for old, new in zip(then, now, strict=True):
                if (old.finding is None) == (new.finding is None):
                    yield old, new
