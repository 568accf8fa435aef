"""pytest-regressions: one file for each check, in a folder named after the test file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Stored
from snapsize.frameworks.python import marks, project
from snapsize.frameworks.python.node import authored
from snapsize.frameworks.python.runner import Fixture, PythonRunner
from snapsize.frameworks.runner import Claim
from snapsize.model.inventory import Problem
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.config import text_of
from snapsize.resolve.python.filesystem import Path, from_folder
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, one_of, options
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_KINDS = {
    "data_regression": (".yml", 1),
    "num_regression": (".csv", 1),
    "dataframe_regression": (".csv", 1),
    "ndarrays_regression": (".npz", 1),
    "image_regression": (".png", 3),
    "file_regression": (".txt", 4),
}
"""Each fixture's extension, and the position of `basename`. `fullpath` comes next."""
_DATADIR = "original_datadir"


def _default_datadir(session: PythonSession) -> Path:
    return Path(session.test_path.removesuffix(".py"))


class Regression(Fixture):
    __slots__ = ("_kind", "_with_class")

    def __init__(self, kind: str, session: PythonSession) -> None:
        super().__init__(session)
        self._kind = kind
        self._with_class: bool | None = False

    def assign(self, name: str, value: object) -> None:
        if name == "with_test_class_names" and _KINDS[self._kind][0] not in (".csv", ".npz"):
            ev = self.session.ev
            self._with_class = marks.is_true(ev, value) if ev.region is None else None

    def member(self, name: str, scope: Scope, at: int) -> object:
        return Builtin(self._check) if name in ("check", "Check") else UNKNOWN

    def _default_name(self) -> object:
        node = self.node
        with_class = "--with-test-class-names" in self.session.config.arguments or self._with_class
        prefixed = text.concat(node.cls.name, "_", node.name) if node.cls else node.name
        name = one_of([prefixed, node.name]) if with_class is None else prefixed if with_class else node.name
        return text.convert(name, lambda part: re.sub(r"\W", "_", part))

    def _check(self, call: Invocation) -> object:
        session, ev = self.session, call.ev
        default, position = _KINDS[self._kind]
        extension = call.value(2, "extension") if self._kind == "file_regression" else UNDEFINED
        extension = default if extension is UNDEFINED else ev.text(extension)
        setup = self.node.setup
        folder = ev.text(setup.named(_DATADIR) if setup else _default_datadir(session))
        found: list[object] = []
        written: list[object] = []
        for fullpath in options(call.value(position + 1, "fullpath")):
            # Arguments that are not seen are taken to name the file within its usual folder.
            if fullpath not in (None, UNDEFINED, call.open):
                written.append(ev.text(fullpath))
                found.append(written[-1])
                continue
            for basename in options(call.value(position, "basename")):
                name = self._default_name() if basename in (None, UNDEFINED) else ev.text(basename)
                found.append(text.concat(folder, "/", name, extension))
                written.append(found[-1] if text.holes(folder) else text.concat(name, extension))
        path = from_folder(session.working_folder(), one_of(found))
        session.record(call, f"{self._kind}.check", Stored(path, authored(one_of(written))), RUNNER.name)
        return UNKNOWN


def _claim(files: Watched, path: str) -> Claim | None:
    """The folder may hold inputs too. So only a name like a test's is claimed, where no input is read."""
    folder = paths.folder_of(path)
    if not paths.name_of(path).startswith(("test", "Test")) or not files.has(owner := f"{folder}.py"):
        return None

    def is_own(files: Watched) -> bool:
        source = text_of(files, owner)
        return "_regression" in source and "datadir" not in source and "__file__" not in source

    return Claim(None, [owner]) if files.shared((RUNNER.name, owner), is_own) else None


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    return project.updating_flags(files, folder, RUNNER, "--regen-all")


RUNNER = PythonRunner(
    name="pytest-regressions",
    words=tuple(_KINDS),
    needles=("_regression",),
    packages=("pytest-regressions",),
    fixtures={kind: partial(Regression, kind) for kind in _KINDS},
    plain_fixtures={
        _DATADIR: _default_datadir,
        **dict.fromkeys(
            ("datadir", "shared_datadir", "lazy_datadir", "lazy_shared_datadir"), lambda _: UNKNOWN
        ),
    },
    markers=tuple(extension for extension, _ in _KINDS.values()),
    claim=_claim,
    inspect=_inspect,
)
