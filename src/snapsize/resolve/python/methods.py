"""The methods of Python's strings, lists and dicts that are folded."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from snapsize.resolve import members, strings, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.formatting import format_method
from snapsize.resolve.strings import Method, by_character, on_known
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Builtin,
    Class,
    Closure,
    Entries,
    Instance,
    Items,
    Text,
    one_of,
)
from snapsize.syntax.facts import UNDEFINED

_ON_KNOWN = """
    capitalize endswith find lstrip partition removeprefix removesuffix rfind rpartition rsplit rstrip
    split splitlines startswith strip title
"""


def _replace(owner: object, call: Invocation) -> object:
    count = call.value(2, "count")
    count = -1 if count is UNDEFINED else count
    if type(count) is not int:
        return UNKNOWN
    return text.across(
        lambda old, new: strings.replaced(owner, old, new, count), call.value(0), call.value(1)
    )


_STRING: dict[str, Method] = {
    **{name: on_known(getattr(str, name)) for name in _ON_KNOWN.split()},
    "lower": by_character(str.lower),
    "upper": by_character(str.upper),
    "zfill": on_known(lambda subject, width: subject.zfill(strings.padded(width))),
    "replace": _replace,
    "format": format_method,
    "join": lambda owner, call: strings.joined(call, owner, call.raw(0)),
}


def _get(owner: Entries, call: Invocation) -> object:
    key = call.value(0)
    default = call.raw(1) if len(call.arguments) > 1 else None
    if isinstance(key, SCALARS):
        return owner.entries.get(key, owner.open or default)
    return one_of([members.item(call.ev, owner, key, call.scope, call.at), call.ev.force(default)])


_DICT: dict[str, Callable[[Entries, Invocation], object]] = {
    "items": lambda owner, call: Items([Items(list(pair)) for pair in owner.entries.items()], owner.open),
    "keys": lambda owner, call: Items(list(owner.entries), owner.open),
    "values": lambda owner, call: Items(list(owner.entries.values()), owner.open),
    "copy": lambda owner, call: Entries(dict(owner.entries), owner.open),
    **dict.fromkeys(("get", "pop"), _get),
}


def member(owner: object, name: str) -> object:
    if isinstance(owner, (str, Text)) and name in _STRING:
        return Builtin(partial(_STRING[name], owner))
    if isinstance(owner, Entries) and name in _DICT:
        return Builtin(partial(_DICT[name], owner))
    if isinstance(owner, Items) and name == "copy":
        return Builtin(lambda call: Items(list(owner.items), owner.open, owner.sparse))
    if isinstance(owner, (Closure, Class)) and name == "__name__":
        return owner.name
    return owner.of if isinstance(owner, Instance) and name == "__class__" else UNKNOWN
