"""pytest's marks and decorators, as values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from snapsize.resolve import members
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.standard import import_module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Class, Closure, Handle, Items
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

FIXTURE, PATCH, HARMLESS, FOREIGN = "<fixture>", "<patch>", "<harmless>", "<foreign>"
SKIPS = frozenset(("skip", "skipif", "xfail", FOREIGN))
WITHOUT_IDS = SKIPS | {PATCH, HARMLESS, "parametrize", "usefixtures", "filterwarnings", "xdist_group"}
WITHOUT_IDS |= {"anyio", "asyncio", "django_db", "flaky", "freeze_time", "timeout", "vcr"}
"""Marks that no installed plugin answers by parametrising the test."""
_FIXTURE_MAKERS = ("pytest", "pytest_asyncio", "pytest_trio")
_UNITTEST_SKIPS = ("skip", "skipIf", "skipUnless", "expectedFailure")
_HARMLESS = (
    "freezegun.freeze_time",
    "time_machine.travel",
    "responses.activate",
    "respx.mock",
    "django.test.override_settings",
    "typing.override",
    "typing_extensions.override",
    "staticmethod",
    "classmethod",
)


class Mark(Handle):
    """A decorator. One that is no mark of pytest's has a name in angle brackets."""

    __slots__ = ("given", "name")

    def __init__(self, name: str, given: Invocation | None = None) -> None:
        self.name = name
        self.given = given

    def raw(self, position: int | None, keyword: str) -> object:
        return self.given.raw(position, keyword) if self.given else UNDEFINED

    def call(self, call: Invocation) -> object:
        target = call.value(0) if len(call.arguments) == 1 and not call.keywords else None
        if not isinstance(target, Closure) or self.name == PATCH:
            return Mark(self.name, call)
        marked = target.bound_to(target.this)
        marked.decorators = [call.ev.later(lambda: self), *target.decorators]
        return marked

    def member(self, name: str, scope: Scope, at: int) -> object:
        return Mark(HARMLESS if name == "dict" else self.name) if self.name == PATCH else UNKNOWN


class _Marks(Handle):
    __slots__ = ()

    def member(self, name: str, scope: Scope, at: int) -> object:
        return Mark(name)


class Param(Handle):
    """`pytest.param(...)`"""

    __slots__ = ("given",)

    def __init__(self, given: Invocation) -> None:
        self.given = given


API: dict[str, Handle] = {
    "pytest.mark": _Marks(),
    "pytest.param": Builtin(Param),
    "pytest.importorskip": Builtin(import_module),
    **{f"{module}.fixture": Mark(FIXTURE) for module in _FIXTURE_MAKERS},
    **{f"unittest.{name}": Mark("skip") for name in _UNITTEST_SKIPS},
    **dict.fromkeys(("unittest.mock.patch", "mock.patch"), Mark(PATCH)),
    **dict.fromkeys(_HARMLESS, Mark(HARMLESS)),
}


def marks_in(ev: Evaluator, values: Iterable[object]) -> Iterator[Mark]:
    """Each mark, with `FOREIGN` for a decorator that may do anything to the test."""
    for value in map(ev.force, values):
        if isinstance(value, Mark):
            yield value
        elif isinstance(value, Items) and value.exact:
            yield from marks_in(ev, value.items)
        elif value is not UNDEFINED:
            yield Mark(FOREIGN)


def of_scope(ev: Evaluator, scope: Scope) -> list[Mark]:
    return list(marks_in(ev, [ev.variable("pytestmark", scope)] if "pytestmark" in scope.variables else []))


def of_class(ev: Evaluator, cls: Class) -> list[Mark]:
    """Those of its bases come first."""
    return [
        mark
        for each in reversed(cls.lineage)
        for mark in (*of_scope(ev, each.scope), *marks_in(ev, reversed(each.decorators)))
    ]


def injected(marks: Iterable[Mark]) -> int:
    """How many leading parameters `mock.patch` fills."""

    def injects(given: Invocation) -> bool:
        named_by_text = isinstance(given.value(0, "target"), str)
        return "new" not in given.keywords and len(given.arguments) <= (1 if named_by_text else 2)

    return sum(mark.name == PATCH and mark.given is not None and injects(mark.given) for mark in marks)


def is_true(ev: Evaluator, value: object) -> bool | None:
    return members.truth(ev, ev.force(value))
