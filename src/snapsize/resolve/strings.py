"""String and list operations that both languages have, under different names."""

from __future__ import annotations

from collections.abc import Callable

from snapsize import limits
from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import SCALARS, TOO_MANY, UNKNOWN, Items, Text
from snapsize.syntax.facts import UNDEFINED

Method = Callable[[object, Invocation], object]
"""Takes the object that it is called on."""


def on_known(operation: Callable[..., object]) -> Method:
    """A method that is folded only when its object and every argument are proven scalars."""

    def once(*values: object) -> object:
        if not all(isinstance(value, SCALARS) for value in values):
            return UNKNOWN
        try:
            result = operation(*(None if value is UNDEFINED else value for value in values))
        except (TypeError, ValueError, IndexError, OverflowError):
            return UNKNOWN
        if isinstance(result, (list, tuple)):
            return Items(list(result)) if len(result) <= limits.VALUES_PER_EXPRESSION else Items([], TOO_MANY)
        return text.concat(result) if isinstance(result, str) else result

    def method(owner: object, call: Invocation) -> object:
        if call.open or call.keywords:
            return UNKNOWN
        return text.across(once, owner, *map(call.ev.force, call.arguments))

    return method


def by_character(change: Callable[[str], str]) -> Method:
    return lambda owner, call: text.convert(owner, change)


def replaced(owner: object, old: object, new: object, count: int = -1) -> object:
    if not isinstance(old, str) or not isinstance(new, str):
        return UNKNOWN
    if len(text.starred(owner)) * max(len(new), 1) > limits.FOLDED_CHARACTERS * 64:
        return text.TOO_LONG
    if isinstance(owner, Text) and len(old) == 1 and count < 0:
        return text.convert(owner, lambda part: part.replace(old, new))
    return text.concat(owner.replace(old, new, count)) if isinstance(owner, str) else UNKNOWN


def repeated(piece: str, times: int) -> object:
    return piece * times if len(piece) * times <= limits.FOLDED_CHARACTERS else text.TOO_LONG


def padded(width: int) -> int:
    if width > limits.FOLDED_CHARACTERS:
        raise ValueError(width)
    return width


def joined(call: Invocation, separator: object, value: object) -> object:
    items = members.iterate(call.ev, value)
    return text.join(separator, map(call.ev.text, items.items)) if items.exact else items.open or UNKNOWN


def sliced(owner: object, start: object, stop: object) -> object:
    bounds = [None if bound is UNDEFINED else bound for bound in (start, stop)]
    first, last = (bound if type(bound) is int else None for bound in bounds)
    if [first, last] != bounds:
        return Items(owner.items, owner.open, sparse=True) if isinstance(owner, Items) else UNKNOWN
    if isinstance(owner, Items):
        return Items(owner.items[first:last]) if owner.exact else Items(owner.items, owner.open, sparse=True)
    return owner[first:last] if isinstance(owner, str) else UNKNOWN


def chained(lists: list[Items]) -> Items:
    if sum(len(each.items) for each in lists) > limits.VALUES_PER_EXPRESSION:
        return Items([], TOO_MANY)
    sparse = any(each.sparse for each in lists) or any(each.open for each in lists[:-1])
    other = next((each.open for each in lists if each.open), None)
    return Items([item for each in lists for item in each.items], other, sparse)
