"""Tell which JavaScript files matter, and run them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from posixpath import commonpath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from snapsize import limits
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Role
from snapsize.frameworks.javascript.session import JavaScriptSession
from snapsize.frameworks.job import Job
from snapsize.frameworks.runner import Framework, Shares, Survey
from snapsize.frameworks.session import Session
from snapsize.resolve.calls import Invocation
from snapsize.resolve.heat import EVERY_NAME
from snapsize.resolve.javascript.language import JAVASCRIPT
from snapsize.resolve.modules import NO_LEADS, Leads

if TYPE_CHECKING:
    from snapsize.store import Watched

Export = tuple[JavaScriptRunner, Role | Callable[[JavaScriptSession, Invocation], object]]
_TEST_NAME = re.compile(r"[._-](?:test|spec)\.\w+\Z")


class JavaScriptFramework(Framework[JavaScriptRunner]):
    language = JAVASCRIPT

    @cached_property
    def by_name(self) -> dict[str, JavaScriptRunner]:
        return {runner.name: runner for runner in self.runners}

    @cached_property
    def ambient(self) -> list[JavaScriptRunner]:
        found = [runner for runner in self.runners if runner.has_globals]
        return sorted(found, key=lambda runner: not runner.is_default)

    @cached_property
    def methods(self) -> frozenset[str]:
        return frozenset(name for runner in self.runners for name in runner.matchers)

    @cached_property
    def globals(self) -> dict[str, Role]:
        return {name: role for runner in self.ambient for name, role in runner.api.items()}

    @cached_property
    def exports(self) -> dict[str, Export]:
        found: dict[str, Export] = {}
        for runner in self.runners:
            for module in runner.modules:
                found |= {f"{module}.{name}".rstrip("."): (runner, role) for name, role in runner.api.items()}
            found |= {name: (runner, function) for name, function in runner.functions.items()}
            found |= dict.fromkeys(runner.delegates, (runner, "expect"))
        return found

    @cached_property
    def packages(self) -> frozenset[str]:
        modules = {module for runner in self.runners for module in runner.modules}
        return frozenset(modules | {name.partition(".")[0] for name in self.exports})

    def survey(self, path: str, data: bytes, words: Sequence[str]) -> Survey:
        found = set(words)
        leads = Leads(tuple(sorted(found - self._context_words | found & self.words)))
        for runner in self.runners:
            if not found.isdisjoint(runner.context_words):
                with_api = self._with_api_of(runner, data, leads)
                if with_api != leads:
                    own = found.intersection(runner.context_words)
                    leads = replace(with_api, words=tuple(sorted({*with_api.words, *own})))
        return Survey(leads, "no" if leads == NO_LEADS else self.shares(path, data))

    def shares(self, path: str, data: bytes) -> Shares:
        if _TEST_NAME.search(path):
            return "yes" if b"expect.extend" in data else "if imported"
        shares = "__tests__/" not in path or any(sign in data for sign in (b"export", b"extend", b"global"))
        return "yes" if shares else "no"

    def publishers_for(self, path: str, publishers: Sequence[str]) -> Sequence[str]:
        """The closest one is taken to be the test's set-up file. A test file publishes only to itself."""
        usable = [each for each in publishers if each == path or not _TEST_NAME.search(each)]
        return sorted(usable, key=lambda each: -len(commonpath([each, path])))[:1]

    @cached_property
    def _context_words(self) -> frozenset[str]:
        return frozenset(word for runner in self.runners for word in runner.context_words)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return self.words | self._context_words

    def _with_api_of(self, runner: JavaScriptRunner, data: bytes, leads: Leads) -> Leads:
        """Make every test of a runner's hot, if the file uses that runner."""
        words, imports = set(leads.words), dict(leads.imports)
        for module in runner.modules:
            if module.encode() not in data:
                continue
            if any(f"{quote}{module}{quote}".encode() in data for quote in "'\""):
                imports[module] = (EVERY_NAME,)
            elif module[0].isupper() and f"{module}.".encode() in data:
                words.add(module)
        return Leads(tuple(sorted(words)), tuple(sorted(imports.items())))

    def _with_every_test(self, files: Watched, job: Job, runners: Sequence[JavaScriptRunner]) -> Job:
        data, leads = files.read(job.path, limits.SOURCE_BYTES), job.leads.get(job.path, NO_LEADS)
        names = {name for runner in runners for name, role in runner.api.items() if role == "test" and name}
        leads = replace(leads, words=tuple(sorted({*leads.words, *names})))
        for runner in runners:
            leads = self._with_api_of(runner, data, leads)
        return replace(job, leads=job.leads | {job.path: leads})

    def load(self, files: Watched, job: Job) -> Session:
        session = JavaScriptSession(files, job, self)
        session.load()
        return session

    def run(self, files: Watched, job: Job) -> list[Session]:
        if job.path not in job.leads:
            # It names no matcher and imports no wrapper, yet it has recordings: its tests pass on their context.
            job = self._with_every_test(
                files, job, [runner for runner in self.runners if runner.context_words]
            )
        first = JavaScriptSession(files, job, self)
        first.run()
        if first.hooks_assert or first.hands_on_context():
            job = self._with_every_test(files, job, [first.runner()])
            first = JavaScriptSession(files, job, self)
            first.run()
        others = [JavaScriptSession(files, job, self, runner) for runner in first.other_ambients]
        for session in others:
            session.run()
        return [first, *others]


FRAMEWORK = JavaScriptFramework
