"""Node's own test runner."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.address import Pooled, Stored
from snapsize.frameworks.javascript import globs, jest_like, updating
from snapsize.frameworks.javascript.config import Config, any_matches, commands
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.runner import Claim
from snapsize.model.inventory import Problem
from snapsize.pools import exports
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.imports import SUFFIXES, file_at
from snapsize.resolve.javascript.manifests import MANIFEST, nearest
from snapsize.resolve.values import UNKNOWN

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession
    from snapsize.store import Watched

_SUFFIX = ".snapshot"
_MOVER = "setResolveSnapshotPath"
_POOL = "node:test pool"
_PRELOAD = r"""(?:--import|--require|(?<!\S)-r)[= ]['"]?([^\s'"]+)"""
_DEFAULT_FILES: list[object] = ["**/{*{.,-,_}test,test,test-*}.?(c|m)[jt]s", "**/test/**/*.?(c|m)[jt]s"]


def _name(block: Block) -> object:
    return jest_like.joined_titles(block, " > ")


def _move_pool(session: JavaScriptSession, call: Invocation) -> object:
    moved = call.ev.text(call.back(call.raw(0), session.test_path))
    session.state[_POOL] = paths.resolved(session.working_folder(), moved)
    # Importing this file changes what the importer's assertions read.
    session.registers = True
    return UNKNOWN


def _preloaded(files: Watched, manifest: str) -> Iterator[str]:
    """The files that a script loads before each test, of those that may move pools."""
    for _, given in commands(files, manifest, RUNNER):
        for written in re.findall(_PRELOAD, given) if "--test" in given else ():
            path = file_at(files, paths.folder_of(manifest), written)
            try:
                if path is not None and _MOVER.encode() in files.read(path, limits.SOURCE_BYTES):
                    yield path
            except Unreadable:
                continue


def _pool(session: JavaScriptSession) -> object:
    if _POOL not in session.state:
        session.state[_POOL] = session.test_path + _SUFFIX
        manifest = nearest(session.files, paths.folder_of(session.job.path), MANIFEST)
        for path in _preloaded(session.files, manifest) if manifest else ():
            session.ev.loader.load(path, whole=True)
    return session.state[_POOL]


def _pooled(use: Use) -> None:
    pool = _pool(use.session)
    key = text.across(lambda name: text.concat(name, " ", use.count(name)), _name(use.test))
    use.record(Pooled(pool, key, exports.read, pool if text.holes(pool) else ""))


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
    modules=("node:test",),
    api={
        **dict.fromkeys(("", "test", "it"), "test"),
        **dict.fromkeys(("describe", "suite"), "suite"),
        "mock": "tools",
        **dict.fromkeys(("snapshot", "assert", "run"), "own"),
    },
    functions={f"node:test.snapshot.{_MOVER}": _move_pool},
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
