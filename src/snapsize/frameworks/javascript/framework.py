"""Tell which JavaScript files matter, and run them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from posixpath import commonpath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from snapsize import limits
from snapsize.frameworks.javascript.aliases import JavaScriptWithAliases
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Role
from snapsize.frameworks.javascript.session import JavaScriptSession
from snapsize.frameworks.job import Job
from snapsize.frameworks.runner import Framework, Shares, Survey
from snapsize.frameworks.session import Session
from snapsize.resolve.calls import Invocation
from snapsize.resolve.heat import EVERY_NAME
from snapsize.resolve.javascript.imports import is_test_name
from snapsize.resolve.modules import NO_LEADS, Leads

if TYPE_CHECKING:
    from snapsize.store import Watched

Export = tuple[JavaScriptRunner, Role | Callable[[JavaScriptSession, Invocation], object]]
_SHARING = re.compile(rb"\n(?:export|module\.exports|global|expect\.extend)")


class JavaScriptFramework(Framework[JavaScriptRunner]):
    def __init__(self, runners: Sequence[JavaScriptRunner]) -> None:
        super().__init__(runners)
        self.language = JavaScriptWithAliases(runners)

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
    def constants(self) -> dict[str, object]:
        return {name: value for runner in self.runners for name, value in runner.constants.items()}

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

    def survey(self, files: Watched, path: str, data: bytes, words: Sequence[str]) -> Survey:
        leads = Leads(
            tuple(word for word in words if word not in self._common or self._counts(files, path, data, word))
        )
        return Survey(leads, "no" if leads == NO_LEADS else self.shares(path, data))

    def shares(self, path: str, data: bytes) -> Shares:
        is_test = is_test_name(path)
        if (is_test or "__tests__/" in path) and not _SHARING.search(b"\n" + data):
            return "no"
        return "if imported" if is_test else "yes"

    def publishers_for(self, path: str, publishers: Sequence[str]) -> Sequence[str]:
        """The closest one is taken to be the test's set-up file. A test file publishes only to itself."""
        usable = [each for each in publishers if each == path or not is_test_name(each)]
        return sorted(usable, key=lambda each: -len(commonpath([each, path])))[:1]

    @cached_property
    def context_matchers(self) -> dict[str, list[tuple[JavaScriptRunner, str]]]:
        """For each last name of a context's matcher, its runners and its dotted name there."""
        found: dict[str, list[tuple[JavaScriptRunner, str]]] = {}
        for runner in self.runners:
            for dotted in runner.context:
                if (name := dotted.rpartition(".")[2]) in (*runner.words, *runner.context_words):
                    found.setdefault(name, []).append((runner, dotted))
        return found

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(word for runner in self.runners for word in runner.context_words)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return self.words | self._common

    def _counts(self, files: Watched, path: str, data: bytes, word: str) -> bool:
        return any(
            _imports(runner, data)
            or re.search(rf"t\.(?<![\w$]t\.){re.escape(dotted)}\(".encode(), data)
            or (f".{word}(".encode() in data and runner.adopts and runner.adopts(files, path))
            for runner, dotted in self.context_matchers[word]
        )

    def _with_every_test(self, files: Watched, job: Job, runner: JavaScriptRunner) -> Job:
        data, leads = files.read(job.path, limits.SOURCE_BYTES), job.leads.get(job.path, NO_LEADS)
        names = {name for name, role in runner.api.items() if role == "test" and name}
        imports = dict(leads.imports) | dict.fromkeys(_imports(runner, data), (EVERY_NAME,))
        leads = replace(
            leads, words=tuple(sorted({*leads.words, *names})), imports=tuple(sorted(imports.items()))
        )
        return replace(job, leads=job.leads | {job.path: leads})

    def load(self, files: Watched, job: Job) -> Session:
        session = JavaScriptSession(files, job, self)
        session.load()
        return session

    def run(self, files: Watched, job: Job) -> list[Session]:
        first = JavaScriptSession(files, job, self)
        first.run()
        leads = job.leads.get(job.path, NO_LEADS)
        if own := {*first.published, *first.mislaid} - first.borrowed - {*leads.words}:
            # The file gives new names to what asserts, and the statements that use them were passed over.
            leads = replace(leads, words=tuple(sorted({*leads.words, *own})))
            job = replace(job, leads=job.leads | {job.path: leads})
            first = JavaScriptSession(files, job, self)
            first.run()
        if first.schedule.hooks_may_assert:
            job = self._with_every_test(files, job, first.runner())
            first = JavaScriptSession(files, job, self)
            first.run()
        others = [JavaScriptSession(files, job, self, runner) for runner in first.other_ambients]
        for session in others:
            session.run()
        return [first, *others]


def _imports(runner: JavaScriptRunner, data: bytes) -> list[str]:
    return [each for each in runner.modules if f"'{each}'".encode() in data or f'"{each}"'.encode() in data]


FRAMEWORK = JavaScriptFramework
