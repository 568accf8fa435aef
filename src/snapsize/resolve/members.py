"""Read, write and iterate the parts of values."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from snapsize.resolve.modules import Module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Class,
    Closure,
    Entries,
    External,
    Handle,
    Instance,
    Items,
    Lazy,
    OneOf,
    PastLimit,
    Text,
    Unknown,
    contents,
    is_hot,
    one_of,
    options,
)
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.resolve.calls import Invocation
    from snapsize.resolve.evaluator import Evaluator

_DATA = (*SCALARS, Text, OneOf, Items, Entries)


def each(value: object, operation: Callable[[object], object]) -> object:
    return one_of(operation(option) for option in options(value))


def member(ev: Evaluator, owner: object, name: str, scope: Scope, at: int) -> object:
    """May return a `Lazy`."""
    if name in ev.host.methods:
        ev.methods_read.add((scope.module, at))
    if isinstance(owner, Handle):
        return owner.member(name, scope, at)
    if isinstance(owner, (Unknown, External)):
        found = ev.host.method(owner, name, scope, at)
        if found is not None:
            return found
        if isinstance(owner, External):
            return owner if name == "default" else ev.external(f"{owner.name}.{name}", scope, at)
        return owner if isinstance(owner, PastLimit) else ev.language.member(ev, owner, name)
    if isinstance(owner, Entries) and ev.language.keys_are_members:
        return _entry(owner, name)
    if isinstance(owner, Module):
        found = ev.loader.export(owner, name)
        return ev.language.absent_export(ev, owner, name) if found is None else found
    if isinstance(owner, (Instance, Class)):
        found = attribute(ev, owner, name)
        if found is None:
            found = ev.host.method(owner, name, scope, at)
        return ev.language.member(ev, owner, name) if found is None else found
    if isinstance(owner, Closure) and owner.members and name in owner.members:
        return owner.members[name]
    if isinstance(owner, OneOf):
        return each(owner, lambda option: ev.member(option, name, scope, at))
    return ev.language.member(ev, owner, name)


def as_key(ev: Evaluator, key: object) -> object:
    """Where keys are members, `1` and `"1"` are the same key."""
    return ev.text(key) if ev.language.keys_are_members and isinstance(key, SCALARS) else key


def _entry(owner: Entries, key: object) -> object:
    return owner.entries.get(key, owner.open or UNDEFINED)


def attribute(ev: Evaluator, owner: Instance | Class, name: str, skip: int = 0) -> object | None:
    """A field or a class's member, starting `skip` classes up its lineage."""
    instance = owner if isinstance(owner, Instance) else None
    lineage = (owner.of if isinstance(owner, Instance) else owner).lineage
    sources = {each.scope.module.source for each in lineage}
    if instance is not None and name in instance.fields and not skip:
        value, expected_writes = ev.force(instance.fields[name]), 1
    else:
        holder = next((each for each in lineage[skip:] if name in each.scope.variables), None)
        if holder is None:
            return None
        value, expected_writes = ev.force(holder.scope.variables[name].value), 0
        if isinstance(value, Closure):
            value.owner = holder
            return ev.language.as_method(ev, value, owner)
    # Methods that are not run may store something else there.
    if isinstance(value, _DATA) and sum(source.member_writes(name) for source in sources) > expected_writes:
        return UNKNOWN
    return Lazy(None, None, value=None) if value is None else value


class _Super(Handle):
    __slots__ = ("_ev", "_skip", "_this")

    def __init__(self, ev: Evaluator, this: Instance | Class, skip: int) -> None:
        self._ev = ev
        self._this = this
        self._skip = skip

    def member(self, name: str, scope: Scope, at: int) -> object:
        found = attribute(self._ev, self._this, name, self._skip)
        if found is None:
            found = self._ev.host.method(self._this, name, scope, at)
        return UNKNOWN if found is None else found

    def call(self, call: Invocation) -> object:
        constructor = attribute(self._ev, self._this, self._ev.language.constructor, self._skip)
        return self._ev.call(constructor, call) if isinstance(constructor, Closure) else UNKNOWN


def above(ev: Evaluator, method: Closure) -> object:
    """`super`: a method's object, as the classes above the method's own see it."""
    this = method.this
    if not isinstance(this, (Instance, Class)):
        return UNKNOWN
    lineage = (this.of if isinstance(this, Instance) else this).lineage
    return _Super(ev, this, lineage.index(method.owner) + 1) if method.owner in lineage else UNKNOWN


