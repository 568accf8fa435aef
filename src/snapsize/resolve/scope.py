"""Where variables live, and how sure it is that code runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snapsize.resolve.heat import Heat
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.resolve.modules import Module
    from snapsize.resolve.values import Closure


class Cell:
    """One binding of a variable. Earlier ones are kept, since a lazy value reads them as of its own time."""

    __slots__ = ("checked", "clock", "constant", "previous", "value")

    def __init__(self, value: object, clock: int, previous: Cell | None, constant: bool) -> None:
        self.value = value
        self.clock = clock
        self.previous = previous
        self.constant = constant
        self.checked = False


class Scope:
    __slots__ = (
        "born",
        "code",
        "for_functions",
        "heat",
        "method_of",
        "module",
        "parent",
        "variables",
        "whole",
    )

    def __init__(
        self, parent: Scope | None, module: Module, code: Code, heat: Heat, whole: bool, born: int
    ) -> None:
        self.parent = parent
        self.module = module
        self.code = code
        self.heat = heat
        self.whole = whole
        """Every statement runs, hot or not."""
        self.born = born
        self.variables: dict[str, Cell] = {}
        self.for_functions: Scope | None = None
        """In a class body: the scope that its methods close over, which lacks its variables."""
        self.method_of: Closure | None = None
        """In a method's own scope: that method, bound to its object."""

    def inner(self, code: Code, born: int) -> Scope:
        return Scope(self, self.module, code, self.heat, self.whole, born)

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.variables:
            scope = scope.parent
        return scope


class Region:
    """A stretch of a run that may not happen, or may happen many times. Certain code has no region."""

    __slots__ = ("chain", "repeats")

    def __init__(self, parent: Region | None, repeats: bool = False) -> None:
        self.repeats = repeats
        # A long run of early exits would otherwise make each chain longer than the last.
        outer = parent.chain if parent else ()
        self.chain: tuple[Region, ...] = (
            *(outer if len(outer) < 50 or outer[-1].repeats else outer[:-1]),
            self,
        )


class Frame:
    """One call in progress."""

    __slots__ = ("left", "results", "yields")

    def __init__(self) -> None:
        self.results: list[object] = []
        self.yields: list[object] | None = None
        self.left: frozenset[str] = frozenset()
        """The kinds of exit that may already have been taken."""
