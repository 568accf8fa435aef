"""Decide which assertions read each of a set of names: the keys of a pool, or the paths of files."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from snapsize.model.recording import Site
from snapsize.resolve import text
from snapsize.resolve.pattern import Pattern
from snapsize.resolve.values import Number

_EXACT, _IN_RANGE, _ANY_COUNT, _ANYTHING = range(4)


def blame(names: Collection[str], claims: Iterable[tuple[object, Site]]) -> dict[str, list[Site]]:
    """Each name goes to the claims that fit it best: an exact one shuts out those with holes."""
    best: dict[str, tuple[int, list[Site]]] = {}
    patterns: dict[tuple[object, ...], tuple[Pattern, list[Site]]] = {}

    def award(name: str, rank: int, sites: list[Site]) -> None:
        held = best.get(name)
        if held is None or rank < held[0]:
            best[name] = (rank, sites.copy())
        elif rank == held[0]:
            held[1].extend(sites)

    for value, site in claims:
        if isinstance(value, str):
            if value in names:
                award(value, _EXACT, [site])
            continue
        shape = tuple(map(_shape, text.parts_of(value)))
        if shape not in patterns:
            patterns[shape] = (Pattern(value), [])
        patterns[shape][1].append(site)
    ordered = sorted(names) if patterns else []
    for shape, (pattern, sites) in patterns.items():
        # A name that is proven but for its number is no weaker a claim than one that may not be made.
        in_range = _EXACT if None not in shape else _IN_RANGE if pattern.known_characters else _ANYTHING
        any_count = _ANY_COUNT if pattern.known_characters else _ANYTHING + 1
        sites = distinct(sites)
        for name in pattern.candidates(ordered):
            if name in best and best[name][0] < in_range:
                continue
            if pattern.matches(name):
                award(name, in_range, sites)
            elif pattern.counter and pattern.counter.loose and pattern.matches(name, any_count=True):
                award(name, any_count, sites)
    return {name: sites for name, (_, sites) in best.items()}


def _shape(part: object) -> object:
    return (
        (part.low, part.high, part.loose)
        if isinstance(part, Number)
        else part
        if isinstance(part, str)
        else None
    )


def distinct(sites: list[Site]) -> list[Site]:
    """One for each way of reaching an assertion, however many rows of a table take it."""
    if len(sites) < 2:
        return sites
    return sorted({(site.location, site.via, site.test_file): site for site in reversed(sites)}.values())
