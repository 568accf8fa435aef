"""The built-in and standard functions of Python that are folded."""

from __future__ import annotations

import re
from itertools import product
from math import prod

from snapsize import limits
from snapsize.resolve import members, regex, strings, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.flow import for_each
from snapsize.resolve.language import Fold
from snapsize.resolve.operators import counted
from snapsize.resolve.python import filesystem
from snapsize.resolve.python.classes import iterate, super_call
from snapsize.resolve.python.formatting import formatted, represented
from snapsize.resolve.values import TOO_MANY, UNKNOWN, Builtin, Entries, Instance, Items, options
from snapsize.syntax.facts import UNDEFINED

_LONGEST_TEMPLATE = 200


def _lists(call: Invocation) -> list[Items]:
    return [
        *(iterate(call.ev, each) for each in call.arguments),
        *([Items([], call.open)] if call.open else []),
    ]


def _list(call: Invocation) -> Items:
    # An empty list is there to be filled.
    return strings.chained(_lists(call)) if call.arguments else Items([], UNKNOWN)


def _sorted(call: Invocation) -> Items:
    items = _list(call)
    values = [call.ev.force(item) for item in items.items]
    if not call.keywords and items.exact and {type(value) for value in values} in ({str}, {int}):
        return Items(sorted(values))  # type: ignore[type-var]
    return Items(items.items, items.open, sparse=True)


def _set(call: Invocation) -> Items:
    items = _list(call)
    return Items(items.items, items.open, sparse=True)


def _reversed(call: Invocation) -> Items:
    items = _list(call)
    return Items(items.items[::-1], items.open, not items.exact)


def _enumerate(call: Invocation) -> Items:
    items, start = iterate(call.ev, call.raw(0)), call.value(1, "start")
    first = 0 if start is UNDEFINED else start
    rows: list[object] = [
        Items([first + number if type(first) is int and not items.sparse else UNKNOWN, item])
        for number, item in enumerate(items.items)
    ]
    return Items(rows, items.open, items.sparse)


def _zip(call: Invocation) -> object:
    lists = _lists(call)
    if not all(each.exact for each in lists):
        return UNKNOWN
    return Items([Items(list(row)) for row in zip(*(each.items for each in lists), strict=False)])


def _product(call: Invocation) -> object:
    lists, repeat = _lists(call), call.keywords.get("repeat", 1)
    repeat = call.ev.force(repeat)
    if type(repeat) is not int or not 0 < repeat < 20 or not all(each.exact for each in lists):
        return UNKNOWN
    if prod(len(each.items) for each in lists * repeat) > limits.VALUES_PER_EXPRESSION:
        return Items([], TOO_MANY)
    return Items([Items(list(row)) for row in product(*(each.items for each in lists * repeat))])


def _map(call: Invocation) -> object:
    if len(call.arguments) != 2:
        return call.unfollowed(inert=True)
    items = iterate(call.ev, call.raw(1))
    results: list[object] = []
    for_each(call.ev, items, lambda item, position: results.append(call.back(call.raw(0), item)))
    return Items(results[: len(items.items)], items.open, items.sparse)


def _dict(call: Invocation) -> Entries:
    given = call.value(0) if call.arguments else Entries({}, None if call.keywords else UNKNOWN)
    first = given if isinstance(given, Entries) else members.from_pairs(call.ev, iterate(call.ev, given))
    return Entries({**first.entries, **call.keywords}, first.open or call.open)  # type: ignore[dict-item]


def _len(call: Invocation) -> object:
    value = call.value(0)
    items = value if isinstance(value, Items) else None
    return len(value) if isinstance(value, str) else len(items.items) if items and items.exact else UNKNOWN


def _getattr(call: Invocation) -> object:
    name, owner = call.value(1), call.value(0)
    if text.known(options(name)) is None:
        return call.unfollowed(inert=True)
    return members.each(name, lambda one: call.ev.member(owner, str(one), call.scope, call.at))


def _setattr(call: Invocation) -> None:
    members.store(call.ev, call.value(0), call.value(1), call.raw(2), as_member=True)


def _partial(binding: Invocation) -> object:
    def finish(call: Invocation) -> object:
        full = call.passing(binding.arguments[1:] + call.arguments, call.open or binding.open)
        full.keywords = binding.keywords | call.keywords
        return call.ev.call(binding.raw(0), full)

    return Builtin(finish)


def _type(call: Invocation) -> object:
    value = call.value(0)
    return value.of if isinstance(value, Instance) and len(call.arguments) == 1 else UNKNOWN


def _substitute(call: Invocation) -> object:
    def once(pattern: object, new: object, subject: object) -> object:
        if not (isinstance(pattern, str) and isinstance(new, str) and isinstance(subject, str)):
            return UNKNOWN
        compiled = regex.harmless(pattern, subject) if len(new) <= _LONGEST_TEMPLATE else None
        try:
            return text.concat(compiled.sub(new, subject)) if compiled else UNKNOWN
        except (re.error, IndexError):
            return UNKNOWN

    plain = len(call.arguments) == 3 and not call.keywords
    return text.across(once, *map(call.value, range(3))) if plain else UNKNOWN


def import_module(call: Invocation) -> object:
    """Unless another is spelled out, a relative name starts from the caller's own package."""
    name = call.ev.force(call.keywords.get("modname", call.raw(0, "name")))
    if not isinstance(name, str) or not re.fullmatch(r"[\w.]+", name):
        return call.unfollowed(inert=True)
    if name[0] == "." and isinstance(package := call.value(1, "package"), str):
        name = package + name
    return call.ev.loader.imported(name, call.scope, call.at)


STANDARD: dict[str, Fold | str] = {
    **filesystem.FUNCTIONS,
    **dict.fromkeys(("list", "tuple", "iter", "itertools.chain"), _list),
    **dict.fromkeys(("set", "frozenset"), _set),
    **dict.fromkeys(("dict", "collections.OrderedDict"), _dict),
    # These look at a value without comparing it or keeping it.
    **dict.fromkeys(("print", "isinstance", "hasattr", "id", "callable"), lambda call: UNKNOWN),
    "str": lambda call: call.text(0) if len(call.arguments) == 1 else UNKNOWN,
    "repr": lambda call: represented(call.value(0)),
    "format": lambda call: formatted(call.ev, call.value(0), call.value(1) if call.arguments[1:] else ""),
    "range": lambda call: UNKNOWN if call.open else counted([call.ev.force(n) for n in call.arguments]),
    "sorted": _sorted,
    "reversed": _reversed,
    "enumerate": _enumerate,
    "zip": _zip,
    "map": _map,
    "len": _len,
    "type": _type,
    "getattr": _getattr,
    "setattr": _setattr,
    "super": super_call,
    "itertools.product": _product,
    "functools.partial": _partial,
    "importlib.import_module": import_module,
    "typing.cast": lambda call: call.raw(1),
    "re.sub": _substitute,
}
