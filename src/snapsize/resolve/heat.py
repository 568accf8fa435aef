"""Which code can lead to an assertion.

A position is hot when it names a matcher, a module that holds a wrapper, or a variable bound to hot code.
Only statements that span a hot position are run. Names spread as plain words, so heat errs on the side of
too much, which costs time and never an answer.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence

from snapsize import limits
from snapsize.syntax import facts
from snapsize.syntax.facts import Code, Fact, target_names
from snapsize.syntax.source import Source

EVERY_NAME = "*"
ON_LOAD = "<load>"
"""Among a module's hot names: loading it registers tests or hooks."""


class Heat:
    """Immutable, and shared by every run of its file."""

    __slots__ = ("_assigned", "_blocks", "_spreads", "hot_imports", "positions", "source")

    def __init__(
        self, source: Source, positions: list[int], hot_imports: Mapping[str, Sequence[str]]
    ) -> None:
        self.source = source
        self.positions = positions
        self.hot_imports = hot_imports
        """For each module, as this file writes it, the names in it that are hot."""
        self._spreads: dict[tuple[Code, tuple[str, ...]], Heat] = {}
        self._assigned: dict[Code, list[str]] = {}
        self._blocks: dict[Code, Heat] = {}

    def touches(self, code: Code) -> bool:
        positions = self.positions
        index = bisect_left(positions, code.start)
        return index < len(positions) and positions[index] < code.end

    def assigned_by(self, statement: Code) -> list[str]:
        names = self._assigned.get(statement)
        if names is None:
            names = [name for target, _ in bindings(statement) for name in target_names(target)]
            self._assigned[statement] = names
        return names

    def spread(self, names: tuple[str, ...], within: Code) -> Heat:
        """The heat inside a span where these names are hot too."""
        spread = self._spreads.get((within, names))
        if spread is None:
            spread = self._spreads[within, names] = self._with(names, within)
        return spread

    def _with(self, names: Iterable[str], within: Code) -> Heat:
        start, end = within.start, within.end
        found = {at for name in names for at in self.source.uses_within(name, start, end)}
        found.update(self._between(start, end))
        return Heat(self.source, sorted(found), self.hot_imports)

    def _between(self, start: int, end: int) -> list[int]:
        return self.positions[bisect_left(self.positions, start) : bisect_left(self.positions, end)]

    def in_block(self, code: Code, block: facts.Block, members: bool = False) -> Heat:
        """Spread from what the block binds to hot code, until nothing is added.

        With `members`, the block is a class body, and what its methods store on an object counts too.
        """
        heat = self._blocks.get(code)
        if heat is None:
            heat = self
            waiting = [statement for role, statement in block.statements if role != "effect"]
            names: set[str] = set()
            # A variable that a hook fills, say with a page object, is declared far from its hot value.
            unset = self.source.set_elsewhere(code) if self.touches(code) else {}
            while waiting:
                hot = [statement for statement in waiting if heat.touches(statement)]
                fresh = {name for statement in hot for name in heat._hot_names(statement, members)}
                fresh.update(name for name, values in unset.items() if any(map(heat.touches, values)))
                fresh -= names
                names |= fresh
                used = [name for name in fresh if len(self.source.occurrences(name)) > 1]
                if not used:
                    break
                heat = heat._with(used, code)
            self._blocks[code] = heat
        return heat

    def _hot_names(self, statement: Code, members: bool) -> Iterator[str]:
        for target, value in bindings(statement, self):
            if not self.leads(value):
                yield from self.renamed(target, statement.start, value.start)
                continue
            if isinstance(target, Code):
                yield from _names_in(target.fact())
            else:
                yield from target_names(target)
            if members and isinstance(method := value.fact(), facts.Function):
                for field, stored in bindings(method.body, self):
                    if isinstance(field, Code) and self.touches(stored):
                        yield from _names_in(field.fact())[:1]

    def renamed(self, target: facts.Target | None, start: int, end: int) -> Iterator[str]:
        """In a pattern `{ a: b }` that is written in this span, `b` is hot when `a` is."""
        if isinstance(target, facts.Unpack) and (hot := set(self._between(start, end))):
            for key, inner, _ in target.parts:
                if isinstance(key, str) and hot.intersection(self.source.occurrences_within(key, start, end)):
                    yield from target_names(inner)
                else:
                    yield from self.renamed(inner, start, end)

    def leads(self, value: Code) -> bool:
        """As `touches`, but of the names imported from a module with wrappers, only the wrappers count."""
        if not self.touches(value):
            return False
        if not self.hot_imports or not isinstance(fact := value.fact(), facts.Import):
            return True
        names = self.hot_imports.get(fact.module)
        return names is None or fact.name is None or fact.name in names or EVERY_NAME in names


def _names_in(target: Fact) -> list[str]:
    """For `a.b = ...`, both `b` and `a`."""
    if not isinstance(target, (facts.Member, facts.Index)):
        return []
    owner = target.owner.fact()
    names = [target.name] if isinstance(target, facts.Member) else []
    return names + (
        [owner.name] if isinstance(owner, facts.Name) and owner.name not in ("self", "this") else []
    )


def bindings(statement: Code, heat: Heat | None = None) -> Iterator[tuple[facts.Target | None, Code]]:
    """What a statement assigns in its enclosing scope, and from which code. Nested functions are left out."""
    pending = [(statement, False, 0)]
    while pending:
        code, nested, depth = pending.pop()
        if depth > limits.NESTING_DEPTH or (heat is not None and not heat.touches(code)):
            continue
        fact = code.fact()
        inner: Sequence[Code | None] = ()
        if isinstance(fact, facts.Assign):
            if not (nested and fact.declares):
                yield fact.target, fact.value
        elif isinstance(fact, facts.Block):
            nested = nested or (fact.scoped and code is not statement)
            inner = [part for role, part in fact.statements if role != "effect"]
        elif isinstance(fact, (facts.Group, facts.Maybe)):
            inner = fact.parts
        elif isinstance(fact, facts.Switch):
            inner = [body for _, body in fact.cases]
        elif isinstance(fact, facts.If):
            inner = (fact.then, fact.otherwise)
        elif isinstance(fact, facts.With):
            inner = (*fact.managers, fact.body)
        elif isinstance(fact, facts.Loop):
            inner = (fact.body,)
            if fact.over is not None and not fact.scoped:
                yield fact.target, fact.over
        pending += [(part, nested, depth + 1) for part in inner if part is not None]
