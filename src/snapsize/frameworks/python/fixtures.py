"""Find the definition that each requested fixture has for a test. Nothing is run here."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from snapsize.frameworks.python import marks
from snapsize.resolve.modules import Module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import Class, Closure, Lazy, options
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

_SCOPES = ("session", "package", "module", "class")
_NOT_FOUND_BY_NAME = re.compile(rb"autouse|name\s*=")
_UNPARAMETRISED = frozenset(
    """
    request cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace monkeypatch
    pytestconfig pytester record_property record_testsuite_property recwarn subtests testdir tmp_path
    tmp_path_factory tmpdir tmpdir_factory worker_id
    mocker class_mocker module_mocker session_mocker freezer time_machine faker benchmark event_loop
    requests_mock httpx_mock respx_mock httpserver aiohttp_client aiohttp_server socket_enabled
    db transactional_db client admin_client admin_user rf settings mailoutbox live_server django_user_model
    """.split()  # noqa: SIM905
)


class Definition(Struct, eq=False):
    name: str
    function: Closure
    mark: marks.Mark
    owner: Class | None = None


class Need:
    """One fixture as a test gets it. With no definition it is a library's, a parameter, or unknown."""

    __slots__ = ("definition", "hot", "name", "needs")

    def __init__(self, name: str, definition: Definition | None, hot: bool) -> None:
        self.name = name
        self.definition = definition
        self.hot = hot
        self.needs: dict[str, Need] = {}


def requested_by(function: Closure, skipped: int) -> list[str]:
    return [
        each.target
        for each in function.fact.parameters[skipped:]
        if isinstance(each.target, str) and each.default is None and each.kind in ("plain", "keyword-only")
    ]


def definition_in(session: PythonSession, name: str, value: object) -> Definition | None:
    ev = session.ev
    for function in reversed(options(ev.force(value))):
        if isinstance(function, Closure):
            for mark in marks.marks_in(ev, function.decorators):
                if mark.name == marks.FIXTURE:
                    renamed = ev.force(mark.raw(None, "name"))
                    return Definition(renamed if isinstance(renamed, str) else name, function, mark)
    return None


class Holder:
    """The fixtures that one module or class defines."""

    def __init__(self, session: PythonSession, scope: Scope, owner: Class | None = None) -> None:
        self._session = session
        self._scope = scope
        self._owner = owner
        self._found: dict[str, Definition | None] = {}
        self._stars: list[Holder] = []
        self.autouse: list[str] = []

    def survey(self) -> None:
        """Find the fixtures that are not asked for by the name of their function."""
        session, scope = self._session, self._scope
        for name in sorted(scope.variables):
            if self._may_hide(scope.variables[name].value) and (definition := self._defined(name)):
                self._found[name] = None
                self._found[definition.name] = definition
                if marks.is_true(session.ev, definition.mark.raw(None, "autouse")) is not False:
                    self.autouse.append(definition.name)
        for star in reversed(scope.module.stars) if self._owner is None else ():
            if isinstance(module := session.ev.loader.imported(star, scope, 0), Module):
                self._stars.append(session.around.holder(module.scope))
                self.autouse += self._stars[-1].autouse

    def _may_hide(self, value: object) -> bool:
        if not isinstance(value, Lazy) or value.code is None:
            return False
        fact, data = value.code.fact(), self._scope.module.source.data
        if isinstance(fact, facts.Function):
            return any(_NOT_FOUND_BY_NAME.search(data, each.start, each.end) for each in fact.decorators)
        if isinstance(fact, facts.Import):
            return fact.name is not None and (value.hot or self._session.ev.thorough)
        return value.hot

    def _defined(self, name: str) -> Definition | None:
        definition = definition_in(self._session, name, self._scope.variables[name].value)
        if definition is not None:
            definition.owner = self._owner
        return definition

    def find(self, name: str) -> Definition | None:
        if name not in self._found:
            self._found[name] = None
            if name in self._scope.variables:
                definition = self._defined(name)
                self._found[name] = definition if definition and definition.name == name else None
            else:
                self._found[name] = next(filter(None, (star.find(name) for star in self._stars)), None)
        return self._found[name]


class Resolver:
    """Serves the tests that see the same holders and have the same parameters."""

    def __init__(
        self, session: PythonSession, holders: Sequence[Holder], parameters: Collection[str]
    ) -> None:
        self._session = session
        self._holders = holders
        self.parameters = parameters
        self._needs: dict[tuple[str, int], Need] = {}
        self.autouse = [name for holder in reversed(holders) for name in holder.autouse]

    def need(self, name: str, overridden: int = 0) -> Need:
        need = self._needs.get((name, overridden))
        if need is not None:
            return need
        if name in self.parameters:
            return self._needs.setdefault((name, overridden), Need(name, None, False))
        found = [each for holder in self._holders if (each := holder.find(name))]
        distinct = list({each.function.code: each for each in found}.values())
        if overridden >= len(distinct):
            need = self._needs[name, overridden] = Need(name, None, name in self._session.framework.fixtures)
            return need
        definition = distinct[overridden]
        need = self._needs[name, overridden] = Need(name, definition, definition.function.hot)
        for inner in requested_by(definition.function, definition.owner is not None):
            need.needs[inner] = self.need(inner, overridden + 1 if inner == name else 0)
            need.hot |= need.needs[inner].hot
        return need

    def closure(self, names: Iterable[str]) -> tuple[list[Need], list[Need]]:
        """Every fixture needed: in the order that names ids, and in the order that they are set up."""
        named: dict[Need, None] = {}
        ready: list[Need] = []

        def visit(need: Need) -> None:
            if need not in named:
                named[need] = None
                for inner in need.needs.values():
                    visit(inner)
                ready.append(need)

        for name in (*self.autouse, *names):
            visit(self.need(name))
        return list(named), ready

    def is_unknown(self, need: Need) -> bool:
        """An installed plugin supplies it, and may parametrise it."""
        framework, name = self._session.framework, need.name
        known = name in _UNPARAMETRISED or name in self.parameters or name in framework.plain_fixtures
        return need.definition is None and not need.hot and not known


def has_params(session: PythonSession, definition: Definition) -> bool:
    return session.ev.force(definition.mark.raw(None, "params")) not in (None, UNDEFINED)


def breadth(session: PythonSession, definition: Definition) -> int:
    """Fixtures with a wider scope come first in an id."""
    scope = session.ev.force(definition.mark.raw(None, "scope"))
    return _SCOPES.index(scope) if isinstance(scope, str) and scope in _SCOPES else len(_SCOPES)
