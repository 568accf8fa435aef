"""Node's own test runner."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Pooled, Stored
from snapsize.frameworks.javascript import globs, jest_like, project, updating
from snapsize.frameworks.javascript.config import Config, any_matches, commands
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.runner import Claim
from snapsize.model.inventory import Problem
from snapsize.pools import exports
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.imports import SUFFIXES
from snapsize.resolve.javascript.manifests import MANIFEST
from snapsize.resolve.values import UNKNOWN, Handle

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession
    from snapsize.store import Watched

_SUFFIX = ".snapshot"
_MOVER = "setResolveSnapshotPath"
_MODULE = "node:test"
_PRELOAD = r"--import|--require|(?<!\S)-r "
_DEFAULT_FILES: list[object] = ["**/{*{.,-,_}test,test,test-*}.?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s"]


def _name(block: Block) -> object:
    return jest_like.joined_titles(block, " > ")


class _Moved(Handle):
    __slots__ = ("pool",)

    def __init__(self, pool: object) -> None:
        self.pool = pool


def _move_pool(session: JavaScriptSession, call: Invocation) -> object:
    moved = call.ev.text(call.back(call.raw(0), session.test_path))
    # Published under the module's name, it is offered to every file that imports the module.
    session.published[_MODULE] = _Moved(paths.resolved(session.working_folder(), moved))
    # Importing this file changes what the importer's assertions read.
    session.registers = True
    return UNKNOWN


def _pool(session: JavaScriptSession) -> tuple[object, bool]:
    """The pool, and whether it surely is the one."""
    default = session.test_path + _SUFFIX
    if _MODULE not in session.published and not project.exists(session.files, default):
        # A flag or a script may load the file that moves pools before each test.
        session.load_publisher(_MODULE)
    moved = session.published.get(_MODULE)
    pool = moved.pool if isinstance(moved, _Moved) else default
    return pool, _MODULE not in session.borrowed or project.exists(session.files, pool)


def _pooled(use: Use) -> None:
    pool, sure = _pool(use.session)
    key = use.numbered(_name(use.test))
    # Whatever else is unknown in it, a path that holds the test file's name picks out that file's pools.
    pinned = paths.name_of(use.session.test_path) in text.starred(pool)
    use.record(Pooled(pool, key, exports.read, "" if pinned or not text.holes(pool) else pool), sure)


def _file(use: Use) -> None:
    written = use.call.text(1)
    use.record(Stored(paths.resolved(use.session.working_folder(), written), written))


def _collects(config: Config | None, test: str) -> bool | None:
    """Any file can be run by name, and a script that loads other code first may keep pools elsewhere."""
    given = [each for _, each in commands(config.files, config.path, RUNNER)] if config else []
    plain = [each for each in given if "--test" in each.split()]
    if not plain or any(re.search(_PRELOAD, each) for each in plain):
        return None
    return any_matches(_DEFAULT_FILES, lambda pattern: globs.matches(pattern, test)) or None


def _claim(files: Watched, path: str) -> Claim | None:
    test = path.removesuffix(_SUFFIX)
    if not test.endswith(SUFFIXES) or test == path:
        return None
    return Claim(exports.read, jest_like.owners_of(files, test, lambda other: other + _SUFFIX))


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    return updating.in_test_script(files, RUNNER, folder, "--test-update-snapshots")


RUNNER = JavaScriptRunner(
    name="node:test",
    words=(_MOVER, "fileSnapshot"),
    modules=(_MODULE,),
    api={
        **dict.fromkeys(("", "test", "it"), "test"),
        **dict.fromkeys(("describe", "suite"), "suite"),
        "mock": "tools",
        **dict.fromkeys(("snapshot", "assert", "run"), "own"),
    },
    functions={f"{_MODULE}.snapshot.{_MOVER}": _move_pool},
    context={"assert.snapshot": _pooled, "assert.fileSnapshot": _file, "test": "test"},
    context_words=("snapshot",),
    untitled="<anonymous>",
    packages=("node", "tsx"),
    config_names=(MANIFEST,),
    markers=(_SUFFIX,),
    claim=_claim,
    inspect=_inspect,
    name_of=_name,
    pool_of=lambda config, test: test + _SUFFIX,
    collects=_collects,
)
