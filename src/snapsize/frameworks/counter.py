"""Number assertions as a runner does, when some of them may not run or may run many times."""

from math import inf

from snapsize.resolve.scope import Region
from snapsize.resolve.values import Number


class Counter:
    """Inside a branch the count is exact relative to the branch's start. Leaving it widens the range."""

    __slots__ = ("_entered", "_high", "_low")

    def __init__(self, first: int = 1) -> None:
        self._low = first - 1
        self._high: float = first - 1
        self._entered: list[tuple[Region, int]] = []

    def next(self, region: Region | None, owner: Region | None, loose: bool) -> int | Number:
        """`owner` is the region in which the counter's test began, and repeats outside it start afresh or
        carry on, depending on whether the names turn out equal. Then the number is `loose`."""
        chain = region.chain if region else ()
        entered = self._entered
        while entered and (len(entered) > len(chain) or entered[-1][0] is not chain[len(entered) - 1]):
            left, self._low = entered.pop()
            self._high = inf if left.repeats else self._high
        entered += [(each, self._low) for each in chain[len(entered) :]]
        self._low += 1
        self._high += 1
        outside = len(owner.chain) if owner else 0
        high = inf if any(each.repeats for each in chain[outside:]) else self._high
        loose = loose or any(each.repeats for each in chain[:outside])
        return self._low if self._low == high and not loose else Number(self._low, high, loose)
