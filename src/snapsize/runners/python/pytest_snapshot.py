"""pytest-snapshot: files that the test names, in a folder of the test's own."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Stored
from snapsize.frameworks.python import project
from snapsize.frameworks.python.node import ANY_NAME, authored
from snapsize.frameworks.python.runner import Fixture, PythonRunner
from snapsize.frameworks.runner import Claim
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.config import config_for
from snapsize.resolve.python.filesystem import Path, from_folder
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.values import UNKNOWN, Builtin, one_of

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_FOLDER = "snapshots"
_SPELLED_OUT = {"": "empty", ".": "dot", "..": "dotdot"}


def _id_folder(id: object) -> object:
    def clean(part: str) -> str:
        return re.sub(r"[^-\w.]", "", part.replace(" ", "_"))

    if not isinstance(id, str):
        return text.convert(id, clean)
    name = clean(id.strip())
    return _SPELLED_OUT.get(name, name)


class Snapshot(Fixture):
    __slots__ = ("_moves",)
    uses = frozenset(("assert_match", "assert_match_dir", "snapshot_dir"))

    def __init__(self, session: PythonSession) -> None:
        super().__init__(session)
        self._moves: list[tuple[object, Region | None]] = []

    def accepts(self, call: Invocation) -> bool:
        return len(call.arguments) == 2 or "snapshot_name" in call.keywords

    def assign(self, name: str, value: object) -> None:
        if name == "snapshot_dir":
            ev = self.session.ev
            self._moves.append((from_folder(self.session.working_folder(), ev.text(value)), ev.region))

    def _folder(self) -> object:
        session, node = self.session, self.node
        own = text.concat(f"{session.test_folder}/{_FOLDER}/{session.test_stem}/", node.stem)
        folder = one_of(
            own if id is None else text.concat(own, "/", text.across(_id_folder, id)) for id in node.ids
        )
        now = session.ev.region
        for moved, region in self._moves:
            folder = moved if region is None or (now and region in now.chain) else one_of([folder, moved])
        return folder

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name == "snapshot_dir":
            return Path(self._folder())
        return Builtin(lambda call: self._assert(name, call)) if name in self.uses else UNKNOWN

    def _assert(self, matcher: str, call: Invocation) -> object:
        is_tree = matcher == "assert_match_dir"
        name = call.value(1, "snapshot_dir_name" if is_tree else "snapshot_name")
        written, folder = call.ev.text(name), self._folder()
        if isinstance(name, Path):
            path = from_folder(self.session.working_folder(), written)
        else:
            path = paths.resolved(folder, written)
            written = path if self._moves and text.holes(folder) else written
        # The library fails on any file in the tree that the dict lacks, so all of them are read.
        path = text.concat(path, "/", ANY_NAME) if is_tree else path
        self.session.record(call, matcher, Stored(path, authored(written), is_tree), RUNNER.name)
        return UNKNOWN


def _has_recordings(session: PythonSession) -> bool:
    folder = paths.child(paths.folder_of(session.job.path), f"{_FOLDER}/{session.test_stem}")
    return any("/" in path[len(folder) + 1 :] for path in session.files.under(folder))


def _claim(files: Watched, path: str) -> Claim | None:
    home, _, rest = f"/{path}".partition(f"/{_FOLDER}/")
    parts, home = rest.split("/"), home[1:]
    if len(parts) < 3 or parts[-1].startswith("."):
        return None
    config, owner = config_for(files, home), project.owner_of(files, home, parts[0])
    is_named = project.names_file(config, f"{parts[0]}.py") and project.names_function(config, parts[1])
    if not is_named or not project.declares(files, config.folder, RUNNER.packages):
        return None
    return Claim(None, [owner] if owner else [])


RUNNER = PythonRunner(
    name="pytest-snapshot",
    words=("snapshot",),
    modules=("pytest_snapshot",),
    packages=("pytest-snapshot",),
    fixtures={"snapshot": Snapshot},
    has_recordings=_has_recordings,
    markers=(f"{_FOLDER}/",),
    claim=_claim,
)
