"""Methods and their decorators, `super()`, enums, and classes whose constructor is generated."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from snapsize.resolve import members
from snapsize.resolve.calls import Invocation
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import (
    UNKNOWN,
    Builtin,
    Class,
    Closure,
    Entries,
    External,
    Handle,
    Instance,
    Items,
    Lazy,
    heated,
    is_hot,
)
from snapsize.syntax import facts
from snapsize.syntax.python import Python

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

_REORDERS = rb"ClassVar|InitVar|KW_ONLY|kw_only|init\s*="


def invocation(ev: Evaluator, function: Closure, /, *arguments: object, **keywords: object) -> Invocation:
    """A call of the function that no source spells out."""
    code = function.code
    return Invocation(ev, function.scope, code, code.start, list(arguments), keywords, written=False)


def decorator_names(function: Closure) -> list[str]:
    source = function.scope.module.source
    return [
        source.text(each.start, min(each.end, each.start + 60)).partition("(")[0].rpartition(".")[2]
        for each in function.fact.decorators
    ]


def as_method(ev: Evaluator, function: Closure, owner: Instance | Class) -> object:
    names = decorator_names(function)
    if "classmethod" in names:
        return function.bound_to(owner.of if isinstance(owner, Instance) else owner)
    if "staticmethod" in names or isinstance(owner, Class):
        return function
    if "setter" in names:
        return UNKNOWN
    if "property" in names or "cached_property" in names:
        value = ev.call(function.bound_to(owner), invocation(ev, function))
        return heated(value) if isinstance(value, Handle) or value is None else value
    return function.bound_to(owner)


def super_call(call: Invocation) -> object:
    scope: Scope | None = call.scope
    while scope is not None and scope.method_of is None:
        scope = scope.parent
    return members.above(call.ev, scope.method_of) if scope and scope.method_of else UNKNOWN


def is_data(value: object) -> bool:
    """Whether a class's variable holds something other than a method or a class, without folding it."""
    code = value.code if isinstance(value, Lazy) else None
    return code is None or not isinstance(code.fact(), (facts.Function, facts.Class))


def _positional_fields(cls: Class) -> list[str]:
    """The order of a plain dataclass's or named tuple's fields. Empty for any other class."""
    source, code = cls.scope.module.source, cls.code
    assert isinstance(source, Python)
    header = source.data[code.start : source.data.find(b":\n", code.start)]
    is_plain = len(cls.lineage) == 1 and not re.search(_REORDERS, source.data[code.start : code.end])
    return source.annotated_names(code) if is_plain and re.search(rb"dataclass|NamedTuple", header) else []


def filled(instance: Instance, call: Invocation) -> object:
    cls = instance.of
    if any(isinstance(base, External) and base.name.endswith(".TypedDict") for base in cls.foreign_bases):
        return Entries({**call.keywords}, UNKNOWN if call.arguments else call.open)  # type: ignore[dict-item]
    given = dict(zip(_positional_fields(cls), call.arguments, strict=False)) if call.arguments else {}
    if call.open or len(given) < len(call.arguments):
        for each in cls.lineage:
            variables = each.scope.variables
            instance.fields |= {name: UNKNOWN for name, cell in variables.items() if is_data(cell.value)}
    source = cls.scope.module.source
    for name, value in (given | call.keywords).items():
        # A method such as `__post_init__` may replace it.
        instance.fields[name] = UNKNOWN if source.member_writes(name) and not is_hot(value) else value
    return instance


class EnumMember(Handle):
    __slots__ = ("_ev", "_kinds", "_owner", "name", "value")

    def __init__(self, ev: Evaluator, owner: Class, name: str, value: object, kinds: set[str]) -> None:
        self._ev = ev
        self._owner = owner
        self._kinds = kinds
        self.name = name
        self.value = value

    @property
    def is_string(self) -> bool:
        return not self._kinds.isdisjoint(("str", "enum.StrEnum"))

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in ("name", "_name_"):
            return self.name
        if name in ("value", "_value_"):
            return UNKNOWN if _defines(self._owner, "__new__") else self.value
        return self._owner if name == "__class__" else UNKNOWN

    def operate(self, operator: str, call: Invocation, side: int) -> object:
        other = call.value(1 - side)
        comparable = (
            operator in ("==", "!=") and isinstance(other, EnumMember) and self._kinds == {"enum.Enum"}
        )
        return (other is self) == (operator == "==") if comparable else UNKNOWN

    def text(self) -> object:
        ev, owner = self._ev, self._owner
        if _defines(owner, "__format__") or (self.is_string and _defines(owner, "__new__")):
            return UNKNOWN
        if _defines(owner, "__str__"):
            own = ev.force(members.attribute(ev, owner, "__str__"))
            shown = ev.call(own.bound_to(self), invocation(ev, own)) if isinstance(own, Closure) else None
            # A member that is a string is joined as its value, so the two must agree.
            is_plain = isinstance(shown, str) and (shown == self.value or not self.is_string)
            return shown if is_plain else UNKNOWN
        if self._kinds == {"enum.Enum"}:
            return f"{owner.name}.{self.name}"
        # How a member with a mixed-in type is shown depends on the version of Python.
        return self.value if self._kinds == {"enum.StrEnum"} and isinstance(self.value, str) else UNKNOWN


def _defines(cls: Class, name: str) -> bool:
    return any(name in each.scope.variables for each in cls.lineage)


def _enum_kinds(made: Class) -> set[str]:
    bases = made.foreign_bases
    names = {base.name for base in bases if isinstance(base, External)}
    if not any(name.startswith("enum.") for name in names):
        return set()
    return names | {"str" for base in bases if isinstance(base, Builtin)}


def _member_names(made: Class) -> list[str]:
    variables = made.scope.variables
    return [name for name, cell in variables.items() if name[:1] != "_" and is_data(cell.value)]


def completed(ev: Evaluator, made: Class) -> Class:
    def member(name: str, value: object) -> object:
        is_automatic = "enum.StrEnum" in kinds and _is_auto(value)
        return EnumMember(ev, made, name, name.lower() if is_automatic else ev.force(value), kinds)

    if made.bases and (kinds := _enum_kinds(made)):
        for name in _member_names(made):
            value = made.scope.variables[name].value
            ev.bind(made.scope, name, ev.later(partial(member, name, value), is_hot(value)))
    return made


def _is_auto(value: object) -> bool:
    if not isinstance(value, Lazy) or value.code is None or value.scope is None:
        return False
    return value.scope.module.source.text(value.code.start, value.code.end).endswith("auto()")


def iterate(ev: Evaluator, value: object) -> Items:
    """As `members.iterate`, and the members of an enum."""
    value = ev.force(value)
    if isinstance(value, Class) and _enum_kinds(value):
        return Items([value.scope.variables[name].value for name in _member_names(value)])
    return members.iterate(ev, value)
