"""The small vocabulary that every front end lowers to.

Lowering is lazy. A fact holds its parts as `Code`, a span that is lowered when first asked for, so
the cost of a file is its parse plus the few statements that lead to an assertion.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Literal

from msgspec import Struct


class Code:
    """A span of source, in bytes, and the fact that it lowers to."""

    __slots__ = ("_fact", "_lower", "_syntax", "end", "start")

    def __init__(self, start: int, end: int, lower: Callable[[Any], Fact], syntax: object) -> None:
        self.start = start
        self.end = end
        self._lower = lower
        self._syntax = syntax
        self._fact: Fact | None = None

    def fact(self) -> Fact:
        fact = self._fact
        if fact is None:
            fact = self._fact = self._lower(self._syntax)
        return fact


def ready(fact: Fact, start: int, end: int) -> Code:
    """Code for a fact that the front end put together, such as the `a + b` in `a += b`."""
    return Code(start, end, _itself, fact)


def _itself(fact: Fact) -> Fact:
    return fact


class Undefined:
    """JavaScript's `undefined`, and an argument that was not given."""

    def __repr__(self) -> str:
        return "undefined"


UNDEFINED: Final = Undefined()


class Fact(Struct):
    pass


# Expressions. Parentheses, casts, `await`, `!` and `?.` lower to what they wrap.


class Constant(Fact):
    value: bool | int | float | bytes | Undefined | None


class String(Fact):
    """A string literal, decoded. Each `Code` among its parts is an interpolation."""

    parts: tuple[str | Code, ...]
    source_lines: int
    """Lines as written, without a first or last one that holds only the delimiter."""


class Regex(Fact):
    pattern: str
    flags: str


class Name(Fact):
    """A variable. `this`, `super` and `import.meta` are names too."""

    name: str


class Member(Fact):
    """`owner.name`"""

    owner: Code
    name: str
    name_start: int


class Index(Fact):
    """`owner[key]`"""

    owner: Code
    key: Code


class Spread(Fact):
    """`...value` or `*value`, among arguments or items."""

    value: Code


class Call(Fact):
    """A call or a `new`. A tagged template passes its list of strings, then each interpolation."""

    callee: Code
    arguments: list[Code]
    keywords: list[tuple[str | None, Code]] = []
    """The name is None for `**value`."""


class Items(Fact):
    """An array, list, tuple or set."""

    items: list[Code]


class TemplateStrings(Items):
    """The first argument of a tagged template."""


class Entries(Fact):
    """An object or dict. The key is None for a spread."""

    entries: list[tuple[str | Code | None, Code]]


class Operation(Fact):
    """Operators in Python's spelling: `+ - * / // % == != < <= > >= in is and or not`.

    Also `??`, `loosely ==`, `typeof`, `negate`, `keys`, `range` (start, stop), `slice` (owner, start, stop),
    and `str`, `repr` and `format` (value, spec) for conversions in an f-string. `not in` and `is not` are a
    `not` around the plain form, and a chain of comparisons is an `and` of pairs.
    """

    operator: str
    operands: list[Code]


class Choice(Fact):
    """`test ? then : otherwise`"""

    test: Code
    then: Code
    otherwise: Code


class Unpack(Struct):
    """A destructuring target: (position or key, target, default) for each part."""

    parts: list[tuple[int | str, Target, Code | None]]
    rest: Target | None = None
    by_position: bool = True


Target = str | Unpack | Code
"""A variable's name, a destructuring, or any other code, such as a `Member` or an `Index`."""


def target_names(target: Target | None) -> list[str]:
    if isinstance(target, str):
        return [target]
    if isinstance(target, Unpack):
        return [name for part in target.parts for name in target_names(part[1])] + target_names(target.rest)
    return []


class Comprehension(Fact):
    """Each clause is (target, iterable, conditions). A dict comprehension has a `key`."""

    element: Code
    clauses: list[tuple[Target, Code, list[Code]]]
    key: Code | None = None


class Parameter(Struct):
    target: Target
    default: Code | None = None
    kind: Literal["plain", "keyword-only", "rest", "keywords"] = "plain"


class Function(Fact):
    """The body lowers to a `Block`, or to an expression that is returned. The span takes in decorators."""

    name: str
    parameters: list[Parameter]
    body: Code
    decorators: list[Code] = []
    binds_this: bool = False
    """True for a JavaScript function or method that is not an arrow."""
    is_getter: bool = False


class Class(Fact):
    """The body lowers to a `Block` of assignments, one for each member."""

    name: str
    bases: list[Code]
    body: Code
    decorators: list[Code] = []


class Import(Fact):
    """A module as written (`./a`, `..a.b`), or one name from it."""

    module: str
    name: str | None = None


class Opaque(Fact):
    """Anything else. Its parts may still hold assertions."""

    parts: list[Code]


# Statements. An expression is a statement too.


class Assign(Fact):
    """Also a declaration, a named function or class, an import, and an assignment used as a value."""

    target: Target
    value: Code
    declares: Literal["", "constant", "variable"] = ""
    """Empty when it rebinds whichever enclosing variable has that name."""


class Export(Fact):
    """Makes a value importable under a name, in a language where variables are private."""

    name: str
    value: Code


class ImportAll(Fact):
    """`export * from` and `from ... import *`"""

    module: str


class If(Fact):
    test: Code
    then: Code
    otherwise: Code | None = None


class Loop(Fact):
    """Runs once for each item of `over`. With no `over` (a `while`), any number of times."""

    target: Target | None
    over: Code | None
    body: Code
    scoped: bool = False
    """Whether each turn has a variable of its own."""


class Maybe(Fact):
    """Parts that each may or may not run to their end: a `try` that has handlers, each handler, each case."""

    parts: list[Code]


class Switch(Fact):
    """Runs from the first case that equals the value, or from the one with no test, until a `break`."""

    value: Code
    cases: list[tuple[Code | None, Code]]


class With(Fact):
    """Context managers, each an expression or an `Assign`, and a body whose failure they may swallow."""

    managers: list[Code]
    body: Code


class Exit(Fact):
    kind: Literal["return", "yield", "throw", "break", "continue"]
    value: Code | None = None


Role = Literal["binds", "flow", "effect"]
"""What a statement can do, known without lowering it.

`binds`: it lowers to `Assign`, `Export`, `ImportAll`, or a `Group` of those. `flow`: a compound statement or
an `Exit`. `effect`: a bare expression. Statements that do nothing at run time are left out.
"""


class Group(Fact):
    """Several facts written as one statement, such as an import of three names."""

    parts: list[Code]


class Block(Fact):
    """Statements in the order in which they take effect: hoisted ones come first."""

    statements: list[tuple[Role, Code]]
    scoped: bool = False
    """Whether what it declares ends with it."""
