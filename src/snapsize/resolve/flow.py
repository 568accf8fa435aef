"""Branches and loops whose outcome may not be known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from snapsize.resolve.scope import Cell, Region, Scope
from snapsize.resolve.values import UNKNOWN, Items, is_hot, one_of

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

_WEAKEST_FIRST = ("continue", "break", "return", "throw")

Branch = Callable[[], str | None]
"""Returns the kind of exit that it certainly takes."""


def nothing() -> None:
    """The branch that is not written."""


def alternatives(ev: Evaluator, branches: Sequence[Branch]) -> str | None:
    """Exactly one of the branches runs. Afterwards each variable holds any of the values they left in it."""
    region, journal, journal_start, left = ev.region, ev.journal, ev.journal_start, ev.frame.left
    originals: dict[tuple[Scope, str], Cell | None] = {}
    outcomes: list[tuple[str | None, dict[tuple[Scope, str], object]]] = []
    try:
        for branch in branches:
            written: dict[tuple[Scope, str], Cell | None] = {}
            ev.region, ev.journal, ev.journal_start = Region(region), written, ev.tick()
            exit_kind = branch()
            ev.journal = None
            outcomes.append(
                (exit_kind, {(scope, name): scope.variables[name].value for scope, name in written})
            )
            for (scope, name), before in written.items():
                if original := originals.setdefault((scope, name), before):
                    ev.bind(scope, name, original.value, original.constant)
    finally:
        ev.region, ev.journal, ev.journal_start = region, journal, journal_start
    staying = [values for kind, values in outcomes if kind not in ("return", "throw")]
    for key, original in originals.items():
        possible = [values[key] for values in staying if key in values]
        if original and len(possible) < len(staying):
            possible.append(original.value)
        merged = ev.later(partial(_any, ev, possible), any(map(is_hot, possible)))
        ev.bind(*key, possible[0] if len(possible) == 1 else merged)
    exits = {kind for kind, _ in outcomes}
    # A test that throws has failed, and what it would have read no longer matters.
    taken = frozenset(kind for kind in exits if kind is not None and kind != "throw")
    if exits and None not in exits:
        weakest = next(kind for kind in _WEAKEST_FIRST if kind in exits)
        ev.frame.left |= taken - {weakest}
        return weakest
    ev.frame.left |= taken
    if ev.frame.left != left:
        ev.region = Region(region)
    return None


def take_one(ev: Evaluator, branches: Sequence[Branch]) -> str | None:
    """As `alternatives`, but a single branch is no choice, and so stays certain."""
    return branches[0]() if len(branches) == 1 else alternatives(ev, branches)


def _any(ev: Evaluator, values: list[object]) -> object:
    return one_of(map(ev.force, values))


def for_each(
    ev: Evaluator,
    items: Items,
    turn: Callable[[object, object], str | None],
    forget: Callable[[], None] = nothing,
) -> str | None:
    """Call `turn(item, position)` for each item. `forget` drops what unknown turns may change."""
    frame, before = ev.frame, ev.region
    outer, frame.left = frame.left, frozenset()
    try:
        for position, each in enumerate(items.items):
            ev.spend(1)
            region, left = ev.region, frame.left
            if items.sparse:
                exit_kind = alternatives(ev, (partial(turn, each, UNKNOWN), nothing))
            else:
                exit_kind = turn(each, position)
            frame.left -= {"continue"}
            ev.region = region if frame.left == left else Region(region)
            if exit_kind in ("return", "throw") and "break" not in frame.left:
                return exit_kind
            if exit_kind not in (None, "continue"):
                frame.left |= {exit_kind} - {"throw"}
                return None
        if items.open is not None:
            forget()
            ev.region = Region(ev.region, repeats=True)
            if turn(items.typical or items.open, UNKNOWN) == "return":
                frame.left |= {"return"}
            forget()
        return None
    finally:
        frame.left -= {"break", "continue"}
        ev.region = Region(before) if frame.left else before
        frame.left |= outer
