"""Match names against text with holes, in polynomial time."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence

from snapsize.resolve.text import Parts, parts_of
from snapsize.resolve.values import Number

_DIGITS = re.compile(r"[0-9]{1,12}")


class Pattern:
    """The last counter in the text must be a number in its range. Any other hole matches anything."""

    __slots__ = ("after", "before", "counter", "known_characters", "prefix")

    def __init__(self, value: object) -> None:
        parts = parts_of(value)
        counters = [(n, part) for n, part in enumerate(parts) if isinstance(part, Number)]
        split = counters[-1][0] if counters else len(parts)
        self.counter = counters[-1][1] if counters else None
        self.before = _literals(parts[:split])
        self.after = _literals(parts[split + 1 :])
        self.prefix = self.before[0]
        self.known_characters = sum(len(piece.strip()) for piece in self.before + self.after)

    def matches(self, name: str, any_count: bool = False) -> bool:
        counter = self.counter
        return any(any_count or not counter or counter.low <= n <= counter.high for n in self.counts(name))

    def counts(self, name: str) -> list[int]:
        """Each number that the counter may be in the name, in range or not. With no counter, `[0]`."""
        if self.counter is None:
            return [0] if _fits(self.before, name) else []
        earliest = len(self.prefix) if len(self.before) == 1 else 0
        if self.after == [""]:
            earliest = max(earliest, len(name.rstrip("0123456789")))
        return [
            int(digits[0])
            for digits in _DIGITS.finditer(name, earliest)
            if _fits(self.after, name[digits.end() :]) and _fits(self.before, name[: digits.start()])
        ]

    def candidates(self, names: Sequence[str]) -> Sequence[str]:
        """The run of sorted names that begin as this pattern does."""
        first = bisect_left(names, self.prefix)
        return names[first : bisect_left(names, self.prefix + "\U0010ffff", first)]


def _literals(parts: Parts) -> list[str]:
    """The known pieces around each hole, so one more than there are holes."""
    pieces = [""]
    for part in parts:
        if isinstance(part, str):
            pieces[-1] += part
        else:
            pieces.append("")
    return pieces


def _fits(pieces: list[str], name: str) -> bool:
    if len(pieces) == 1:
        return name == pieces[0]
    position, end = len(pieces[0]), len(name) - len(pieces[-1])
    if position > end or not name.startswith(pieces[0]) or not name.endswith(pieces[-1]):
        return False
    # The leftmost place for each piece is always as good as any other, so nothing is retried.
    for piece in pieces[1:-1]:
        position = name.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True