def item(ev: Evaluator, owner: object, key: object, scope: Scope, at: int) -> object:
    """`owner[key]`. May return a `Lazy`."""
    if isinstance(key, OneOf) or isinstance(owner, OneOf):
        pairs = [(one, part) for one in options(owner)[:100] for part in options(key)[:100]]
        exact = len(pairs) == len(options(owner)) * len(options(key))
        return one_of(ev.force(item(ev, one, part, scope, at)) for one, part in pairs) if exact else UNKNOWN
    if isinstance(owner, Entries):
        if isinstance(key := as_key(ev, key), SCALARS):
            return _entry(owner, key)
        return _any_of(ev, list(owner.entries.values()), owner.open)
    if isinstance(owner, Items) and not isinstance(key, str):
        if owner.typical and not owner.items:
            return owner.typical
        if type(key) is not int or owner.sparse or (key < 0 and owner.open):
            return _any_of(ev, owner.items, owner.open)
        inside = key < len(owner.items) and key >= (0 if ev.language.keys_are_members else -len(owner.items))
        return owner.items[key] if inside else owner.open or UNDEFINED
    if isinstance(owner, str) and type(key) is int:
        return owner[key] if 0 <= key < len(owner) else UNKNOWN
    if isinstance(key, str) and ev.language.keys_are_members:
        return member(ev, owner, key, scope, at)
    if isinstance(owner, Handle) and ev.language.keys_are_members:
        return owner.member("", scope, at)
    return UNKNOWN


def _any_of(ev: Evaluator, values: list[object], other: Unknown | None) -> object:
    hot = [value for value in values if is_hot(value)]
    if other is not None and not hot:
        return UNKNOWN
    # In JavaScript a key that is not there gives a value too.
    absent = [other] if other else [UNDEFINED] * ev.language.keys_are_members
    return one_of([*map(ev.force, hot or values), *absent]) if values else UNKNOWN


def store(ev: Evaluator, owner: object, key: object, value: object, as_member: bool) -> None:
    if isinstance(owner, Entries):
        if isinstance(key := as_key(ev, key), SCALARS):
            owner.entries[key] = value if ev.region is None or is_hot(value) else UNKNOWN
        else:
            owner.open = UNKNOWN
    elif isinstance(key, str) and as_member:
        if isinstance(owner, Instance):
            owner.fields[key] = value
        elif isinstance(owner, Handle):
            owner.assign(key, value)
        elif isinstance(owner, External):
            ev.host.stored(owner.name, key, value)
        elif isinstance(owner, Class):
            ev.bind(owner.scope, key, value)
        elif isinstance(owner, Closure) and is_hot(value) and ev.language.keys_are_members:
            owner.members = (owner.members or {}) | {key: value}
        elif is_hot(value):
            ev.host.lost(value, key)
    elif is_hot(value):
        ev.host.lost(value)


def iterate(ev: Evaluator, value: object) -> Items:
    value = ev.force(value)
    if isinstance(value, Items):
        return value
    if isinstance(value, Entries) and not ev.language.keys_are_members:
        return Items(list(value.entries), value.open)
    if isinstance(value, str):
        return Items(list(value))
    if isinstance(value, OneOf) and all(isinstance(option, Items) for option in value.options):
        parts = [iterate(ev, option) for option in value.options]
        other = next((part.open for part in parts if part.open), None)
        return Items([each for part in parts for each in part.items], other, sparse=True)
    return Items([], value if isinstance(value, Unknown) else UNKNOWN)


def from_pairs(ev: Evaluator, pairs: Items) -> Entries:
    built = Entries({}, pairs.open)
    for pair in pairs.items:
        both = iterate(ev, pair).items
        key = as_key(ev, ev.force(both[0])) if len(both) == 2 else UNKNOWN
        if isinstance(key, SCALARS) and not pairs.sparse:
            built.entries[key] = both[1]
        else:
            built.open = UNKNOWN
    return built


def truth(ev: Evaluator, value: object) -> bool | None:
    if isinstance(value, SCALARS):
        return value is not UNDEFINED and bool(value)
    if isinstance(value, Text):
        return True if any(isinstance(part, str) for part in value.parts) else None
    if isinstance(value, (Items, Entries)):
        if ev.language.empty_is_true:
            return True
        settled = value.exact if isinstance(value, Items) else value.open is None
        return bool(contents(value)) if settled else None
    if isinstance(value, OneOf):
        verdicts = {truth(ev, option) for option in value.options}
        return verdicts.pop() if len(verdicts) == 1 else None
    return None if isinstance(value, (Unknown, External, Instance)) else True
