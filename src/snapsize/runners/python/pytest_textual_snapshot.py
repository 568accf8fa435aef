"""pytest-textual-snapshot: each screen is one SVG file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.counter import Counter
from snapsize.frameworks.python import amber_like, project
from snapsize.frameworks.python.runner import Fixture, PythonRunner
from snapsize.model.inventory import Problem
from snapsize.resolve import paths
from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import UNKNOWN

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_FIXTURE = "snap_compare"


def _suffix(files: Watched, folder: str) -> str:
    """Version 1.0 writes `.raw` files when the library beneath it is recent."""
    suffixes = {path.rpartition(".")[2] for path in files.under(folder)}
    return "raw" if "raw" in suffixes and "svg" not in suffixes else "svg"


class Compare(Fixture):
    __slots__ = ("_counter",)

    def __init__(self, session: PythonSession) -> None:
        super().__init__(session)
        self._counter = Counter(0)

    def call(self, call: Invocation) -> object:
        session = self.session
        folder = paths.child(paths.folder_of(session.job.path), f"{amber_like.FOLDER}/{session.test_stem}")
        suffix = session.files.shared((_FIXTURE, folder), lambda files: _suffix(files, folder))
        naming = amber_like.Naming(amber_like.Extension(session, suffix, True), None)
        address = naming.address(amber_like.next_index(session, self._counter))
        session.record(call, _FIXTURE, address, RUNNER.name)
        return UNKNOWN


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    return project.updating_flags(files, folder, RUNNER, *amber_like.UPDATING_FLAGS)


RUNNER = PythonRunner(
    name="pytest-textual-snapshot",
    words=(_FIXTURE,),
    needles=(_FIXTURE,),
    packages=("pytest-textual-snapshot",),
    fixtures={_FIXTURE: Compare},
    markers=(f"{amber_like.FOLDER}/",),
    claim=amber_like.claim,
    inspect=_inspect,
)
