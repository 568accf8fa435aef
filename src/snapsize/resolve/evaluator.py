"""The state of one abstract run, and the few operations that every part of the evaluator shares."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.resolve import calls, members
from snapsize.resolve.budget import Budget
from snapsize.resolve.expressions import EXPRESSIONS
from snapsize.resolve.host import Host
from snapsize.resolve.modules import Leads, Loader, Module
from snapsize.resolve.scope import Cell, Frame, Region, Scope
from snapsize.resolve.statements import STATEMENTS, run_statements
from snapsize.resolve.tampering import distrust
from snapsize.resolve.values import (
    PENDING,
    SCALARS,
    UNKNOWN,
    Builtin,
    Closure,
    Entries,
    External,
    Handle,
    Hidden,
    Items,
    Lazy,
    Named,
    OneOf,
    PastLimit,
    Text,
    Unknown,
    contents,
    is_hot,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.resolve.language import Language
    from snapsize.store import Watched

_TOO_NESTED = PastLimit(f"{limits.NESTING_DEPTH:,} levels of nesting")
_FRAMES_PER_LEVEL = 30
_PLAIN = (*SCALARS, Text, Unknown)

CallSite = tuple[Module, int, int, int]
"""The file, the offset of the callee's name, and the span of the whole call."""


class Evaluator:
    def __init__(
        self,
        files: Watched,
        language: Language,
        host: Host,
        leads: Mapping[str, Leads],
        working_folder: Callable[[], object],
        thorough: bool = False,
        frugal: bool = False,
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.NESTING_DEPTH * _FRAMES_PER_LEVEL))
        self.files = files
        self.language = language
        self.host = host
        self.loader = Loader(self, leads)
        self.working_folder = working_folder
        """Gives the absolute folder that the runner is taken to start in."""
        self.thorough = thorough
        """Every call is followed, hot or not."""
        self.region: Region | None = None
        self.frame = Frame()
        self.calls: list[CallSite] = []
        self.running: list[Code] = []
        """The functions in progress."""
        self.called_from: list[Code] = []
        self.folding = False
        """A cold function is running for its value."""
        self.budget = Budget(frugal)
        self.spend = self.budget.spend
        self.journal: dict[tuple[Scope, str], Cell | None] | None = None
        """Inside a branch: what each variable that it has assigned held before."""
        self.journal_start = 0
        self.clock = 0
        self.entered: set[Code] = set()
        self.methods_read: set[tuple[Module, int]] = set()
        """Where a member with a matcher's name was read."""
        self.waiting: list[tuple[Code, Closure | Scope]] = []
        """Hot functions that were defined and hot branches that were passed over. Some never get to run."""
        self._hidden: Hidden = None
        self._depth = 0

    def value(self, code: Code, scope: Scope) -> object:
        """Never a `Lazy`."""
        if self._depth > limits.NESTING_DEPTH:
            return self._too_nested(code, scope)
        fact = code.fact()
        self._depth += 1
        try:
            evaluate = EXPRESSIONS.get(type(fact))
            if evaluate is None:
                STATEMENTS[type(fact)](self, fact, code, scope)
                return UNKNOWN
            value = evaluate(self, fact, code, scope)
            if type(value) is Lazy:
                value = self.force(value)
        finally:
            self._depth -= 1
        if type(value) is Text and UNKNOWN in value.parts:
            hole = Unknown(scope.module.source, code)
            return Text(tuple(hole if part is UNKNOWN else part for part in value.parts))
        # The outermost expression is the one that the reader of a message can see at the assertion.
        return Unknown(scope.module.source, code) if type(value) is Unknown else value

    def run(self, code: Code, scope: Scope) -> str | None:
        """Run a statement. Returns the kind of exit that it certainly takes."""
        if self._depth > limits.NESTING_DEPTH:
            self._too_nested(code, scope)
            return None
        fact = code.fact()
        execute = STATEMENTS.get(type(fact))
        if execute is None:
            self.value(code, scope)
            return None
        self._depth += 1
        try:
            return execute(self, fact, code, scope)
        finally:
            self._depth -= 1

    def _too_nested(self, code: Code, scope: Scope) -> object:
        if scope.heat.touches(code):
            self.host.past_limit(_TOO_NESTED.name, scope, code.start)
        return _TOO_NESTED

    @contextmanager
    def uncertain(self, repeats: bool = False) -> Iterator[None]:
        """What runs inside may not happen, and with `repeats` may happen many times."""
        outer, self.region = self.region, Region(self.region, repeats)
        try:
            yield
        finally:
            self.region = outer

    def run_module(self, module: Module) -> None:
        body = module.source.body
        block = body.fact()
        if not isinstance(block, facts.Block):
            return
        saved = self.frame, self.journal, self.folding
        self.frame, self.journal, self.folding = Frame(), None, False
        module.scope.heat = module.scope.heat.in_block(body, block)
        try:
            self.budget.unbounded(lambda: run_statements(self, block, module.scope))
        finally:
            self.frame, self.journal, self.folding = saved

    def lazy(self, code: Code, scope: Scope) -> Lazy:
        """Hot code runs now, since it may assert. Other code waits until its value is needed."""
        hot = scope.heat.touches(code)
        if hot or (scope.whole and not self.folding):
            clock, value = self.clock, self.value(code, scope)
            return Lazy(code, scope, clock, hot and self._may_lead(value), value, hidden=self._hidden)
        return Lazy(code, scope, self.clock, False, PENDING, None, self._hidden)

    def deferred(self, code: Code, scope: Scope, hot: bool) -> Lazy:
        return Lazy(code, scope, self.clock, hot, PENDING, None, self._hidden)

    def _may_lead(self, value: object) -> bool:
        """Hot code has done its asserting once it has run, unless its value can assert again."""
        if isinstance(value, str):
            return value in self.host.methods
        if isinstance(value, OneOf):
            return any(map(self._may_lead, value.options))
        if isinstance(value, (Items, Entries)):
            return any(
                each.hot if type(each) is Lazy else not isinstance(each, _PLAIN) for each in contents(value)
            )
        return not isinstance(value, _PLAIN)

    def later(self, compute: Callable[[], object], hot: bool = False) -> Lazy:
        return Lazy(None, None, self.clock, hot, compute=compute, hidden=self._hidden)

    def force(self, value: object) -> object:
        if type(value) is not Lazy:
            return value
        if value.value is not PENDING:
            return value.value
        budget = self.budget
        if budget.shallow and value.glimpse is not PENDING:
            budget.glanced_past += 1
            return value.glimpse
        glanced_past = budget.glanced_past
        saved = self._hidden
        self._hidden = (value.clock, self.clock, value.hidden)
        # A value that depends on itself is unknown.
        value.value = UNKNOWN
        result = PENDING
        try:
            if value.compute is not None:
                result = self._computed(value.compute)
            elif value.code is not None and value.scope is not None:
                result = self.value(value.code, value.scope)
        finally:
            if budget.shallow and budget.glanced_past != glanced_past:
                # A condition left part of it unfolded, and a path or a title may yet need all of it.
                value.value, value.glimpse = PENDING, result
            else:
                value.value = result
            self._hidden = saved
        return result

    def _computed(self, compute: Callable[[], object]) -> object:
        if self._depth > limits.NESTING_DEPTH:
            return _TOO_NESTED
        self._depth += 1
        try:
            return self.force(compute())
        finally:
            self._depth -= 1

    def bind(self, scope: Scope, name: str, value: object, constant: bool = False) -> None:
        previous = scope.variables.get(name)
        if self.journal is not None and scope.born <= self.journal_start:
            self.journal.setdefault((scope, name), previous)
        self.clock += 1
        scope.variables[name] = Cell(value, self.clock, previous, constant)

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def cell(self, name: str, holder: Scope) -> Cell:
        cell = holder.variables[name]
        while cell.previous is not None and _is_hidden(cell.clock, self._hidden):
            cell = cell.previous
        return cell

    def variable(self, name: str, holder: Scope) -> object:
        """The variable's value, less whatever code that is not run could have changed."""
        cell = self.cell(name, holder)
        value = self.force(cell.value)
        if type(value) is Closure and not value.name:
            value.name = name
        if cell.checked or not isinstance(value, (*SCALARS, Text, OneOf, Items, Entries)):
            return value
        cell.checked = type(cell.value) is not Lazy or cell.value.value is not PENDING
        return distrust(self, value, name, cell, holder)

    def lookup(self, name: str, scope: Scope, at: int) -> object:
        holder = scope.holder(name)
        if holder is not None:
            return self.variable(name, holder)
        module = scope.module
        found = self.language.global_value(self, module, name)
        if found is None and module.stars and self.language.variables_are_public:
            found = self.loader.from_stars(module, name)
        if found is None:
            found = self.host.global_value(name)
        return self.external(name, scope, at) if found is None else found

    def external(self, name: str, scope: Scope, at: int) -> object:
        found = self.host.external(name, scope, at)
        if found is not None:
            return found
        known = self.language.standard.get(name)
        return External(name) if known is None else known if isinstance(known, str) else Builtin(known)

    def member(self, owner: object, name: str, scope: Scope, at: int = 0) -> object:
        return self.force(members.member(self, self.force(owner), name, scope, at))

    def call(self, callee: object, call: calls.Invocation) -> object:
        return self.force(calls.apply(self.force(callee), call))

    def text(self, value: object) -> object:
        """A `str`, `Text` or `Unknown`, or a `OneOf` of them."""
        if type(value) is Lazy:
            found = self.text(self.force(value))
            if found is UNKNOWN and value.code and value.scope:
                return Unknown(value.scope.module.source, value.code)
            return found
        if isinstance(value, (str, Text, Unknown)):
            return value
        if isinstance(value, OneOf):
            return members.each(value, self.text)
        if isinstance(value, Handle):
            return value.text()
        return Named(value.name) if isinstance(value, External) else self.language.text(self, value)

    def glance(self, code: Code, scope: Scope) -> object:
        """A condition's value, as far as it can be had without calling into or loading cold code."""
        budget = self.budget
        if budget.shallow or self.folding or scope.whole:
            return self.value(code, scope)
        budget.shallow = True
        try:
            return self.value(code, scope)
        finally:
            budget.shallow = False

    def origin(self, value: object) -> object:
        """Follow variables, parameters and members back to the lazy value of the code that was written."""
        for _ in range(limits.NESTING_DEPTH):
            if not isinstance(value, Lazy) or value.code is None or value.scope is None:
                break
            fact, scope = value.code.fact(), value.scope
            saved = self._hidden
            self._hidden = (value.clock, self.clock, value.hidden)
            try:
                earlier = self._behind(fact, value.code, scope)
            finally:
                self._hidden = saved
            if not isinstance(earlier, Lazy) or earlier.code is None:
                break
            value = earlier
        return value

    def _behind(self, fact: facts.Fact, code: Code, scope: Scope) -> object:
        if isinstance(fact, facts.Name) and (holder := scope.holder(fact.name)):
            self.variable(fact.name, holder)
            value = self.cell(fact.name, holder).value
            return (
                value.compute() if isinstance(value, Lazy) and value.compute and not is_hot(value) else value
            )
        if isinstance(fact, (facts.Member, facts.Index, facts.Import)) and not scope.heat.touches(code):
            return EXPRESSIONS[type(fact)](self, fact, code, scope)
        return None


def _is_hidden(clock: int, hidden: Hidden) -> bool:
    while hidden is not None:
        after, until, hidden = hidden
        if after < clock <= until:
            return True
    return False
