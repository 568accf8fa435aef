"""Follow findings of every rule but `oversize` through renames and moves."""

from collections.abc import Callable, Collection, Hashable

from snapsize.accept.base.pairing import Item, Pairing
from snapsize.tree.protocol import Files

Tests = Collection[tuple[str, str]]


def follow(pairing: Pairing, tests_then: Tests, tests_now: Tests, tree: Files) -> None:
    pairing.by(lambda i: (i.rule, i.path, i.key, i.test, i.subject))
    pairing.by(lambda i: i.digest and (i.rule, i.digest))
    # An assertion that could not be measured, and still cannot, has only had its expression reworded.
    pairing.by(lambda i: i.rule == "unmeasurable" and (i.path, i.test, _matcher(i)))

    # A fault mended in one test and made in another has not moved: one of the two must be gone or new.
    gone = {item for item in pairing.old if _is_gone(item, tests_now, tree)}
    fresh = {item for item in pairing.new if _matcher(item) and (item.path, item.test) not in tests_then}
    old, new = set(pairing.old), set(pairing.new)

    def among(items: set[Item], key: Callable[[Item], Hashable]) -> None:
        pairing.by(lambda item: item in items and key(item))

    for items in (gone | fresh, gone | new, old | fresh):
        among(items, lambda i: (i.rule, i.path, i.subject))
        among(items, lambda i: (i.rule, i.subject))
    # The subject may hold the test's name or its file's, and so change with either.
    among(gone | fresh, lambda i: _matcher(i) and (i.rule, i.path, _matcher(i)))
    among(gone | fresh, lambda i: _matcher(i) and (i.rule, i.test, _matcher(i)))


def _matcher(item: Item) -> str:
    return item.finding.site.matcher if item.finding and item.finding.site else ""


def _is_gone(item: Item, tests_now: Tests, tree: Files) -> bool:
    if _matcher(item):
        return (item.path, item.test) not in tests_now
    return item.rule == "stale" or not tree.has(item.path)
