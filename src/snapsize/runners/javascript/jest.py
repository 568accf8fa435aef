"""Jest, after jest-snapshot and jest-each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.javascript import globs, jest_like, updating
from snapsize.frameworks.javascript.config import Config, any_matches
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.javascript.tables import Row, inspected, substitute
from snapsize.frameworks.runner import self_updating
from snapsize.model.inventory import Problem
from snapsize.resolve import paths, regex, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.imports import file_at
from snapsize.resolve.values import UNKNOWN, Entries, Items, Named, one_of
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

_DEFAULT_FILES: list[object] = ["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"]


def _escaped(name: object) -> object:
    """Releases differ on whether a line break is kept in a key or escaped, so it is a hole."""
    return substitute(name, r"[\r\n]+", lambda match: UNKNOWN)


def _name(block: Block) -> object:
    return _escaped(jest_like.joined_titles(block, " ", keep_empty=True))


def _key_name(use: Use, hint: int | None) -> object:
    return (
        _name(use.test) if hint is None else _escaped(jest_like.with_hint(use, _name(use.test), ": ", hint))
    )


def _row_title(call: Invocation, title: object, row: Row) -> object:
    def pretty(value: object) -> object:
        return inspected(call.ev, value, '"', quoted_keys=True, padded=False)

    def show(letter: str, value: object) -> object:
        if letter == "p":
            return pretty(value)
        return inspected(call.ev, value, "'", quoted_keys=False, padded=True) if letter == "s" else UNKNOWN

    # A title takes either placeholders or variables, never both.
    if re.search(r"%[sdifjoOp#]", text.starred(title).replace("%%", "")) or (
        row.table.has_lists and row.values.exact
    ):
        return jest_like.fill_placeholders(call, title, row, show)
    filled = jest_like.fill_variables(call, title, row, pretty)
    return jest_like.fill_placeholders(call, filled, row, show) if "%" in text.starred(title) else filled


def _root(config: Config) -> object:
    written = config.get("rootDir")
    is_set = (
        isinstance(config.value, Entries) and "rootDir" in config.value.entries and written is not UNDEFINED
    )
    return paths.resolved(config.folder, config.ev.text(written)) if is_set else config.folder


def _expanded(config: Config, written: object) -> object:
    root = _root(config)
    return (
        written.replace("<rootDir>", root) if isinstance(written, str) and isinstance(root, str) else UNKNOWN
    )


def _holder(config: Config, name: str) -> object:
    """The options that decide a key: the config's own, or else those of a preset in the tree."""
    preset = config.get("preset")
    if not isinstance(preset, str) or config.get(name) is not UNDEFINED:
        return config.value
    written = preset.replace("<rootDir>", ".")
    places = (
        config.ev.language.locate(config.files, config.path, each)
        for each in (f"{written}/jest-preset", written)
    )
    path = next(filter(None, places), None)
    return config.value if path is None else config.exported(path)


def _pool(config: Config | None, test: str) -> object:
    if config is None:
        return jest_like.default_pool(test)
    projects = config.get("projects")
    inline = [config.ev.force(each) for each in projects.items] if isinstance(projects, Items) else []
    holders: list[object] = [each for each in inline if isinstance(each, Entries)]
    return one_of(
        _resolved(config, holder, test) for holder in holders or [_holder(config, "snapshotResolver")]
    )


def _resolved(config: Config, options: object, test: str) -> object:
    written = config.get("snapshotResolver", within=options)
    if (
        not isinstance(options, Entries)
        or "snapshotResolver" not in options.entries
        or written in (None, UNDEFINED)
    ):
        return jest_like.default_pool(test)
    module = paths.resolved(_root(config), _expanded(config, written))
    found = file_at(config.files, "", paths.within_root(module) or "") if isinstance(module, str) else None
    if found is None:
        return Named("snapshotResolver")
    resolve = config.get("resolveSnapshotPath", within=config.exported(found))
    return paths.resolved(config.folder, config.ev.text(config.call(resolve, test, ".snap")))


