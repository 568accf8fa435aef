"""What an expression can be known to be.

A proven scalar is the Python object itself: `str`, `int`, `float`, `bool`, `bytes`, `None` or `UNDEFINED`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.syntax import facts
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.resolve.calls import Invocation
    from snapsize.resolve.scope import Scope
    from snapsize.syntax.source import Source

SCALARS = (str, int, float, bytes, type(None), facts.Undefined)


class Unknown:
    """Known only at run time. Inside `Text` it is a hole."""

    __slots__ = ("code", "source")

    def __init__(self, source: Source | None = None, code: Code | None = None) -> None:
        self.source = source
        self.code = code

    @property
    def expression(self) -> str:
        if self.source is None or self.code is None:
            return "..."
        return excerpt(self.source, self.code)


class Named(Unknown):
    """An unknown that no expression in the source stands for, such as the platform."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    @property
    def expression(self) -> str:
        return self.name


class PastLimit(Named):
    """Folding stopped at a stated limit, which `name` gives."""

    __slots__ = ()


class Number(Named):
    """A counter's value: within a range, though any other value is possible too when it is `loose`."""

    __slots__ = ("high", "loose", "low")

    def __init__(self, low: int, high: float, loose: bool = False) -> None:
        super().__init__("counter")
        self.low = low
        self.high = high
        self.loose = loose


UNKNOWN = Unknown()
TOO_MANY = PastLimit(f"{limits.VALUES_PER_EXPRESSION:,} values per expression")


def excerpt(source: Source, code: Code) -> str:
    text = " ".join(source.text(code.start, min(code.end, code.start + 400)).split())
    return text if len(text) <= 80 else text[:77] + "..."


class Text:
    """A string with holes. No two neighbours are both strings."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[str | Unknown, ...]) -> None:
        self.parts = parts


class OneOf:
    """Any of several values, none of them a `OneOf`."""

    __slots__ = ("options",)

    def __init__(self, options: list[object]) -> None:
        self.options = options


def one_of(values: Iterable[object]) -> object:
    distinct: dict[object, object] = {}
    for value in values:
        for option in options(value):
            same = (type(option), option) if isinstance(option, SCALARS) else id(option)
            distinct.setdefault(option.name if isinstance(option, External) else same, option)
        if len(distinct) > limits.VALUES_PER_EXPRESSION:
            return TOO_MANY
    found = list(distinct.values())
    return OneOf(found) if len(found) > 1 else found[0] if found else facts.UNDEFINED


def options(value: object) -> list[object]:
    return value.options if isinstance(value, OneOf) else [value]


PENDING = object()

Hidden = tuple[int, int, "Hidden"] | None
"""Spans of the clock whose assignments a lazy value must not see, because they came after it was written."""


class Lazy:
    """A value that is folded when first needed, and the code that it came from.

    It is `hot` when that code may lead to an assertion.
    """

    __slots__ = ("clock", "code", "compute", "glimpse", "hidden", "hot", "scope", "value")

    def __init__(
        self,
        code: Code | None,
        scope: Scope | None,
        clock: int = 0,
        hot: bool = False,
        value: object = PENDING,
        compute: Callable[[], object] | None = None,
        hidden: Hidden = None,
    ) -> None:
        self.hidden = hidden
        self.code = code
        self.scope = scope
        self.clock = clock
        self.hot = hot
        self.value = value
        self.compute = compute
        self.glimpse = PENDING


def heated(value: object) -> Lazy:
    """A value that the evaluator must follow into any function that receives it."""
    return Lazy(None, None, hot=True, value=value)


def is_hot(value: object) -> bool:
    return type(value) is Lazy and value.hot


class Items:
    """A list. Its items may be `Lazy`. It may hold more when `open`, and fewer when `sparse`."""

    __slots__ = ("items", "open", "sparse", "typical")

    def __init__(self, items: list[object], open: Unknown | None = None, sparse: bool = False) -> None:
        self.items = items
        self.open = open
        self.sparse = sparse
        self.typical: object = None
        """What is known of each item beyond those listed, such as the shape that a `map` gave it."""

    def with_typical(self, typical: object) -> Items:
        self.typical = typical if self.open else None
        return self

    @property
    def exact(self) -> bool:
        return self.open is None and not self.sparse


class TemplateStrings(Items):
    __slots__ = ()


class Entries:
    """An object or dict. Its values may be `Lazy`. It may hold other keys when `open`."""

    __slots__ = ("entries", "open")

    def __init__(self, entries: dict[object, object], open: Unknown | None = None) -> None:
        self.entries = entries
        self.open = open


def contents(value: Items | Entries) -> Collection[object]:
    return value.items if isinstance(value, Items) else value.entries.values()


class Closure:
    __slots__ = ("code", "decorators", "fact", "members", "name", "owner", "scope", "this")

    def __init__(self, fact: facts.Function, code: Code, scope: Scope) -> None:
        self.fact = fact
        self.code = code
        self.scope = scope
        self.name = fact.name
        self.decorators: list[Lazy] = []
        self.this: object = None
        """The object that it was read from as a method."""
        self.owner: Class | None = None
        self.members: dict[str, object] | None = None
        """Wrappers that were stored on it, as in `check.twice = ...`."""

    @property
    def hot(self) -> bool:
        return self.scope.heat.touches(self.code)

    def bound_to(self, this: object) -> Closure:
        bound = Closure(self.fact, self.code, self.scope)
        bound.name, bound.decorators, bound.owner, bound.this = self.name, self.decorators, self.owner, this
        return bound


class Class:
    __slots__ = ("bases", "code", "decorators", "lineage", "name", "scope")

    def __init__(
        self, name: str, code: Code, scope: Scope, bases: list[object], decorators: list[Lazy]
    ) -> None:
        self.name = name
        self.code = code
        self.scope = scope
        """Its variables are the class's own members."""
        self.bases = bases
        self.decorators = decorators
        inherited = [c for base in bases if isinstance(base, Class) for c in base.lineage]
        self.lineage: list[Class] = [self, *reversed(dict.fromkeys(reversed(inherited)))]
        """Where members are looked up, in order."""

    @property
    def foreign_bases(self) -> list[object]:
        """Its ancestors that are not classes in the tree."""
        return [base for each in self.lineage for base in each.bases if not isinstance(base, Class)]


