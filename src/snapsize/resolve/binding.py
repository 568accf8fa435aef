"""Give values to variables, patterns and members."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from snapsize.resolve import members
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import PENDING, UNKNOWN, Entries, Items, Lazy, OneOf, is_hot, one_of
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED, Code, Target, Unpack, target_names

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator


def hot_names(pairs: Iterable[tuple[Target | None, object]]) -> tuple[str, ...]:
    return tuple(name for target, value in pairs if is_hot(value) for name in target_names(target))


def assign(
    ev: Evaluator, target: Target, value: object, scope: Scope, declares: str, default: Code | None = None
) -> None:
    if default is not None:
        fallback = ev.lazy(default, scope)
        value = fallback if value is UNDEFINED else ev.later(partial(_or, ev, value, fallback), is_hot(value))
    if isinstance(target, str):
        holder = scope if declares else scope.holder(target) or scope.module.scope
        ev.bind(holder, target, value, declares == "constant")
    elif isinstance(target, Unpack):
        _unpack(ev, target, value, scope, declares)
    else:
        _store(ev, target, value, scope)


def _or(ev: Evaluator, value: object, fallback: Lazy) -> object:
    given = ev.force(value)
    if isinstance(given, OneOf):
        return one_of(ev.force(fallback) if option is UNDEFINED else option for option in given.options)
    return fallback if given is UNDEFINED else value


def _unpack(ev: Evaluator, target: Unpack, value: object, scope: Scope, declares: str) -> None:
    hot = is_hot(value)

    def part(key: int | str) -> object:
        owner = ev.force(value)
        return members.item(ev, members.iterate(ev, owner) if target.by_position else owner, key, scope, 0)

    def rest() -> object:
        owner, taken = ev.force(value), [key for key, _, _ in target.parts]
        if isinstance(owner, Items) and not owner.sparse and taken == list(range(len(taken))):
            return Items(owner.items[len(taken) :], owner.open)
        if isinstance(owner, Entries):
            return Entries(
                {key: entry for key, entry in owner.entries.items() if key not in taken}, owner.open
            )
        return UNKNOWN

    for key, inner, default in target.parts:
        assign(ev, inner, ev.later(partial(part, key), hot), scope, declares, default)
    if target.rest is not None:
        assign(ev, target.rest, ev.later(rest, hot), scope, declares)


def _store(ev: Evaluator, target: Code, value: object, scope: Scope) -> None:
    fact = target.fact()
    if not isinstance(fact, (facts.Member, facts.Index)):
        return
    if not (is_hot(value) or scope.whole or scope.heat.touches(target) or _is_at_hand(ev, fact.owner, scope)):
        return
    owner = ev.value(fact.owner, scope)
    if isinstance(fact, facts.Member):
        members.store(ev, owner, fact.name, value, as_member=True)
    else:
        members.store(ev, owner, ev.glance(fact.key, scope), value, ev.language.keys_are_members)


def _is_at_hand(ev: Evaluator, owner: Code, scope: Scope) -> bool:
    """Whether the object can be had without folding anything. If not, reading it later finds it changed."""
    fact = owner.fact()
    if isinstance(fact, facts.Member):
        fact = fact.owner.fact()
        return isinstance(fact, facts.Name) and scope.holder(fact.name) is None
    if not isinstance(fact, facts.Name):
        return False
    holder = scope.holder(fact.name)
    if holder is None:
        return True
    value = holder.variables[fact.name].value
    if not isinstance(value, Lazy) or value.value is not PENDING:
        return True
    return value.code is not None and isinstance(value.code.fact(), facts.Entries)
