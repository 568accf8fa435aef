"""One run of one test file: the evaluator's host, which collects the assertions that it reaches."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Address, Assertion, Elsewhere, Inline, Literal, Stored
from snapsize.frameworks.counter import Counter
from snapsize.frameworks.job import Job
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location, Site
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.evaluator import CallSite, Evaluator
from snapsize.resolve.host import Host
from snapsize.resolve.language import Language
from snapsize.resolve.modules import Module
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.values import (
    UNKNOWN,
    Builtin,
    Closure,
    External,
    Lazy,
    Number,
    OneOf,
    Text,
    Unknown,
    excerpt,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED, Code

if TYPE_CHECKING:
    from snapsize.store import Watched


class Test:
    """A test, or the group of tests being collected."""

    __slots__ = ("loose", "region", "skipped", "titles")

    def __init__(
        self, titles: tuple[object, ...], region: Region | None = None, skipped: bool = False
    ) -> None:
        self.titles = titles
        self.region = region
        """The region in which it begins to run."""
        self.skipped = skipped
        """It may not run, so nothing is missing for it, and its runner keeps whatever it recorded."""
        self.loose = any(not isinstance(title, str) for title in titles)

    @property
    def label(self) -> str:
        return " > ".join(map(text.starred, self.titles))


class Session(Host, ABC):
    def __init__(self, files: Watched, job: Job, language: Language) -> None:
        self.files = files
        self.job = job
        self.test_path = paths.absolute(job.path)
        self.test_folder = paths.folder_of(self.test_path)
        thorough = job.audit is not None
        self.ev = Evaluator(
            files,
            language,
            self,
            job.leads,
            self.possible_working_folders,
            thorough,
            job.frugal and not thorough,
        )
        self.test = Test(())
        self.assertions: list[Assertion] = []
        self.problems: list[Problem] = []
        self.blind_spots: list[object] = []
        """Keys, as patterns, that code which could not be followed might read."""
        self.published: dict[str, object] = {}
        """Names that the code run so far made available to other files without an import."""
        self.borrowed: set[str] = set()
        """Those among them that a set-up file defines."""
        self.registers = False
        """Loading the file registered a test or a hook that asserts."""
        self.has_tests = False
        """Some test ran before the strays did, so the file is no mere helper."""
        self._counters: dict[Hashable, Counter] = {}
        self._stray = False

    @abstractmethod
    def working_folder(self) -> str:
        """The absolute folder that the runner is taken to start in."""

    @abstractmethod
    def project_folder(self, runner: str) -> str:
        """The folder in the tree whose config governs this file under a runner."""

    @abstractmethod
    def proves_missing(self, assertion: Assertion) -> bool:
        """After a thorough run: whether the runner surely runs this file, and looks at this address."""

    @abstractmethod
    def runner_name(self) -> str:
        """The runner of the current test."""

    @abstractmethod
    def unknown_test(self) -> Test:
        """What stands for whichever test may reach code that none was seen to reach."""

    @abstractmethod
    def default_pool_entry(self) -> Address:
        """Any entry that the current test may own, for a configured `pooled` matcher."""

    def possible_working_folders(self) -> object:
        return self.working_folder()

    def offered(self) -> tuple[Sequence[str], Sequence[str]]:
        """After `load`: the names that lead other files to an assertion, with an import and without."""
        module = self.ev.loader.first
        return self.ev.loader.hot_exports(module) if module else (), sorted(
            set(self.published) - self.borrowed
        )

    def owns(self, header: str) -> bool:
        """Whether a pool with this first line is one that this run's runner wrote."""
        return True

    def evidence(self, runner: str) -> str:
        """Why this runner is taken to be the one, for `snapsize why`."""
        return "its own API is used"

    def load(self) -> Module:
        """Raises Unreadable."""
        return self.ev.loader.run(self.job.path, whole=self.ev.thorough)

    def count(self, name: object, space: Hashable = None, first: int = 1, test: Test | None = None) -> object:
        """The next number under a name, as text. Equal names in one space share a counter."""
        return self.spell(self.ordinal(name, space, first, test))

    def ordinal(self, name: object, space: Hashable, first: int, test: Test | None = None) -> int | Number:
        test = test or self.test
        key = (space, name) if isinstance(name, str) else (space, text.starred(name), test)
        counter = self._counters.get(key)
        if counter is None:
            counter = self._counters[key] = Counter(first)
        return counter.next(self.ev.region, test.region, test.skipped or not isinstance(name, str))

    @staticmethod
    def spell(ordinal: int | Number) -> str | Number:
        return str(ordinal) if isinstance(ordinal, int) else ordinal

    def record(
        self, call: Invocation, matcher: str, address: Address, runner: str = "", at: int = -1
    ) -> None:
        """Note an assertion, located at the call's name unless another offset is given."""
        ev = self.ev
        ev.budget.renew()
        ev.spend(5)
        if ev.loader.importing and isinstance(address, Inline) and not ev.running:
            # The imported file is run in its own right.
            return
        module = call.scope.module
        at = call.at if at < 0 else at
        runner = runner or self.runner_name()
        site = Site(
            locate(module, at),
            tuple(locate(each[0], each[1]) for each in _way_to(ev.calls, module, at)) if ev.calls else (),
            matcher,
            runner,
            self.job.path,
            self.test.label,
        )
        certain = ev.region is None and not self.test.skipped
        assertion = Assertion(site, address, certain, self._stray)
        if isinstance(address, Inline) and not self._is_absent(address.value):
            assertion.literal = self._literal(address.value, site)
        if self.job.explain:
            from snapsize.frameworks.explain import explained

            assertion.site = explained(self, assertion, call)
        self.assertions.append(assertion)

    def _is_absent(self, value: object) -> bool:
        """Also when a wrapper hands on an argument that it was not given."""
        is_name = isinstance(value, Lazy) and value.code and isinstance(value.code.fact(), facts.Name)
        return (self.ev.force(value) if is_name else value) is UNDEFINED

    def _literal(self, value: object, site: Site) -> Literal:
        written = self.ev.origin(value)
        if not isinstance(written, Lazy) or written.code is None or written.scope is None:
            return Literal(site.location.path, site.location.line, "", 0, "an argument that is not seen")
        code, module = written.code, written.scope.module
        fact, line = code.fact(), module.source.place(code.start)[0]
        if isinstance(fact, facts.String):
            static = "".join(part for part in fact.parts if isinstance(part, str))
            computed = next((excerpt(module.source, p) for p in fact.parts if isinstance(p, Code)), "")
            return Literal(module.path, line, static, fact.source_lines, computed)
        return self.other_literal(code, written.scope, line)

    def other_literal(self, code: Code, scope: Scope, line: int) -> Literal:
        """An inline value that is not a string literal."""
        return Literal(scope.module.path, line, "", 0, excerpt(scope.module.source, code))

    def report(self, module: Module, at: int, message: str, subject: str) -> None:
        self.problems.append(Problem("unmeasurable", locate(module, at), message, subject))

    def past_limit(self, limit: str, scope: Scope, at: int) -> None:
        if not self.ev.thorough:
            self.report(scope.module, at, f"the way to an assertion is past the limit of {limit}", limit)
        self.blind_spots.append(UNKNOWN)

    def configured_matcher(self, name: str, is_method: bool) -> Builtin | None:
        """An assertion that the `[matchers]` setting names."""
        kind = self.job.matchers.get(name)
        if kind is None:
            return None

        def assert_with(call: Invocation) -> object:
            # A function takes the value under test first.
            given = call.arguments if is_method and self.ev.language.keys_are_members else call.arguments[1:]
            argument = self.string_shaped([*given, *call.keywords.values()] or call.arguments[:1] * is_method)
            address: Address = Inline(argument)
            if kind == "pooled":
                address = self.default_pool_entry()
            elif kind == "file":
                address = (
                    Elsewhere("it is given no path") if argument is UNDEFINED else self.beside_test(argument)
                )
            self.record(call, name, address)
            return UNKNOWN

        return Builtin(assert_with)

    def string_shaped(self, arguments: Sequence[object]) -> object:
        """The first argument that is surely a string, else the last one that may be."""
        possible: object = UNDEFINED
        for argument in arguments:
            value = self.ev.force(argument)
            if isinstance(value, (str, Text)):
                return argument
            possible = argument if may_be_string(value) else possible
        return possible

    def beside_test(self, path: object) -> Stored:
        """A file whose path the author wrote, relative to the test's folder."""
        written = self.ev.text(path)
        return Stored(paths.resolved(self.test_folder, written), written)

    def run_strays(self, module: Module) -> None:
        """Run the file's hot code that no test reached, knowing nothing of who calls it."""
        ev = self.ev
        self.has_tests = self.registers
        self._stray = ev.budget.aimless = True
        done = 0
        # Outer functions come first, so a helper that they call is not run again without its arguments.
        while done < len(ev.waiting):
            batch, done = ev.waiting[done:][::-1], len(ev.waiting)
            for code, place in batch:
                scope = place.scope if isinstance(place, Closure) else place
                if code not in ev.entered and scope.module is module:
                    self._run_stray(code, place, scope)

    def _run_stray(self, code: Code, place: Closure | Scope, scope: Scope) -> None:
        ev = self.ev
        ev.entered.add(code)
        ev.region = Region(None, repeats=True)
        self.test = self.unknown_test()
        self.test.region = ev.region
        if isinstance(place, Closure):
            self.call_stray(place, Invocation(ev, scope, code, code.start, [], open=UNKNOWN, written=False))
        else:
            ev.run(code, place)
        self.after_stray()

    def call_stray(self, function: Closure, call: Invocation) -> None:
        self.ev.call(function, call)

    def after_stray(self) -> None:
        """Stray code may have registered tests."""


def may_be_string(value: object) -> bool:
    return isinstance(value, (str, Text, Unknown, External, OneOf))


def locate(module: Module, at: int) -> Location:
    return Location(module.path, *module.source.place(at))


def _way_to(calls: list[CallSite], module: Module, at: int) -> list[CallSite]:
    """A callback written in a call is the caller's own code, so the detour through the callee goes."""
    steps = [*calls, (module, at, at, at)]
    way: list[CallSite] = []
    index = 0
    while index < len(calls):
        home, _, start, end = steps[index]
        inside = [
            n for n in range(index + 1, len(steps)) if steps[n][0] is home and start < steps[n][1] < end
        ]
        inside = [n for n in inside if steps[n] != steps[index]]
        if not inside:
            way.append(steps[index])
        index = inside[-1] if inside else index + 1
    return way
