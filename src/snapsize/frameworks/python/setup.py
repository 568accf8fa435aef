"""Give one test its fixtures. Hot ones run in pytest's order, and cold ones only if their value is needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.python.fixtures import Definition, Need, Resolver
from snapsize.frameworks.python.request import Request
from snapsize.resolve.python.classes import invocation
from snapsize.resolve.values import UNKNOWN, Items, heated
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession


class Setup:
    def __init__(self, session: PythonSession, resolver: Resolver, parameters: Mapping[str, object]) -> None:
        self._session = session
        self._node = session.node
        self._resolver = resolver
        self._parameters = parameters
        self._values: dict[Need, object] = {}
        self._resume: dict[Code, Callable[[object], None]] = {}

    def named(self, name: str) -> object:
        return self.value(self._resolver.need(name))

    def value(self, need: Need, requester: str = "") -> object:
        session = self._session
        if need.name == "request" and need.definition is None:
            return Request(session, self._parameters.get(requester, UNKNOWN), requester)
        if need not in self._values:
            self._values[need] = UNKNOWN
            if need.definition is not None:
                run = partial(self._run, need, need.definition)
                self._values[need] = heated(run()) if need.hot else session.ev.later(run)
            elif need.name in self._resolver.parameters:
                self._values[need] = self._parameters.get(need.name, UNKNOWN)
            else:
                self._values[need] = session.library_fixture(need.name)
        return self._values[need]

    def _run(self, need: Need, definition: Definition) -> object:
        ev, function = self._session.ev, definition.function
        if definition.owner is not None:
            function = function.bound_to(self._node.instance)
            function.owner = definition.owner
        given = {name: self.value(inner, need.name) for name, inner in need.needs.items()}
        result = ev.call(function, invocation(ev, function, **given))
        body = function.fact.body
        if isinstance(result, Items) and function.scope.module.source.occurrences_within(
            "yield", body.start, body.end
        ):
            return ev.force(result.items[0]) if len(result.items) == 1 else UNKNOWN
        return result

    def around(self, needs: Sequence[Need], test: Callable[[], None]) -> None:
        """Run the test inside each fixture's `yield`, so that a teardown is counted after it."""
        for position, need in enumerate(needs):
            if need.definition is None or need in self._values:
                continue
            code = need.definition.function.code
            self._resume[code] = partial(self._go_on, need, needs[position + 1 :], test)
            self._session.ev.force(self.value(need))
            if self._resume.pop(code, None) is None:
                return
        test()

    def _go_on(self, need: Need, rest: Sequence[Need], test: Callable[[], None], value: object) -> None:
        self._values[need] = heated(self._session.ev.force(value))
        self.around(rest, test)

    def resumes_at(self, function: Code, value: object) -> bool:
        """Whether this `yield` is a fixture's, in which case the test has now run."""
        ev = self._session.ev
        go_on = None if ev.folding or ev.calls else self._resume.pop(function, None)
        if go_on is not None:
            go_on(value)
        return go_on is not None
