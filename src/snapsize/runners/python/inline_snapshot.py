"""inline-snapshot: literals in the source, and the external files that they name."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Address, Inline, Stored
from snapsize.frameworks.python import literals, project
from snapsize.frameworks.python.node import ANY_NAME
from snapsize.frameworks.python.runner import PythonRunner
from snapsize.frameworks.runner import Claim
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.python.config import PYPROJECT, toml_table
from snapsize.resolve.python.filesystem import from_folder
from snapsize.resolve.values import UNKNOWN, Lazy, one_of, options
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_BESIDE_TESTS = "__inline_snapshot__"
_STORE = ".inline-snapshot"


def _snapshot(session: PythonSession, call: Invocation) -> object:
    session.record(call, "snapshot", Inline(literals.or_absent(call.raw(0, "obj"))), RUNNER.name)
    return UNKNOWN


def _takes_bare(
    matcher: str, places: tuple[tuple[int | None, str], ...], session: PythonSession, call: Invocation
) -> object:
    """These take a value of their own, or a `snapshot(...)` that has been recorded already."""
    for place in places:
        value = call.raw(*place)
        written = call.ev.origin(value)
        if isinstance(written, Lazy) and written.code and written.scope:
            is_wrapped = isinstance(written.code.fact(), facts.Call) and written.scope.heat.touches(
                written.code
            )
            if not is_wrapped and literals.or_absent(written) is not UNDEFINED:
                session.record(call, matcher, Inline(value), RUNNER.name)
    return UNKNOWN


def _store(session: PythonSession) -> object:
    for folder in paths.ancestors(paths.folder_of(session.job.path)):
        try:
            table = toml_table(session.files, paths.child(folder, PYPROJECT), "tool", "inline-snapshot")
        except ValueError:
            table = None
        if table and isinstance(moved := table.get("storage-dir"), str):
            return paths.resolved(paths.absolute(folder), moved)
    return paths.resolved(session.working_folder(), _STORE)


def _by_uuid(session: PythonSession, caller: str, name: str) -> Address:
    """A file that was left behind when its test moved is still found by its name."""
    home = paths.child(paths.folder_of(caller), f"{_BESIDE_TESTS}/{paths.stem(caller)}/")
    found = [path for path in session.files.named(name) if f"{_BESIDE_TESTS}/" in path]
    found = [path for path in found if path.startswith(home)] or found
    if found:
        return Stored(one_of(map(paths.absolute, found)))
    return Stored(text.concat(paths.absolute(home), ANY_NAME, "/", name), expects_match=True)


def _external_address(session: PythonSession, call: Invocation, written: object) -> Address:
    if written is UNDEFINED or (isinstance(written, str) and written.rpartition(":")[2][:1] in ("", ".")):
        return Inline()
    if not isinstance(written, str):
        return Stored(call.ev.text(written), call.ev.text(written))
    storage, _, name = written.rpartition(":")
    if storage == "uuid":
        return _by_uuid(session, call.scope.module.path, name)
    path = text.concat(_store(session), "/external/", text.join(ANY_NAME, name.split("*")))
    return Stored(path, expects_match=True)


def _external(session: PythonSession, call: Invocation) -> object:
    for written in options(call.value(0, "name")):
        session.record(call, "external", _external_address(session, call, written), RUNNER.name)
    return UNKNOWN


def _external_file(session: PythonSession, call: Invocation) -> object:
    written = call.text(0, "path")
    folder = paths.absolute(paths.folder_of(call.scope.module.path))
    session.record(call, "external_file", Stored(from_folder(folder, written), written), RUNNER.name)
    return UNKNOWN


def _claim(files: Watched, path: str) -> Claim | None:
    name = paths.name_of(path)
    if name.startswith(".") or name == "files_using_external.txt" or "-new." in name:
        return Claim(None, None, bookkeeping=True)
    home, found, rest = path.rpartition(f"{_BESIDE_TESTS}/")
    if found:
        owner = project.owner_of(files, home.rstrip("/"), rest.partition("/")[0])
        return Claim(None, [owner] if owner else [])
    return Claim(None, []) if paths.folder_of(path).endswith(f"{_STORE}/external") else None


_BARE_VALUES: dict[str, tuple[tuple[int | None, str], ...]] = {
    "raises": ((0, "exception"),),
    "warns": ((0, "expected_warnings"),),
    "prints": ((None, "stdout"), (None, "stderr")),
    "snapshot_arg": ((0, "obj"),),
}

RUNNER = PythonRunner(
    name="inline-snapshot",
    words=("inline_snapshot",),
    modules=("inline_snapshot",),
    packages=("inline-snapshot",),
    functions={
        "snapshot": _snapshot,
        "external": _external,
        "external_file": _external_file,
        **{name: partial(_takes_bare, name, places) for name, places in _BARE_VALUES.items()},
    },
    submodules=("extra",),
    markers=(f"{_BESIDE_TESTS}/", f"{_STORE}/"),
    claim=_claim,
)
