"""Run one collected test, once for each row of its parameters."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from snapsize.frameworks.python import fixtures, marks, parameters, project
from snapsize.frameworks.python.collect import Collected
from snapsize.frameworks.python.direct import direct_calls
from snapsize.frameworks.python.fixtures import Need
from snapsize.frameworks.python.node import ANY_NAME, Node, is_test_case
from snapsize.frameworks.python.preparing import BEFORE, GENERATE, OF_MODULE, gives_code
from snapsize.frameworks.python.request import Metafunc
from snapsize.frameworks.python.setup import Setup
from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.classes import decorator_names, invocation
from snapsize.resolve.values import UNKNOWN, Closure, heated, is_hot, one_of
from snapsize.syntax.facts import ready

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession

_AFTER = ("asyncTearDown", "tearDown", "teardown", "teardown_method")
_ASYNC = re.compile(rb"(?m)^\s*async\s+def|\Aasync")


class Run:
    def __init__(self, session: PythonSession, test: Collected) -> None:
        self.session = session
        self.ev = session.ev
        self.test = test
        self.cls = test.classes[-1] if test.classes else None

    def _begin(self, ids: Sequence[object], stem: object = None) -> Node:
        test = self.test
        return self.session.begin(Node(stem or test.name, test.function, test.names, self.cls, ids))

    def _call(self, node: Node, arguments: dict[str, object], open: bool = False) -> None:
        ev, function = self.ev, self.test.function
        bound = members.attribute(ev, node.instance, self.test.name) if node.instance else function
        call = invocation(ev, function)
        call.keywords, call.open = arguments, UNKNOWN if open else None
        ev.call(bound, call)

    def settles_inline(self) -> bool:
        """Spend no more than inline literals need: the test's own calls, or a run with no set-up."""
        function = self.test.function
        if gives_code(self.ev, function.decorators):
            return False
        decorators = function.fact.decorators
        after = decorators[-1].end if decorators else function.code.start
        start = function.scope.module.source.data.find(b"(", after, function.fact.body.start) + 1 or after
        node = self._begin((None, ANY_NAME))
        calls = direct_calls(self.session, function, start)
        if calls is not None and self._all_inline(lambda: [library.call(call) for library, call in calls]):
            self.ev.entered.add(function.code)
            return True
        if function.scope.heat.touches(ready(function.fact, start, function.fact.body.start)):
            return False
        return self._all_inline(lambda: self._call(node, {}, open=True))

    def _all_inline(self, run: Callable[[], object]) -> bool:
        """Keeps what the run recorded only if no fixture or parameter could have changed it."""
        assertions = self.session.assertions
        before = len(assertions)
        run()
        for each in assertions[before:]:
            literal = each.literal
            if literal is None or (literal.computed and not literal.source_lines):
                del assertions[before:]
                return False
        return True

    def in_full(self) -> None:
        session, ev, function = self.session, self.ev, self.test.function
        self._begin((None, ANY_NAME))
        own = list(marks.marks_in(ev, reversed(function.decorators)))
        marked = [*own, *session.around.marks_for(self.test.classes)]
        kinds = {mark.name for mark in marked}
        if marks.FIXTURE in kinds:
            return
        in_test_case = self.cls is not None and is_test_case(self.cls)
        has_self = self.cls is not None and "staticmethod" not in decorator_names(function)
        arguments = fixtures.requested_by(function, has_self)
        requested = [] if in_test_case else arguments[marks.injected(marked) :]
        tables = [] if in_test_case else [m.given for m in marked if m.name == "parametrize" and m.given]
        wanted = [*self._used_fixtures(marked), *requested]
        resolver = session.around.resolver(self.test.classes, _direct(tables))
        named, ordered = resolver.closure(wanted)
        if not (function.hot or ev.thorough or any(need.hot for need in ordered) or self._is_given_heat()):
            return
        metafunc = self._generate([need.name for need in named])
        if metafunc.calls:
            resolver = session.around.resolver(self.test.classes, _direct([*tables, *metafunc.calls]))
            named, ordered = resolver.closure(wanted)
        hooked, written = (
            [parameters.of_call(session, c) for c in calls] for calls in (metafunc.calls, tables)
        )
        of_fixtures = self._fixture_tables(named, {name for t in (*hooked, *written) for name in t.names})
        is_foreign = marks.FOREIGN in kinds
        uses_plugin = any(map(resolver.is_unknown, named))
        may_gain_id = not in_test_case and (
            is_foreign
            or metafunc.is_unclear
            or len(of_fixtures) > 1
            or uses_plugin
            or self._may_have_backends(kinds)
            or not kinds <= session.around.familiar_marks
        )
        if is_foreign or (uses_plugin and session.asks_about(self.test.name)):
            # An installed plugin's fixture may assert by itself.
            session.blind()
        # Libraries that parametrise a `TestCase` add to the method's name.
        renamed = one_of([self.test.name, text.concat(self.test.name, "_", ANY_NAME)])
        may_not_run = not kinds.isdisjoint(marks.SKIPS) or not project.surely_selects(
            session, self.test, kinds
        )
        eager = [need for need in ordered if need.hot or session.is_suspected()]
        for row in parameters.combined([*hooked, *of_fixtures, *written]):
            ids = (row.id, ANY_NAME) if may_gain_id else (row.id,)
            node = self._begin(ids, renamed if is_foreign and in_test_case else None)
            node.titles = (*self.test.names, self.test.name)
            node.skipped |= may_not_run or row.may_not_run
            self._run_row(node, Setup(session, resolver, row.values), eager, arguments, requested)

    def _run_row(
        self, node: Node, setup: Setup, eager: list[Need], arguments: list[str], requested: list[str]
    ) -> None:
        def body() -> None:
            self._run_hooks(node, BEFORE)
            self._call(
                node, {name: setup.named(name) if name in requested else UNKNOWN for name in arguments}
            )
            self._run_hooks(node, _AFTER)

        node.setup = setup
        setup.around(eager, body)

    def _run_hooks(self, node: Node, names: Sequence[str]) -> None:
        ev, module = self.ev, self.session.module
        for name in names:
            if name in OF_MODULE:
                hook = ev.loader.export(module, name) if name in module.scope.variables else None
            else:
                hook = members.attribute(ev, node.instance, name) if node.instance else None
            if isinstance(hook, Closure):
                ev.call(hook, invocation(ev, hook).passing([], UNKNOWN))

    def _is_given_heat(self) -> bool:
        """A cold test may call a method that a subclass has made hot, or what a hook or a mark gave it."""
        lineage = self.cls.lineage if self.cls else []
        is_shared = len(lineage) > 1 or any(
            name in each.scope.variables for each in lineage for name in BEFORE
        )
        if is_shared and any(each.scope.heat.touches(each.code) for each in lineage):
            return True
        module = self.session.module.scope.variables
        if GENERATE in module and is_hot(module[GENERATE].value):
            return True
        holders = [module, *(each.scope.variables for each in lineage)]
        shared = [each["pytestmark"].value for each in holders if "pytestmark" in each]
        return gives_code(self.ev, [*shared, *(mark for each in lineage for mark in each.decorators)])

    def _used_fixtures(self, marked: Sequence[marks.Mark]) -> list[str]:
        names = self.session.config.words("usefixtures")
        for mark in marked:
            if mark.name == "usefixtures" and mark.given:
                names += [name if isinstance(name, str) else "<unknown>" for name in mark.given.texts()]
            elif mark.name == "anyio" and self._is_async():
                names.append("anyio_backend")
        return names

    def _is_async(self) -> bool:
        function = self.test.function
        data = function.scope.module.source.data
        return _ASYNC.search(data[function.code.start : function.fact.body.start]) is not None

    def _may_have_backends(self, kinds: set[str]) -> bool:
        """The plugin that runs a coroutine may run it once for each event loop."""
        if not self._is_async() or "anyio" in kinds:
            return False
        uses_asyncio = "asyncio" in kinds or "asyncio_mode" in self.session.config.table
        uses_asyncio |= self.session.config.option("--asyncio-mode") is not None
        return not uses_asyncio or self.session.around.has_hook("event_loop_policy")

    def _generate(self, names: list[str]) -> Metafunc:
        session, ev = self.session, self.ev
        metafunc = Metafunc(session, names)
        instance = session.node.instance
        in_class = members.attribute(ev, instance, GENERATE) if instance else None
        for hook in (*filter(None, [in_class]), *session.around.hooks(GENERATE)):
            if isinstance(hook, Closure):
                ev.region = None
                ev.call(hook, invocation(ev, hook, heated(metafunc)))
            else:
                metafunc.is_unclear = True
        return metafunc

    def _fixture_tables(self, needs: list[Need], taken: set[str]) -> list[parameters.Table]:
        session = self.session
        found: dict[str, fixtures.Definition] = {}
        for need in needs:
            if need.definition and need.name not in taken and fixtures.has_params(session, need.definition):
                found.setdefault(need.name, need.definition)
        ordered = sorted(found.values(), key=lambda each: fixtures.breadth(session, each))
        return [parameters.of_fixture(session, each.name, each.mark) for each in ordered]


def _direct(calls: Sequence[Invocation]) -> frozenset[str]:
    """The parameters that take the place of any fixture of their name."""
    direct: set[str] = set()
    for call in calls:
        names = parameters.names_in(call) or ()
        direct |= set(names) - set(parameters.indirect_in(call, names))
    return frozenset(direct)
