"""The object that a test's body receives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snapsize.frameworks.javascript import fixtures
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block, Registrar, Tools
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.methods import function_method
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Closure, Handle, Lazy, heated, is_hot

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession


class Context(Handle):
    """A test's context or, with a `path`, the member of it that has this dotted name."""

    __slots__ = ("_block", "_values", "path", "runner", "session", "test")

    def __init__(
        self, session: JavaScriptSession, runner: JavaScriptRunner, test: Block, path: str = ""
    ) -> None:
        self.session = session
        self.runner = runner
        self.test = test
        self.path = path
        self._block = test
        """The test or hook that receives it, whose fixtures it holds."""
        self._values: dict[str, object] = {}

    def given_to(self, block: Block) -> object:
        """When a fixture can assert, the context is followed into every function that receives it."""
        self._block = block
        body = block.body
        for name, fixture in block.fixtures.items():
            named = isinstance(body, Closure) and body.scope.module.source.occurrences_within(
                name, body.code.start, body.code.end
            )
            if named or (block.call and block is self.test and fixtures.is_automatic(block.call, fixture)):
                self._fixture(name)
        return Lazy(None, None, hot=bool(block.fixtures), value=self)

    def _fixture(self, name: str) -> object:
        if name not in self._values and self._block.call is not None:
            # A fixture may ask for the one of its own name that it replaces.
            self._values[name] = UNKNOWN
            self._values[name] = fixtures.set_up(self._block.call, self._block.fixtures[name], heated(self))
        return self._values.get(name, UNKNOWN)

    def member(self, name: str, scope: Scope, at: int) -> object:
        session, runner = self.session, self.runner
        if name in self._block.fixtures and not self.path:
            return self._fixture(name)
        dotted = f"{self.path}.{name}" if self.path else name
        meaning = runner.context.get(dotted)
        if meaning == "test":
            return Registrar(session, runner, "test", name, self.test)
        if isinstance(meaning, str):
            return session.api(runner, meaning, name)
        if meaning is not None or any(key.startswith(dotted + ".") for key in runner.context):
            return Context(session, runner, self.test, dotted)
        if self.path in runner.context:
            return function_method(self, name)
        if name in ("skip", "todo", "fixme"):
            self.test.skipped = True
            return Tools()
        return self if name == "default" else session.mislaid.get(name, UNKNOWN)

    def assign(self, name: str, value: object) -> None:
        self.test.options[name] = value
        if is_hot(value) and not isinstance(self.session.ev.force(value), str):
            self.session.lost(value, name)

    def call(self, call: Invocation) -> object:
        matcher = self.runner.context.get(self.path)
        if not callable(matcher):
            return call.unfollowed(inert=bool(self.path))
        matcher(Use(self.session, call, self.path.rpartition(".")[2], self.runner, self.test))
        return UNKNOWN

    def escape(self, call: Invocation) -> None:
        if any(map(callable, self.runner.context.values())):
            self.session.doubts.blind(self.test)
