"""`expect`, and what it returns."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from snapsize.frameworks.javascript.runner import Matcher, Use
from snapsize.frameworks.javascript.suites import Tools
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.methods import function_method
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Entries, Handle, is_hot

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession

_CHAINS = frozenset(
    ("resolves", "rejects", "not", "to", "be", "been", "have", "has", "deep", "and", "that", "is")
)
_PLAIN_MATCHER = (
    r"(?!.*(?i:snap|golden|baseline))(?:to(?:Be|Have|Equal|StrictEqual|Contain|Throw|Satisfy|Return|Pass).*"
    r"|toMatch|toMatchObject|toMatchTypeOf|(?:last|nth)[A-Z]\w+|[a-z]+|(?:instance|length|one)Of)"
)


class Expect(Handle):
    __slots__ = ("session",)

    def __init__(self, session: JavaScriptSession) -> None:
        self.session = session

    def call(self, call: Invocation) -> object:
        if call.scope.whole or any(map(is_hot, call.arguments)):
            call.unfollowed(inert=True)
        return Expectation(self.session, call.raw(0))

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name in ("soft", "poll", "element"):
            return self
        if name == "configure":
            return Builtin(lambda call: self)
        return Builtin(self._extend) if name == "extend" else Tools()

    def _extend(self, call: Invocation) -> object:
        given = call.value(0)
        if isinstance(given, Entries):
            for name, value in given.entries.items():
                if is_hot(value):
                    self.session.add_matcher(str(name), value)
        return self


class Expectation(Handle):
    __slots__ = ("negated", "received", "session")

    def __init__(self, session: JavaScriptSession, received: object) -> None:
        self.session = session
        self.received = received
        self.negated = False

    def member(self, name: str, scope: Scope, at: int) -> object:
        session = self.session
        found = session.method(self, name, scope, at)
        if isinstance(found, MatcherFunction):
            found.negated |= self.negated
        if found is not None:
            return found
        if name in _CHAINS:
            self.negated |= name == "not"
            return self
        if not name and scope.heat.touches(scope.code):
            session.escapes.computed(scope, at)
        return Tools() if not session.ev.thorough or re.fullmatch(_PLAIN_MATCHER, name) else Handle()


class MatcherFunction(Handle):
    """A matcher that has been read, and counts as escaped unless it is then called."""

    __slots__ = ("at", "matcher", "module", "name", "negated", "session", "takes_received")

    def __init__(self, session: JavaScriptSession, name: str, scope: Scope, at: int) -> None:
        self.session = session
        self.name = name
        self.module = scope.module
        self.at = at
        self.takes_received = False
        self.negated = False
        self.matcher: Matcher | None = None
        """Set when it was made with settings of its own."""

    def call(self, call: Invocation) -> object:
        session = self.session
        session.escapes.called(self.module, self.at)
        runner, matcher = session.matcher(self.name)
        given = call.passing(call.arguments[1:], call.open) if self.takes_received else call
        region = call.ev.region
        if self.negated:
            # No runner records for a negated matcher, so nothing can be missing for it.
            call.ev.region = Region(region)
        (self.matcher or matcher)(Use(session, given, self.name, runner, session.block))
        call.ev.region = region
        return UNKNOWN

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name not in ("call", "apply"):
            return function_method(self, name)

        def at_the_matcher(call: Invocation) -> object:
            if self.module is scope.module and call.code.start <= self.at < at:
                call.at = self.at
            else:
                call.at = call.code.start
            return call.ev.call(function_method(self, name), call)

        return Builtin(at_the_matcher)

    def escape(self, call: Invocation) -> None:
        self.session.escapes.escaped(
            self.name,
            call.scope.module,
            max(self.at, call.code.start) if self.module is call.scope.module else call.at,
        )


def custom_matcher(function: object, owner: object) -> Builtin:
    received = owner.received if isinstance(owner, Expectation) else UNKNOWN
    return Builtin(lambda call: call.ev.call(function, call.passing([received, *call.arguments], call.open)))
