"""What the tests of one file share: plugins, hooks, marks and fixture definitions, each found once."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from snapsize.frameworks.python import marks
from snapsize.frameworks.python.fixtures import Holder, Resolver
from snapsize.frameworks.python.plugins import plugins_of
from snapsize.resolve.modules import Module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import Class

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession


class Surroundings:
    def __init__(self, session: PythonSession, module: Module) -> None:
        self.session = session
        self.ev = session.ev
        self.module = module
        self._holders: dict[Scope, Holder] = {}
        self._resolvers: dict[tuple[tuple[Class, ...], frozenset[str]], Resolver] = {}
        self._marks: dict[tuple[Class, ...], list[marks.Mark]] = {}
        self._hooks: dict[str, list[object]] = {}

    @cached_property
    def plugins(self) -> list[Module]:
        session = self.session
        node, region = session.node, self.ev.region
        session.test = session.node = session.top
        try:
            return plugins_of(session, self.module)
        finally:
            session.test = session.node = node
            self.ev.region = region

    @cached_property
    def familiar_marks(self) -> frozenset[str]:
        declared = (re.split(r"[:(]", word)[0] for word in self.session.config.words("markers"))
        return marks.WITHOUT_IDS.union(declared)

    def hooks(self, name: str) -> list[object]:
        if name not in self._hooks:
            scopes = [each.scope for each in (self.module, *self.plugins) if name in each.scope.variables]
            self._hooks[name] = [self.ev.variable(name, scope) for scope in scopes]
        return self._hooks[name]

    def has_hook(self, name: str) -> bool:
        return bool(self.hooks(name))

    def holder(self, scope: Scope, owner: Class | None = None) -> Holder:
        if scope not in self._holders:
            self._holders[scope] = Holder(self.session, scope, owner)
            self._holders[scope].survey()
        return self._holders[scope]

    def resolver(self, classes: tuple[Class, ...], parameters: frozenset[str]) -> Resolver:
        if (classes, parameters) not in self._resolvers:
            holders = [self.holder(each.scope, each) for cls in reversed(classes) for each in cls.lineage]
            holders += [self.holder(each.scope) for each in (self.module, *self.plugins)]
            self._resolvers[classes, parameters] = Resolver(self.session, holders, parameters)
        return self._resolvers[classes, parameters]

    def marks_for(self, classes: tuple[Class, ...]) -> list[marks.Mark]:
        """Nearest first."""
        if classes not in self._marks:
            own = (
                marks.of_class(self.ev, classes[-1])
                if classes
                else marks.of_scope(self.ev, self.module.scope)
            )
            self._marks[classes] = own + (self.marks_for(classes[:-1]) if classes else [])
        return self._marks[classes]
