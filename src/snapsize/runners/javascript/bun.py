"""Bun's test runner, which follows Jest but for a few details of its names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.javascript import globs, jest_like, updating
from snapsize.frameworks.javascript.config import Config
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.javascript.tables import Row, inspected
from snapsize.model.inventory import Problem
from snapsize.resolve import paths
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.manifests import table
from snapsize.resolve.values import UNKNOWN, Items

if TYPE_CHECKING:
    from snapsize.store import Watched

_FILES = "**/*{.,_}{test,spec}.?(c|m)[jt]s?(x)"


def _name(block: Block) -> object:
    return jest_like.joined_titles(block, " ")


def _key_name(use: Use, hint: int | None) -> object:
    return _name(use.test) if hint is None else jest_like.with_hint(use, _name(use.test), ": ", hint)


def _row_title(call: Invocation, title: object, row: Row) -> object:
    def pretty(value: object) -> object:
        return inspected(call.ev, value, '"', quoted_keys=False, padded=True)

    filled = jest_like.fill_variables(call, title, row, pretty)
    return jest_like.fill_placeholders(
        call, filled, row, lambda letter, value: pretty(value) if letter in "sp" else UNKNOWN
    )


def _test_options(config: Config) -> dict[str, object] | None:
    import tomllib

    try:
        written = config.files.read(config.path, limits.SOURCE_BYTES).decode("utf-8-sig")
        return table(tomllib.loads(written), "test")
    except (Unreadable, ValueError, RecursionError):
        return None


def _collects(config: Config | None, test: str) -> bool | None:
    options = _test_options(config) if config else {}
    if options is None or "root" in options or "pathIgnorePatterns" in options:
        return None
    return globs.matches(_FILES, test)


def _setup_files(config: Config) -> object:
    options = _test_options(config)
    preload = UNKNOWN if options is None else options.get("preload", [])
    listed = preload if isinstance(preload, list) else [preload]
    return Items(
        [paths.resolved(config.folder, each) if isinstance(each, str) else UNKNOWN for each in listed]
    )


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    yield from updating.in_test_script(files, RUNNER, folder, r"-u|--update-snapshots")
    yield from updating.silent_mint(files, RUNNER, folder)


_MATCHERS = jest_like.matchers(_key_name, hints_inline=False)

RUNNER = JavaScriptRunner(
    name="bun",
    words=tuple(_MATCHERS),
    matchers=_MATCHERS,
    modules=("bun:test",),
    api={**jest_like.API, **dict.fromkeys(("jest", "vi", "mock", "spyOn", "setSystemTime"), "tools")},
    has_globals=True,
    # Bun also installs packages and runs scripts for projects that test with something else.
    packages=("bun test",),
    config_names=("bunfig.toml",),
    header="// Bun Snapshot",
    markers=(jest_like.FOLDER, ".snap"),
    claim=jest_like.claim,
    inspect=_inspect,
    name_of=_name,
    row_title=_row_title,
    pool_of=lambda config, test: jest_like.default_pool(test),
    collects=_collects,
    setup_files=_setup_files,
)
