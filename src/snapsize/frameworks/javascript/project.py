"""What the files around a test say: its runner, its pool, its project's folder, and whether it is run."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from snapsize.errors import Unreadable
from snapsize.frameworks.address import Address, Pooled
from snapsize.frameworks.javascript.config import Config, commands, configs_above, evidence_in, may_set
from snapsize.frameworks.javascript.runner import JavaScriptRunner
from snapsize.resolve import members, paths
from snapsize.resolve.javascript.imports import SUFFIXES, file_at
from snapsize.resolve.javascript.manifests import MANIFEST, nearest
from snapsize.resolve.values import one_of, options

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.framework import JavaScriptFramework
    from snapsize.store import Watched

PLATFORMS = one_of(("linux", "darwin", "win32"))
"""As `process.platform` spells them. A project may keep recordings for any of them."""

_SELECTING_FLAG = r"(?i)--(?!coverage|collect|cache).*(?:path|match|regex|root|exclude|include|dir|project)"
_SUBCOMMANDS = ("run", "watch", "dev", "test")
NO_EVIDENCE = "nothing names a runner, and these globals are its own"


def home(files: Watched, runner: JavaScriptRunner, test: str) -> str:
    """The folder of the runner's config, else of the nearest manifest."""
    folder = paths.folder_of(test)
    configs = configs_above(files, runner, folder)
    return paths.folder_of(configs[0] if configs else nearest(files, folder, MANIFEST) or "")


def _may_move_pools(files: Watched, runner: JavaScriptRunner, path: str) -> bool:
    """A resolver may move only some pools, so it is enough that the option is named in what was folded."""

    def names_option(files: Watched) -> bool:
        if runner.pool_of is None or not runner.pool_options or not may_set(files, path, runner.pool_options):
            return False
        config, probe = Config(files, runner, path), paths.absolute(path)
        if runner.pool_of(config, probe) != runner.pool_of(None, probe):
            return True
        sources = [module.source.data for module in config.ev.loader.modules.values() if module]
        return any(runner.pool_options[0].encode() in data for data in sources)

    return files.shared(("moves pools", runner.name, path), names_option)


def pool_of(files: Watched, runner: JavaScriptRunner, test: str) -> object:
    """Several configs may reach one test file. A pool that exists shows which of them does."""
    return files.shared(("pool", runner.name, test), lambda files: _pool_of(files, runner, test))


def _pool_of(files: Watched, runner: JavaScriptRunner, test: str) -> object:
    if runner.pool_of is None:
        return paths.absolute(test)
    absolute, default = paths.absolute(test), runner.pool_of(None, paths.absolute(test))
    configs = configs_above(files, runner, paths.folder_of(test))
    moved = [
        runner.pool_of(Config(files, runner, config), absolute)
        for config in configs
        if _may_move_pools(files, runner, config)
    ]
    if not moved:
        return default
    candidates = [option for pool in moved for option in options(pool)]
    present = [pool for pool in candidates if exists(files, pool)]
    if present:
        return one_of(present)
    theirs = exists(files, default) and header_of(files, default).startswith(runner.header)
    return default if theirs else moved[0]


def exists(files: Watched, pool: object) -> bool:
    path = paths.within_root(pool) if isinstance(pool, str) else None
    return path is not None and files.has(path)


def header_of(files: Watched, pool: object, length: int = 100) -> str:
    try:
        opening = next(files.chunks(paths.within_root(str(pool)) or ""), b"") if exists(files, pool) else b""
    except Unreadable:
        return ""
    return opening[:length].decode("utf-8-sig", errors="replace")


def _nearby(files: Watched, framework: JavaScriptFramework, folder: str) -> dict[JavaScriptRunner, str]:
    def find(files: Watched) -> dict[JavaScriptRunner, str]:
        here = {each: why for each in framework.ambient if (why := evidence_in(files, each, folder))}
        return here or (_nearby(files, framework, paths.folder_of(folder)) if folder else {})

    return files.shared(("runners near", folder), find)


def ambient_runners(files: Watched, framework: JavaScriptFramework, test: str) -> dict[JavaScriptRunner, str]:
    """The runners whose globals a file may use, each with its evidence. Never empty."""
    nearby = _nearby(files, framework, paths.folder_of(test))
    recorded = {}
    for runner in framework.ambient:
        known = runner in nearby and runner.pool_of is not None
        pool = (
            pool_of(files, runner, test)
            if known
            else runner.pool_of and runner.pool_of(None, paths.absolute(test))
        )
        if runner.header and header_of(files, pool).startswith(runner.header):
            recorded[runner] = nearby.get(runner) or "its pool's first line names it"
    if recorded:
        return recorded
    running = [runner for runner in nearby if len(nearby) == 1 or _collects(files, runner, test) is not False]
    first = (running or [*nearby] or framework.ambient)[0]
    return {first: nearby.get(first, NO_EVIDENCE)}


def _collects(files: Watched, runner: JavaScriptRunner, test: str) -> bool | None:
    if runner.collects is None:
        return None
    configs = configs_above(files, runner, paths.folder_of(test))
    verdict = runner.collects(Config(files, runner, configs[0]) if configs else None, paths.absolute(test))
    manifest = paths.child(home(files, runner, test), MANIFEST)
    scripts = [given for _, given in commands(files, manifest, runner)]
    return None if verdict and scripts and all(map(_selects_files, scripts)) else verdict


def _selects_files(arguments: str) -> bool:
    """Whether a command line may narrow what the config collects."""
    words = arguments.split()
    return any(
        re.match(_SELECTING_FLAG, word) or (word[0] != "-" and before[:1] != "-" and word not in _SUBCOMMANDS)
        for before, word in zip(["", *words], words, strict=False)
    )


def surely_runs(files: Watched, runner: JavaScriptRunner, test: str, address: Address) -> bool:
    """Whether a recording that is absent from this address is missing, and not just kept elsewhere."""
    collected = _collects(files, runner, test)
    if collected is False:
        return False
    pool = address.pool if isinstance(address, Pooled) else pool_of(files, runner, test)
    if exists(files, pool):
        return True
    if isinstance(address, Pooled):
        # An unseen preset or flag may move pools. Then one of this name lies with no test beside it.
        # Tests that are compiled before they run also change their extension.
        name, own = paths.name_of(str(pool)), paths.name_of(test)
        names = {name.replace(own, own.rpartition(".")[0] + suffix) for suffix in SUFFIXES} | {name}
        for other in (path for each in sorted(names) for path in files.named(each)):
            claim = runner.claim and runner.claim(files, other)
            if not claim or not claim.owners:
                return False
    return collected is True


def may_set_up(files: Watched, runner: JavaScriptRunner, test: str, registering: tuple[str, ...]) -> bool:
    """Whether a set-up file may add assertions to this file's tests."""
    for path in configs_above(files, runner, paths.folder_of(test)) if runner.setup_files else ():
        config = Config(files, runner, path)
        assert runner.setup_files is not None
        listed = members.iterate(config.ev, runner.setup_files(config))
        if registering and not listed.exact:
            return True
        for name in map(config.ev.force, listed.items):
            inside = paths.within_root(name) if isinstance(name, str) else None
            found = file_at(files, "", inside) if inside is not None else None
            unknown = not isinstance(name, str) and bool(registering)
            if (
                unknown
                or found in registering
                or (found is None and "snap" in paths.name_of(str(name)).lower())
            ):
                return True
    return False
