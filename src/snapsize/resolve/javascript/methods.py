"""The methods of JavaScript's strings, arrays and functions that are folded."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from snapsize.resolve import members, regex, strings, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.flow import for_each
from snapsize.resolve.javascript.standard import Pairs
from snapsize.resolve.operators import contains
from snapsize.resolve.strings import Method, by_character, on_known
from snapsize.resolve.values import (
    UNKNOWN,
    Builtin,
    Class,
    Closure,
    Entries,
    Items,
    Lazy,
    Text,
    Unknown,
    is_hot,
    one_of,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator


_TELLING_LENGTH = 6


def compiled(pattern: facts.Regex, subject: str) -> re.Pattern[str] | None:
    if "y" in pattern.flags:
        return None
    flags = re.ASCII | sum(
        flag for letter, flag in zip("ims", (re.I, re.M, re.S), strict=True) if letter in pattern.flags
    )
    return regex.harmless(pattern.pattern, subject, flags)


def _replace(owner: object, call: Invocation, every: bool) -> object:
    def once(old: object, new: object) -> object:
        if not isinstance(old, facts.Regex):
            special = isinstance(new, str) and "$" in new
            return UNKNOWN if special else strings.replaced(owner, old, new, -1 if every else 1)
        if not isinstance(owner, str) or not isinstance(new, str) or not (pattern := compiled(old, owner)):
            return UNKNOWN
        if re.search(r"\$(?:[$`'<0]|\d\d)", new):
            return UNKNOWN
        template = re.sub(
            r"\$(\d|&)", lambda m: rf"\g<{m[1].replace('&', '0')}>", new[:200].replace("\\", "\\\\")
        )
        try:
            return text.concat(pattern.sub(template, owner, count=0 if "g" in old.flags else 1))
        except (re.error, IndexError):
            return UNKNOWN

    return (
        text.across(once, call.value(0), call.value(1))
        if len(text.starred(call.value(1))) <= 200
        else UNKNOWN
    )


def _replace_in_unknown(owner: Unknown, call: Invocation) -> object:
    """An expected file is often named by replacing part of an input's path, and that part is known."""
    new = call.raw(1)
    written = new.code.fact() if isinstance(new, Lazy) and new.code else None
    value = call.value(1) if isinstance(written, facts.String) else None
    if not isinstance(value, str) or len(value) < _TELLING_LENGTH or "$" in value:
        return call.unfollowed(inert=True)
    return one_of([owner, text.concat(UNKNOWN, value, UNKNOWN)])


