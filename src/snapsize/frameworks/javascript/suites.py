"""`describe`, `test` and hooks, with their modifiers and tables."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.javascript.fixtures import extended
from snapsize.frameworks.javascript.runner import Declaration, JavaScriptRunner, Role
from snapsize.frameworks.javascript.tables import Row, Table, read_table
from snapsize.frameworks.session import Test
from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.evaluator import CallSite
from snapsize.resolve.flow import alternatives, for_each
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Builtin,
    Class,
    Closure,
    Entries,
    Handle,
    Lazy,
    OneOf,
    Text,
    Unknown,
    is_hot,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession

HOOKS = frozenset(("beforeEach", "afterEach", "beforeAll", "afterAll", "before", "after", "aroundEach"))
_SKIPS = frozenset(("skip", "todo", "fails", "failing", "fail", "fixme", "ignore"))
_CONDITIONS = {"skipIf": True, "todoIf": True, "failingIf": True, "runIf": False, "if": False}
_IMPLIED = {
    **dict.fromkeys(("xit", "xtest", "xdescribe", "skip", "todo"), frozenset(("skip",))),
    **dict.fromkeys(("fit", "fdescribe", "only"), frozenset(("only",))),
}
_SETTINGS = frozenset(("use", "configure", "setTimeout", "scoped", "override", "meta", "slow"))


class Block(Test):
    """A suite or a test."""

    __slots__ = (
        "arguments",
        "body",
        "call",
        "calls",
        "fixtures",
        "focused",
        "hooks",
        "options",
        "parent",
        "runner",
    )

    def __init__(
        self,
        parent: Block | None,
        title: object,
        runner: JavaScriptRunner | None,
        region: Region | None = None,
        skipped: bool = False,
    ) -> None:
        super().__init__(
            (*parent.titles, title) if parent else (), region, skipped or bool(parent and parent.skipped)
        )
        self.parent = parent
        self.runner = runner
        self.focused: bool = bool(parent and parent.focused)
        self.hooks: list[tuple[str, Block]] = []
        self.body: object = UNDEFINED
        self.arguments: list[object] = []
        self.call: Invocation | None = None
        self.calls: list[CallSite] = []
        self.fixtures: dict[str, object] = {}
        self.options: dict[object, object] = {}
        """As declared, and as then set on its context."""

    def lineage(self) -> list[Block]:
        """Outermost first."""
        return [*self.parent.lineage(), self] if self.parent else [self]


class AnyTitles(Unknown):
    """Stands for any number of titles, even none, so no separator is sure to come before it."""

    __slots__ = ()


class Registrar(Handle):
    """`test`, `describe` or a hook, and whatever modifiers have been chained to it."""

    __slots__ = ("fixtures", "hook", "modifiers", "parent", "role", "runner", "session", "table")

    def __init__(
        self,
        session: JavaScriptSession,
        runner: JavaScriptRunner,
        role: Role,
        name: str,
        parent: Block | None = None,
    ) -> None:
        self.session = session
        self.runner = runner
        self.role = role
        self.hook = name
        self.parent = parent
        """Set for a subtest, which belongs to the test whose context made it."""
        self.modifiers = _IMPLIED.get(name, frozenset())
        self.table: Table | None = None
        self.fixtures: dict[str, object] = {}

    def _with(self, modifier: str = "", table: Table | None = None) -> Registrar:
        made = Registrar(self.session, self.runner, self.role, self.hook, self.parent)
        made.modifiers, made.table = self.modifiers | {modifier}, table or self.table
        made.fixtures = self.fixtures
        return made

    def with_fixtures(self, fixtures: dict[str, object]) -> Registrar:
        made = self._with()
        made.fixtures = self.fixtures | fixtures
        return made

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in ("each", "for"):
            return Builtin(lambda call: self._with(table=read_table(call, spreads=name == "each")))
        if name in _CONDITIONS:
            return Builtin(lambda call: self._with(_skips_if(call, _CONDITIONS[name])))
        if name == "extend":
            return Builtin(lambda call: self.with_fixtures(extended(call)))
        if name == "macro":
            return Builtin(lambda call: call.raw(0))
        if name == "info":
            return Builtin(lambda call: self.session.context(self.runner, self.session.block))
        if name == "step":
            return Builtin(lambda call: call.back(call.value(1), UNKNOWN))
        if name in _SETTINGS:
            return Tools()
        if name == "default":
            return self
        role = (
            "hook"
            if name in HOOKS
            else "suite"
            if name in ("describe", "suite")
            else self.runner.api.get(name)
        )
        if role is not None:
            found = self.session.api(self.runner, role, name)
            return found.with_fixtures(self.fixtures) if isinstance(found, Registrar) else found
        return self._with("skip" if name in _SKIPS or not name else name)

    def escape(self, call: Invocation) -> None:
        self.session.doubts.blind()

    def call(self, call: Invocation) -> object:
        title, body, extra, options = (self.runner.declaration or _arguments)(call)
        if self.role == "hook":
            self.session.schedule.add_hook(
                self.hook, self._block(call, UNKNOWN, body, [CONTEXT] * self.runner.contexts, False)
            )
            return UNKNOWN
        skipped = "skip" in self.modifiers or (
            options is not UNDEFINED
            and any(members.truth(call.ev, call.get(options, name)) is not False for name in _SKIPS)
        )
        if skipped and not isinstance(title, (str, Text)) and (body is UNDEFINED or title is UNDEFINED):
            # `test.skip(condition)` skips what it stands in.
            self.session.block.skipped = True
            return UNKNOWN
        return self._register(call, (title, body, extra, options), skipped)

    def _register(self, call: Invocation, declared: Declaration, skipped: bool) -> object:
        ev, table = call.ev, self.table
        title, body, extra, options = declared
        focused = "only" in self.modifiers or call.get(options, "only") is True
        options = ev.force(options)
        title = call.get(options, "name") if title is UNDEFINED else title
        untitled = self.runner.untitled
        if title is UNDEFINED or (title == "" and untitled is not None):
            title = body.name or untitled if isinstance(body, Closure) else None
            title = UNKNOWN if title is None else title
        title = title.name or UNKNOWN if isinstance(title, (Closure, Class)) else ev.text(title)

        def add(title: object, arguments: list[object]) -> None:
            if isinstance(title, OneOf) and isinstance(title := text.most_general(title), OneOf):
                alternatives(ev, [partial(add, one, arguments) for one in title.options])
                return
            block = self._block(call, title, body, arguments, skipped)
            block.focused |= focused
            block.options = dict(options.entries) if isinstance(options, Entries) else {}
            self.session.schedule.add(block, self.role == "suite")

        def add_row(item: object, position: object) -> None:
            assert table is not None
            row = Row(table, item, position, ev)
            formatter = self.runner.row_title
            named = formatter(call, title, row) if formatter else UNKNOWN
            add(named, row.arguments(UNKNOWN if self.role == "suite" else CONTEXT))

        if table is None:
            add(title, [*[CONTEXT] * self.runner.contexts, *extra])
        else:
            for_each(ev, table.rows, add_row)
        return UNKNOWN

    def _block(
        self, call: Invocation, title: object, body: object, arguments: list[object], skipped: bool
    ) -> Block:
        block = Block(self.parent or self.session.block, title, self.runner, call.ev.region, skipped)
        block.body, block.arguments, block.call, block.calls = body, arguments, call, call.ev.calls.copy()
        block.fixtures = self.fixtures
        return block


CONTEXT = object()
"""Marks where, among a body's arguments, the runner passes the test's context."""


class Tools(Handle):
    """An object of the runner's whose methods neither assert nor register tests."""

    __slots__ = ()

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in ("requireActual", "importActual"):
            return Builtin(_load_actual)
        if name == "stubGlobal":
            return Builtin(_stub_global)
        if name == "fn":
            return Builtin(lambda call: call.raw(0) if is_hot(call.raw(0)) else call.unfollowed(inert=True))
        return self

    def call(self, call: Invocation) -> object:
        return call.unfollowed(inert=True)


