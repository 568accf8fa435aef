"""Tell which Python files matter, and run them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from snapsize.frameworks.job import Job
from snapsize.frameworks.python import project
from snapsize.frameworks.python.literals import may_be_imported
from snapsize.frameworks.python.plugins import CONFTEST
from snapsize.frameworks.python.runner import Matcher, PythonRunner
from snapsize.frameworks.python.session import PythonSession
from snapsize.frameworks.runner import Framework, Shares, Survey
from snapsize.frameworks.session import Session
from snapsize.resolve import paths
from snapsize.resolve.modules import Leads
from snapsize.resolve.python.config import config_for
from snapsize.resolve.python.imports import PACKAGE_FILE
from snapsize.resolve.python.language import PYTHON
from snapsize.syntax.python_imports import imports

if TYPE_CHECKING:
    from snapsize.store import Watched

_TEST_NAME = re.compile(r"(?:\A|/)test_[^/]*\Z|_test\.py\Z")
_HEADER = re.compile(rb"def\s+([\w\x80-\xff]+)(?:(?!:[ \t\r]*\n).)*\Z", re.DOTALL)
_LONGEST_HEADER = 3000
_DECORATOR_REACH = 1000


class _Packages(frozenset[str]):
    """Holds the modules inside each package too."""

    def __contains__(self, specifier: object) -> bool:
        return super().__contains__(str(specifier).partition(".")[0])


class PythonFramework(Framework[PythonRunner]):
    language = PYTHON

    @cached_property
    def by_module(self) -> dict[str, PythonRunner]:
        return {module: runner for runner in self.runners for module in runner.modules}

    @cached_property
    def fixtures(self) -> dict[str, list[PythonRunner]]:
        names = {name for runner in self.runners for name in runner.fixtures}
        return {name: [runner for runner in self.runners if name in runner.fixtures] for name in names}

    @cached_property
    def contested(self) -> frozenset[str]:
        """Fixture names that several libraries share. They are everyday words, too."""
        return frozenset(name for name, runners in self.fixtures.items() if len(runners) > 1)

    @cached_property
    def plain_fixtures(self) -> dict[str, Callable[[PythonSession], object]]:
        return {name: make for runner in self.runners for name, make in runner.plain_fixtures.items()}

    @cached_property
    def methods(self) -> dict[str, Matcher]:
        return {name: matcher for runner in self.runners for name, matcher in runner.methods.items()}

    @cached_property
    def function_names(self) -> frozenset[str]:
        return frozenset(name for runner in self.runners for name in runner.functions)

    @cached_property
    def packages(self) -> frozenset[str]:
        return _Packages((*self.by_module, "pytest"))

    def survey(self, files: Watched, path: str, data: bytes, words: Sequence[str]) -> Survey:
        kept = [
            word
            for word in words
            if word not in self.by_module
            and (word not in self.contested or _requests(files, path, data, word))
        ]
        hot_imports = {}
        if any(word in self.by_module for word in words) and not self._implements_runner(files, path):
            for module, _, _ in imports(data):
                if (runner := self.by_module.get(module.partition(".")[0])) and runner.functions:
                    hot_imports[module] = tuple(sorted((*runner.functions, *runner.submodules)))
        return Survey(Leads(tuple(kept), tuple(sorted(hot_imports.items()))), self.shares(path, data))

    def _implements_runner(self, files: Watched, path: str) -> bool:
        """A library's own source imports its functions to define others, which is not to assert."""
        package = path.removeprefix("src/").partition("/")[0]
        top = path[: path.index(package) + len(package)]
        return (
            package in self.by_module and files.has(f"{top}/{PACKAGE_FILE}") and not _TEST_NAME.search(path)
        )

    def shares(self, path: str, data: bytes) -> Shares:
        return "if imported" if _TEST_NAME.search(path) else "yes"

    def publishers_for(self, path: str, publishers: Sequence[str]) -> Sequence[str]:
        """A `conftest.py` serves its own folder. Any other file with fixtures may be a plugin."""
        return [
            each
            for each in publishers
            if paths.name_of(each) != CONFTEST or path.startswith(each.removesuffix(CONFTEST))
        ]

    def load(self, files: Watched, job: Job) -> Session:
        session = PythonSession(files, job, self)
        session.load()
        return session

    def run(self, files: Watched, job: Job) -> list[Session]:
        session = PythonSession(files, job, self)
        session.run()
        if session.ev.budget.was_frugal and any(may_be_imported(each.literal) for each in session.assertions):
            return self.run(files, replace(job, frugal=False))
        return [session]


def _parameter_places(data: bytes, word: str) -> Iterator[int]:
    pattern = rb"%b(?<![\w.]%b)\s*[,:)]" % (word.encode(), word.encode())
    return (found.start() for found in re.finditer(pattern, data))


def _requests(files: Watched, path: str, data: bytes, word: str) -> bool:
    """Whether a test or a fixture in the file seems to ask for a fixture of this name."""
    if re.search(rb"""fixture(?:value|s)\([^()]*['"]%b['"]""" % word.encode(), data):
        return True
    for at in _parameter_places(data, word):
        start = data.rfind(b"def ", max(at - _LONGEST_HEADER, 0), at)
        header = _HEADER.match(data, start, at) if start >= 0 else None
        if header is None:
            continue
        config = config_for(files, paths.folder_of(path))
        above = data[max(start - _DECORATOR_REACH, 0) : start].rpartition(b"\n\n")[2]
        if project.names_function(config, header[1].decode(errors="replace")) or re.search(
            rb"@[\w.]*fixture", above
        ):
            return True
        if project.names_file(config, path):
            return True
    return False


FRAMEWORK = PythonFramework