class Instance:
    __slots__ = ("fields", "of")

    def __init__(self, of: Class) -> None:
        self.of = of
        self.fields: dict[str, object] = {}


class External:
    """Something outside the tree, by its dotted name: `path.join`, `os.environ`, `fetch`."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


class Handle:
    """An object with behaviour of its own: a library's value, or a piece of a runner's API."""

    __slots__ = ()

    def member(self, name: str, scope: Scope, at: int) -> object:
        return UNKNOWN

    def assign(self, name: str, value: object) -> None:
        """`handle.name = value`"""

    def call(self, call: Invocation) -> object:
        return call.unfollowed()

    def operate(self, operator: str, call: Invocation, side: int) -> object:
        """It is operand number `side` among the call's arguments."""
        return UNKNOWN

    def escape(self, call: Invocation) -> None:
        """It was passed to a call that cannot be followed."""

    def text(self) -> object:
        """What it turns into as a string."""
        return UNKNOWN


class Builtin(Handle):
    """A function that is folded by Python code."""

    __slots__ = ("fold",)

    def __init__(self, fold: Callable[[Invocation], object]) -> None:
        self.fold = fold

    def call(self, call: Invocation) -> object:
        return self.fold(call)


def same(first: object, second: object) -> bool | None:
    """None when it is not known."""
    if isinstance(first, SCALARS) and isinstance(second, SCALARS):
        # Languages differ on whether true equals 1.
        mixed = isinstance(first, bool) != isinstance(second, bool)
        return None if mixed and first == second else first == second
    for one, other in ((first, second), (second, first)):
        absent = one is None or one is facts.UNDEFINED or isinstance(one, bool)
        if absent and isinstance(other, (Text, Items, Entries, Closure, Class, Handle)):
            return False
    return None
