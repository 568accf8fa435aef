"""A fixture name that several libraries use. How a test uses it tells whose it is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from snapsize.frameworks.python.runner import CALLED, COMPARED, Fixture, PythonRunner
from snapsize.resolve.calls import Invocation
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Handle

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession


class Contested(Handle):
    __slots__ = ("_candidates", "_session")

    def __init__(self, session: PythonSession, name: str, runners: Sequence[PythonRunner]) -> None:
        self._session = session
        self._candidates = [(runner, runner.fixtures[name](session)) for runner in runners]

    def _narrowed(self, fits: Callable[[Fixture], bool]) -> Handle:
        """The likeliest fixture that fits. What does not fit stays ruled out for the rest of the test."""
        fitting = [(runner, fixture) for runner, fixture in self._candidates if fits(fixture)]
        if not fitting:
            return Handle()
        self._candidates = fitting
        if len(fitting) == 1:
            return fitting[0][1]
        return max(fitting, key=lambda each: (self._session.likelihood(each[0]), len(each[1].uses)))[1]

    def _used(self, use: str) -> Handle:
        return self._narrowed(lambda fixture: use in fixture.uses)

    def member(self, name: str, scope: Scope, at: int) -> object:
        def call_it(call: Invocation) -> object:
            return call.ev.call(self._narrowed(lambda each: each.accepts(call)).member(name, scope, at), call)

        sharing = sum(name in fixture.uses for _, fixture in self._candidates)
        return Builtin(call_it) if sharing > 1 else self._used(name).member(name, scope, at)

    def assign(self, name: str, value: object) -> None:
        self._used(name).assign(name, value)

    def call(self, call: Invocation) -> object:
        return self._used(CALLED).call(call)

    def operate(self, operator: str, call: Invocation, side: int) -> object:
        return (
            self._used(COMPARED).operate(operator, call, side) if operator in ("==", "!=", "in") else UNKNOWN
        )

    def escape(self, call: Invocation) -> None:
        self._narrowed(lambda fixture: True).escape(call)