def _pad(subject: str, width: int, fill: str = " ") -> str:
    missing = max(strings.padded(width) - len(subject), 0)
    return (fill * (missing // max(len(fill), 1) + 1))[:missing]


def _substring(subject: str, start: int, stop: int | None = None) -> str:
    first, last = sorted(max(end, 0) for end in (start, len(subject) if stop is None else stop))
    return subject[first:last]


_STRING: dict[str, Method] = {
    **dict.fromkeys(("toLowerCase", "toLocaleLowerCase"), by_character(str.lower)),
    **dict.fromkeys(("toUpperCase", "toLocaleUpperCase"), by_character(str.upper)),
    **dict.fromkeys(("toString", "valueOf"), lambda owner, call: owner),
    "trim": on_known(lambda s: s.strip()),
    "trimStart": on_known(lambda s: s.lstrip()),
    "trimEnd": on_known(lambda s: s.rstrip()),
    "startsWith": on_known(lambda s, prefix, at=0: s[max(at, 0) :].startswith(prefix)),
    "endsWith": on_known(lambda s, suffix: s.endswith(suffix)),
    "includes": on_known(lambda s, part: part in s),
    "indexOf": on_known(lambda s, part, at=0: s.find(part, min(max(at, 0), len(s)))),
    "lastIndexOf": on_known(lambda s, part: s.rfind(part)),
    "charAt": on_known(lambda s, at: s[at : at + 1] if at >= 0 else ""),
    "substring": on_known(_substring),
    "split": on_known(lambda s, by, most=None: (s.split(by + "") if by else list(s + by))[:most]),
    "repeat": on_known(strings.repeated),
    "padStart": on_known(lambda s, width, fill=" ": _pad(s, width, fill) + s),
    "padEnd": on_known(lambda s, width, fill=" ": s + _pad(s, width, fill)),
    "slice": lambda owner, call: strings.sliced(owner, call.value(0), call.value(1)),
    "concat": lambda owner, call: text.concat(owner, *call.texts()),
    "replace": partial(_replace, every=False),
    "replaceAll": partial(_replace, every=True),
}


def _results(items: Items, call: Invocation) -> list[object]:
    """Call the callback for each item, and once more for any that are not known."""
    callback = call.value(0)
    results: list[object] = []
    for_each(
        call.ev, items, lambda item, position: results.append(call.back(callback, item, position, items))
    )
    return results


def mapped(items: Items, call: Invocation) -> Items:
    results, known = _results(items, call), len(items.items)
    return Items(results[:known], items.open, items.sparse).with_typical(
        results[-1] if results[known:] else None
    )


def _for_each(items: Items, call: Invocation) -> object:
    if is_hot(call.raw(0)) or call.scope.whole or any(map(is_hot, items.items)):
        _results(items, call)
    return UNDEFINED


def _filter(items: Items, call: Invocation) -> Items:
    verdicts = [members.truth(call.ev, result) for result in _results(items, call)]
    kept = [item for item, verdict in zip(items.items, verdicts, strict=False) if verdict is not False]
    return Items(kept, items.open, items.sparse or None in verdicts).with_typical(items.typical)


def _flat(items: Items, call: Invocation) -> Items:
    values = [call.ev.force(item) for item in items.items]
    certain = (str, int, float, Text, Closure, Entries)
    parts = [
        Items([each]) if isinstance(each, certain) else members.iterate(call.ev, each) for each in values
    ]
    return strings.chained([*parts, Items([], items.open, items.sparse)])


def _reordered(items: Items, call: Invocation) -> Items:
    """The order is not worked out, so no item is sure of its place."""
    return Items(items.items, items.open, sparse=True).with_typical(items.typical)


def _entries(items: Items, call: Invocation) -> Items:
    pairs: list[object] = [
        Items([UNKNOWN if items.sparse else n, item]) for n, item in enumerate(items.items)
    ]
    return Items(pairs, items.open, items.sparse)


def _at(items: Items, call: Invocation) -> object:
    position = call.value(0)
    if items.exact and type(position) is int and -len(items.items) <= position < len(items.items):
        return items.items[position]
    return UNKNOWN


def _join(items: Items, call: Invocation) -> object:
    if items.exact:
        items = Items([members.each(call.ev.force(item), _blank_if_absent) for item in items.items])
    return strings.joined(call, "," if call.value(0) is UNDEFINED else call.text(0), items)


def _blank_if_absent(item: object) -> object:
    return "" if item is None or item is UNDEFINED else item


_ARRAY = {
    "forEach": _for_each,
    "map": mapped,
    "filter": _filter,
    "flat": _flat,
    "flatMap": lambda items, call: _flat(mapped(items, call), call),
    "entries": _entries,
    "at": _at,
    "values": lambda items, call: items,
    "concat": lambda items, call: strings.chained([items, _flat(Items(call.arguments, call.open), call)]),
    "slice": lambda items, call: strings.sliced(items, call.value(0), call.value(1)),
    "join": _join,
    **dict.fromkeys(("includes", "has"), lambda items, call: contains(call.ev, items, call.value(0))),
    **dict.fromkeys(("sort", "toSorted", "reverse", "toReversed"), _reordered),
}


def _map_method(pairs: Pairs, name: str, call: Invocation) -> object:
    def side(pair: object, number: int) -> object:
        return members.item(call.ev, call.ev.force(pair), number, call.scope, call.at)

    if name in ("keys", "values"):
        return Items([side(pair, int(name == "values")) for pair in pairs.items], pairs.open, pairs.sparse)
    if name == "forEach":
        for_each(
            call.ev, pairs, lambda pair, _: _ignored(call.back(call.raw(0), side(pair, 1), side(pair, 0)))
        )
    return Items(pairs.items, pairs.open, pairs.sparse) if name == "entries" else UNKNOWN


def _ignored(result: object) -> None:
    """A callback's result is no exit from the loop that calls it."""


def function_method(function: object, name: str) -> object:
    """`call`, `apply` and `bind`. What they pass as `this` is left out."""

    def call_it(call: Invocation) -> object:
        return call.ev.call(function, call.passing(call.arguments[1:], call.open))

    def apply_it(call: Invocation) -> object:
        given = members.iterate(call.ev, call.raw(1) if len(call.arguments) > 1 else Items([]))
        return call.ev.call(function, call.passing(given.items, given.open))

    def bind_it(binding: Invocation) -> object:
        fixed = binding.arguments[1:]
        bound = Builtin(lambda call: call.ev.call(function, call.passing(fixed + call.arguments, call.open)))
        return bound if fixed else function

    method = {"call": call_it, "apply": apply_it, "bind": bind_it}.get(name)
    return Builtin(method) if method else UNKNOWN


def then(value: object) -> Builtin:
    """Promises are not modelled, so a value stands for the promise of itself."""
    return Builtin(lambda call: call.back(call.value(0), value))


def _test(pattern: facts.Regex, call: Invocation) -> object:
    subject = call.value(0)
    usable = compiled(pattern, subject) if isinstance(subject, str) else None
    return usable.search(str(subject)) is not None if usable else UNKNOWN


def member(evaluator: Evaluator, owner: object, name: str) -> object:
    if isinstance(owner, Unknown):
        if name == "map":
            return Builtin(partial(mapped, Items([], owner)))
        return Builtin(partial(_replace_in_unknown, owner)) if name == "replace" else UNKNOWN
    if isinstance(owner, (str, Text)):
        if name == "length":
            return len(owner.encode("utf-16-le", "surrogatepass")) // 2 if isinstance(owner, str) else UNKNOWN
        return Builtin(partial(_STRING[name], owner)) if name in _STRING else UNKNOWN
    if isinstance(owner, Pairs):
        return Builtin(partial(_map_method, owner, name))
    if isinstance(owner, Items):
        if name == "length":
            return len(owner.items) if owner.exact else UNKNOWN
        return Builtin(partial(_ARRAY[name], owner)) if name in _ARRAY else UNKNOWN
    if isinstance(owner, (Closure, Class)):
        return owner.name or UNKNOWN if name == "name" else function_method(owner, name)
    if isinstance(owner, facts.Regex) and name == "test":
        return Builtin(partial(_test, owner))
    if isinstance(owner, (int, float)) and name == "toString":
        return Builtin(lambda call: UNKNOWN if call.arguments else call.ev.text(owner))
    return UNDEFINED if owner is UNDEFINED or owner is None else UNKNOWN