def _stub_global(call: Invocation) -> object:
    if is_hot(call.raw(1)) and isinstance(name := call.value(0), str):
        call.ev.host.stored("globalThis", name, call.raw(1))
    return UNKNOWN


def _load_actual(call: Invocation) -> object:
    return call.ev.call(call.ev.lookup("require", call.scope.module.scope, call.at), call)


def _skips_if(call: Invocation, skipping: bool) -> str:
    condition = call.raw(0)
    if isinstance(condition, Lazy) and condition.code and condition.scope:
        condition = call.ev.glance(condition.code, condition.scope)
    return "" if members.truth(call.ev, call.ev.force(condition)) == (not skipping) else "skip"


def _arguments(call: Invocation) -> Declaration:
    """The title, the body, what follows the body, and the options, in whichever order a runner takes them."""
    ev, given = call.ev, call.arguments
    title: object = UNDEFINED
    body: object = UNDEFINED
    options: object = UNDEFINED
    for position, argument in enumerate(given):
        value = ev.force(argument)
        last = position == len(given) - 1
        if isinstance(value, Entries):
            options = value
        elif position == 0 and not (last and isinstance(value, Closure)):
            title = value
        elif isinstance(value, Closure) or (not isinstance(value, SCALARS) and (last or is_hot(argument))):
            rest = given[position + 1 :]
            return title, value, rest, _written_options(rest[0]) if rest and options is UNDEFINED else options
        else:
            options, body = (UNKNOWN, value) if not isinstance(value, SCALARS) else (options, body)
    if isinstance(options, Entries) and "fn" in options.entries:
        body = call.get(options, "fn")
    return title, call.open or body if body is UNDEFINED else body, [], options


def _written_options(argument: object) -> object:
    """What follows the body is most often a time limit, so only an object literal is folded."""
    literal = isinstance(argument, Lazy) and argument.code and isinstance(argument.code.fact(), facts.Entries)
    return argument if literal else UNDEFINED
