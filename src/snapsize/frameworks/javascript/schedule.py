"""Collect a file's suites, tests and hooks, and run them in the order that a runner does."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from snapsize.frameworks.javascript.context import Context
from snapsize.frameworks.javascript.suites import CONTEXT, Block
from snapsize.resolve.scope import Frame, Region
from snapsize.resolve.values import Closure
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession


class Schedule:
    def __init__(self, session: JavaScriptSession) -> None:
        self._session = session
        self._ev = session.ev
        self.collecting = True
        self.hooks_may_assert: set[Block] = set()
        """Hot hooks, less those that were seen to run without asserting."""
        self._queue: list[Block] = []
        self._focus = False

    def add_hook(self, name: str, hook: Block) -> None:
        asserts = isinstance(hook.body, Closure) and hook.body.hot
        if asserts:
            self.hooks_may_assert.add(hook)
            self._session.registers = True
        if asserts or self._ev.thorough:
            self._session.block.hooks.append((name, hook))

    def add(self, block: Block, is_suite: bool) -> None:
        self._session.note_registration(block)
        self._focus |= block.focused
        if is_suite:
            self.within(block, lambda: self._call_body(block, block))
            if block.skipped and block.body is UNDEFINED:
                self._session.doubts.blind()
        elif self.collecting:
            self._queue.append(block)
        else:
            self._run_test(block)

    def within(self, block: Block, run: Callable[[], object]) -> None:
        outer = self._session.block
        self._session.enter(block)
        try:
            run()
        finally:
            self._session.enter(outer)

    def aside(self, run: Callable[[], object]) -> None:
        """Run code that is no part of this file's tests, and drop whatever it registers."""
        saved = self._queue, self.collecting, self._ev.region
        self._queue, self.collecting, self._ev.region = [], True, None
        try:
            self.within(Block(None, "", None), run)
        finally:
            self._queue, self.collecting, self._ev.region = saved

    def run_queue(self) -> None:
        queue, self._queue, self.collecting = self._queue, [], False
        self._ev.frame = Frame()
        for test in queue:
            self._ev.region = test.region
            test.skipped = any(each.skipped for each in test.lineage()) or (self._focus and not test.focused)
            if self._session.doubts.must_run(test):
                self._run_test(test)
        self.collecting = True

    def _run_test(self, test: Block) -> None:
        ev, outer = self._ev, self._ev.region
        if test.skipped:
            test.region = ev.region = Region(outer)
        hooks = [hook for block in test.lineage() for hook in block.hooks]

        def run() -> None:
            if test.skipped:
                self._session.doubts.blind()
            for name, hook in hooks:
                if not name.startswith("after"):
                    self._run_hook(name, hook, test)
            self._call_body(test, test)
            for name, hook in reversed(hooks):
                if name.startswith("after"):
                    self._run_hook(name, hook, test)

        try:
            self.within(test, run)
        finally:
            ev.region = outer

    def _run_hook(self, name: str, hook: Block, test: Block) -> None:
        """A hook that runs once has its assertions filed under whichever test is current, if any."""
        outer, before = self._ev.region, len(self._session.assertions)
        self._ev.region = outer if name.endswith("Each") else Region(outer)
        self._call_body(hook, test)
        self._ev.region = outer
        if len(self._session.assertions) == before:
            self.hooks_may_assert.discard(hook)

    def _call_body(self, block: Block, test: Block) -> None:
        if block.call is None or block.runner is None or block.body is UNDEFINED:
            return
        outer, self._ev.calls = self._ev.calls, block.calls.copy()
        try:
            context = Context(self._session, block.runner, test).given_to(block)
            arguments = [context if each is CONTEXT else each for each in block.arguments or [CONTEXT]]
            block.call.back(block.body, *arguments)
        finally:
            self._ev.calls = outer
