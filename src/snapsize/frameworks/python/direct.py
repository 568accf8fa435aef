"""Find the assertions of a function that only calls a library's functions by name.

Most tests with inline snapshots are of this kind, and nothing else in them can bear on a literal.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import TYPE_CHECKING

from snapsize.frameworks.python.runner import Function
from snapsize.resolve.calls import Invocation, without_stand_ins
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import Closure, Lazy
from snapsize.syntax import facts
from snapsize.syntax.python import Python

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

_NOT_WORD = re.compile(rb"\W")
_LONGEST_NAME = 100


def _library_function(session: PythonSession, scope: Scope, name: str) -> Function | None:
    known = session.library_functions
    if (scope, name) not in known:
        value = without_stand_ins(session.ev.lookup(name, scope, 0))
        known[scope, name] = value if isinstance(value, Function) else None
    return known[scope, name]


def _is_namesake(session: PythonSession, scope: Scope, at: int) -> bool:
    """Whether a member is hot only because it is spelled as a library's function is."""
    data = scope.module.source.data
    name = _NOT_WORD.split(data[at : at + _LONGEST_NAME], 1)[0].decode()
    is_own = name in session.methods or data.endswith((b"self.", b"cls."), 0, at)
    return not is_own and _library_function(session, scope, name) is not None


def direct_calls(
    session: PythonSession, function: Closure, start: int
) -> list[tuple[Function, Invocation]] | None:
    """None if a hot name after `start` is used in any other way, as binding it anew would be."""
    outer = function.scope
    source, positions = outer.module.source, outer.heat.positions
    assert isinstance(source, Python)
    # With no variables in it, an argument that names one is found to be unknown.
    scope = Scope(None, outer.module, function.code, outer.heat, False, 0)
    calls = []
    for at in positions[bisect_left(positions, start) : bisect_left(positions, function.code.end)]:
        code = source.role_at(at)
        if code == "nothing" or (code == "member" and _is_namesake(session, outer, at)):
            continue
        if isinstance(code, str) or not isinstance(fact := code.fact(), facts.Call):
            return None
        library = _library_function(session, outer, source.text(at, fact.callee.end))
        keywords: dict[str, object] = {name: Lazy(value, scope) for name, value in fact.keywords if name}
        if library is None or len(keywords) < len(fact.keywords):
            return None
        arguments: list[object] = [Lazy(argument, scope) for argument in fact.arguments]
        calls.append((library, Invocation(session.ev, scope, code, at, arguments, keywords)))
    return calls
