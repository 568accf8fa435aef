"""snapshottest: one Python module of recordings for each test file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Pooled
from snapsize.frameworks.python import marks, project
from snapsize.frameworks.python.node import as_name, is_test_case
from snapsize.frameworks.python.runner import Fixture, PythonRunner
from snapsize.frameworks.runner import Claim, self_updating
from snapsize.frameworks.session import locate
from snapsize.model.inventory import Problem
from snapsize.pools import snapshottest
from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Lazy, one_of, options

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_FOLDER = "snapshots"
_PREFIX = "snap_"
_ALWAYS_UPDATE = "snapshot_should_update"


def _pool_of(test_file: str) -> str:
    return paths.child(paths.folder_of(test_file), f"{_FOLDER}/{_PREFIX}{paths.name_of(test_file)}")


def _assert(matcher: str, session: PythonSession, call: Invocation) -> object:
    node, ev = session.node, call.ev
    if node.cls is not None and is_test_case(node.cls) and matcher != "assert_match":
        test, home = text.concat(node.cls.name, "::", node.stem), node.cls.scope.module.path
        _check_updating(session)
    else:
        flat = text.convert(node.name, lambda part: re.sub(r"\s+", " ", part.replace("\\n", " ")))
        test, home = text.concat(node.cls.name + "." if node.cls else "", flat), session.job.path
    names = options(call.value(1, "name"))
    verdicts = [members.truth(ev, name) for name in names]
    labels = [as_name(ev.text(name)) for name, true in zip(names, verdicts, strict=True) if true is not False]
    if False in verdicts:
        labels.append(session.count("", node))
    address = Pooled(
        paths.absolute(_pool_of(home)), text.concat(test, " ", one_of(labels)), snapshottest.read
    )
    session.record(call, matcher, address, RUNNER.name)
    return UNKNOWN


def _check_updating(session: PythonSession) -> None:
    lineage = session.node.cls.lineage if session.node.cls else ()
    scope = next((each.scope for each in lineage if _ALWAYS_UPDATE in each.scope.variables), None)
    value = scope and scope.variables[_ALWAYS_UPDATE].value
    if scope and isinstance(value, Lazy) and value.code and marks.is_true(session.ev, value):
        place = locate(scope.module, value.code.start)
        session.problems.append(self_updating(place, RUNNER.name, f"`{_ALWAYS_UPDATE}`"))


class Snapshot(Fixture):
    __slots__ = ()
    uses = frozenset(("assert_match",))

    def accepts(self, call: Invocation) -> bool:
        return set(call.keywords) <= {"value", "name"}

    def member(self, name: str, scope: Scope, at: int) -> object:
        return Builtin(partial(_assert, name, self.session)) if name in self.uses else UNKNOWN


def _claim(files: Watched, path: str) -> Claim | None:
    folder, name = paths.folder_of(path), paths.name_of(path)
    if paths.name_of(folder) != _FOLDER or not name.startswith(_PREFIX) or not name.endswith(".py"):
        return None
    owner = project.owner_of(files, paths.folder_of(folder), name[len(_PREFIX) : -len(".py")])
    return Claim(snapshottest.read, [owner] if owner else [])


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    yield from project.updating_flags(files, folder, RUNNER, "--snapshot-update")
    yield from project.silent_mint(files, folder, RUNNER)


_METHODS = {name: partial(_assert, name) for name in ("assertMatchSnapshot", "assert_match_snapshot")}

RUNNER = PythonRunner(
    name="snapshottest",
    words=("snapshot", *_METHODS),
    modules=("snapshottest",),
    packages=("snapshottest",),
    fixtures={"snapshot": Snapshot},
    methods=_METHODS,
    functions={"assert_match_snapshot": _METHODS["assert_match_snapshot"]},
    has_recordings=lambda session: session.files.has(_pool_of(session.job.path)),
    markers=(f"{_FOLDER}/{_PREFIX}",),
    claim=_claim,
    inspect=_inspect,
)
