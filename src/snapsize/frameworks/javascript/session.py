"""The host of one JavaScript test file: which runner it is, and what the runner's names stand for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Address, Assertion, Pooled
from snapsize.frameworks.javascript import project
from snapsize.frameworks.javascript.config import configs_above
from snapsize.frameworks.javascript.context import Context
from snapsize.frameworks.javascript.doubts import Doubts
from snapsize.frameworks.javascript.escapes import Escapes
from snapsize.frameworks.javascript.expect import Expect, MatcherFunction, custom_matcher
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Matcher, Role
from snapsize.frameworks.javascript.schedule import Schedule
from snapsize.frameworks.javascript.suites import AnyTitles, Block, Registrar, Tools
from snapsize.frameworks.job import Job
from snapsize.frameworks.session import Session
from snapsize.pools import exports
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.heat import EVERY_NAME
from snapsize.resolve.modules import Module
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Class, Closure, External, Handle, is_hot, one_of

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.framework import JavaScriptFramework
    from snapsize.store import Watched

_MOCK = rb"""\.(?:mock|doMock|unstable_mockModule|module)\(\s*(?:import\()?['"]([^'"\n]+)['"]"""
_GLOBAL_OBJECTS = ("globalThis", "global", "window", "self")


class JavaScriptSession(Session):
    def __init__(
        self,
        files: Watched,
        job: Job,
        framework: JavaScriptFramework,
        ambient: JavaScriptRunner | None = None,
    ) -> None:
        super().__init__(files, job, framework.language)
        self.framework = framework
        self.packages = framework.packages
        self.methods = framework.methods
        self.test = self.block = Block(None, "", None)
        self.schedule = Schedule(self)
        self.doubts = Doubts(self)
        self.escapes = Escapes(self)
        self.other_ambients: list[JavaScriptRunner] = []
        """More runners that run this file through their globals, each with a pool of its own."""
        self.mislaid: dict[str, object] = {}
        """Hot values that were stored on an object which is not followed, by the name they got there."""
        self._ambient = ambient
        self._imported: JavaScriptRunner | None = None
        self._evidence: dict[str, str] = {}
        self._pools: dict[str, object] = {}
        self._matchers: dict[str, object] = {}

    def run(self) -> None:
        module = self.load()
        self.schedule.run_queue()
        if not self.ev.thorough:
            self.run_strays(module)
        self.escapes.finish(module)
        if self.job.audit is not None:
            for runner in {self.runner(), *filter(None, [self._ambient])}:
                if project.may_set_up(self.files, runner, self.job.path, self.job.audit.registering):
                    self.blind_spots.append(UNKNOWN)

    def offered(self) -> tuple[Sequence[str], Sequence[str]]:
        """Code that only names matchers, as their own implementation does, is not worth following."""
        exported, published = super().offered()
        module, registers = self.ev.loader.first, self.registers
        published = [name for name in published if name not in self.framework.globals]
        if module is None or not (exported or published):
            return (), ()
        values = [self.ev.member(module, name, module.scope) for name in exported if name != EVERY_NAME]
        values += [self.ev.force(self.published[name]) for name in published]
        self.run_strays(module)
        self.registers = registers
        passes_on = any(
            each.scope.module is not module
            if isinstance(each, (Closure, Class))
            else isinstance(each, (str, Handle, Module))
            for each in values
        )
        whole = EVERY_NAME in exported and bool(module.scope.heat.hot_imports)
        return (exported, published) if self.assertions or self.problems or passes_on or whole else ((), ())

    # Which runner it is.

    def ambient(self) -> JavaScriptRunner:
        """The runner whose globals the file uses."""
        if self._ambient is None:
            found = project.ambient_runners(self.files, self.framework, self.job.path)
            self._ambient, *self.other_ambients = found
            self._evidence |= {runner.name: why for runner, why in found.items()}
        return self._ambient

    def runner(self) -> JavaScriptRunner:
        return self.block.runner or self._imported or self.ambient()

    def runner_name(self) -> str:
        return self.runner().name

    def evidence(self, runner: str) -> str:
        return self._evidence.get(runner) or super().evidence(runner)

    def pool(self, runner: JavaScriptRunner) -> object:
        runner = runner.host or runner
        if runner.name not in self._pools:
            self._pools[runner.name] = project.pool_of(self.files, runner, self.job.path)
        return self._pools[runner.name]

    def working_folder(self) -> str:
        return paths.absolute(project.home(self.files, self.runner(), self.job.path))

    def possible_working_folders(self) -> object:
        """A config further up may run this project as one of several, from its own folder."""
        above = configs_above(self.files, self.runner(), paths.folder_of(self.job.path))[1:]
        return one_of([self.working_folder(), *(paths.absolute(paths.folder_of(each)) for each in above)])

    def project_folder(self, runner: str) -> str:
        found = self.framework.by_name[runner]
        return project.home(self.files, found.host or found, self.job.path)

    def owns(self, header: str) -> bool:
        writers = [each for each in self.framework.runners if each.header and header.startswith(each.header)]
        return not writers or any(each.name in self._pools or each is self.runner() for each in writers)

    def proves_missing(self, assertion: Assertion) -> bool:
        owner = self.framework.by_name[assertion.site.runner]
        borrowed = owner is not self.runner() and owner.host is None
        if borrowed or self.evidence(self.runner_name()) == project.NO_EVIDENCE:
            # Some other library has borrowed the matcher's name.
            return False
        return project.surely_runs(self.files, self.runner(), self.job.path, assertion.address)

    # What the evaluator asks.

    def api(self, runner: JavaScriptRunner, role: Role, name: str) -> object:
        if role == "expect":
            return Expect(self)
        if role == "context":
            return self.context(runner, self.block.lineage()[0])
        if role == "own":
            dotted = f"{runner.modules[0]}.{name}"
            function = runner.functions.get(dotted)
            return Builtin(lambda call: function(self, call)) if function else External(dotted)
        return Tools() if role == "tools" else Registrar(self, runner, role, name)

    def context(self, runner: JavaScriptRunner, test: Block) -> Context:
        return Context(self, runner, test)

    def global_value(self, name: str) -> object | None:
        if name in self.published or name in self.job.published:
            self.load_publisher(name)
            if name in self.published and name not in self._matchers:
                return self.published[name]
        role = self.framework.globals.get(name)
        if role is None:
            return None
        if role in ("expect", "tools"):
            return Expect(self) if role == "expect" else Tools()
        return Registrar(self, self._imported or self.ambient(), role, name)

    def external(self, name: str, scope: Scope, at: int) -> object | None:
        owner, _, last = name.rpartition(".")
        if owner in _GLOBAL_OBJECTS:
            return self.global_value(last)
        found = self.framework.exports.get(name) or self.framework.exports.get(f"*.{last}")
        if found is None:
            return self.framework.constants.get(name) or self.configured_matcher(last, is_method=False)
        runner, meaning = found
        if runner.api and self._imported is None and name.startswith(tuple(runner.modules)):
            self._imported = runner
            self._evidence.setdefault(runner.name, f"{scope.module.path} imports it")
        if name in runner.delegates:
            function = MatcherFunction(self, runner.delegates[name], scope, at)
            function.takes_received = True
            return function
        if isinstance(meaning, str):
            return self.api(runner, meaning, last)
        return Builtin(lambda call: meaning(self, call))

    def method(self, owner: object, name: str, scope: Scope, at: int) -> object | None:
        if name in self.job.published and (name not in self.methods or self.matcher(name)[0].host):
            self.load_publisher(name)
        if name in self.mislaid:
            return self.mislaid[name]
        custom = self._matchers.get(name)
        if custom is not None and getattr(self.ev.force(custom), "code", None) not in self.ev.running:
            self._allow_for_counting(self.ev.force(custom))
            return custom_matcher(custom, owner)
        for runner, dotted in self.framework.context_matchers.get(name, ()):
            # `t` is what a test's context is nearly always called, so it is taken to be that of some test.
            written = f"t.{dotted}".encode()
            start = at + len(name) - len(written)
            source = scope.module.source
            if source.data.startswith(written, start) and source.occurrences_within("t", start, at):
                return Context(
                    self, runner, Block(self.block.lineage()[0], AnyTitles(), runner, skipped=True), dotted
                )
        if name not in self.methods or f"{getattr(owner, 'name', '')}.{name}" in self.framework.exports:
            return self.configured_matcher(name, is_method=not isinstance(owner, External))
        function = MatcherFunction(self, name, scope, at)
        before = scope.module.source.data[max(at - 80, 0) : at].rstrip(b"['\"`.?! \t\n")
        function.negated = before.endswith(b".not")
        if before.endswith(b")"):
            self.escapes.read(name, scope.module, at)
        return function

    def _allow_for_counting(self, matcher: object) -> None:
        """A matcher that reaches into the runner's own counters may use up any number of keys."""
        name_of = self.runner().name_of
        if name_of and isinstance(matcher, Closure) and matcher.scope.module.source.occurrences("_counters"):
            with self.ev.uncertain(repeats=True):
                text.across(self.count, name_of(self.block))

    def lost(self, value: object, name: str = "") -> None:
        if name:
            self.mislaid[name] = value

    def opens(self, path: str) -> bool:
        return path in self.job.leads or path not in self._mocked

    @cached_property
    def _mocked(self) -> set[str | None]:
        """What a mocked module exports is not what its source says."""
        data = self.ev.loader.first.source.data if self.ev.loader.first else b""
        found = re.findall(_MOCK, data) if b"ock" in data else ()
        return {
            self.ev.language.locate(self.files, self.job.path, each.decode(errors="replace"))
            for each in found
        }

    def stored(self, owner: str, name: str, value: object) -> None:
        if owner in _GLOBAL_OBJECTS and is_hot(value):
            self.published[name] = value

    def unfollowed(self, call: Invocation, inert: bool, run_callbacks: Callable[[], None]) -> None:
        if not inert:
            self.doubts.blind()
        if self._adopt(call):
            return
        if inert or not self.schedule.collecting:
            run_callbacks()
        else:
            # The callee may be a `test` or a `describe` of some other library's.
            self.schedule.within(
                Block(self.block, AnyTitles(), self.block.runner, self.ev.region), run_callbacks
            )

    def is_curious(self, call: Invocation) -> bool:
        return self.doubts.is_worth_following(call)

    def _adopt(self, call: Invocation) -> bool:
        """Register a test through a `test` that some other package provides, if a runner can be told."""
        data, start = call.scope.module.source.data, call.code.start
        if not data.startswith((b"test(", b"test."), start) or not call.written:
            return False
        names = data[start : data.find(b"(", start)].decode(errors="replace").split(".")[1:]
        owners = (
            each for each in self.framework.runners if each.adopts and each.adopts(self.files, self.job.path)
        )
        runner = next(owners, None) if call.at < data.find(b"(", start) else None
        if runner is None:
            return False
        callee: object = Registrar(self, runner, "test", "test")
        for name in names:
            callee = self.ev.member(callee, name, call.scope)
        if not isinstance(callee, Registrar):
            return False
        with self.ev.uncertain():
            callee.call(call)
        return True

    def load_publisher(self, name: str) -> None:
        if name in self.published or not self.job.published.get(name):
            return
        before = set(self.published)
        self.schedule.aside(lambda: self.ev.loader.load(self.job.published[name][0]))
        self.borrowed |= set(self.published) - before

    # What the API's handles report.

    def matcher(self, name: str) -> tuple[JavaScriptRunner, Matcher]:
        runner = self.runner()
        if name not in runner.matchers:
            others = [each for each in self.framework.runners if name in each.matchers]
            runner = max(others, key=lambda each: (each.host is runner, each.is_default, each.has_globals))
        return runner, runner.matchers[name]

    def add_matcher(self, name: str, function: object) -> None:
        value = self.ev.force(function)
        if isinstance(value, (Closure, MatcherFunction, Builtin)):
            self._matchers[name] = self.published[name] = function

    def keys_of(self, block: Block) -> object:
        """A pattern for every key that a test or a suite may read."""
        runner = block.runner or self.runner()
        return text.concat(runner.name_of(block), UNKNOWN) if runner.name_of else UNKNOWN

    def default_pool_entry(self) -> Address:
        return Pooled(self.pool(self.runner()), self.keys_of(self.block), exports.read)

    def enter(self, block: Block) -> None:
        self.test = self.block = block

    def note_registration(self, block: Block) -> None:
        self.registers = True
        self._imported = self._imported or block.runner

    def unknown_test(self) -> Block:
        self.enter(Block(Block(None, "", None), AnyTitles(), self._imported))
        return self.block

    def after_stray(self) -> None:
        self.schedule.run_queue()
