"""Forget what code that is not run could have changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snapsize.resolve.scope import Cell, Scope
from snapsize.resolve.values import UNKNOWN, Closure, Entries, Items, Lazy, Unknown, contents, is_hot
from snapsize.syntax import facts

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator


def distrust(ev: Evaluator, value: object, name: str, cell: Cell, holder: Scope) -> object:
    """A hot value is kept even so: a hook that sets it has run, and forgetting it would hide assertions."""
    source = holder.module.source
    if (
        not cell.constant
        and not is_hot(cell.value)
        and source.remembered(source.is_rebound, name, holder.code)
    ):
        cell.value = UNKNOWN
        return UNKNOWN
    if isinstance(value, (Items, Entries)) and _may_change(ev, value, name, cell, holder):
        value.open = value.open or UNKNOWN
        if isinstance(value, Items):
            value.sparse, value.typical = True, None
        else:
            value.entries = {key: each if _is_kept(each) else UNKNOWN for key, each in value.entries.items()}
    return value


def _may_change(ev: Evaluator, value: Items | Entries, name: str, cell: Cell, holder: Scope) -> bool:
    source, given = holder.module.source, cell.value
    if source.remembered(source.is_mutated, name, holder.code):
        return True
    if not isinstance(given, Lazy) or given.code is None or given.scope is not holder:
        # An argument was looked at where it was written.
        return False
    function = holder.code.fact()
    is_default = isinstance(function, facts.Function) and given.code.start < function.body.start
    if is_default or not isinstance(given.code.fact(), (facts.Items, facts.Entries)):
        return False
    # An empty literal is there to be filled.
    is_empty = not contents(value)
    return is_empty or any(_changes(ev, *each, holder) for each in source.handed_to(name, holder.code))


def _changes(ev: Evaluator, callee: str, position: int, scope: Scope) -> bool:
    """Whether a function of the tree's changes what it is given in this position."""
    holder = scope.holder(callee)
    function = ev.budget.unbounded(lambda: ev.variable(callee, holder)) if holder else None
    if not isinstance(function, Closure):
        return isinstance(function, Unknown)
    source = function.scope.module.source
    targets = [parameter.target for parameter in function.fact.parameters[position : position + 1]]
    return any(
        isinstance(each, str) and source.remembered(source.is_mutated, each, function.code)
        for each in targets
    )


def _is_kept(entry: object) -> bool:
    """Functions are seldom replaced, and forgetting one would hide the assertions behind it."""
    written = entry.code.fact() if isinstance(entry, Lazy) and entry.code else None
    return is_hot(entry) or isinstance(written, facts.Function)
