"""Find a module's tests as pytest does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from snapsize.frameworks.python import project
from snapsize.frameworks.python.node import is_known_base, is_test_case
from snapsize.resolve import members
from snapsize.resolve.modules import Module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import Class, Closure, Lazy, is_hot, options
from snapsize.syntax import facts

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

_MOST_NESTED = 10


class Collected(Struct):
    name: str
    function: Closure
    names: tuple[str, ...] = ()
    classes: tuple[Class, ...] = ()
    """Outermost first, as `names` is."""


def tests_in(session: PythonSession, module: Module) -> Iterator[Collected]:
    for name, value in _variables(session, module, set()).items():
        yield from _collect(session, name, value, (), ())


def _variables(session: PythonSession, module: Module, seen: set[Module]) -> dict[str, object]:
    seen.add(module)
    found: dict[str, object] = {}
    for star in module.stars:
        if session.ev.thorough or star in module.scope.heat.hot_imports:
            other = session.ev.loader.imported(star, module.scope, 0)
            if isinstance(other, Module) and other not in seen:
                found |= _variables(session, other, seen)
            elif not isinstance(other, Module) and star not in session.packages:
                session.blind_to_all()
    return found | _own(module.scope)


def _own(scope: Scope) -> dict[str, object]:
    return {name: cell.value for name, cell in scope.variables.items()}


def _collect(
    session: PythonSession, name: str, value: object, names: tuple[str, ...], classes: tuple[Class, ...]
) -> Iterator[Collected]:
    ev, config = session.ev, session.config
    ev.spend(1)
    hot = is_hot(value)
    if not hot and not session.uses_fixtures:
        return
    in_test_case = bool(classes) and is_test_case(classes[-1])
    as_function = name.startswith("test") if in_test_case else project.names_function(config, name)
    as_class = project.names_class(config, name)
    written = value.code.fact() if isinstance(value, Lazy) and value.code else None
    may_be_test_case = isinstance(written, facts.Class) and (hot or ev.thorough)
    if not (as_function or as_class or may_be_test_case or (hot and name[:1].isupper())):
        return
    for option in options(ev.force(value)):
        if isinstance(option, Closure):
            if as_function:
                yield Collected(name, option, names, classes)
        elif isinstance(option, Class):
            if option not in classes and len(classes) < _MOST_NESTED:
                yield from _collect_class(session, option, as_class, (*names, name), (*classes, option))
        elif as_function or (as_class and not isinstance(written, facts.Import)):
            session.blind(name)


def _collect_class(
    session: PythonSession, cls: Class, is_named: bool, names: tuple[str, ...], classes: tuple[Class, ...]
) -> Iterator[Collected]:
    ev = session.ev
    opted = ev.force(members.attribute(ev, cls, "__test__"))
    constructs = any("__init__" in each.scope.variables for each in cls.lineage)
    if not all(map(is_known_base, cls.foreign_bases)):
        session.blind(names[-1])
    if opted is False or not (is_test_case(cls) or ((is_named or opted is True) and not constructs)):
        return
    for each in cls.lineage:
        for name, value in _own(each.scope).items():
            if next(holder for holder in cls.lineage if name in holder.scope.variables) is each:
                yield from _collect(session, name, value, names, classes)