def _collects(config: Config | None, test: str) -> bool | None:
    def glob(pattern: str) -> bool | None:
        return None if pattern.startswith("!") else globs.matches(pattern, test)

    def search(pattern: str) -> bool | None:
        compiled = regex.harmless(pattern, test)
        return compiled and compiled.search(test) is not None

    if config is None:
        return any_matches(_DEFAULT_FILES, glob)

    def option(name: str) -> list[object]:
        return [_expanded(config, each) for each in config.strings(name, within=_holder(config, name)) or ()]

    ignored = any_matches(option("testPathIgnorePatterns") + option("modulePathIgnorePatterns"), search)
    roots = [paths.resolved(_root(config), root) for root in option("roots") or [_root(config)]]
    inside = any_matches(roots, lambda root: test.startswith(root + "/"))
    named = (
        any_matches(option("testRegex"), search)
        if option("testRegex")
        else any_matches(option("testMatch") or _DEFAULT_FILES, glob)
    )
    if config.get("projects") is not UNDEFINED:
        return False if ignored else None
    verdicts = {named, inside, None if ignored is None else not ignored}
    return False if False in verdicts else None if None in verdicts else True


def _setup_files(config: Config) -> object:
    listed = [*(config.strings("setupFiles") or ()), *(config.strings("setupFilesAfterEnv") or ())]
    return Items([paths.resolved(_root(config), _expanded(config, each)) for each in listed])


def _aliases(config: Config) -> Iterator[tuple[str, object]]:
    mapper = config.get("moduleNameMapper")
    for pattern in mapper.entries if isinstance(mapper, Entries) else ():
        for target in config.strings(str(pattern), within=mapper) or ():
            yield str(pattern), _expanded(config, target)
    for folder in (*(config.strings("moduleDirectories") or ()), *(config.strings("modulePaths") or ())):
        if folder != "node_modules":
            yield "(.+)", paths.resolved(_root(config), _expanded(config, folder), "$1")


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    yield from updating.in_test_script(
        files, RUNNER, folder, r"-u|--update-?[sS]napshot(?:=true)?|--ci[= ]false|--no-ci"
    )
    if "--ci" not in updating.test_arguments(files, RUNNER, folder).split():
        for config in updating.configs_naming(files, RUNNER, folder, rb"""\bci['"]?\s*[:,]"""):
            # Any `ci` key switches Jest's own detection of CI off, even `ci: true`.
            if isinstance(config.value, Entries) and "ci" in config.value.entries:
                yield self_updating(config.place("ci"), RUNNER.name, "the `ci` key")
        yield from updating.silent_mint(files, RUNNER, folder)


_MATCHERS = jest_like.matchers(_key_name, hints_inline=False)

RUNNER = JavaScriptRunner(
    name="jest",
    words=tuple(_MATCHERS),
    matchers=_MATCHERS,
    modules=("@jest/globals",),
    api={**jest_like.API, "jest": "tools"},
    has_globals=True,
    is_default=True,
    delegates={f"jest-snapshot.{name}": name for name in _MATCHERS},
    packages=("jest", "react-scripts", "ts-jest"),
    config_names=tuple(
        f"jest.config.{suffix}" for suffix in ("js", "ts", "mjs", "mts", "cjs", "cts", "json")
    ),
    manifest_key="jest",
    fold={"jest.defineConfig": lambda call: call.raw(0)},
    header="// Jest Snapshot",
    markers=(jest_like.FOLDER, ".snap"),
    claim=jest_like.claim,
    inspect=_inspect,
    name_of=_name,
    row_title=_row_title,
    pool_of=_pool,
    pool_options=("snapshotResolver", "preset"),
    collects=_collects,
    aliases=_aliases,
    setup_files=_setup_files,
)
