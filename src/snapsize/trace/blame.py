"""Decide which assertions read each of a set of names: the keys of a pool, or the paths of files."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from snapsize.model.recording import Site
from snapsize.resolve.pattern import Pattern
from snapsize.resolve.values import Number

_EXACT, _IN_RANGE, _ANY_COUNT, _ANYTHING = range(4)


class _Family:
    """Claims that differ only in their counter, so that a name is matched once for them all."""

    def __init__(self, pattern: Pattern, proven: bool) -> None:
        self.pattern = pattern
        # A name that is proven but for its number is no weaker a claim than one that may not be made.
        self.in_range = _EXACT if proven else _IN_RANGE if pattern.known_characters else _ANYTHING
        self.any_count = _ANY_COUNT if pattern.known_characters else _ANYTHING + 1
        self._by_number: dict[int, list[Site]] = {}
        self._by_range: dict[tuple[int, float], list[Site]] = {}
        self._loose: list[Site] = []
        self._answers: dict[int, tuple[int, list[Site]]] = {}

    def add(self, counter: Number | None, site: Site) -> None:
        low, high = (counter.low, counter.high) if counter else (0, 0)
        (
            self._by_number.setdefault(low, []) if low == high else self._by_range.setdefault((low, high), [])
        ).append(site)
        if counter and counter.loose:
            self._loose.append(site)

    def readers(self, number: int) -> tuple[int, list[Site]]:
        if number not in self._answers:
            ranged = [
                site
                for (low, high), sites in self._by_range.items()
                if low <= number <= high
                for site in sites
            ]
            sites = distinct(self._by_number.get(number, []) + ranged)
            if not sites:
                self._loose = distinct(self._loose)
            self._answers[number] = (self.in_range, sites) if sites else (self.any_count, self._loose)
        return self._answers[number]


def blame(names: Collection[str], claims: Iterable[tuple[object, Site]]) -> dict[str, list[Site]]:
    """Each name goes to the claims that fit it best: an exact one shuts out those with holes."""
    best: dict[str, tuple[int, list[Site]]] = {}
    families: dict[tuple[tuple[str, ...], ...], _Family] = {}

    def award(name: str, rank: int, sites: list[Site]) -> None:
        held = best.get(name)
        if sites and (held is None or rank < held[0]):
            best[name] = (rank, sites.copy())
        elif held and rank == held[0]:
            held[1].extend(sites)

    for value, site in claims:
        if not isinstance(value, str):
            pattern = Pattern(value)
            shape = (tuple(pattern.before), tuple(pattern.after) if pattern.counter else ())
            if shape not in families:
                families[shape] = _Family(pattern, proven=len(pattern.before) == len(pattern.after) == 1)
            families[shape].add(pattern.counter, site)
        elif value in names:
            award(value, _EXACT, [site])
    ordered = sorted(names) if families else []
    for family in families.values():
        for name in family.pattern.candidates(ordered):
            if name not in best or best[name][0] >= family.in_range:
                for number in family.pattern.counts(name):
                    award(name, *family.readers(number))
    return {name: sites for name, (_, sites) in best.items()}


def distinct(sites: list[Site]) -> list[Site]:
    """One for each way of reaching an assertion, however many rows of a table take it."""
    if len(sites) < 2:
        return sites
    return sorted({(site.location, site.via, site.test_file): site for site in reversed(sites)}.values())
