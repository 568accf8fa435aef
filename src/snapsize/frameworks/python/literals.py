"""Tell an inline value that is written out from one that is computed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Literal
from snapsize.measure import count_lines
from snapsize.resolve.modules import Module
from snapsize.resolve.python.classes import EnumMember
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import Class, External, Lazy, excerpt
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED, Code
from snapsize.syntax.python import Python

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

_LOWER_CASE_TYPES = frozenset(
    """
    array bool bytearray bytes complex date datetime defaultdict deque dict float frozenset int list object
    range set slice str time timedelta timezone tuple type approx
    """.split()  # noqa: SIM905
)
_DOTTED = re.compile(rb"[\w.]+")


def _dotted(module: Module, code: Code) -> list[str]:
    found = _DOTTED.fullmatch(module.source.data, code.start, code.end)
    return found[0].decode().split(".") if found else []


def names_a_type(value: object) -> bool:
    """Whether it is written as a class, or as a member of one such as an enum's."""
    if not isinstance(value, Lazy) or value.code is None or value.scope is None:
        return False
    names = _dotted(value.scope.module, value.code)
    is_class = any(name[:1].isupper() and not name.isupper() for name in names)
    is_variable = bool(names) and value.scope.holder(names[0]) is not None
    return is_class or (len(names) == 1 and names[0] in _LOWER_CASE_TYPES and not is_variable)


def _constructs(module: Module, callee: Code, others: frozenset[str]) -> bool:
    fact = callee.fact()
    if isinstance(fact, facts.Index):
        return _constructs(module, fact.owner, others)
    name = fact.name.lstrip("_") if isinstance(fact, (facts.Name, facts.Member)) else ""
    return name[:1].isupper() or name in _LOWER_CASE_TYPES or name in others


def _is_in_tree(ev: Evaluator, scope: Scope, value: External) -> bool:
    package = value.name.partition(".")[0]
    return not package or ev.language.locate(ev.files, scope.module.path, package) is not None


def _is_type_or_member(ev: Evaluator, code: Code, scope: Scope) -> bool:
    """A name in capitals may be a class or a constant, which only its value can tell."""
    names = _dotted(scope.module, code)
    if not any(name[:1].isupper() for name in names) or scope.holder(names[0]) is None:
        return False
    value = ev.value(code, scope)
    if isinstance(value, External):
        # A module's own constant is never what the library writes, but a member of its class is.
        return len(names) > 1 and names[-2][:1].isupper() and not _is_in_tree(ev, scope, value)
    return isinstance(value, (Class, EnumMember))


def may_be_imported(literal: Literal | None) -> bool:
    """Whether it was left unmeasured as a constant or a class, which another module may define."""
    name = literal.computed if literal and not literal.source_lines else ""
    return re.fullmatch(r"[\w.| ]+", name) is not None and not name.islower()


def is_written_out(ev: Evaluator, code: Code, scope: Scope, others: frozenset[str]) -> bool:
    """`others` are the libraries' own functions, which may stand in a literal."""
    fact, module = code.fact(), scope.module
    if isinstance(fact, (facts.Name, facts.Member)):
        return names_a_type(Lazy(code, scope)) or _is_type_or_member(ev, code, scope)
    if isinstance(fact, facts.Import):
        return isinstance(ev.value(code, scope), (Class, EnumMember))
    if isinstance(fact, facts.Call):
        return _constructs(module, fact.callee, others)
    if isinstance(fact, facts.Operation) and fact.operator == "negate":
        return is_written_out(ev, fact.operands[0], scope, others)
    if isinstance(fact, facts.Opaque):
        # A complex number, or matchers joined by `&` or `|`.
        return all(is_written_out(ev, part, scope, others) for part in fact.parts)
    return isinstance(fact, (facts.Constant, facts.Items, facts.Entries))


def as_written(module: Module, code: Code) -> Literal:
    source = module.source
    assert isinstance(source, Python)
    computed = source.computed_parts(code)
    written = source.data[code.start : code.end]
    return Literal(
        module.path,
        source.place(code.start)[0],
        written.decode(errors="replace"),
        count_lines(written),
        excerpt(source, computed[0]) if computed else "",
    )


def or_absent(value: object) -> object:
    """`...` stands for a value that is yet to be written."""
    if isinstance(value, Lazy) and value.code and value.scope and value.code.end - value.code.start == 3:
        return UNDEFINED if value.scope.module.source.data.startswith(b"...", value.code.start) else value
    return value
