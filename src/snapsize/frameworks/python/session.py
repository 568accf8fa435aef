"""Run one Python file: collect its tests, then run those that can reach an assertion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Address, Assertion, Elsewhere, Literal
from snapsize.frameworks.job import Job
from snapsize.frameworks.python import collect, fixtures, literals, marks, project
from snapsize.frameworks.python.contested import Contested
from snapsize.frameworks.python.node import ANY_NAME, Node
from snapsize.frameworks.python.preparing import prepares_assertions
from snapsize.frameworks.python.runner import Function, LibraryClass, PythonRunner
from snapsize.frameworks.python.running import Run
from snapsize.frameworks.python.setup import Setup
from snapsize.frameworks.python.surroundings import Surroundings
from snapsize.frameworks.session import Session
from snapsize.model.recording import Site
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.operators import hot_comparison
from snapsize.resolve.python.classes import decorator_names
from snapsize.resolve.python.config import config_for, text_of
from snapsize.resolve.python.language import PYTHON
from snapsize.resolve.scope import Frame, Scope
from snapsize.resolve.values import (
    UNKNOWN,
    Builtin,
    Class,
    Closure,
    Entries,
    Handle,
    Instance,
    Items,
    Lazy,
    contents,
    heated,
    is_hot,
)
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.frameworks.python.framework import PythonFramework
    from snapsize.store import Watched

_SKIPPING = frozenset(("pytest.skip", "pytest.xfail", "pytest.importorskip", "unittest.SkipTest"))
_EQUALITY_CHECKS = ("assertEqual", "assertNotEqual", "assertEquals")
_MAKES_TESTS = frozenset(("globals", "locals", "vars", "exec"))


class PythonSession(Session):
    def __init__(self, files: Watched, job: Job, framework: PythonFramework) -> None:
        super().__init__(files, job, PYTHON)
        self.framework = framework
        self.packages = framework.packages
        self.methods = framework.methods.keys()
        self.config = config_for(files, paths.folder_of(job.path))
        self.test_stem = paths.name_of(job.path).removesuffix(".py")
        self.test = self.node = self.top = Node("")
        words = {word for leads in job.leads.values() for word in leads.words}
        self.uses_fixtures = self.ev.thorough or job.path not in job.leads or not words <= self.methods
        """Whether a test may assert through a fixture, so that what each requests must be found."""
        self._externals: dict[str, object | None] = {}
        self.library_functions: dict[tuple[Scope, str], Function | None] = {}
        self._likelihoods: dict[str, int] = {}

    def run(self) -> None:
        self.module = self.load()
        self.uses_fixtures = self.uses_fixtures or prepares_assertions(self.ev, self.module.scope)
        self.around = Surroundings(self, self.module)
        for test in list(collect.tests_in(self, self.module)):
            run = Run(self, test)
            if self._is_wanted(test) and (self.uses_fixtures or not run.settles_inline()):
                run.in_full()
        self.begin(self.top)
        if not self.ev.thorough:
            self.run_strays(self.module)
        elif project.may_collect_others(self):
            self.blind_to_all()

    def offered(self) -> tuple[Sequence[str], Sequence[str]]:
        module = self.ev.loader.first
        if module is not None and not project.names_file(self.config, module.path):
            for name, cell in list(module.scope.variables.items()):
                if is_hot(cell.value) and (found := fixtures.definition_in(self, name, cell.value)):
                    self.published[found.name] = found
        return super().offered()

    def _is_wanted(self, test: collect.Collected) -> bool:
        audit = self.job.audit
        if audit is None or audit.files or " > ".join((*test.names, test.name)) in audit.sites_in:
            return True
        return self.asks_about(test.name)

    def asks_about(self, name: str) -> bool:
        """Whether a recording that seems unread is named after this test."""
        audit = self.job.audit
        return audit is not None and any(
            name in each for each in (*audit.keys, *map(self._own_part, audit.files))
        )

    def _own_part(self, path: str) -> str:
        """What follows the test file's name in the path of a recording."""
        return path.partition(self.test_stem)[2]

    def begin(self, node: Node) -> Node:
        node.skipped |= self.top.skipped
        self.test = self.node = node
        self.ev.region, self.ev.frame = None, Frame()
        return node

    def library_fixture(self, name: str) -> object:
        runners = self.framework.fixtures.get(name)
        if runners is None:
            plain = self.framework.plain_fixtures.get(name)
            return plain(self) if plain else self.configured_matcher(name, is_method=False) or UNKNOWN
        return heated(Contested(self, name, runners) if runners[1:] else runners[0].fixtures[name](self))

    def likelihood(self, runner: PythonRunner) -> int:
        """How much in the tree shows that this file uses the runner."""
        if runner.name not in self._likelihoods:
            has_recordings = runner.has_recordings is not None and runner.has_recordings(self)
            self._likelihoods[runner.name] = (
                2 if has_recordings else project.declares(self.files, self.config.folder, runner.packages)
            )
        return self._likelihoods[runner.name]

    # What every session answers.

    def working_folder(self) -> str:
        return paths.absolute(self.config.folder)

    def project_folder(self, runner: str) -> str:
        return self.config.folder

    def runner_name(self) -> str:
        return "pytest"

    def proves_missing(self, assertion: Assertion) -> bool:
        runner = self.framework.by_name.get(assertion.site.runner)
        is_contested = runner is not None and not self.framework.contested.isdisjoint(runner.fixtures)
        if runner is not None and is_contested and not self.likelihood(runner):
            return False
        return not self.top.skipped and project.surely_collects(self)

    def default_pool_entry(self) -> Address:
        return next((each.any_entry(self) for each in self.framework.runners if each.any_entry), Elsewhere())

    def unknown_test(self) -> Node:
        self.node = Node(ANY_NAME)
        return self.node

    def call_stray(self, function: Closure, call: Invocation) -> None:
        """Some plugin may collect it, so a function among tests gets the fixtures that it names."""
        is_test = project.names_function(self.config, function.name)
        is_fixture = "fixture" in decorator_names(function)
        if is_test:
            self.test = self.node = Node(text.concat(ANY_NAME, function.name, ANY_NAME))
        self.node.titles, self.node.region = (function.name,), self.ev.region
        if is_test or (not is_fixture and project.names_file(self.config, self.job.path)):
            names = fixtures.requested_by(function, 0)
            if self.uses_fixtures and names:
                self.node.setup = setup = Setup(self, self.around.resolver((), frozenset()), {})
                call.keywords = {name: setup.named(name) for name in names}
        self.ev.call(function, call)

    def _literal(self, value: object, site: Site) -> Literal:
        if isinstance(value, Lazy) and value.code and value.scope and literals.names_a_type(value):
            return literals.as_written(value.scope.module, value.code)
        return super()._literal(value, site)

    def other_literal(self, code: Code, scope: Scope, line: int) -> Literal:
        if literals.is_written_out(self.ev, code, scope, self.framework.function_names):
            return literals.as_written(scope.module, code)
        return super().other_literal(code, scope, line)

    # What may hide a reader.

    def blind(self, name: object = None) -> None:
        """Code that cannot be followed may read any recording of the current test, or of one so named."""
        if self.ev.thorough:
            self.blind_spots.append(text.concat(UNKNOWN, name or self.node.stem, UNKNOWN))
            self.node.skipped |= name is None

    def blind_to_all(self) -> None:
        self.blind_spots.append(UNKNOWN)
        self.top.skipped |= self.ev.thorough

    def is_suspected(self) -> bool:
        return self.job.audit is not None and self.node.label in self.job.audit.sites_in

    def is_curious(self, call: Invocation) -> bool:
        return self.node.setup is None or self.is_suspected()

    def opens(self, path: str) -> bool:
        """Code under test can neither assert nor skip a test, and no inline literal depends on it."""
        if path in self.job.leads or "test" in path:
            return True
        if not self.ev.thorough:
            return self.uses_fixtures or not self.ev.budget.economises()
        return self.files.shared(
            ("knows of tests", path), lambda files: _knows_of_tests(text_of(files, path))
        )

    def lost(self, value: object, name: str = "") -> None:
        self.blind()

    def yielded(self, value: object) -> None:
        setup, running = self.node.setup, self.ev.running
        if not (setup and running and setup.resumes_at(running[-1], value)) and is_hot(value):
            self.blind()

    def unfollowed(self, call: Invocation, inert: bool, run_callbacks: Callable[[], None]) -> None:
        for argument in filter(is_hot, (*call.arguments, *call.keywords.values())):
            _escape_within(call, call.ev.force(argument), 0)
        module, start = call.scope.module, call.code.start
        data = module.source.data
        is_bare = module is self.ev.loader.first and data[start - 1 : start] == b"\n"
        if is_bare and not inert and not data.startswith(b"pytest.", start):
            # A call that is made at the top level, and for its effect alone, may add tests to the module.
            self.blind_spots.append(UNKNOWN)
        run_callbacks()

    # Names outside the tree.

    def external(self, name: str, scope: Scope, at: int) -> object | None:
        if name in _SKIPPING:
            self.node.skipped = True
        elif name in _MAKES_TESTS and self.node is self.top and scope.module is self.ev.loader.first:
            self.blind_spots.append(UNKNOWN)
        if name not in self._externals:
            self._externals[name] = marks.API.get(name) or self._library_object(name)
        return self._externals[name]

    def _library_object(self, name: str) -> object | None:
        owner, _, last = name.rpartition(".")
        runner = self.framework.by_module.get(name.partition(".")[0])
        if runner is None or last == name:
            return self.configured_matcher(last, is_method=False)
        if last in runner.functions and owner.islower():
            return Function(self, last, runner.functions[last])
        return runner.classes(self, last) if runner.classes else None

    def method(self, owner: object, name: str, scope: Scope, at: int) -> object | None:
        if name == "skipTest":
            self.node.skipped = True
        if name in self.methods:
            return Function(self, name, self.framework.methods[name])
        if isinstance(owner, (Instance, Class)):
            for base in (owner.of if isinstance(owner, Instance) else owner).foreign_bases:
                if isinstance(base, LibraryClass) and (found := base.inherited(owner, name)) is not None:
                    return found
            if name in _EQUALITY_CHECKS:
                return Builtin(_compare_arguments)
        return self.configured_matcher(name, is_method=True)


def _compare_arguments(call: Invocation) -> object:
    return hot_comparison(call.passing(call.arguments[:2]), "==")


def _knows_of_tests(source: str) -> bool:
    return "pytest" in source or "unittest" in source


def _escape_within(call: Invocation, value: object, depth: int) -> None:
    if isinstance(value, Handle) and depth:
        value.escape(call)
    elif isinstance(value, (Items, Entries)) and depth < 20:
        for inner in filter(is_hot, contents(value)):
            _escape_within(call, call.ev.force(inner), depth + 1)
