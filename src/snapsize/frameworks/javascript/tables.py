"""The rows of `.each`, and the pieces that runners format their titles from."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.standard import stringify
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Entries,
    Items,
    TemplateStrings,
    Text,
    Unknown,
)
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

VARIABLE = r"\$([\w$][\w$.]*|#)"


class Table:
    __slots__ = ("has_lists", "rows", "spreads")

    def __init__(self, rows: Items, spreads: bool, has_lists: bool) -> None:
        self.rows = rows
        self.spreads = spreads
        """Whether the body takes a row's items as separate arguments."""
        self.has_lists = has_lists


def read_table(call: Invocation, spreads: bool) -> Table:
    ev, given = call.ev, call.value(0)
    if isinstance(given, TemplateStrings):
        names = [name.strip() for name in str(given.items[0]).split("|")]
        cells = call.arguments[1:]
        starts = range(0, len(cells), len(names))
        return Table(
            Items([Entries(dict(zip(names, cells[at:], strict=False))) for at in starts]), spreads, False
        )
    rows = members.iterate(ev, given)
    return Table(rows, spreads, all(isinstance(ev.force(row), (Items, Unknown)) for row in rows.items))


class Row:
    __slots__ = ("item", "position", "table", "values")

    def __init__(self, table: Table, item: object, position: object, ev: Evaluator) -> None:
        self.table = table
        self.item = item
        self.position = position
        value = ev.force(item)
        self.values = Items([item])
        """What `%s` and its like take in turn."""
        if isinstance(value, Unknown) or (isinstance(value, Items) and table.has_lists):
            listed = members.iterate(ev, value)
            self.values = Items([], UNKNOWN) if listed.sparse else listed

    def arguments(self, context: object) -> list[object]:
        if not self.table.spreads:
            return [self.item, context]
        return [*self.values.items, *([UNKNOWN] * 20 if self.values.open else ())]

    def value(self, ev: Evaluator, position: int) -> object:
        items = self.values.items
        return ev.force(items[position]) if position < len(items) else self.values.open or UNDEFINED

    def has(self, position: int) -> bool:
        return position < len(self.values.items) or self.values.open is not None

    def number(self, ev: Evaluator, start: int) -> object:
        return ev.text(self.position + start if isinstance(self.position, int) else UNKNOWN)


def substitute(title: object, pattern: str, replacement: Callable[[re.Match[str]], object]) -> object:
    """Replace the placeholders in a title's known parts."""

    def once(one: object) -> object:
        if isinstance(one, str) and not re.search(pattern, one):
            return one
        pieces: list[object] = []
        for part in text.parts_of(one):
            position = 0
            for match in re.finditer(pattern, part) if isinstance(part, str) else ():
                pieces += (match.string[position : match.start()], replacement(match))
                position = match.end()
            pieces.append(part[position:] if isinstance(part, str) else part)
        return text.concat(*pieces)

    return text.across(once, title)


def printf(call: Invocation, letter: str, value: object) -> object:
    """The conversions on which all runners agree. Anything else is a hole."""
    ev = call.ev
    if letter == "j":
        return stringify(call, value)
    if letter == "s" and isinstance(value, (*SCALARS, Text, Unknown)):
        return ev.text(value)
    if type(value) is int or (type(value) is float and abs(value) < 2**53):
        return ev.text(int(value) if letter == "i" else value)
    if letter in "oOp" and isinstance(value, SCALARS) and not isinstance(value, str):
        return ev.text(value)
    return UNKNOWN


def inspected(
    ev: Evaluator, value: object, quote: str, quoted_keys: bool, padded: bool, depth: int = 0
) -> object:
    """A short list or object on one line. Runners cut and wrap longer ones each in their own way."""
    value = ev.force(value)
    if isinstance(value, str):
        return f"{quote}{value}{quote}" if re.fullmatch(r"[^'\"\\\x00-\x1f]{0,30}", value) else UNKNOWN
    if isinstance(value, SCALARS):
        return ev.text(value)

    def inner(each: object) -> object:
        return inspected(ev, each, quote, quoted_keys, padded, depth + 1)

    if depth == 0 and isinstance(value, Items) and value.exact and len(value.items) < 6:
        ends, pieces = "[]", [inner(each) for each in value.items]
    elif depth == 0 and isinstance(value, Entries) and not value.open and len(value.entries) < 6:
        keys = sorted(map(str, value.entries)) if quoted_keys else list(map(str, value.entries))
        if not all(key.isidentifier() for key in keys):
            return UNKNOWN
        ends, pieces = (
            "{}",
            [text.concat(inner(k) if quoted_keys else k, ": ", inner(value.entries[k])) for k in keys],
        )
    else:
        return UNKNOWN
    pad = " " if padded and pieces else ""
    whole = text.concat(ends[0], pad, text.join(", ", pieces), pad, ends[1])
    return whole if isinstance(whole, str) and len(whole) <= 38 else UNKNOWN
