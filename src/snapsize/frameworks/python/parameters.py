"""The rows of a parametrisation, and the ids that pytest gives them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from msgspec import Struct

from snapsize import limits
from snapsize.frameworks.python import marks
from snapsize.frameworks.python.node import ANY_NAME, as_name
from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.classes import EnumMember, invocation, iterate
from snapsize.resolve.python.filesystem import Path
from snapsize.resolve.python.formatting import represented
from snapsize.resolve.values import (
    TOO_MANY,
    UNKNOWN,
    Class,
    Closure,
    Entries,
    External,
    Instance,
    Items,
    Text,
    Unknown,
    one_of,
    options,
)
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

_LONGEST_ID = 100
_PLAIN_BASES = ("object", "abc.", "typing.", "pydantic.", "Exception")
_UNESCAPED = "disable_test_id_escaping_and_forfeit_all_rights_to_community_support"
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), 127)} | {9: "\\t", 10: "\\n", 13: "\\r"}


class Row(Struct):
    values: dict[str, object]
    id: object
    may_not_run: bool = False


class Table(Struct):
    names: Sequence[str]
    rows: list[Row]
    indirect: Sequence[str] = ()
    """The names whose value goes to a fixture."""


def _unknown_row(names: Sequence[str], value: Unknown = UNKNOWN) -> Row:
    return Row(dict.fromkeys(names, value), ANY_NAME, may_not_run=True)


def names_in(call: Invocation) -> list[str] | None:
    written = call.value(0, "argnames")
    if isinstance(written, str):
        return [name.strip() for name in written.split(",") if name.strip()]
    listed = members.iterate(call.ev, written)
    return text.known([call.ev.force(name) for name in listed.items]) if listed.exact else None


def indirect_in(call: Invocation, names: Sequence[str]) -> Sequence[str]:
    given = call.value(2, "indirect")
    if isinstance(given, Items):
        return text.known([call.ev.force(name) for name in given.items]) or ()
    return names if marks.is_true(call.ev, given) else ()


def of_call(session: PythonSession, call: Invocation) -> Table:
    """The table of one `parametrize(...)`."""
    names = names_in(call)
    if names is None:
        return Table((), [_unknown_row(())])
    written = call.value(0, "argnames")
    is_bare = isinstance(written, str) and "," not in written
    rows = _Rows(session, names, is_bare, call.value(3, "ids")).of(call.raw(1, "argvalues"))
    return Table(names, rows, indirect_in(call, names))


def of_fixture(session: PythonSession, name: str, mark: marks.Mark) -> Table:
    ids = session.ev.force(mark.raw(None, "ids"))
    return Table([name], _Rows(session, [name], True, ids).of(mark.raw(None, "params")), [name])


def combined(tables: Sequence[Table]) -> list[Row]:
    """Every combination, or one unknown row for them all when there are too many."""
    if not tables:
        return [Row({}, None)]
    if len(tables) == 1 and tables[0].rows:
        return tables[0].rows
    if not 0 < (count := prod(len(table.rows) for table in tables)) <= limits.VALUES_PER_EXPRESSION:
        names = [name for table in tables for name in table.names]
        return [_unknown_row(names, TOO_MANY if count else UNKNOWN)]
    return [
        Row(
            {name: value for row in rows for name, value in row.values.items()},
            text.join("-", ids) if (ids := [row.id for row in rows if row.id is not None]) else None,
            any(row.may_not_run for row in rows),
        )
        for rows in product(*(table.rows for table in tables))
    ]


class _Rows:
    def __init__(self, session: PythonSession, names: Sequence[str], is_bare: bool, ids: object) -> None:
        self.session = session
        self.ev = session.ev
        self.names = names
        self.is_bare = is_bare
        """Each row is the one value itself."""
        self.ids = None if ids is UNDEFINED else ids

    def of(self, written: object) -> list[Row]:
        choices = options(self.ev.force(written))
        rows = [row for choice in choices for row in self._of_one(choice)]
        for row in rows if len(choices) > 1 else ():
            row.may_not_run = True
        return rows

    def _of_one(self, written: object) -> list[Row]:
        listed = iterate(self.ev, written)
        rows = [self._row(each, ANY_NAME if listed.sparse else n) for n, each in enumerate(listed.items)]
        if listed.open is not None:
            rows.append(_unknown_row(self.names))
        _tell_apart(rows, listed.sparse)
        return rows

    def _row(self, written: object, index: int | Unknown) -> Row:
        ev = self.ev
        ev.spend(1)
        given = ev.force(written)
        own_id: object = None
        may_not_run = isinstance(index, Unknown)
        if isinstance(given, marks.Param):
            cells = Items(given.given.arguments, given.given.open)
            own_id = given.given.value(None, "id")
            may_not_run |= any(
                m.name in marks.SKIPS for m in marks.marks_in(ev, [given.given.raw(None, "marks")])
            )
        else:
            cells = Items([written]) if self.is_bare else members.iterate(ev, given)
        if not cells.exact or len(cells.items) != len(self.names):
            cells = Items([UNKNOWN] * len(self.names))
            may_not_run = True
        values = dict(zip(self.names, cells.items, strict=True))
        if own_id in (None, UNDEFINED):
            own_id = self._listed_id(index)
        if isinstance(own_id, External) and own_id.name == "pytest.HIDDEN_PARAM":
            return Row(values, None, may_not_run)
        if own_id is not None:
            return Row(values, text.across(self._given_id, own_id), may_not_run)
        parts = (self._default_id(name, ev.force(value), index) for name, value in values.items())
        return Row(values, text.join("-", parts), may_not_run)

    def _listed_id(self, index: int | Unknown) -> object:
        if self.ids is None or isinstance(self.ids, Closure):
            return None
        listed = iterate(self.ev, self.ids)
        known = isinstance(index, int) and not listed.sparse and index < len(listed.items)
        return self.ev.force(listed.items[index]) if known else UNKNOWN  # type: ignore[index]

    def _given_id(self, value: object) -> object:
        shown = self._shown(value)
        return ANY_NAME if shown is None else shown

    def _default_id(self, name: str, value: object, index: int | Unknown) -> object:
        fallback = text.concat(name, str(index) if isinstance(index, int) else index)

        def of_value(one: object) -> object:
            shown = (
                ANY_NAME if self.session.around.has_hook("pytest_make_parametrize_id") else self._shown(one)
            )
            if shown is None:
                return fallback
            # Whether a long string stands for itself depends on the version of pytest.
            is_long = isinstance(one, (str, bytes)) and len(one) > _LONGEST_ID
            return one_of([shown, fallback]) if is_long else shown

        def of_result(result: object) -> object:
            shown = None if result is None else self._shown(result)
            return text.across(of_value, value) if shown is None else shown

        if not isinstance(self.ids, Closure):
            return of_result(None)
        return text.across(of_result, self.ev.call(self.ids, invocation(self.ev, self.ids, value)))

    def _shown(self, value: object) -> object:
        """None for a value that pytest names by its position."""
        if isinstance(value, EnumMember):
            return text.across(self._given_id, value.value if value.is_string else value.text())
        if isinstance(value, (str, Text)):
            escapes = not self.session.config.table.get(_UNESCAPED)
            return as_name(text.convert(value, _escaped) if escapes else value)
        if isinstance(value, bytes):
            return text.concat(value.decode("ascii", "backslashreplace").translate(_CONTROLS))
        if value is None or isinstance(value, (int, float)):
            return as_name(represented(value))
        if isinstance(value, (Closure, Class)):
            return value.name
        if isinstance(value, Instance):
            bases = value.of.foreign_bases
            is_plain = all(
                isinstance(base, External) and base.name.startswith(_PLAIN_BASES) for base in bases
            )
            return None if is_plain else ANY_NAME
        return None if isinstance(value, (Items, Entries, Path)) else ANY_NAME


def _escaped(part: str) -> str:
    return part.encode("unicode_escape").decode("ascii")


def _tell_apart(rows: list[Row], may_lack_some: bool) -> None:
    """Equal ids are numbered. An id with a hole may be equal to another, and so may gain a number."""
    counts = Counter(row.id for row in rows if isinstance(row.id, str))
    taken, used = set(counts), Counter[str]()
    has_holes = sum(counts.values()) < sum(row.id is not None for row in rows)
    for row in rows:
        id = row.id
        if not isinstance(id, str):
            row.id = text.across(_open_ended, id) if len(rows) > 1 else id
        elif counts[id] > 1 and (has_holes or may_lack_some):
            row.id = text.concat(id, ANY_NAME)
        elif counts[id] > 1:
            gap = "_" * id[-1:].isdigit()
            while f"{id}{gap}{used[id]}" in taken:
                used[id] += 1
            taken.add(f"{id}{gap}{used[id]}")
            # pytest before 8 left no gap.
            row.id = one_of([f"{id}{gap}{used[id]}", f"{id}{used[id]}"])


def _open_ended(id: object) -> object:
    return text.concat(id, ANY_NAME) if isinstance(id, Text) and isinstance(id.parts[-1], str) else id
