"""Turn values into text as `repr`, `format` and `%` do, leaving a hole for what is not known."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import SCALARS, UNKNOWN, Entries, Items, Unknown
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

_MOST_BITS = 1024
_WIDE = r"\d{4}"
_PERCENT = r"%(?:\(([^()]*)\))?([-#0 +]*\d*(?:\.\d+)?)(.)"
_FIELD = r"\{\{|\}\}|\{([^{}!:]*)(?:!(.))?(?::([^{}]*))?\}"


def _is_proven(value: object) -> bool:
    is_vast = isinstance(value, int) and value.bit_length() > _MOST_BITS
    return isinstance(value, SCALARS) and value is not UNDEFINED and not is_vast


def _hole(value: object) -> Unknown:
    return value if isinstance(value, Unknown) else UNKNOWN


def represented(value: object) -> object:
    return text.across(lambda one: text.concat(repr(one)) if _is_proven(one) else _hole(one), value)


def formatted(ev: Evaluator, value: object, spec: object) -> object:
    def once(one: object) -> object:
        if not _is_proven(one) or not isinstance(spec, str) or re.search(_WIDE, spec):
            return _hole(one)
        try:
            return text.concat(format(one, spec))
        except (TypeError, ValueError, OverflowError):
            return UNKNOWN

    return ev.text(value) if spec == "" else text.across(once, value)


def _converted(value: object, flags: str, kind: str) -> object:
    if not _is_proven(value) or re.search(_WIDE, flags):
        return _hole(value)
    try:
        return text.concat(f"%{flags}{kind}" % value)
    except (TypeError, ValueError, OverflowError):
        return UNKNOWN


def percent(ev: Evaluator, template: str, given: object) -> object:
    split = re.split(_PERCENT, template)
    fields = sum(kind != "%" for kind in split[3::4])
    is_single = fields == 1 and not isinstance(given, Items)
    row = Items([given]) if is_single else members.iterate(ev, given)
    # Only a list, which is shown whole, can have more items than there are fields.
    surplus = len(row.items) > fields
    values = iter(() if row.sparse or surplus else row.items)
    pieces: list[object] = [split[0]]
    for key, flags, kind, after in zip(*(split[n::4] for n in range(1, 5)), strict=True):
        if kind == "%":
            pieces += ("%", after)
            continue
        named = given.entries if isinstance(given, Entries) else {}
        value = ev.force(next(values, UNKNOWN) if key is None else named.get(key, UNKNOWN))
        pieces += (ev.text(value) if flags + kind == "s" else _converted(value, flags, kind), after)
    return text.concat(*pieces)


def format_method(template: object, call: Invocation) -> object:
    if not isinstance(template, str):
        return UNKNOWN
    pieces: list[object] = []
    end = position = 0
    for field in re.finditer(_FIELD, template):
        pieces.append(template[end : field.start()])
        end = field.end()
        name, conversion, spec = field.groups()
        if name is None:
            pieces.append(field[0][0])
            continue
        first, *attributes = name.split(".")
        number = position if not first else int(first) if first.isdecimal() and len(first) < 6 else None
        position += not first
        value = call.value(number, first)
        for attribute in attributes:
            value = call.ev.member(value, attribute, call.scope)
        if conversion:
            value = call.ev.text(value) if conversion == "s" else represented(value)
        pieces.append(formatted(call.ev, value, spec or ""))
    unparsed = "{" in re.sub(_FIELD, "", template)
    return UNKNOWN if unparsed else text.concat(*pieces, template[end:])
